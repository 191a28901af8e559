/* Inputs for a player that nobody plays. */
#pragma once

#include "proto/game/match.h"

/* By the game's own bot if it has one, and at random if not. They depend on the seed and the match's state alone. */
Input bot_input(rtk_match* match, rtk_player player, uint64_t seed);

/* Fills in a zeroed input or command with values that its field table allows. */
void press_at_random(const rtk_layout* layout, Random* random, void* record);
