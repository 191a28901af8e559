/* Drives Box2D's joints within our sub-steps. They work on arrays of their own, which hold the jointed bodies only. */
#include "box2d/step/stepper.h"

#include <math.h>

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
    Pose pose = body->motion->pose;
    Mass mass = body->is_awake ? body->built.mass : (Mass) { .center = body->built.mass.center };
    body->joint_slot = work->bodies.count;
    ARRAY_PUSH(work->bodies) =
        (JointedBody) { body->solver_index, body, { to_world(pose, mass.center), rotation_angle(pose.rotation) } };
    glue_body_enter_solver(body->glue, body->joint_slot, mass);
    return body->joint_slot;
}

static bool is_pushable(const BodyCache* body)
{
    return body->is_awake && body->built.type == RTK_DYNAMIC;
}

void prepare_joints(rtk_world* world)
{
    JointWork* work = &world->stepper->joints;
    work->active.count = work->bodies.count = 0;
    FOR_EACH_ID (id, &work->ids) {
        JointCache* joint = joint_cache(world, id);
        if (!is_pushable(joint->a) && !is_pushable(joint->b))
            continue;
        ActiveJoint active = { .id = id,
            .glue = joint->glue,
            .record = table_edit(&world->tables[JOINTS], id),
            .slot_a = slot_for(work, joint->a) };
        active.slot_b = slot_for(work, joint->b);
        float angle_a = work->bodies.items[active.slot_a].start.angular,
              angle_b = work->bodies.items[active.slot_b].start.angular;
        active.first_angle = joint_angle_between(active.record, angle_a, angle_b);
        glue_joint_load(joint->glue, active.record, angle_b - angle_a - active.first_angle);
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

void solve_joint_velocities(Stepper* stepper)
{
    if (stepper->joints.active.count == 0)
        return;
    fetch_velocities(stepper);
    run_pass(stepper, JOINTS_BEGIN);
    run_pass(stepper, JOINTS_VELOCITY);
    run_pass(stepper, JOINTS_VELOCITY);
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

static void settle(float* value, float limit)
{
    *value = fabsf(*value) <= limit ? (*value + 1e-20f) - 1e-20f : 0;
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
}
