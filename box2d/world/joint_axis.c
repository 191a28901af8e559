#include "box2d/world/joint_axis.h"

static rtk_vec2 lever_of(JointEnd end, rtk_vec2 anchor)
{
    return rotate(rotation_from_angle(end.place.angular), vec_sub(anchor, end.local_center));
}

JointAxis joint_axis(const Joint* record, const JointOptions* options, JointEnd a, JointEnd b, float angle)
{
    rtk_vec2 lever_a = lever_of(a, record->anchor_a), lever_b = lever_of(b, record->anchor_b);
    rtk_vec2 apart = vec_add(vec_sub(b.place.linear, a.place.linear), vec_sub(lever_b, lever_a));
    if (record->type == RTK_PRISMATIC || record->type == RTK_WHEEL) {
        rtk_vec2 along = rotate(rotation_from_angle(a.place.angular), options->axis);
        return (JointAxis) { vec_dot(apart, along), along, vec_cross(vec_add(apart, lever_a), along),
            vec_cross(lever_b, along) };
    }
    if (record->type == RTK_DISTANCE) {
        rtk_vec2 along = vec_unit(apart);
        return (JointAxis) { vec_length(apart), along, vec_cross(lever_a, along), vec_cross(lever_b, along) };
    }
    return (JointAxis) { angle, { 0, 0 }, 1, 1 };
}

const Joint* gear_side(const rtk_world* world, rtk_joint side, rtk_body body)
{
    const Joint* record = table_holds(&world->tables[JOINTS], side.id, side.generation)
        ? table_find(&world->tables[JOINTS], side.id)
        : NULL;
    return record && (record->type == RTK_REVOLUTE || record->type == RTK_PRISMATIC) && RTK_SAME(record->b, body)
        ? record
        : NULL;
}

static Planar velocity_of(const BodyCache* body)
{
    return (Planar) { body->motion->velocity, body->motion->spin };
}

static void read_pulley(
    rtk_joint_reading* reading, const Joint* record, const JointOptions* options, const JointCache* joint)
{
    rtk_vec2 rope_a = vec_sub(to_world(joint->a->motion->pose, record->anchor_a), options->ground_a);
    rtk_vec2 rope_b = vec_sub(to_world(joint->b->motion->pose, record->anchor_b), options->ground_b);
    reading->position = vec_length(rope_a);
    reading->speed = vec_dot(vec_unit(rope_a), velocity_at(joint->a, record->anchor_a));
    reading->force = vec_scale(vec_unit(rope_b), -options->ratio * record->impulse.x);
}

/* As impulses of one sub-step. Each type keeps them where glue_joints.h puts them. */
static void read_impulses(rtk_joint_reading* reading, const Joint* record, const JointOptions* options, rtk_vec2 along)
{
    float limits = record->lower_impulse - record->upper_impulse,
          driven = record->motor_impulse + options->spring_impulse;
    reading->force = record->impulse;
    reading->torque = driven + limits;
    reading->motor = record->type == RTK_WELD ? 0 : driven;
    if (record->type == RTK_PRISMATIC) {
        reading->force = vec_add_scaled(vec_scale(along, driven + limits), vec_left(along), record->impulse.x);
        reading->torque = record->impulse.y;
    } else if (record->type == RTK_WHEEL) {
        reading->force =
            vec_add_scaled(vec_scale(along, record->impulse.y + limits), vec_left(along), record->impulse.x);
        reading->torque = record->motor_impulse;
    } else if (record->type == RTK_DISTANCE) {
        reading->force = vec_scale(along, record->impulse.x + driven + limits);
        reading->torque = 0;
    } else if (record->type == RTK_GEAR) {
        reading->force = vec(0, 0);
        reading->torque = options->ratio * record->impulse.x;
    }
}

static JointAxis present_axis(const rtk_world* world, uint32_t id)
{
    const Joint* record = table_find(&world->tables[JOINTS], id);
    JointEnd a = joint_end_of(joint_cache(world, id)->a), b = joint_end_of(joint_cache(world, id)->b);
    return joint_axis(
        record, joint_options(world, id), a, b, joint_angle_between(record, a.place.angular, b.place.angular));
}

/* A gear loads its second joint along that joint's own axis, which for a slider makes it a force. */
static void read_gear(const rtk_world* world, rtk_joint_reading* reading, rtk_joint driven)
{
    if (!table_holds(&world->tables[JOINTS], driven.id, driven.generation)
        || ((const Joint*)table_find(&world->tables[JOINTS], driven.id))->type != RTK_PRISMATIC)
        return;
    reading->force = vec_scale(present_axis(world, driven.id).linear, reading->torque);
    reading->torque = 0;
}

rtk_joint_reading joint_read(const rtk_world* world, uint32_t id)
{
    const Joint* record = table_find(&world->tables[JOINTS], id);
    const JointOptions* options = joint_options(world, id);
    const JointCache* joint = joint_cache(world, id);
    JointAxis axis = present_axis(world, id);
    rtk_joint_reading reading = { .position = axis.position,
        .speed = axis_speed(&axis, velocity_of(joint->a), velocity_of(joint->b)) };
    read_impulses(&reading, record, options, axis.linear);
    if (record->type == RTK_PULLEY)
        read_pulley(&reading, record, options, joint);
    if (record->type == RTK_GEAR)
        read_gear(world, &reading, options->joint_b);
    float rate = (float)(world->settings->tick_rate * world->settings->substeps);
    return (rtk_joint_reading) { reading.position, reading.speed, vec_scale(reading.force, rate), reading.torque * rate,
        reading.motor * rate };
}
