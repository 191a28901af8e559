/* From Box2D's manifolds to contacts, leaving out those that would snag on a seam between flush shapes. */
#include "box2d/step/contacts.h"
#include "box2d/world/proxies.h"

#include <math.h>

#define SEAM_DEPTH 0.005f

typedef struct {
    float low, high;
} Span;

static Span span_along(const ShapeCache* shape, rtk_vec2 axis, float offset)
{
    Span span = { INFINITY, -INFINITY };
    for (uint32_t i = 0; i < shape->point_count; i++) {
        float at = vec_dot(shape->points[i], axis);
        span = (Span) { min_float(span.low, at), max_float(span.high, at) };
    }
    return (Span) { span.low + offset, span.high + offset };
}

/* Whether a nudge along the face would clear the other polygon, as when a box slides up to the next floor tile. */
static bool only_grazes(const Manifold* manifold, const ShapeCache* a, const ShapeCache* b, Pose b_within_a)
{
    /* Box2D lets the points stand two skins beyond each end of the face. */
    if (manifold->count == 2
        && fabsf(vec_cross(vec_sub(manifold->points[1], manifold->points[0]),
               manifold->type == MANIFOLD_FACE_A ? unrotate(b_within_a.rotation, manifold->normal)
                                                 : rotate(b_within_a.rotation, manifold->normal)))
            > 4 * SKIN + SEAM_DEPTH)
        return false;
    rtk_vec2 tangent =
        vec_left(manifold->type == MANIFOLD_FACE_A ? manifold->normal : rotate(b_within_a.rotation, manifold->normal));
    Span first = span_along(a, tangent, 0);
    Span second = span_along(b, unrotate(b_within_a.rotation, tangent), vec_dot(b_within_a.position, tangent));
    return min_float(first.high - second.low, second.high - first.low)
        < min_float(SEAM_DEPTH, min_float(a->inner_radius, b->inner_radius));
}

/* Whether something round is about to roll past a corner, which would make it hop, and not into it. */
static bool passes_corner(
    const rtk_world* world, const Manifold* manifold, const ShapeCache* a, const ShapeCache* b, Pose b_within_a)
{
    bool is_corner = false;
    for (uint32_t i = 0; i < a->point_count; i++)
        is_corner |= vec_is_zero(vec_sub(a->points[i], manifold->face_point));
    /* Box2D names an edge's face by its first corner too. */
    bool is_face = manifold->type != MANIFOLD_CIRCLES && (a->point_count == 2 || b->built.kind != RTK_CIRCLE);
    if (!is_corner || is_face || a->built.kind == RTK_CIRCLE)
        return false;
    rtk_vec2 apart = vec_sub(to_world(b_within_a, manifold->points[0]), manifold->face_point);
    rtk_vec2 velocity = vec_sub(velocity_at(b->body, manifold->points[0]), velocity_at(a->body, manifold->face_point));
    rtk_vec2 path = vec_scale(unrotate(a->motion->pose.rotation, velocity), world_tick_seconds(world));
    float nearest = clamp_float(-vec_dot(apart, path) / max_float(vec_length_squared(path), 1e-12f), 0, 1);
    float radius = a->built.radius + b->built.radius;
    return vec_length(vec_add_scaled(apart, path, nearest)) > radius - min_float(SEAM_DEPTH, radius / 4);
}

/* A one-way shape takes a new contact only from what has just come in from its solid side. */
static bool passes_one_way(const rtk_world* world, const Contact* contact, bool other_is_one_way)
{
    rtk_contact met = contact_describe(world, contact, other_is_one_way);
    const BodyCache *ledge = body_cache(world, met.body_a.id), *visitor = body_cache(world, met.body_b.id);
    rtk_vec2 closing = vec_sub(velocity_at(ledge, to_local(ledge->motion->pose, met.points[0])),
        velocity_at(visitor, to_local(visitor->motion->pose, met.points[0])));
    float speed = vec_dot(closing, met.normal),
          deepest = CONTACT_MARGIN + max_float(speed, 0) * world_tick_seconds(world);
    bool is_leaving = speed < 0 && met.separation < -LINEAR_SLOP;
    return vec_dot(met.normal, vec_unit(shape_options(world, met.shape_a.id)->one_way)) < ONE_WAY_COSINE
        || (contact->phase == CONTACT_NEW && (met.separation < -deepest || is_leaving));
}

/* Each old point's impulse goes to the nearer new one. Unlike Box2D's feature ids, that survives the face passing
 * from one shape to the other. */
static void hand_on_impulses(Contact* fresh, const Contact* old, Pose points_within_face)
{
    bool same_face = fresh->face_is_others == old->face_is_others;
    rtk_vec2 old_normal = same_face ? old->normal : vec_scale(rotate(points_within_face.rotation, old->normal), -1);
    if (vec_dot(old_normal, fresh->normal) < 0.9f)
        return;
    fresh->tangent_impulse = old->tangent_impulse;
    for (uint32_t i = 0; i < old->point_count; i++) {
        rtk_vec2 was = same_face ? old->points[i] : to_local(points_within_face, old->points[i]);
        bool second_is_nearer =
            vec_length_squared(vec_sub(fresh->points[1], was)) < vec_length_squared(vec_sub(fresh->points[0], was));
        fresh->normal_impulses[second_is_nearer] += old->normal_impulses[i];
    }
}

