/* A joint's coordinate, and how its bodies' motion changes it. */
#pragma once

#include "box2d/world/world.h"

/* The coordinate grows at  dot(linear, vB - vA) + arm_b wB - arm_a wA. */
typedef struct {
    float position;
    rtk_vec2 linear;
    float arm_a, arm_b;
} JointAxis;

typedef struct {
    Planar place; /* the centre of mass, and the angle */
    rtk_vec2 local_center;
} JointEnd;

static inline JointEnd joint_end_of(const BodyCache* body)
{
    Pose pose = body->motion->pose;
    return (JointEnd) { { to_world(pose, body->built.mass.center), rotation_angle(pose.rotation) },
        body->built.mass.center };
}

/* The joint's angle for these angles of its bodies, with as many whole turns as it last had. */
static inline float joint_angle_between(const Joint* record, float angle_a, float angle_b)
{
    float angle = angle_b - angle_a - record->reference_angle;
    return angle + 2 * RTK_PI * __builtin_rintf((record->angle - angle) / (2 * RTK_PI));
}

/* `angle` is the joint's. */
JointAxis joint_axis(const Joint* record, const JointOptions* options, JointEnd a, JointEnd b, float angle);

static inline float axis_speed(const JointAxis* axis, Planar a, Planar b)
{
    return vec_dot(axis->linear, vec_sub(b.linear, a.linear)) + axis->arm_b * b.angular - axis->arm_a * a.angular;
}

/* The hinge or slider on one side of a gear, or NULL if it is not there or not on `body`. */
const Joint* gear_side(const rtk_world* world, rtk_joint side, rtk_body body);

/* Of a live joint. */
rtk_joint_reading joint_read(const rtk_world* world, uint32_t id);
