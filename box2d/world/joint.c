#include "box2d/world/joint_axis.h"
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

static void remove_alone(rtk_world* world, uint32_t id)
{
    wake_ends(world, id);
    table_write(&world->tables[JOINT_OPTIONS], id, NULL);
    table_release(&world->tables[JOINTS], id, table_generation(&world->tables[JOINTS], id) + 1);
    sync_joint(world, id);
}

void joint_remove(rtk_world* world, uint32_t id)
{
    const BodyCache* driven = joint_cache(world, id)->b;
    const rtk_joint handle = { id, table_generation(&world->tables[JOINTS], id) };
    const Joint* record = table_find(&world->tables[JOINTS], id);
    bool may_be_geared =
        world->tables[JOINT_OPTIONS].pages.count && (record->type == RTK_REVOLUTE || record->type == RTK_PRISMATIC);
    remove_alone(world, id);
    for (uint32_t i = may_be_geared ? driven->joints.count : 0; i-- > 0;) {
        const JointOptions* options = joint_options(world, driven->joints.items[i]);
        if (RTK_SAME(options->joint_a, handle) || RTK_SAME(options->joint_b, handle))
            remove_alone(world, driven->joints.items[i]);
    }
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

static const Joint* joint_from_handle(rtk_world* world, rtk_joint handle)
{
    return world_holds(world, JOINTS, handle.id, handle.generation) ? table_find(&world->tables[JOINTS], handle.id)
                                                                    : NULL;
}

/* A setting that a type has no use for is a mistake, and would otherwise pass in silence. */
static bool suits_type(rtk_world* world, uint32_t type, const rtk_joint_desc* desc)
{
    const uint32_t sliding = 1U << RTK_REVOLUTE | 1U << RTK_PRISMATIC | 1U << RTK_DISTANCE | 1U << RTK_WHEEL;
    const uint32_t dragging = 1U << RTK_MOTOR | 1U << RTK_FRICTION,
                   springy = sliding | 1U << RTK_WELD | 1U << RTK_MOTOR | 1U << RTK_MOUSE;
    const char* unused = desc->limit && !(sliding >> type & 1)        ? "limit"
        : desc->max_motor != 0 && !((sliding | dragging) >> type & 1) ? "max_motor"
        : desc->hertz != 0 && !(springy >> type & 1)                  ? "hertz"
                                                                      : NULL;
    if (unused)
        return FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "this type of joint has no use for %s", unused);
    if (type == RTK_MOUSE && desc->hertz == 0)
        return FAIL(
            world_failure(world), RTK_ERROR_ARGUMENT, "a mouse joint is a spring, so its hertz must be above 0");
    return type != RTK_DISTANCE || (desc->target >= 0 && (!desc->limit || desc->lower >= 0))
        || FAIL(world_failure(world), RTK_ERROR_ARGUMENT,
            "a distance joint's target and limits are lengths, and cannot be negative");
}

static bool take_tuning(rtk_world* world, const rtk_joint_desc* desc, Joint* record, JointOptions* options)
{
    record->collide = desc->collide;
    record->limit = desc->limit;
    record->lower = desc->lower;
    record->upper = desc->upper;
    record->motor_speed = desc->motor_speed;
    record->max_motor = desc->max_motor;
    options->hertz = desc->hertz;
    options->damping_ratio = desc->damping_ratio;
    options->target = desc->target;
    options->point = desc->point;
    options->velocity = desc->velocity;
    options->max_force = desc->max_force;
    options->break_force = desc->break_force;
    options->break_torque = desc->break_torque;
    rtk_error error;
    return world_accepts(world, JOINT_OPTIONS, options) && world_accepts(world, JOINTS, record)
        && (check_joint(&world->store, record, &error) || world_refuse(world, &error))
        && suits_type(world, record->type, desc);
}

static bool set_up_gear(rtk_world* world, const rtk_joint_desc* desc, Joint* record, JointOptions* options)
{
    const Joint *first = joint_from_handle(world, desc->joint_a),
                *second = first ? joint_from_handle(world, desc->joint_b) : NULL;
    if (!second)
        return false;
    if (!gear_side(world, desc->joint_a, first->b) || !gear_side(world, desc->joint_b, second->b))
        return FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "a gear joins revolute or prismatic joints only");
    *record = (Joint) { .type = RTK_GEAR, .a = first->b, .b = second->b };
    *options = (JointOptions) { .joint_a = desc->joint_a,
        .joint_b = desc->joint_b,
        .ratio = desc->ratio,
        .constant =
            joint_read(world, desc->joint_a.id).position + desc->ratio * joint_read(world, desc->joint_b.id).position };
    return desc->ratio != 0 || FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "a gear's ratio cannot be 0");
}

static bool set_up_pulley(rtk_world* world, const rtk_joint_desc* desc, JointOptions* options)
{
    *options = (JointOptions) { .ground_a = desc->ground_a,
        .ground_b = desc->ground_b,
        .ratio = desc->ratio,
        .constant = vec_length(vec_sub(desc->anchor, desc->ground_a))
            + desc->ratio * vec_length(vec_sub(desc->anchor_b, desc->ground_b)) };
    return desc->ratio > 0
        || FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "a pulley's ratio is %g, but must be above 0",
            (double)desc->ratio);
}

