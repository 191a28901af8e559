/* Vectors, poses and boxes. Also compiled as C++, for the glue. */
#pragma once

#include "box2d/base/trig.h"

#include <retick/base.h>

/* Laid out as Box2D's b2Transform. */
typedef struct {
    rtk_vec2 position;
    Rotation rotation;
} Pose;

/* Laid out as Box2D's b2AABB. */
typedef struct {
    rtk_vec2 lower, upper;
} Bounds;

/* fminf and fmaxf treat signed zeros differently from one platform to the next. */
static inline float min_float(float a, float b)
{
    return a < b ? a : b;
}

static inline float max_float(float a, float b)
{
    return a > b ? a : b;
}

static inline float clamp_float(float value, float low, float high)
{
    return min_float(max_float(value, low), high);
}

static inline float square(float value)
{
    return value * value;
}

/* The same direction, between -pi and pi. */
static inline float angle_wrap(float radians)
{
    return radians - 2 * RTK_PI * __builtin_rintf(radians / (2 * RTK_PI));
}

static inline rtk_vec2 vec(float x, float y)
{
    rtk_vec2 v = { x, y };
    return v;
}

static inline rtk_vec2 vec_add(rtk_vec2 a, rtk_vec2 b)
{
    return vec(a.x + b.x, a.y + b.y);
}

static inline rtk_vec2 vec_sub(rtk_vec2 a, rtk_vec2 b)
{
    return vec(a.x - b.x, a.y - b.y);
}

static inline rtk_vec2 vec_scale(rtk_vec2 v, float factor)
{
    return vec(v.x * factor, v.y * factor);
}

static inline rtk_vec2 vec_add_scaled(rtk_vec2 a, rtk_vec2 b, float factor)
{
    return vec_add(a, vec_scale(b, factor));
}

static inline rtk_vec2 vec_lerp(rtk_vec2 from, rtk_vec2 to, float fraction)
{
    return vec_add_scaled(from, vec_sub(to, from), fraction);
}

static inline rtk_vec2 vec_min(rtk_vec2 a, rtk_vec2 b)
{
    return vec(min_float(a.x, b.x), min_float(a.y, b.y));
}

static inline rtk_vec2 vec_max(rtk_vec2 a, rtk_vec2 b)
{
    return vec(max_float(a.x, b.x), max_float(a.y, b.y));
}

static inline rtk_vec2 vec_clamp(rtk_vec2 v, float limit)
{
    return vec(clamp_float(v.x, -limit, limit), clamp_float(v.y, -limit, limit));
}

/* A quarter turn counter-clockwise. */
static inline rtk_vec2 vec_left(rtk_vec2 v)
{
    return vec(-v.y, v.x);
}

static inline float vec_dot(rtk_vec2 a, rtk_vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float vec_cross(rtk_vec2 a, rtk_vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

static inline float vec_length_squared(rtk_vec2 v)
{
    return vec_dot(v, v);
}

static inline float vec_length(rtk_vec2 v)
{
    return __builtin_sqrtf(vec_dot(v, v));
}

static inline bool vec_is_zero(rtk_vec2 v)
{
    return v.x == 0 && v.y == 0;
}

/* Zero stays zero. */
static inline rtk_vec2 vec_unit(rtk_vec2 v)
{
    float length = vec_length(v);
    return length > 1e-12f ? vec(v.x / length, v.y / length) : vec(0, 0);
}

static inline rtk_vec2 rotate(Rotation by, rtk_vec2 v)
{
    return vec(by.cosine * v.x - by.sine * v.y, by.sine * v.x + by.cosine * v.y);
}

static inline rtk_vec2 unrotate(Rotation by, rtk_vec2 v)
{
    return vec(by.cosine * v.x + by.sine * v.y, by.cosine * v.y - by.sine * v.x);
}

static inline float rotation_angle(Rotation rotation)
{
    return angle_of(rotation.sine, rotation.cosine);
}

/* The square of how far a point one metre out moves between two rotations. */
static inline float rotation_gap_squared(Rotation a, Rotation b)
{
    return square(a.sine - b.sine) + square(a.cosine - b.cosine);
}

static inline rtk_vec2 to_world(Pose pose, rtk_vec2 local)
{
    return vec_add(pose.position, rotate(pose.rotation, local));
}

static inline rtk_vec2 to_local(Pose pose, rtk_vec2 point)
{
    return unrotate(pose.rotation, vec_sub(point, pose.position));
}

static inline Pose pose_at(rtk_vec2 position, float angle)
{
    Pose pose = { position, rotation_from_angle(angle) };
    return pose;
}

/* `pose` as seen from `frame`. */
static inline Pose pose_within(Pose frame, Pose pose)
{
    rtk_vec2 turned = unrotate(frame.rotation, vec(pose.rotation.cosine, pose.rotation.sine));
    Pose relative = { to_local(frame, pose.position), { turned.y, turned.x } };
    return relative;
}

/* It turns by the shorter way round. */
static inline Pose pose_between(Pose from, Pose to, float fraction)
{
    Rotation turn = rotation_from_angle(fraction * rotation_angle(pose_within(from, to).rotation));
    rtk_vec2 turned = rotate(from.rotation, vec(turn.cosine, turn.sine));
    Pose between = { vec_lerp(from.position, to.position, fraction), { turned.y, turned.x } };
    return between;
}

static inline Bounds bounds_pad(Bounds bounds, float margin)
{
    Bounds padded = { vec_sub(bounds.lower, vec(margin, margin)), vec_add(bounds.upper, vec(margin, margin)) };
    return padded;
}

static inline Bounds bounds_around(rtk_vec2 centre, float radius)
{
    Bounds point = { centre, centre };
    return bounds_pad(point, radius);
}

static inline Bounds bounds_union(Bounds a, Bounds b)
{
    Bounds both = { vec_min(a.lower, b.lower), vec_max(a.upper, b.upper) };
    return both;
}

static inline bool bounds_overlap(Bounds a, Bounds b)
{
    return a.lower.x <= b.upper.x && b.lower.x <= a.upper.x && a.lower.y <= b.upper.y && b.lower.y <= a.upper.y;
}

static inline bool bounds_contain(Bounds bounds, rtk_vec2 point)
{
    return point.x >= bounds.lower.x && point.x <= bounds.upper.x && point.y >= bounds.lower.y
        && point.y <= bounds.upper.y;
}