/* Most candidates are well clear of the face that looks towards them, and Box2D would try every face to say so. */
static bool is_plainly_apart(const ShapeCache* a, const ShapeCache* b, Pose b_within_a)
{
    if (!a->normals || !b->normals)
        return false;
    const rtk_vec2 towards = to_world(b_within_a, b->centroid);
    uint32_t face = 0;
    float furthest = -INFINITY;
    for (uint32_t i = 0; i < a->point_count; i++) {
        float distance = vec_dot(a->normals[i], vec_sub(towards, a->points[i]));
        face = distance > furthest ? i : face;
        furthest = max_float(distance, furthest);
    }
    float offset = vec_dot(a->normals[face], vec_sub(b_within_a.position, a->points[face]));
    return span_along(b, unrotate(b_within_a.rotation, a->normals[face]), offset).low
        > a->built.radius + b->built.radius + 2.1f * SKIN;
}

bool manifold_update(const rtk_world* world, Contact* contact, const ShapeCache* owner, const ShapeCache* other)
{
    bool owner_is_frame = is_frame_of_pair(owner, other);
    const ShapeCache *a = owner_is_frame ? owner : other, *b = owner_is_frame ? other : owner;
    Pose b_within_a = pose_within(a->motion->pose, b->motion->pose);
    Manifold manifold;
    const bool is_new = contact->phase == CONTACT_NEW, is_sharp = a->built.radius + b->built.radius == 0;
    if (is_new && is_plainly_apart(a, b, b_within_a))
        return false;
    if (is_sharp || b->built.kind == RTK_CIRCLE)
        glue_collide(a->glue, b->glue, &b_within_a, &manifold);
    else
        collide_rounded(a, b, b_within_a, &manifold);
    if (manifold.count == 0
        || (is_sharp ? only_grazes(&manifold, a, b, b_within_a)
                     : is_new && passes_corner(world, &manifold, a, b, b_within_a)))
        return false;
    if (manifold.type == MANIFOLD_CIRCLES) {
        manifold.normal = vec_unit(vec_sub(to_world(b_within_a, manifold.points[0]), manifold.face_point));
        manifold.normal = vec_is_zero(manifold.normal) ? vec(0, 1) : manifold.normal;
    }

    bool face_is_on_a = manifold.type != MANIFOLD_FACE_B;
    Contact fresh = { .owner = contact->owner,
        .other = contact->other,
        .measured_at = b_within_a,
        .normal = manifold.normal,
        .plane = vec_dot(manifold.normal, manifold.face_point),
        .points = { manifold.points[0], manifold.points[manifold.count - 1] },
        .point_count = (uint8_t)manifold.count,
        .face_is_others = face_is_on_a != owner_is_frame,
        .phase = contact->phase,
        .is_vetoed = contact->is_vetoed };
    if ((owner->built.is_one_way && passes_one_way(world, &fresh, false))
        || (other->built.is_one_way && passes_one_way(world, &fresh, true)))
        return false;
    if (!is_new)
        hand_on_impulses(&fresh, contact, face_is_on_a ? b_within_a : pose_within(b->motion->pose, a->motion->pose));
    *contact = fresh;
    return true;
}

rtk_contact contact_describe(const rtk_world* world, const Contact* contact, bool is_reversed)
{
    uint32_t a_id = is_reversed ? contact->other : contact->owner, b_id = is_reversed ? contact->owner : contact->other;
    const ShapeCache *a = shape_cache(world, a_id), *b = shape_cache(world, b_id);
    const bool face_is_bs = contact->face_is_others != is_reversed;
    const ShapeCache *face = face_is_bs ? b : a, *visitor = face_is_bs ? a : b;
    const Pose pose = face->motion->pose, relative = pose_within(pose, visitor->motion->pose);
    rtk_contact described = { a->built.body, b->built.body, { a_id, a->built.generation },
        { b_id, b->built.generation }, .normal = vec_scale(rotate(pose.rotation, contact->normal), face_is_bs ? -1 : 1),
        .point_count = contact->point_count, .separation = INFINITY,
        .force = (contact->normal_impulses[0] + contact->normal_impulses[1])
            * (float)(world->settings->tick_rate * world->settings->substeps),
        .friction = a->friction_root * b->friction_root,
        .restitution = max_float(a->built.restitution, b->built.restitution) };
    for (int i = 0; i < 2; i++) {
        rtk_vec2 point = to_world(relative, contact->points[i]);
        float height = vec_dot(point, contact->normal) - contact->plane - face->built.radius;
        described.points[i] = to_world(pose, vec_add_scaled(point, contact->normal, -height));
        described.separation = min_float(described.separation, height - visitor->built.radius);
    }
    return described;
}
