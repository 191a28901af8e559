/* Touching pairs: finding one, and computing or keeping its manifold. */
#pragma once

#include "box2d/world/world.h"

static inline uint64_t contact_key(const Contact* contact)
{
    return (uint64_t)contact->owner << 32 | contact->other;
}

static inline uint64_t overlap_key(const Overlap* overlap)
{
    return (uint64_t)overlap->sensor.id << 32 | overlap->visitor.id;
}

/* The first with this key or a later one, or NULL. `earlier` is optional, and one that is not after it. */
const Overlap* overlap_from(const rtk_world* world, const Overlap* earlier, uint64_t key);

/* In either order. NULL if they do not touch, or will be parted by the next step. */
const Contact* contact_between(const rtk_world* world, uint32_t a, uint32_t b);

/* For the poses that the bodies have now, with the owner as a unless it is reversed. A lone point is given twice. */
rtk_contact contact_describe(const rtk_world* world, const Contact* contact, bool is_reversed);

/* A manifold is worked out in the frame of the shape that a small turn would move further, which keeps both the
 * rounding and the measure of drift small. Box2D wants a link first and a circle last. */
static inline bool is_frame_of_pair(const ShapeCache* owner, const ShapeCache* other)
{
    return owner->precedence >= other->precedence;
}

static inline bool manifold_still_holds(const Contact* contact, const ShapeCache* owner, const ShapeCache* other)
{
    bool owner_is_frame = is_frame_of_pair(owner, other);
    const ShapeCache *frame = owner_is_frame ? owner : other, *visitor = owner_is_frame ? other : owner;
    Pose now = pose_within(frame->motion->pose, visitor->motion->pose);
    float drift_squared = vec_length_squared(vec_sub(now.position, contact->measured_at.position))
        + rotation_gap_squared(now.rotation, contact->measured_at.rotation) * square(visitor->swing);
    return drift_squared < min_float(owner->drift_limit_squared, other->drift_limit_squared);
}

/* Computes the manifold anew, handing the old one's impulses on. Returns whether the shapes touch. */
bool manifold_update(const rtk_world* world, Contact* contact, const ShapeCache* owner, const ShapeCache* other);

/* rounded.c: for two shapes that are not circles, of which one has a radius. */
void collide_rounded(const ShapeCache* a, const ShapeCache* b, Pose b_within_a, Manifold* manifold);

/* Makes a candidate of two shapes that do not touch, unless they never could. */
void propose_pair(rtk_world* world, uint32_t a, uint32_t b);
