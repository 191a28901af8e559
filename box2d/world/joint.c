#include "box2d/world/validate.h"

static void wake_ends(rtk_world* world, uint32_t id)
{
    body_wake(world, joint_cache(world, id)->a);
    body_wake(world, joint_cache(world, id)->b);
}

void joint_put(rtk_world* world, uint32_t id, const Joint* record)
{
    *(Joint*)table_edit(&world->tables[JOINTS], id) = *record;
    sync_joint(world, id);
    wake_ends(world, id);
}

void joint_remove(rtk_world* world, uint32_t id)
{
    wake_ends(world, id);
    table_release(&world->tables[JOINTS], id, table_generation(&world->tables[JOINTS], id) + 1);
    sync_joint(world, id);
}

bool bodies_are_jointed_apart(const rtk_world* world, const BodyCache* a, const BodyCache* b)
{
    const BodyCache *fewer = a->joints.count < b->joints.count ? a : b, *more = fewer == a ? b : a;
    FOR_EACH (id, fewer->joints) {
        const JointCache* joint = joint_cache(world, *id);
        if (!joint->collide && (joint->a == more || joint->b == more))
            return true;
    }
    return false;
}

float joint_angle_between(const Joint* record, float angle_a, float angle_b)
{
    float angle = angle_b - angle_a - record->reference_angle;
    return angle + 2 * RTK_PI * __builtin_rintf((record->angle - angle) / (2 * RTK_PI));
}

rtk_joint_desc rtk_revolute(rtk_body a, rtk_body b, rtk_vec2 anchor)
{
    return (rtk_joint_desc) { .type = RTK_REVOLUTE, .a = a, .b = b, .anchor = anchor };
}

rtk_joint rtk_joint_create(rtk_world* world, const rtk_joint_desc* desc)
{
    STANDARD_FLOAT_MODE;
    if (!world_accepts_pointer(world, "the description", desc) || !body_from_handle(world, desc->a)
        || !body_from_handle(world, desc->b) || !world_accepts_vector(world, "anchor", desc->anchor, MAX_POSITION))
        return (rtk_joint) { 0 };
    Pose a = body_cache(world, desc->a.id)->motion->pose, b = body_cache(world, desc->b.id)->motion->pose;
    Joint record = { .type = desc->type == RTK_REVOLUTE ? RTK_REVOLUTE : 0,
        .collide = desc->collide,
        .limit = desc->limit,
        .a = desc->a,
        .b = desc->b,
        .anchor_a = to_local(a, desc->anchor),
        .anchor_b = to_local(b, desc->anchor),
        .reference_angle = rotation_angle(b.rotation) - rotation_angle(a.rotation),
        .lower = desc->lower,
        .upper = desc->upper,
        .motor_speed = desc->motor_speed,
        .max_motor_torque = desc->max_motor_torque };
    rtk_error error;
    if (!check_joint(&world->store, &record, &error)) {
        *world_failure(world) = error;
        return (rtk_joint) { 0 };
    }
    uint32_t id = world_accepts(world, JOINTS, &record) ? world_new_id(world, JOINTS) : NO_ID;
    if (id == NO_ID)
        return (rtk_joint) { 0 };
    record.generation = table_generation(&world->tables[JOINTS], id) + 1;
    joint_put(world, id, &record);
    return (rtk_joint) { id, record.generation };
}

static const Joint* joint_from_handle(rtk_world* world, rtk_joint handle)
{
    return world_holds(world, JOINTS, handle.id, handle.generation) ? table_find(&world->tables[JOINTS], handle.id)
                                                                    : NULL;
}

bool rtk_joint_destroy(rtk_world* world, rtk_joint joint)
{
    STANDARD_FLOAT_MODE;
    if (!joint_from_handle(world, joint))
        return false;
    joint_remove(world, joint.id);
    return true;
}

bool rtk_joint_exists(const rtk_world* world, rtk_joint joint)
{
    return world && table_holds(&world->tables[JOINTS], joint.id, joint.generation);
}

rtk_joint rtk_joint_next(const rtk_world* world, rtk_joint previous)
{
    uint32_t id = world ? table_next_live(&world->tables[JOINTS], RTK_IS_NULL(previous) ? 0 : previous.id + 1) : NO_ID;
    return id == NO_ID ? (rtk_joint) { 0 } : (rtk_joint) { id, table_generation(&world->tables[JOINTS], id) };
}

rtk_joint_desc rtk_joint_describe(rtk_world* world, rtk_joint joint)
{
    STANDARD_FLOAT_MODE;
    const Joint* record = joint_from_handle(world, joint);
    if (!record)
        return (rtk_joint_desc) { 0 };
    return (rtk_joint_desc) { .type = (rtk_joint_type)record->type,
        .a = record->a,
        .b = record->b,
        .anchor = to_world(joint_cache(world, joint.id)->a->motion->pose, record->anchor_a),
        .collide = record->collide,
        .limit = record->limit,
        .lower = record->lower,
        .upper = record->upper,
        .motor_speed = record->motor_speed,
        .max_motor_torque = record->max_motor_torque };
}

float rtk_joint_angle(rtk_world* world, rtk_joint joint)
{
    STANDARD_FLOAT_MODE;
    const Joint* record = joint_from_handle(world, joint);
    if (!record)
        return 0;
    const JointCache* cache = joint_cache(world, joint.id);
    return joint_angle_between(
        record, rotation_angle(cache->a->motion->pose.rotation), rotation_angle(cache->b->motion->pose.rotation));
}
