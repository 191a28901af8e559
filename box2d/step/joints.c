/* Loading Box2D's joints for a step, and storing them after it. */
#include "box2d/step/stepper.h"

#include <math.h>

/* What a mouse joint with no max_force may give its body. */
#define MOUSE_ACCELERATION 1000.0f

void find_active_joints(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    id_set_clear(&stepper->joints.ids);
    if (world->tables[JOINTS].pages.count == 0)
        return;
    for (uint32_t i = 1; i < stepper->bodies.count; i++)
        FOR_EACH (id, stepper->bodies.items[i]->joints)
            id_set_add(&stepper->joints.ids, *id);
}

static bool is_pushable(const BodyCache* body)
{
    return body->is_awake && body->built.type == RTK_DYNAMIC;
}

/* Box2D writes even to a body that it cannot move. So each joint gets a stand-in for such a body, and neither threads
 * nor islands meet there. */
static uint32_t slot_for(rtk_world* world, BodyCache* body)
{
    JointWork* work = &world->stepper->joints;
    const bool can_push = is_pushable(body);
    if (can_push && body->joint_slot < work->bodies.count && work->bodies.items[body->joint_slot].body == body)
        return body->joint_slot;
    if (!can_push && work->stand_ins_used == work->stand_ins.count)
        ARRAY_PUSH(work->stand_ins) = glue_body_create(world->glue);
    GlueBody* glue = can_push ? body->glue : work->stand_ins.items[work->stand_ins_used++];
    Mass mass = can_push ? body->built.mass : (Mass) { .center = body->built.mass.center };
    body->joint_slot = work->bodies.count;
    ARRAY_PUSH(work->bodies) =
        (JointedBody) { body->solver_index, can_push, body, glue, mass, joint_end_of(body).place };
    glue_body_enter_solver(glue, body->joint_slot, mass);
    return body->joint_slot;
}

static GlueBody* glue_in_slot(const JointWork* work, uint32_t slot)
{
    return work->bodies.items[slot].glue;
}

static bool is_slack(const JointCache* joint)
{
    return joint->a->built.disabled || joint->b->built.disabled;
}

/* Gives its bodies slots, and finds its angle and the reference that makes Box2D's angle for it the same. */
static void take_ends(rtk_world* world, const JointCache* joint, const Joint* record, ActiveJoint* active)
{
    const JointWork* work = &world->stepper->joints;
    active->slot_a = slot_for(world, joint->a);
    active->slot_b = slot_for(world, joint->b);
    const float angle_a = work->bodies.items[active->slot_a].start.angular,
                angle_b = work->bodies.items[active->slot_b].start.angular;
    active->first_angle = joint_angle_between(record, angle_a, angle_b);
    active->tuning.reference_angle = angle_b - angle_a - active->first_angle;
}

static float ease_of_turning(Mass mass, rtk_vec2 anchor)
{
    return mass.inverse_inertia > 0
        ? 1 / (1 / mass.inverse_inertia + vec_length_squared(vec_sub(anchor, mass.center)) / mass.inverse_mass)
        : 0;
}

/* A spring that has its frequency with these two bodies on it. */
static void tune_spring(const JointWork* work, ActiveJoint* active, const JointOptions* options)
{
    const Joint* record = active->record;
    Mass a = work->bodies.items[active->slot_a].mass, b = work->bodies.items[active->slot_b].mass;
    float ease = record->type == RTK_REVOLUTE || record->type == RTK_WELD
        ? ease_of_turning(a, record->anchor_a) + ease_of_turning(b, record->anchor_b)
        : b.inverse_mass + (record->type == RTK_MOUSE ? 0 : a.inverse_mass);
    float omega = 2 * RTK_PI * options->hertz, mass = ease > 0 ? 1 / ease : 0;
    active->tuning.stiffness = mass * square(omega);
    active->tuning.damping = 2 * mass * options->damping_ratio * omega;
}

static bool load_gear(rtk_world* world, const ActiveJoint* gear, const JointOptions* options)
{
    for (int side = 0; side < 2; side++) {
        rtk_joint handle = side ? options->joint_b : options->joint_a;
        const Joint* record = gear_side(world, handle, side ? gear->record->b : gear->record->a);
        if (!record || is_slack(joint_cache(world, handle.id)))
            return false;
        ActiveJoint driven;
        take_ends(world, joint_cache(world, handle.id), record, &driven);
        glue_gear_load(gear->glue, side, glue_in_slot(&world->stepper->joints, driven.slot_a), record,
            joint_options(world, handle.id)->axis, driven.tuning.reference_angle);
    }
    return true;
}

