/* Loading the solver, and taking it through the sub-steps. */
#include "box2d/step/stepper.h"

/* Under half a turn, so that a step's rotation is never ambiguous. */
#define MAX_TURN_PER_STEP (0.95f * RTK_PI)

enum { LEAST_SHARED_BODIES = 512, LEAST_SHARED_CONTACTS = 128 };

static Softness softness(float hertz, float damping_ratio, float seconds)
{
    float omega = 2 * RTK_PI * hertz, rate = 2 * damping_ratio + seconds * omega;
    float stiffness = seconds * omega * rate, impulse_scale = 1 / (1 + stiffness);
    return (Softness) { .bias_rate = stiffness * impulse_scale * omega / rate,
        .mass_scale = stiffness * impulse_scale,
        .impulse_scale = impulse_scale };
}

static void load_body(Solver* solver, uint32_t index, const BodyCache* body, rtk_vec2 gravity)
{
    const Motion* motion = body->motion;
    const Body* record = &body->built;
    solver->velocity[index] = solver->free_velocity[index] =
        (Quad) { motion->velocity.x, motion->velocity.y, motion->spin, 0 };
    solver->keep[index] = (Quad) { 1, 1, 1, 1 };
    if (record->type != RTK_DYNAMIC)
        return;
    float seconds = solver->substep_seconds;
    rtk_vec2 acceleration =
        vec_add_scaled(vec_scale(gravity, record->gravity_scale), motion->force, record->mass.inverse_mass);
    solver->gain[index] =
        seconds * (Quad) { acceleration.x, acceleration.y, motion->torque * record->mass.inverse_inertia, 0 };
    if (record->linear_damping > 0 || record->angular_damping > 0)
        solver->keep[index] =
            1 / (1 + seconds * (Quad) { record->linear_damping, record->linear_damping, record->angular_damping, 0 });
}

static void load_bodies(void* context, Share share)
{
    const rtk_world* world = context;
    Stepper* stepper = world->stepper;
    Solver* solver = &stepper->solver;
    const uint32_t first = share.first * MAX_LANES, end = share.end * MAX_LANES;
    Quad* zeroed[] = { solver->velocity, solver->free_velocity, solver->gain, solver->keep, solver->shift };
    for (size_t i = 0; i < COUNT_OF(zeroed); i++)
        memset(zeroed[i] + first, 0, (end - first) * sizeof(Quad));
    for (uint32_t i = first; i < MIN(end, stepper->bodies.count); i++)
        if (stepper->bodies.items[i])
            load_body(solver, i, stepper->bodies.items[i], world->settings->gravity);
}

static void over_bodies(Stepper* stepper, SharedWork* pass, void* context)
{
    share_out(stepper->threads, stepper->solver.body_count / MAX_LANES, LEAST_SHARED_BODIES / MAX_LANES, pass, context);
}

/* No two contacts of a round move the same body, so a round can be cut anywhere. */
static void over_contacts(Stepper* stepper, SharedWork* pass)
{
    share_rounds(stepper->threads, &stepper->schedule.batch_ends, LEAST_SHARED_CONTACTS / stepper->kernels->lanes, pass,
        &stepper->solver);
}

static void load_solver(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    Solver* solver = &stepper->solver;
    const Settings* settings = world->settings;
    float substep_rate = (float)(settings->tick_rate * settings->substeps),
          hertz = min_float(settings->contact_stiffness, substep_rate / 8);
    solver->substep_seconds = 1 / substep_rate;
    solver->max_speed = settings->max_speed;
    solver->max_push_speed = settings->contact_speed;
    solver->min_bounce_speed = settings->bounce_speed;
    solver->max_spin = MAX_TURN_PER_STEP * (float)settings->tick_rate;
    solver->soft = softness(hertz, settings->contact_damping, solver->substep_seconds);
    solver->soft_against_fixed = softness(2 * hertz, settings->contact_damping, solver->substep_seconds);

    solver->body_count = (stepper->bodies.count + MAX_LANES - 1) / MAX_LANES * MAX_LANES;
    const uint32_t length = solver->body_count + SINK_QUADS * stepper->findings.count;
    Quad** arrays[] = { &solver->velocity, &solver->free_velocity, &solver->gain, &solver->keep, &solver->shift,
        &solver->offset };
    Quad* memory = scratch_reserve(&stepper->body_memory, COUNT_OF(arrays) * length * sizeof(Quad));
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = memory + i * length;
    over_bodies(stepper, load_bodies, world);
}

void solve(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    const Kernels* kernels = stepper->kernels;
    Solver* solver = &stepper->solver;
    load_solver(world);
    world->profile.solved_contacts = schedule_contacts(stepper);
    over_contacts(stepper, kernels->prepare);
    prepare_joints(world);
    for (uint32_t substep = 0; substep < world->settings->substeps; substep++) {
        over_bodies(stepper, kernels->integrate_velocities, solver);
        solve_joint_velocities(stepper, substep == 0);
        over_contacts(stepper, kernels->push_apart);
        over_bodies(stepper, kernels->integrate_positions, solver);
        solve_joint_positions(stepper);
        over_bodies(stepper, kernels->measure_turns, solver);
        over_contacts(stepper, kernels->relax);
    }
    over_contacts(stepper, kernels->finish_contacts);
    over_bodies(stepper, kernels->finish_bodies, solver);
    store_joints(stepper);
    report_hits(world);
    world->profile.solved_joints = stepper->joints.active.count;
}
