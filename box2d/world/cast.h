/* One shape against one ray or outline. Results are in the world's frame.
 * They read only a shape's record, outline and pose, so a shape of the past can stand in for a live one. */
#pragma once

#include "box2d/world/world.h"

/* Shapes this close touch. */
#define TOUCHING_GAP 1e-4f

typedef struct {
    float fraction;
    float first_gap; /* negative if it started inside */
    rtk_vec2 point, normal; /* the normal is zero if it started too deep to tell */
} Strike;

/* How the two stand, with no motion. */
Strike measure_gap(const ShapeCache* shape, Outline outline, Pose pose);

/* An outline that starts touching or inside strikes at 0, unless it is on its way out. */
bool cast_outline(const ShapeCache* shape, Outline outline, Pose start, rtk_vec2 translation, Strike* strike);

/* Whether a ray could strike anything within these bounds. */
bool ray_passes(Bounds bounds, rtk_vec2 from, rtk_vec2 to);

/* The fraction before which it could not, which is over 1 if it never could. */
float ray_entry(Bounds bounds, rtk_vec2 from, rtk_vec2 to);

/* A ray that starts inside strikes at 0, with no normal. */
bool cast_ray(const ShapeCache* shape, rtk_vec2 from, rtk_vec2 to, Strike* strike);
