/* The constructors of shape and joint descriptions. What they cannot make well is refused when it is used. */
#include "box2d/base/float_mode.h"
#include "box2d/base/memory.h"
#include "box2d/world/geometry.h"

#include <math.h>
#include <string.h>

static rtk_shape_desc shape_of(rtk_shape_kind kind, const rtk_vec2* points, uint32_t count, float radius)
{
    rtk_shape_desc desc = { .kind = kind,
        .point_count = points ? count : 0,
        .radius = radius,
        .density = 1,
        .friction = 0.6f,
        .mask = RTK_ALL_LAYERS };
    for (uint32_t i = 0; i < MIN(desc.point_count, (uint32_t)RTK_MAX_POLYGON_POINTS); i++)
        desc.points[i] = points[i];
    return desc;
}

rtk_shape_desc rtk_circle(float radius)
{
    return shape_of(RTK_CIRCLE, &(rtk_vec2) { 0, 0 }, 1, radius);
}

rtk_shape_desc rtk_capsule(rtk_vec2 from, rtk_vec2 to, float radius)
{
    return shape_of(RTK_CAPSULE, (rtk_vec2[]) { from, to }, 2, radius);
}

rtk_shape_desc rtk_segment(rtk_vec2 from, rtk_vec2 to)
{
    return shape_of(RTK_SEGMENT, (rtk_vec2[]) { from, to }, 2, 0);
}

rtk_shape_desc rtk_polygon(const rtk_vec2* corners, uint32_t count)
{
    return shape_of(RTK_POLYGON, corners, count, 0);
}

rtk_shape_desc rtk_rounded_box(float width, float height, float radius)
{
    STANDARD_FLOAT_MODE;
    float x = width / 2 - radius, y = height / 2 - radius;
    /* Rounded as far as it will go, it is a capsule or a circle. */
    if (radius > 0 && fabsf(min_float(x, y)) < MIN_SHAPE_RADIUS) {
        rtk_vec2 end = x > y ? vec(x, 0) : vec(0, y);
        return max_float(x, y) < MIN_SHAPE_RADIUS ? rtk_circle(radius) : rtk_capsule(vec_scale(end, -1), end, radius);
    }
    x = x < 0 ? 0 : x;
    y = y < 0 ? 0 : y;
    return shape_of(RTK_POLYGON, (rtk_vec2[]) { { -x, -y }, { x, -y }, { x, y }, { -x, y } }, 4, radius);
}

rtk_shape_desc rtk_box(float width, float height)
{
    return rtk_rounded_box(width, height, 0);
}

rtk_shape_desc rtk_regular_polygon(uint32_t sides, float radius)
{
    STANDARD_FLOAT_MODE;
    rtk_vec2 corners[RTK_MAX_POLYGON_POINTS] = { 0 };
    for (uint32_t i = 0; i < MIN(sides, (uint32_t)RTK_MAX_POLYGON_POINTS); i++)
        corners[i] =
            rotate(rotation_from_angle(RTK_PI * (float)(2 * i + 1) / (float)sides), vec(0, radius < 0 ? 0 : -radius));
    return rtk_polygon(corners, sides);
}

rtk_shape_desc rtk_hull(const rtk_vec2* points, uint32_t count)
{
    STANDARD_FLOAT_MODE;
    if (!points || count < 3 || count > MAX_HULL_POINTS)
        return rtk_polygon(points, count);
    for (const rtk_vec2* point = points; point < points + count; point++)
        if (!(fabsf(point->x) <= MAX_SHAPE_EXTENT && fabsf(point->y) <= MAX_SHAPE_EXTENT))
            return rtk_polygon((rtk_vec2[]) { *point, *point, *point }, 3);
    rtk_vec2 sorted[MAX_HULL_POINTS], hull[2 * MAX_HULL_POINTS];
    memcpy(sorted, points, count * sizeof *points);
    uint32_t corners = hull_of(sorted, count, hull);
    return corners < 3 ? rtk_polygon(sorted, 3) : rtk_polygon(hull, corners);
}

