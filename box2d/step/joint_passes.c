/* Drives Box2D's joints within our sub-steps. They work on arrays of their own, which hold the jointed bodies only. */
#include "box2d/step/stepper.h"

enum { LEAST_SHARED_JOINTS = 64, LEAST_SHARED_SLOTS = 512 };

static Quad to_quad(Planar planar)
{
    return (Quad) { planar.linear.x, planar.linear.y, planar.angular, 0 };
}

static Planar to_planar(Quad quad)
{
    return (Planar) { { quad[0], quad[1] }, quad[2] };
}

typedef struct {
    const Stepper* stepper;
    JointPass kind;
} Pass;

static void solve_some(void* context, Share share)
{
    const Pass* pass = context;
    const JointWork* work = &pass->stepper->joints;
    glue_joints_solve(work->order.items + share.first, share.end - share.first, pass->kind,
        pass->stepper->solver.substep_seconds, work->positions.items, work->velocities.items);
}

/* A gear moves two more bodies than the rounds allow for. */
static void run_pass(const Stepper* stepper, JointPass kind)
{
    share_rounds(stepper->joints.has_gear ? NULL : stepper->threads, &stepper->joints.round_ends, LEAST_SHARED_JOINTS,
        solve_some, &(Pass) { stepper, kind });
}

static void over_slots(Stepper* stepper, SharedWork* work)
{
    share_out(stepper->threads, stepper->joints.bodies.count, LEAST_SHARED_SLOTS, work, stepper);
}

static void fetch_velocities(void* context, Share share)
{
    const Stepper* stepper = context;
    const JointWork* work = &stepper->joints;
    for (uint32_t i = share.first; i < share.end; i++)
        work->velocities.items[i] = to_planar(stepper->solver.velocity[work->bodies.items[i].solver_index]);
}

/* Joints warm start themselves, so what they add must not count as the contacts' doing. */
static void return_velocities(void* context, Share share)
{
    const Stepper* stepper = context;
    const JointWork* work = &stepper->joints;
    const Solver* solver = &stepper->solver;
    for (uint32_t i = share.first; i < share.end; i++) {
        const uint32_t index = work->bodies.items[i].solver_index;
        const Quad velocity = to_quad(work->velocities.items[i]);
        if (!work->bodies.items[i].is_pushable)
            continue;
        solver->free_velocity[index] += velocity - solver->velocity[index];
        solver->velocity[index] = velocity;
    }
}

void solve_joint_velocities(Stepper* stepper, bool is_first_substep)
{
    if (stepper->joints.active.count == 0)
        return;
    over_slots(stepper, fetch_velocities);
    run_pass(stepper, JOINTS_BEGIN);
    begin_drives(&stepper->joints, stepper->solver.substep_seconds, is_first_substep);
    for (int pass = 0; pass < 2; pass++) {
        solve_drives(&stepper->joints, stepper->solver.substep_seconds);
        run_pass(stepper, JOINTS_VELOCITY);
    }
    over_slots(stepper, return_velocities);
}

static void fetch_positions(void* context, Share share)
{
    const Stepper* stepper = context;
    const JointWork* work = &stepper->joints;
    for (uint32_t i = share.first; i < share.end; i++)
        work->positions.items[i] =
            to_planar(to_quad(work->bodies.items[i].start) + stepper->solver.shift[work->bodies.items[i].solver_index]);
}

/* Only the correction is taken, since far from the origin a position is coarser than a shift. */
static void return_positions(void* context, Share share)
{
    const Stepper* stepper = context;
    const JointWork* work = &stepper->joints;
    Quad* shift = stepper->solver.shift;
    for (uint32_t i = share.first; i < share.end; i++) {
        const JointedBody* body = &work->bodies.items[i];
        if (body->is_pushable)
            shift[body->solver_index] +=
                to_quad(work->positions.items[i]) - (to_quad(body->start) + shift[body->solver_index]);
    }
}

void solve_joint_positions(Stepper* stepper)
{
    if (stepper->joints.active.count == 0)
        return;
    over_slots(stepper, fetch_positions);
    run_pass(stepper, JOINTS_POSITION);
    over_slots(stepper, return_positions);
}
