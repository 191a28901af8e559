/* Carrying a match over to another build of its game. */
#pragma once

#include "proto/game/match.h"

/* Whether any match could be. An entity's handle holds its kind's number, so kinds keep their places. */
bool migration_is_possible(const Rules* from, const Rules* to, rtk_error* error);

/* Loads the last's present tick into a match that has yet to begin. Each field takes the value of the one that had its
 * name, converted if both are numbers, and is otherwise zero. */
bool match_migrate(rtk_match* match, const rtk_match* last, rtk_error* error);
