/* Facts about one outline. */
#pragma once

#include "box2d/glue/glue.h"

/* Whether Box2D can be trusted with it: it asserts on degenerate shapes, or silently makes boxes of them. */
bool geometry_check(const Shape* record, const rtk_vec2* points, rtk_error* error);

/* Sets a record's kind, count and radius, and its points, from a caller's description, and checks them. */
bool geometry_from(const rtk_shape_desc* desc, Shape* record, rtk_vec2* points, rtk_error* error);

enum { MAX_HULL_POINTS = 1024 };

/* Sorts the points, and returns the corners of their hull counter-clockwise, without those that are barely corners.
 * `hull` has room for twice the count. */
uint32_t hull_of(rtk_vec2* points, uint32_t count, rtk_vec2* hull);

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