/* Puts the records in Box2D's terms. Returns whether the joint can act. */
static bool load_with_options(rtk_world* world, ActiveJoint* active, const JointCache* joint)
{
    JointWork* work = &world->stepper->joints;
    JointOptions options = *joint_options(world, active->id);
    Joint record = *active->record;
    const bool has_spring = options.hertz > 0, has_motor = record.max_motor > 0;
    if (record.type == RTK_GEAR && !load_gear(world, active, &options))
        return false;
    work->has_gear |= record.type == RTK_GEAR;
    if (has_spring)
        tune_spring(work, active, &options);
    if (record.type == RTK_DISTANCE && !record.limit) {
        record.lower = has_spring || has_motor ? 0 : options.target;
        record.upper = has_spring || has_motor ? MAX_POSITION : options.target;
    } else if (record.type == RTK_WELD) {
        active->tuning.reference_angle += has_spring ? options.target : 0;
    } else if (record.type == RTK_MOTOR) {
        record.anchor_a = to_local(joint->a->motion->pose, joint->b->motion->pose.position);
    } else if (record.type == RTK_MOUSE && options.max_force == 0) {
        options.max_force = MOUSE_ACCELERATION / max_float(joint->b->built.mass.inverse_mass, 1 / MAX_FORCE);
    }
    glue_joint_load(joint->glue, &record, &options, &active->tuning);

    bool is_ours = record.type == RTK_DISTANCE ? has_motor : has_spring && record.type <= RTK_PRISMATIC;
    if (is_ours || record.type == RTK_MOTOR || record.type == RTK_MOUSE)
        ARRAY_PUSH(work->drives) =
            (Drive) { .joint = work->active.count, .options = table_edit(&world->tables[JOINT_OPTIONS], active->id) };
    if (options.break_force > 0 || options.break_torque > 0)
        ARRAY_PUSH(work->breakable) = active->id;
    return true;
}

static void settle(float* value, float limit)
{
    *value = fabsf(*value) <= limit ? (*value + 1e-20f) - 1e-20f : 0;
}

/* A joint that is not solved may still be turned, by a kinematic body. */
static void count_turns(rtk_world* world, uint32_t id)
{
    const JointCache* joint = joint_cache(world, id);
    if (!joint->a->is_awake && !joint->b->is_awake)
        return;
    Joint* record = table_edit(&world->tables[JOINTS], id);
    record->angle =
        joint_angle_between(record, joint_end_of(joint->a).place.angular, joint_end_of(joint->b).place.angular);
    settle(&record->angle, MAX_ANGLE);
}

void prepare_joints(rtk_world* world)
{
    static const JointOptions no_options;
    JointWork* work = &world->stepper->joints;
    work->active.count = work->bodies.count = work->drives.count = work->breakable.count = work->stand_ins_used = 0;
    work->has_gear = false;
    FOR_EACH_ID (id, &work->ids) {
        JointCache* joint = joint_cache(world, id);
        if ((!is_pushable(joint->a) && !is_pushable(joint->b)) || is_slack(joint)) {
            count_turns(world, id);
            continue;
        }
        /* It is built in its place. To copy it there would wait for its angle, which the next joint need not. */
        ARRAY_RESERVE(work->active, work->active.count + 1);
        ActiveJoint* active = &work->active.items[work->active.count];
        *active = (ActiveJoint) { .id = id, .glue = joint->glue, .record = table_edit(&world->tables[JOINTS], id) };
        take_ends(world, joint, active->record, active);
        glue_joint_attach(joint->glue, glue_in_slot(work, active->slot_a), glue_in_slot(work, active->slot_b));
        if (joint->type == RTK_REVOLUTE && !table_find(&world->tables[JOINT_OPTIONS], id))
            glue_joint_load(joint->glue, active->record, &no_options, &active->tuning);
        else if (!load_with_options(world, active, joint))
            continue;
        work->active.count++;
    }
    ARRAY_RESIZE(work->positions, work->bodies.count);
    ARRAY_RESIZE(work->velocities, work->bodies.count);
    for (uint32_t i = 0; i < work->bodies.count; i++)
        work->positions.items[i] = work->bodies.items[i].start;
    if (work->active.count > 0)
        schedule_joints(world);
}

void store_joints(Stepper* stepper)
{
    const JointWork* work = &stepper->joints;
    const Quad* shift = stepper->solver.shift;
    FOR_EACH (active, work->active) {
        Joint* record = active->record;
        glue_joint_store(active->glue, record);
        float turned = shift[work->bodies.items[active->slot_b].solver_index][2]
            - shift[work->bodies.items[active->slot_a].solver_index][2];
        record->angle = active->first_angle + turned;
        settle(&record->angle, MAX_ANGLE);
        settle(&record->impulse.x, MAX_IMPULSE);
        settle(&record->impulse.y, MAX_IMPULSE);
        settle(&record->motor_impulse, MAX_IMPULSE);
        settle(&record->lower_impulse, MAX_IMPULSE);
        settle(&record->upper_impulse, MAX_IMPULSE);
    }
    FOR_EACH (drive, work->drives)
        settle(&drive->options->spring_impulse, MAX_IMPULSE);
}

void break_joints(rtk_world* world)
{
    FOR_EACH (id, world->stepper->joints.breakable) {
        const Joint* record = table_find(&world->tables[JOINTS], *id);
        /* A gear goes with the joint that broke before it. */
        if (!generation_is_live(record->generation))
            continue;
        const JointOptions* options = joint_options(world, *id);
        rtk_joint_reading load = joint_read(world, *id);
        if ((options->break_force > 0 && vec_length(load.force) > options->break_force)
            || (options->break_torque > 0 && fabsf(load.torque) > options->break_torque)) {
            ARRAY_PUSH(world->stepper->events) =
                (rtk_event) { RTK_JOINT_BROKE, record->a, record->b, .joint = { *id, record->generation },
                    .point = to_world(joint_cache(world, *id)->b->motion->pose, record->anchor_b) };
            joint_remove(world, *id);
        }
    }
}
