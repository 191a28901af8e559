/* How a body moves within a step, for sweeping it. */
#pragma once

#include "box2d/step/solver.h"
#include "box2d/world/world.h"

/* The translation and turn are of and about the centre of mass. */
typedef struct {
    Pose start;
    rtk_vec2 translation;
    float turn;
} Travel;

static inline Travel travel_cut(const Travel* travel, float share)
{
    return (Travel) { travel->start, vec_scale(travel->translation, share), travel->turn * share };
}

/* `offset` is as in the solver: the centre's shift, and the turn's cosine - 1 and sine. */
static inline Pose pose_after(Pose pose, rtk_vec2 center, Quad offset)
{
    Rotation old = pose.rotation;
    Rotation turned = { old.sine + (old.sine * offset[2] + old.cosine * offset[3]),
        old.cosine + (old.cosine * offset[2] - old.sine * offset[3]) };
    /* One Newton step keeps it a unit long. A body that did not turn keeps its very bits. */
    float scale = offset[3] != 0 ? 1.5f - 0.5f * (square(turned.sine) + square(turned.cosine)) : 1;
    pose.rotation = (Rotation) { turned.sine * scale, turned.cosine * scale };
    rtk_vec2 swung = rotate((Rotation) { pose.rotation.sine - old.sine, pose.rotation.cosine - old.cosine }, center);
    pose.position = vec_add(pose.position, vec_sub(vec(offset[0], offset[1]), swung));
    return pose;
}

static inline bool is_bullet(const BodyCache* body)
{
    return body->built.bullet && body->built.type == RTK_DYNAMIC;
}

Pose pose_along(const BodyCache* body, const Travel* travel, float share);
Bounds swept_bounds(const ShapeCache* shape, const Travel* travel);

/* Each returns the share of a travel that can be made before the mover would pass into something. */
float sweep_shapes(const rtk_world* world, uint32_t mover_id, const Travel* travel, uint32_t obstacle_id,
    const Travel* obstacle_travel);
float sweep_against_statics(const rtk_world* world, const BodyCache* body, const Travel* travel);