/* The part that cannot change. */
static bool set_up(rtk_world* world, const rtk_joint_desc* desc, Joint* record, JointOptions* options)
{
    if (desc->type < RTK_REVOLUTE || desc->type > RTK_GEAR)
        return FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "the type is not an rtk_joint_type");
    if (desc->type == RTK_GEAR)
        return set_up_gear(world, desc, record, options);
    if (!body_from_handle(world, desc->a) || !body_from_handle(world, desc->b)
        || !world_accepts_vector(world, "anchor", desc->anchor, MAX_POSITION))
        return false;
    Pose a = body_cache(world, desc->a.id)->motion->pose, b = body_cache(world, desc->b.id)->motion->pose;
    bool has_two_anchors = desc->type == RTK_DISTANCE || desc->type == RTK_PULLEY;
    if (has_two_anchors && !world_accepts_vector(world, "anchor_b", desc->anchor_b, MAX_POSITION))
        return false;
    float angle = rotation_angle(b.rotation) - rotation_angle(a.rotation);
    *record = (Joint) { .type = (uint8_t)desc->type, .a = desc->a, .b = desc->b };
    if (desc->type == RTK_MOTOR) {
        record->angle = angle_wrap(angle);
        return true;
    }
    record->reference_angle = angle;
    record->anchor_a = desc->type == RTK_MOUSE ? vec(0, 0) : to_local(a, desc->anchor);
    record->anchor_b = to_local(b, has_two_anchors ? desc->anchor_b : desc->anchor);
    if (desc->type == RTK_PULLEY)
        return set_up_pulley(world, desc, options);
    if (desc->type != RTK_PRISMATIC && desc->type != RTK_WHEEL)
        return true;
    if (!world_accepts_vector(world, "axis", desc->axis, MAX_POSITION))
        return false;
    options->axis = unrotate(a.rotation, vec_unit(desc->axis));
    return !vec_is_zero(options->axis) || FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "the axis cannot be zero");
}

rtk_joint rtk_joint_create(rtk_world* world, const rtk_joint_desc* desc)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    Joint record = { 0 };
    JointOptions options = { .ratio = 0 };
    bool is_good = world_may_change(world) && world_accepts_pointer(world, "the description", desc)
        && set_up(world, desc, &record, &options) && take_tuning(world, desc, &record, &options);
    uint32_t id = is_good ? world_new_id(world, JOINTS) : NO_ID;
    if (id == NO_ID)
        return (rtk_joint) { 0 };
    record.generation = table_generation(&world->tables[JOINTS], id) + 1;
    table_write(&world->tables[JOINT_OPTIONS], id, &options);
    joint_put(world, id, &record);
    return (rtk_joint) { id, record.generation };
}

bool rtk_joint_change(rtk_world* world, rtk_joint joint, const rtk_joint_desc* desc)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    const Joint* old = world_may_change(world) && world_accepts_pointer(world, "the description", desc)
        ? joint_from_handle(world, joint)
        : NULL;
    if (!old)
        return false;
    const JointOptions* old_options = joint_options(world, joint.id);
    Joint record = *old;
    JointOptions options = *old_options;
    if (!take_tuning(world, desc, &record, &options))
        return false;
    if (same_bytes(&record, old) && same_bytes(&options, old_options))
        return true;
    /* Box2D would go on applying the impulse of a part that was switched off. */
    if (record.limit != old->limit || (record.lower < record.upper) != (old->lower < old->upper)
        || (record.max_motor > 0) != (old->max_motor > 0) || (options.hertz > 0) != (old_options->hertz > 0)) {
        record.impulse = vec(0, 0);
        record.motor_impulse = record.lower_impulse = record.upper_impulse = options.spring_impulse = 0;
    }
    table_write(&world->tables[JOINT_OPTIONS], joint.id, &options);
    joint_put(world, joint.id, &record);
    return true;
}

bool rtk_joint_destroy(rtk_world* world, rtk_joint joint)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    if (!world_may_change(world) || !joint_from_handle(world, joint))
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
    PUBLIC_CALL(world);
    const Joint* record = joint_from_handle(world, joint);
    if (!record)
        return (rtk_joint_desc) { 0 };
    const JointOptions* options = joint_options(world, joint.id);
    Pose a = joint_cache(world, joint.id)->a->motion->pose, b = joint_cache(world, joint.id)->b->motion->pose;
    return (rtk_joint_desc) { .type = (rtk_joint_type)record->type,
        .a = record->a,
        .b = record->b,
        .anchor = record->type == RTK_MOUSE ? to_world(b, record->anchor_b) : to_world(a, record->anchor_a),
        .anchor_b = to_world(b, record->anchor_b),
        .axis = rotate(a.rotation, options->axis),
        .ground_a = options->ground_a,
        .ground_b = options->ground_b,
        .joint_a = options->joint_a,
        .joint_b = options->joint_b,
        .ratio = options->ratio,
        .collide = record->collide,
        .limit = record->limit,
        .lower = record->lower,
        .upper = record->upper,
        .motor_speed = record->motor_speed,
        .max_motor = record->max_motor,
        .hertz = options->hertz,
        .damping_ratio = options->damping_ratio,
        .target = options->target,
        .point = options->point,
        .velocity = options->velocity,
        .max_force = options->max_force,
        .break_force = options->break_force,
        .break_torque = options->break_torque };
}

rtk_joint_reading rtk_joint_read(rtk_world* world, rtk_joint joint)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    return joint_from_handle(world, joint) ? joint_read(world, joint.id) : (rtk_joint_reading) { 0 };
}
