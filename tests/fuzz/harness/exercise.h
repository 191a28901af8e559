/* What a game might do with a world that came from outside. */
#pragma once

#include <retick/world.h>

/* Reads everything that it holds, and asks each kind of query of its present and its past. */
void read_all_of(rtk_world* world);
