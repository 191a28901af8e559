/* From the solver's shifts to the bodies' new poses. */
#include "box2d/step/stepper.h"
#include "box2d/world/proxies.h"

#include <math.h>

/* `offset` is as in the solver: the centre's shift, and the turn's cosine - 1 and sine. */
static inline Pose pose_after(const BodyCache* body, Quad offset)
{
    Pose pose = body->motion->pose;
    Rotation old = pose.rotation;
    Rotation turned = { old.sine + (old.sine * offset[2] + old.cosine * offset[3]),
        old.cosine + (old.cosine * offset[2] - old.sine * offset[3]) };
    /* One Newton step keeps it a unit long. A body that did not turn keeps its very bits. */
    float scale = offset[3] != 0 ? 1.5f - 0.5f * (square(turned.sine) + square(turned.cosine)) : 1;
    pose.rotation = (Rotation) { turned.sine * scale, turned.cosine * scale };
    rtk_vec2 swung = rotate(
        (Rotation) { pose.rotation.sine - old.sine, pose.rotation.cosine - old.cosine }, body->built.mass.center);
    pose.position = vec_add(pose.position, vec_sub(vec(offset[0], offset[1]), swung));
    return pose;
}

static inline void place(rtk_world* world, BodyCache* body, Pose pose)
{
    Motion* motion = body->motion;
    if (!(fabsf(pose.position.x) <= MAX_POSITION && fabsf(pose.position.y) <= MAX_POSITION)) {
        pose.position = vec_clamp(pose.position, MAX_POSITION);
        motion->velocity = vec(0, 0);
    }
    motion->pose = pose;
    if (!guard_allows(&body->guard, pose))
        id_set_add(&world->unfitted_bodies, body->id);
}

static void place_swept(rtk_world* world, BodyCache* body)
{
    const Solver* solver = &world->stepper->solver;
    Quad offset = solver->offset[body->solver_index];
    float turn = clamp_float(solver->shift[body->solver_index][2], -RTK_PI, RTK_PI);
    float share = sweep_body(world, body, body->motion->pose, vec(offset[0], offset[1]), turn);
    if (share < 1) {
        Rotation part = rotation_from_angle(share * turn);
        offset = (Quad) { share * offset[0], share * offset[1], part.cosine - 1, part.sine };
    }
    place(world, body, pose_after(body, offset));
}

/* Being pushed out of an overlap leaves no velocity, but is not rest either. */
static inline bool is_resting(const BodyCache* body, Quad velocity, float moved_squared, float tick_rate)
{
    if (body->built.type == RTK_KINEMATIC)
        return velocity[0] == 0 && velocity[1] == 0 && velocity[2] == 0;
    float speed_squared = square(velocity[0]) + square(velocity[1]) + square(velocity[2] * body->extent);
    return max_float(speed_squared, moved_squared * square(0.5f * tick_rate)) < square(body->built.sleep_speed);
}

void advance_bodies(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    const Solver* solver = &stepper->solver;
    const float tick_rate = (float)world->settings->tick_rate,
                rest_gain = world->settings->sleeping ? 1 / tick_rate : 0;
    stepper->bullets.count = 0;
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
            ? min_float(motion->rest_seconds + rest_gain, SECONDS_TO_SLEEP)
            : 0;
        motion->force = vec(0, 0);
        motion->torque = 0;

        bool is_fast = moved_squared > square(0.5f * body->thinnest) && body->built.type == RTK_DYNAMIC;
        if (!is_fast)
            place(world, body, pose_after(body, offset));
        else if (!body->built.bullet)
            place_swept(world, body);
        else
            ARRAY_PUSH(stepper->bullets) = i;
    }
    if (stepper->bullets.count > 0)
        proxies_refit(world);
    FOR_EACH (index, stepper->bullets)
        place_swept(world, stepper->bodies.items[*index]);
}
