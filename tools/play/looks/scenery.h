/* Draws the world, in the plain way wherever a look has none of its own. */
#pragma once

#include "tools/play/looks/look.h"

/* With the screen's lens. */
void draw_sky(Canvas* canvas, const Palette* palette);

/* With the camera's, as are the rest. */
void draw_world(Stage* stage, const Look* look);

/* ---- For looks ---- */

/* Lit from above, with a dark edge. */
void draw_solid(Canvas* canvas, Figure figure, Colour colour);

/* Each of its shapes that is not a sensor. */
void draw_shapes(Stage* stage, const rtk_pose* pose, Colour colour);

void draw_water(Stage* stage, Figure figure);

/* A pair on a head of that size, looking in a direction. */
void draw_eyes(Canvas* canvas, rtk_vec2 head, float radius, rtk_vec2 gaze);

/* Where to draw something that is `depth` times as far away as the level, and so passes more slowly. */
rtk_vec2 in_distance(const Stage* stage, rtk_vec2 point, float depth);
