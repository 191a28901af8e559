/* Drives Box2D's joints within our sub-steps. They work on arrays of their own, which hold the jointed bodies only. */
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

static uint32_t slot_for(JointWork* work, BodyCache* body)
{
    if (body->joint_slot < work->bodies.count && work->bodies.items[body->joint_slot].body == body)
        return body->joint_slot;
    Mass mass = body->is_awake ? body->built.mass : (Mass) { .center = body->built.mass.center };
    body->joint_slot = work->bodies.count;
    ARRAY_PUSH(work->bodies) = (JointedBody) { body->solver_index, body, mass, joint_end_of(body).place };
    glue_body_enter_solver(body->glue, body->joint_slot, mass);
    return body->joint_slot;
}

static bool is_pushable(const BodyCache* body)
{
    return body->is_awake && body->built.type == RTK_DYNAMIC;
}

static bool is_slack(const JointCache* joint)
{
    return joint->a->built.disabled || joint->b->built.disabled;
}

/* Returns the joint's angle, and the reference that makes Box2D's angle for it the same. */
static float measure_angle(JointWork* work, const JointCache* joint, const Joint* record, float* reference)
{
    uint32_t slot_a = slot_for(work, joint->a), slot_b = slot_for(work, joint->b);
    float angle_a = work->bodies.items[slot_a].start.angular, angle_b = work->bodies.items[slot_b].start.angular;
    float angle = joint_angle_between(record, angle_a, angle_b);
    *reference = angle_b - angle_a - angle;
    return angle;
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
        float reference = 0;
        measure_angle(&world->stepper->joints, joint_cache(world, handle.id), record, &reference);
        glue_gear_load(gear->glue, side, joint_cache(world, handle.id)->a->glue, record,
            joint_options(world, handle.id)->axis, reference);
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
    glue_joint_load(joint->glue, &record, &options, active->tuning);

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
    work->active.count = work->bodies.count = work->drives.count = work->breakable.count = 0;
    FOR_EACH_ID (id, &work->ids) {
        JointCache* joint = joint_cache(world, id);
        if ((!is_pushable(joint->a) && !is_pushable(joint->b)) || is_slack(joint)) {
            count_turns(world, id);
            continue;
        }
        ActiveJoint active = { .id = id, .glue = joint->glue, .record = table_edit(&world->tables[JOINTS], id) };
        active.first_angle = measure_angle(work, joint, active.record, &active.tuning.reference_angle);
        active.slot_a = joint->a->joint_slot;
        active.slot_b = joint->b->joint_slot;
        if (joint->type == RTK_REVOLUTE && !table_find(&world->tables[JOINT_OPTIONS], id))
            glue_joint_load(joint->glue, active.record, &no_options, active.tuning);
        else if (!load_with_options(world, &active, joint))
            continue;
        ARRAY_PUSH(work->active) = active;
    }
    ARRAY_RESIZE(work->positions, work->bodies.count);
    ARRAY_RESIZE(work->velocities, work->bodies.count);
    for (uint32_t i = 0; i < work->bodies.count; i++)
        work->positions.items[i] = work->bodies.items[i].start;
    if (work->active.count > 0)
        schedule_joints(world);
}

static Quad to_quad(Planar planar)
{
    return (Quad) { planar.linear.x, planar.linear.y, planar.angular, 0 };
}

static Planar to_planar(Quad quad)
{
    return (Planar) { { quad[0], quad[1] }, quad[2] };
}

static void run_pass(Stepper* stepper, JointPass pass)
{
    JointWork* work = &stepper->joints;
    glue_joints_solve(work->order.items, work->active.count, pass, stepper->solver.substep_seconds,
        work->positions.items, work->velocities.items);
}

static void fetch_velocities(Stepper* stepper)
{
    JointWork* work = &stepper->joints;
    for (uint32_t i = 0; i < work->bodies.count; i++)
        work->velocities.items[i] = to_planar(stepper->solver.velocity[work->bodies.items[i].solver_index]);
}

/* Joints warm start themselves, so what they add must not count as the contacts' doing. */
static void return_velocities(Stepper* stepper)
{
    const JointWork* work = &stepper->joints;
    Solver* solver = &stepper->solver;
    for (uint32_t i = 0; i < work->bodies.count; i++) {
        uint32_t index = work->bodies.items[i].solver_index;
        Quad velocity = to_quad(work->velocities.items[i]);
        if (index == 0)
            continue;
        solver->free_velocity[index] += velocity - solver->velocity[index];
        solver->velocity[index] = velocity;
    }
}

void solve_joint_velocities(Stepper* stepper, bool is_first_substep)
{
    if (stepper->joints.active.count == 0)
        return;
    fetch_velocities(stepper);
    run_pass(stepper, JOINTS_BEGIN);
    begin_drives(&stepper->joints, stepper->solver.substep_seconds, is_first_substep);
    for (int pass = 0; pass < 2; pass++) {
        solve_drives(&stepper->joints, stepper->solver.substep_seconds);
        run_pass(stepper, JOINTS_VELOCITY);
    }
    return_velocities(stepper);
}

void solve_joint_positions(Stepper* stepper)
{
    JointWork* work = &stepper->joints;
    Quad* shift = stepper->solver.shift;
    if (work->active.count == 0)
        return;
    for (uint32_t i = 0; i < work->bodies.count; i++)
        work->positions.items[i] =
            to_planar(to_quad(work->bodies.items[i].start) + shift[work->bodies.items[i].solver_index]);
    run_pass(stepper, JOINTS_POSITION);
    /* Only the correction is taken, since far from the origin a position is coarser than a shift. */
    for (uint32_t i = 0; i < work->bodies.count; i++) {
        const JointedBody* body = &work->bodies.items[i];
        if (body->solver_index != 0)
            shift[body->solver_index] +=
                to_quad(work->positions.items[i]) - (to_quad(body->start) + shift[body->solver_index]);
    }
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
