/* From the solver's shifts to the bodies' new poses. */
#include "box2d/step/stepper.h"

static inline void place(rtk_world* world, BodyCache* body, Pose pose)
{
    if (!bounds_contain(world->settings->bounds, pose.position)) {
        pose.position = vec_clamp(pose.position, MAX_POSITION);
        id_set_add(&world->stepper->strays, body->id);
    }
    body->motion->pose = pose;
    if (!guard_allows(&body->guard, pose))
        id_set_add(&world->unfitted_bodies, body->id);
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
static void advance_by_travel(rtk_world* world, BodyCache* body, bool is_fast)
{
    Stepper* stepper = world->stepper;
    const Quad offset = stepper->solver.offset[body->solver_index];
    Travel travel = { body->motion->pose, { offset[0], offset[1] },
        clamp_float(stepper->solver.shift[body->solver_index][2], -RTK_PI, RTK_PI) };
    float share = is_fast && !is_bullet(body) ? sweep_against_statics(world, body, &travel) : 1;
    world->profile.swept_bodies += is_fast;
    if (stepper->has_bullet)
        stepper->travels.items[body->solver_index] = travel_cut(&travel, share);
    if (is_bullet(body))
        ARRAY_PUSH(stepper->bullets) = (Bullet) { .body = body };
    else
        place(world, body,
            share < 1 ? pose_along(body, &travel, share) : pose_after(travel.start, body->built.mass.center, offset));
}

void advance_bodies(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    const Solver* solver = &stepper->solver;
    const float tick_rate = (float)world->settings->tick_rate, rest_gain = 1 / tick_rate,
                most_rest = world->settings->sleeping ? SECONDS_TO_SLEEP : 0;
    const bool has_bullet = stepper->has_bullet;
    stepper->bullets.count = 0;
    ARRAY_RESERVE(stepper->travels, has_bullet ? stepper->bodies.count : 0);
    for (uint32_t i = 1; i < stepper->bodies.count; i++) {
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
            advance_by_travel(world, body, is_fast);
        else
            place(world, body, pose_after(motion->pose, body->built.mass.center, offset));
    }
}

void advance_bullets(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    precedent_add_travels(world);
    if (stepper->bullets.count > 0)
        sweep_bullets(world);
    FOR_EACH (bullet, stepper->bullets)
        place(world, bullet->body, pose_along(bullet->body, &stepper->travels.items[bullet->body->solver_index], 1));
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
