/* What a program tells a game's author of its crashes and failed calls. */
#pragma once

#include "proto/game/failures.h"

#include <jansson.h>

/* From now on, a crash in one of the game's callbacks says where it was. The name must last. */
void game_watch_start(const char* program);

/* Of every match and client since then. */
const Failures* game_watch_failures(void);

json_t* json_of_failures(const Failures* failures);

/* To standard error. */
void print_failures(const char* program, const Failures* failures);