rtk_shape_desc rtk_offset(rtk_shape_desc desc, rtk_vec2 offset, float angle)
{
    STANDARD_FLOAT_MODE;
    Pose pose = pose_at(isfinite(angle) ? offset : vec(angle, angle), angle);
    for (uint32_t i = 0; i < MIN(desc.point_count, (uint32_t)RTK_MAX_POLYGON_POINTS); i++)
        desc.points[i] = to_world(pose, desc.points[i]);
    return desc;
}

rtk_joint_desc rtk_revolute(rtk_body a, rtk_body b, rtk_vec2 anchor)
{
    return (rtk_joint_desc) { .type = RTK_REVOLUTE, .a = a, .b = b, .anchor = anchor };
}

rtk_joint_desc rtk_prismatic(rtk_body a, rtk_body b, rtk_vec2 anchor, rtk_vec2 axis)
{
    return (rtk_joint_desc) { .type = RTK_PRISMATIC, .a = a, .b = b, .anchor = anchor, .axis = axis };
}

rtk_joint_desc rtk_distance(rtk_body a, rtk_body b, rtk_vec2 anchor_a, rtk_vec2 anchor_b)
{
    STANDARD_FLOAT_MODE;
    return (rtk_joint_desc) { .type = RTK_DISTANCE,
        .a = a,
        .b = b,
        .anchor = anchor_a,
        .anchor_b = anchor_b,
        .target = vec_length(vec_sub(anchor_b, anchor_a)) };
}

rtk_joint_desc rtk_weld(rtk_body a, rtk_body b, rtk_vec2 anchor)
{
    return (rtk_joint_desc) { .type = RTK_WELD, .a = a, .b = b, .anchor = anchor };
}

rtk_joint_desc rtk_wheel(rtk_body a, rtk_body b, rtk_vec2 anchor, rtk_vec2 axis)
{
    return (rtk_joint_desc) {
        .type = RTK_WHEEL, .a = a, .b = b, .anchor = anchor, .axis = axis, .hertz = 4, .damping_ratio = 0.7f
    };
}

rtk_joint_desc rtk_motor(rtk_body a, rtk_body b, float max_force, float max_torque)
{
    return (rtk_joint_desc) {
        .type = RTK_MOTOR, .a = a, .b = b, .collide = true, .max_motor = max_torque, .max_force = max_force
    };
}

rtk_joint_desc rtk_mouse(rtk_body a, rtk_body b, rtk_vec2 point)
{
    return (rtk_joint_desc) { .type = RTK_MOUSE,
        .a = a,
        .b = b,
        .anchor = point,
        .collide = true,
        .hertz = 5,
        .damping_ratio = 0.7f,
        .point = point };
}

rtk_joint_desc rtk_friction(rtk_body a, rtk_body b, rtk_vec2 anchor, float max_force, float max_torque)
{
    return (rtk_joint_desc) { .type = RTK_FRICTION,
        .a = a,
        .b = b,
        .anchor = anchor,
        .collide = true,
        .max_motor = max_torque,
        .max_force = max_force };
}

rtk_joint_desc rtk_pulley(
    rtk_body a, rtk_body b, rtk_vec2 anchor_a, rtk_vec2 anchor_b, rtk_vec2 ground_a, rtk_vec2 ground_b, float ratio)
{
    return (rtk_joint_desc) { .type = RTK_PULLEY,
        .a = a,
        .b = b,
        .anchor = anchor_a,
        .anchor_b = anchor_b,
        .ground_a = ground_a,
        .ground_b = ground_b,
        .ratio = ratio,
        .collide = true };
}

rtk_joint_desc rtk_gear(rtk_joint joint_a, rtk_joint joint_b, float ratio)
{
    return (rtk_joint_desc) { .type = RTK_GEAR, .joint_a = joint_a, .joint_b = joint_b, .ratio = ratio };
}
