/* From the solver's shifts to the bodies' new poses. */
#include "box2d/step/stepper.h"

enum { LEAST_SHARED_BODIES = 128 };

static inline void place(const rtk_world* world, Findings* found, BodyCache* body, Pose pose)
{
    if (!bounds_contain(world->settings->bounds, pose.position)) {
        pose.position = vec_clamp(pose.position, MAX_POSITION);
        ARRAY_PUSH(found->strays) = body->id;
    }
    body->motion->pose = pose;
    if (!guard_allows(&body->guard, pose))
        ARRAY_PUSH(found->unfitted) = body->id;
}

static void gather_findings(rtk_world* world, Findings* found)
{
    FOR_EACH (id, found->strays)
        id_set_add(&world->stepper->strays, *id);
    FOR_EACH (id, found->unfitted)
        id_set_add(&world->unfitted_bodies, *id);
    ARRAY_TAKE(world->stepper->bullets, found->bullets);
    world->profile.swept_bodies += found->swept_bodies;
    found->strays.count = found->unfitted.count = found->swept_bodies = 0;
}

/* Being pushed out of an overlap leaves no velocity, but is not rest either. */
static inline bool is_resting(const BodyCache* body, Quad velocity, float moved_squared, float tick_rate)
{
    if (body->built.type == RTK_KINEMATIC)
        return velocity[0] == 0 && velocity[1] == 0 && velocity[2] == 0;
    float speed_squared = square(velocity[0]) + square(velocity[1]) + square(velocity[2] * body->extent);
    return max_float(speed_squared, moved_squared * square(0.5f * tick_rate)) < square(body->built.sleep_speed);
}

/* The slow way, for a body that is fast or that a bullet may meet. */
static void advance_by_travel(const rtk_world* world, Findings* found, BodyCache* body, bool is_fast)
{
    Stepper* stepper = world->stepper;
    const Quad offset = stepper->solver.offset[body->solver_index];
    Travel travel = { body->motion->pose, { offset[0], offset[1] },
        clamp_float(stepper->solver.shift[body->solver_index][2], -RTK_PI, RTK_PI) };
    float share = is_fast && !is_bullet(body) ? sweep_against_statics(world, body, &travel) : 1;
    found->swept_bodies += is_fast;
    if (stepper->has_bullet)
        stepper->travels.items[body->solver_index] = travel_cut(&travel, share);
    if (is_bullet(body))
        ARRAY_PUSH(found->bullets) = (Bullet) { .body = body };
    else
        place(world, found, body,
            share < 1 ? pose_along(body, &travel, share) : pose_after(travel.start, body->built.mass.center, offset));
}

static void advance_some(void* context, Share share)
{
    const rtk_world* world = context;
    const Stepper* stepper = world->stepper;
    Findings* found = &stepper->findings.items[share.part];
    const Solver* solver = &stepper->solver;
    const float tick_rate = (float)world->settings->tick_rate, rest_gain = 1 / tick_rate,
                most_rest = world->settings->sleeping ? SECONDS_TO_SLEEP : 0;
    const bool has_bullet = stepper->has_bullet;
    for (uint32_t i = share.first; i < share.end; i++) {
        BodyCache* body = stepper->bodies.items[i];
        if (!body)
            continue;
        Motion* motion = body->motion;
        const Quad velocity = solver->velocity[i], offset = solver->offset[i];
        float moved_squared = square(offset[0]) + square(offset[1]) + square(solver->shift[i][2] * body->swing);
        motion->velocity = vec(velocity[0], velocity[1]);
        motion->spin = velocity[2];
        motion->rest_seconds = is_resting(body, velocity, moved_squared, tick_rate)
            ? min_float(motion->rest_seconds + rest_gain, most_rest)
            : 0;
        motion->force = vec(0, 0);
        motion->torque = 0;

        bool is_fast = moved_squared > square(0.5f * body->thinnest) && body->built.type == RTK_DYNAMIC;
        if (is_fast || has_bullet)
            advance_by_travel(world, found, body, is_fast);
        else
            place(world, found, body, pose_after(motion->pose, body->built.mass.center, offset));
    }
}

void advance_bodies(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    stepper->bullets.count = 0;
    ARRAY_RESERVE(stepper->travels, stepper->has_bullet ? stepper->bodies.count : 0);
    const uint32_t parts = share_out(stepper->threads, stepper->bodies.count, LEAST_SHARED_BODIES, advance_some, world);
    for (uint32_t part = 0; part < parts; part++)
        gather_findings(world, &stepper->findings.items[part]);
}

void advance_bullets(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    precedent_add_travels(world);
    if (stepper->bullets.count > 0)
        sweep_bullets(world);
    FOR_EACH (bullet, stepper->bullets)
        place(world, stepper->findings.items, bullet->body,
            pose_along(bullet->body, &stepper->travels.items[bullet->body->solver_index], 1));
    gather_findings(world, stepper->findings.items);
}

void disable_strays(rtk_world* world)
{
    FOR_EACH_ID (id, &world->stepper->strays) {
        BodyCache* body = body_cache(world, id);
        Body record = body->built;
        record.disabled = true;
        body_transform(world, body, &record);
        ARRAY_PUSH(world->stepper->events) =
            (rtk_event) { RTK_OUT_OF_BOUNDS, handle_of_body(body), .point = body->motion->pose.position };
        id_set_remove(&world->stepper->strays, id);
    }
}
