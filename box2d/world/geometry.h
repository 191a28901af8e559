/* Facts about one outline. */
#pragma once

#include "box2d/glue/glue.h"

/* Whether Box2D can be trusted with it: it asserts on degenerate shapes, or silently makes boxes of them. */
bool outline_check(Outline outline, rtk_error* error);

/* Puts a convex polygon's corners, given in any order, counter-clockwise. Repeated corners and those in the middle of
 * an edge are dropped. */
bool polygon_tidy(rtk_vec2* points, uint32_t* count, rtk_error* error);

/* With the inertia about the centroid. */
AreaMoments outline_moments(Outline outline);

/* From `origin` to the furthest point, without the radius. */
float outline_swing(Outline outline, rtk_vec2 origin);

/* The largest circle about `center` that stays inside. */
float outline_inner_radius(Outline outline, rtk_vec2 center);

static inline Bounds outline_bounds(Outline outline, Pose pose)
{
    Bounds turned = bounds_around(rotate(pose.rotation, outline.points[0]), 0);
    for (uint32_t i = 1; i < outline.count; i++)
        turned = bounds_union(turned, bounds_around(rotate(pose.rotation, outline.points[i]), 0));
    return bounds_pad(
        (Bounds) { vec_add(turned.lower, pose.position), vec_add(turned.upper, pose.position) }, outline.radius);
}
