/* From Box2D's manifolds to contacts, leaving out those that would snag on a seam between flush shapes. */
#include "box2d/step/contacts.h"

#include <math.h>

#define SEAM_DEPTH 0.005f

typedef struct {
    float low, high;
} Span;

static Span span_along(const ShapeCache* shape, rtk_vec2 axis, float offset)
{
    Span span = { INFINITY, -INFINITY };
    for (uint32_t i = 0; i < shape->built.point_count; i++) {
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

static rtk_vec2 velocity_at(const BodyCache* body, rtk_vec2 local)
{
    const Motion* motion = body->motion;
    return vec_add_scaled(motion->velocity,
        vec_left(rotate(motion->pose.rotation, vec_sub(local, body->built.mass.center))), motion->spin);
}

/* Whether a circle is about to roll past a polygon's corner, which would make it hop, and not into it. */
static bool passes_corner(const rtk_world* world, const Manifold* manifold, const ShapeCache* polygon,
    const ShapeCache* circle, Pose circle_within_polygon)
{
    bool is_corner = false;
    for (uint32_t i = 0; i < polygon->built.point_count; i++)
        is_corner |= vec_is_zero(vec_sub(polygon->points[i], manifold->face_point));
    if (!is_corner)
        return false;
    rtk_vec2 apart = vec_sub(to_world(circle_within_polygon, circle->points[0]), manifold->face_point);
    rtk_vec2 velocity =
        vec_sub(velocity_at(circle->body, circle->points[0]), velocity_at(polygon->body, manifold->face_point));
    rtk_vec2 path = vec_scale(unrotate(polygon->motion->pose.rotation, velocity), world_tick_seconds(world));
    float nearest = clamp_float(-vec_dot(apart, path) / max_float(vec_length_squared(path), 1e-12f), 0, 1);
    float radius = circle->built.radius;
    return vec_length(vec_add_scaled(apart, path, nearest)) > radius - min_float(SEAM_DEPTH, radius / 4);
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

bool manifold_update(const rtk_world* world, Contact* contact, const ShapeCache* owner, const ShapeCache* other)
{
    bool owner_is_frame = is_frame_of_pair(owner, other);
    const ShapeCache *a = owner_is_frame ? owner : other, *b = owner_is_frame ? other : owner;
    Pose b_within_a = pose_within(a->motion->pose, b->motion->pose);
    Manifold manifold;
    glue_collide(a->glue, b->glue, &b_within_a, &manifold);
    if (manifold.count == 0)
        return false;
    if (manifold.type == MANIFOLD_CIRCLES) {
        manifold.normal = vec_unit(vec_sub(to_world(b_within_a, manifold.points[0]), manifold.face_point));
        manifold.normal = vec_is_zero(manifold.normal) ? vec(0, 1) : manifold.normal;
    } else if (b->built.kind == RTK_POLYGON ? only_grazes(&manifold, a, b, b_within_a)
                                            : contact->is_new && passes_corner(world, &manifold, a, b, b_within_a)) {
        return false;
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
        .is_new = contact->is_new };
    if (!contact->is_new)
        hand_on_impulses(&fresh, contact, face_is_on_a ? b_within_a : pose_within(b->motion->pose, a->motion->pose));
    *contact = fresh;
    return true;
}

ContactPlace contact_place(const rtk_world* world, const Contact* contact)
{
    const ShapeCache* face = shape_cache(world, contact->face_is_others ? contact->other : contact->owner);
    const ShapeCache* visitor = shape_cache(world, contact->face_is_others ? contact->owner : contact->other);
    Pose relative = pose_within(face->motion->pose, visitor->motion->pose);
    rtk_vec2 first = to_world(relative, contact->points[0]), second = to_world(relative, contact->points[1]);
    float lowest = min_float(vec_dot(first, contact->normal), vec_dot(second, contact->normal));
    rtk_vec2 middle = vec_lerp(first, second, 0.5f);
    rtk_vec2 on_surface =
        vec_add_scaled(middle, contact->normal, contact->plane + face->built.radius - vec_dot(middle, contact->normal));
    return (ContactPlace) { .point = to_world(face->motion->pose, on_surface),
        .normal = vec_scale(rotate(face->motion->pose.rotation, contact->normal), contact->face_is_others ? -1 : 1),
        .separation = lowest - contact->plane - face->built.radius - visitor->built.radius };
}
