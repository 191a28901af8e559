/* One step. Its result depends on the snapshot alone, and its cost on what is awake. */
#include "box2d/step/stepper.h"
#include "box2d/world/past.h"

/* With fewer awake, threads gain too little to be worth waking. */
enum { THREADED_BODIES = 1000, LEAST_SHARED_PAGES = 8 };

uint32_t world_limit_lanes(rtk_world* world, uint32_t lanes)
{
    world->stepper->kernels = kernels_up_to(lanes);
    world->ring.hash = world->stepper->kernels->hash;
    return world->stepper->kernels->lanes;
}

static void choose_threads(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    uint32_t awake = 0;
    if (world->threads.count > 1)
        FOR_EACH_PAGE (page, &world->awake_bodies)
            awake += (uint32_t)__builtin_popcount(id_set_page(&world->awake_bodies, page));
    world->ring.threads = stepper->threads = awake >= THREADED_BODIES ? &world->threads : NULL;
    if (stepper->threads)
        ARRAY_RESIZE(stepper->findings, MAX_SHARES);
}

static uint32_t bodies_to_solve(const rtk_world* world, uint32_t page)
{
    return id_set_page(&world->awake_bodies, page) & ~id_set_page(&world->stepper->reuse.bodies, page);
}

static void number_pages(void* context, Share share)
{
    const rtk_world* world = context;
    Stepper* stepper = world->stepper;
    bool has_drowsy_body = false, has_bullet = false;
    for (uint32_t i = share.first; i < share.end; i++) {
        const Stretch stretch = stepper->stretches.items[i];
        BodyCache* first = body_cache(world, stretch.page * PAGE_SLOTS);
        uint32_t index = stretch.first;
        FOR_EACH_BIT (slot, bodies_to_solve(world, stretch.page)) {
            BodyCache* body = first + slot;
            body->solver_index = index;
            stepper->bodies.items[index++] = body;
            has_drowsy_body |= body->motion->rest_seconds >= SECONDS_TO_SLEEP;
            has_bullet |= body->built.bullet;
        }
    }
    stepper->findings.items[share.part].has_drowsy_body = has_drowsy_body;
    stepper->findings.items[share.part].has_bullet = has_bullet;
}

static void number_awake_bodies(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    uint32_t count = 1;
    stepper->stretches.count = 0;
    FOR_EACH_PAGE (page, &world->awake_bodies) {
        table_edit_page(&world->tables[MOTIONS], page);
        ARRAY_PUSH(stepper->stretches) = (Stretch) { page, count };
        count += (uint32_t)__builtin_popcount(bodies_to_solve(world, page));
    }
    ARRAY_RESIZE(stepper->bodies, count);
    const uint32_t parts =
        share_out(stepper->threads, stepper->stretches.count, LEAST_SHARED_PAGES, number_pages, world);
    stepper->has_drowsy_body = stepper->has_bullet = false;
    for (uint32_t part = 0; part < parts; part++) {
        stepper->has_drowsy_body |= stepper->findings.items[part].has_drowsy_body;
        stepper->has_bullet |= stepper->findings.items[part].has_bullet;
    }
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
    choose_threads(world);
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
