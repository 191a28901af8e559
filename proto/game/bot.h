/* Inputs for a player that nobody plays. */
#pragma once

#include "proto/game/match.h"

/* By the game's own bot if it has one, and at random if not. They depend on the seed and the match's state alone. */
Input bot_input(rtk_match* match, rtk_player player, uint64_t seed);

/* Whether the game's bot_command gives one. It is to be asked once for each whim. */
bool bot_command(rtk_match* match, rtk_player player, uint64_t seed, Input* command);

/* A whim lasts for a spell. Whoever does not see every tick compares their numbers. */
bool bot_has_new_whim(const rtk_match* match, rtk_player player, uint64_t seed);
uint64_t bot_spell(const rtk_match* match, rtk_player player, uint64_t seed);

/* Fills in a zeroed input or command with values that its field table allows. */
void press_at_random(const rtk_layout* layout, Random* random, void* record);
