/* A short match of arena that is the same on every build, recorded as a server would. */
#pragma once

#include "proto/game/rules.h"

/* Appends a whole recording. Fails if a call was refused, or a part of the game never came into play. */
bool play_and_record(const Rules* rules, Bytes* file, rtk_error* error);
