/* One step. Its result depends on the snapshot alone, and its cost on what is awake. */
#include "box2d/step/stepper.h"
#include "box2d/world/past.h"

/* Under half a turn, so that a step's rotation is never ambiguous. */
#define MAX_TURN_PER_STEP (0.95f * RTK_PI)

Stepper* stepper_create(const Kernels* kernels, uint32_t frame_count)
{
    Stepper* stepper = NEW(Stepper);
    stepper->kernels = kernels;
    stepper->reuse.precedents = memory_zeroed(frame_count * sizeof(Precedent));
    stepper->idle_body.motion = &stepper->idle_motion;
    stepper->idle_link =
        (Link) { .contact = &stepper->idle_contact, .a = &stepper->idle_body, .b = &stepper->idle_body };
    return stepper;
}

void stepper_destroy(Stepper* stepper)
{
    void* blocks[] = { stepper->bodies.items, stepper->new_contacts.items, stepper->nearby.items,
        stepper->to_wake.items, stepper->links.items, stepper->events.items, stepper->islands.items,
        stepper->bullets.items, stepper->joints.active.items, stepper->joints.bodies.items,
        stepper->joints.positions.items, stepper->joints.velocities.items, stepper->joints.order.items,
        stepper->schedule.rounds.items, stepper->schedule.starts.items, stepper->schedule.taken.items,
        stepper->schedule.levels.items, stepper->lanes_of_links.items, stepper->reviews.items, stepper->hits.items,
        stepper->travels.items, stepper->joints.drives.items, stepper->joints.breakable.items };
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        memory_free(blocks[i]);
    id_set_free(&stepper->joints.ids);
    id_set_free(&stepper->strays);
    sensing_free(&stepper->sensing);
    scratch_free(&stepper->body_memory);
    scratch_free(&stepper->batch_memory);
    scratch_free(&stepper->lane_memory);
    scratch_free(&stepper->tree_memory);
    memory_free(stepper);
}

uint32_t world_limit_lanes(rtk_world* world, uint32_t lanes)
{
    world->stepper->kernels = kernels_up_to(lanes);
    world->ring.hash = world->stepper->kernels->hash;
    return world->stepper->kernels->lanes;
}

static void number_awake_bodies(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    stepper->bodies.count = 0;
    ARRAY_PUSH(stepper->bodies) = NULL;
    bool has_drowsy_body = false, has_bullet = false;
    FOR_EACH_PAGE (page, &world->awake_bodies) {
        table_edit_page(&world->tables[MOTIONS], page);
        ARRAY_RESERVE(stepper->bodies, stepper->bodies.count + PAGE_SLOTS);
        BodyCache* first = body_cache(world, page * PAGE_SLOTS);
        uint32_t count = stepper->bodies.count;
        FOR_EACH_BIT (slot, id_set_page(&world->awake_bodies, page) & ~id_set_page(&stepper->reuse.bodies, page)) {
            BodyCache* body = first + slot;
            body->solver_index = count;
            stepper->bodies.items[count++] = body;
            has_drowsy_body |= body->motion->rest_seconds >= SECONDS_TO_SLEEP;
            has_bullet |= body->built.bullet;
        }
        stepper->bodies.count = count;
    }
    stepper->has_drowsy_body = has_drowsy_body;
    stepper->has_bullet = has_bullet;
}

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

    uint32_t count = solver->body_count = (stepper->bodies.count + MAX_LANES - 1) / MAX_LANES * MAX_LANES;
    Quad** arrays[] = { &solver->velocity, &solver->free_velocity, &solver->gain, &solver->keep, &solver->shift,
        &solver->offset };
    Quad* memory = scratch_reserve(&stepper->body_memory, COUNT_OF(arrays) * count * sizeof(Quad));
    memset(memory, 0, (COUNT_OF(arrays) - 1) * count * sizeof(Quad));
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = memory + i * count;
    for (uint32_t i = 1; i < stepper->bodies.count; i++)
        if (stepper->bodies.items[i])
            load_body(solver, i, stepper->bodies.items[i], settings->gravity);
}

static void solve(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    const Kernels* kernels = stepper->kernels;
    Solver* solver = &stepper->solver;
    load_solver(world);
    schedule_contacts(stepper);
    kernels->prepare(solver);
    prepare_joints(world);
    for (uint32_t substep = 0; substep < world->settings->substeps; substep++) {
        kernels->integrate_velocities(solver);
        solve_joint_velocities(stepper, substep == 0);
        kernels->push_apart(solver);
        kernels->integrate_positions(solver);
        solve_joint_positions(stepper);
        kernels->measure_turns(solver);
        kernels->relax(solver);
    }
    kernels->bounce(solver);
    kernels->store(solver);
    store_joints(stepper);
    report_hits(world);
    world->profile.solved_contacts = stepper->links.count;
    world->profile.solved_joints = stepper->joints.active.count;
}

static void publish_events(rtk_world* world)
{
    if (world->stepper->events.count > 0 || table_page(&world->tables[EVENTS], 0)->count > 0)
        table_write_list(&world->tables[EVENTS], 0, world->stepper->events.items, world->stepper->events.count);
}

/* Gives a phase the time since the last one ended. */
static void end_phase(rtk_world* world, uint64_t* phase, uint64_t* last_reading)
{
    if (!world->clock)
        return;
    uint64_t now = world->clock();
    *phase = now - *last_reading;
    world->profile.total += *phase;
    *last_reading = now;
}

void world_step(rtk_world* world)
{
    STANDARD_FLOAT_MODE;
    rtk_profile* profile = &world->profile;
    uint64_t reading = world->clock ? world->clock() : 0;
    *profile = (rtk_profile) { 0 };
    move_characters(world);
    end_phase(world, &profile->characters, &reading);
    precedent_begin(world);
    find_new_contacts(world);
    end_phase(world, &profile->broad_phase, &reading);
    number_awake_bodies(world);
    update_contacts(world);
    end_phase(world, &profile->contacts, &reading);
    find_active_joints(world);
    /* Before solving, so that a sleeper's contacts are those of the pose it sleeps in. */
    sleep_resting_islands(world);
    end_phase(world, &profile->sleep, &reading);
    profile->awake_bodies = world->stepper->bodies.count - 1;
    if (profile->awake_bodies > 0) {
        review_contacts(world);
        apply_effectors(world);
        solve(world);
        end_phase(world, &profile->solve, &reading);
        advance_bodies(world);
    }
    if (world->stepper->reuse.is_on)
        reuse_results(world);
    if (world->stepper->has_bullet)
        advance_bullets(world);
    precedent_finish(world);
    if (profile->awake_bodies > 0) {
        break_joints(world);
        disable_strays(world);
    }
    profile->awake_bodies += profile->reused_bodies;
    end_phase(world, &profile->move, &reading);
    update_sensors(world);
    end_phase(world, &profile->sensors, &reading);
    publish_events(world);
    ((Settings*)table_edit(&world->tables[SETTINGS], 0))->tick++;
    remember_tick(world);
}
