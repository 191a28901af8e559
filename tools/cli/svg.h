#pragma once

#include <retick/world.h>

/* Draws the world as it is now, with its markers and names. */
bool svg_write(rtk_world* world, const char* path, rtk_error* error);
