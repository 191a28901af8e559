/* Manifolds for capsules and rounded polygons. Box2D finds the face, but takes a radius for a skin with sharp corners.
 * The distance between the two cores tells when it is really a corner that is nearest. */
#include "box2d/step/contacts.h"

#include <math.h>

/* Cores nearer than this give no direction. */
#define CORES_TOUCH 1e-3f

/* Cuts the points back to the face's own length, and returns the least separation of the cores. */
static float clip_to_face(Manifold* manifold, const ShapeCache* face, Pose points_within_face)
{
    rtk_vec2 tangent = vec_left(manifold->normal), at[2];
    float top = vec_dot(manifold->face_point, manifold->normal), low = INFINITY, high = -INFINITY, along[2];
    for (uint32_t i = 0; i < face->point_count; i++)
        if (vec_dot(face->points[i], manifold->normal) > top - CORES_TOUCH) {
            low = min_float(low, vec_dot(face->points[i], tangent));
            high = max_float(high, vec_dot(face->points[i], tangent));
        }
    const rtk_vec2 ends[2] = { manifold->points[0], manifold->points[manifold->count - 1] };
    for (int i = 0; i < 2; i++)
        along[i] = vec_dot(to_world(points_within_face, ends[i]), tangent);
    bool can_clip = fabsf(along[1] - along[0]) > CORES_TOUCH && max_float(along[0], along[1]) >= low
        && min_float(along[0], along[1]) <= high;
    for (int i = 0; i < 2; i++) {
        manifold->points[i] = can_clip
            ? vec_lerp(ends[0], ends[1], (clamp_float(along[i], low, high) - along[0]) / (along[1] - along[0]))
            : ends[i];
        at[i] = to_world(points_within_face, manifold->points[i]);
    }
    return min_float(vec_dot(at[0], manifold->normal), vec_dot(at[1], manifold->normal)) - top;
}

/* At a chain's corner, a direction that leans over the next link is that link's to answer. */
static bool link_owns(const ShapeCache* link, rtk_vec2 direction)
{
    const rtk_vec2* points = link->points;
    float lean = vec_dot(direction, vec_unit(vec_sub(points[1], points[0])));
    rtk_vec2 onward = lean > 0 ? vec_sub(points[3], points[1]) : vec_sub(points[2], points[0]);
    return vec_dot(direction, link_normal(link)) > 0 && (fabsf(lean) < 1e-3f || vec_dot(direction, onward) <= 0);
}

void collide_rounded(const ShapeCache* a, const ShapeCache* b, Pose b_within_a, Manifold* manifold)
{
    Closest closest = glue_closest(outline_of(a), outline_of(b), b_within_a);
    manifold->count = 0;
    if (closest.distance > a->built.radius + b->built.radius + 2 * SKIN)
        return;
    glue_collide(a->glue, b->glue, &b_within_a, manifold);
    if (manifold->count > 0) {
        bool face_is_on_a = manifold->type == MANIFOLD_FACE_A;
        float separation = clip_to_face(manifold, face_is_on_a ? a : b,
            face_is_on_a ? b_within_a : pose_within(b_within_a, (Pose) { .rotation = { 0, 1 } }));
        if (closest.distance < CORES_TOUCH
            || (separation > closest.distance - 1e-4f && separation < closest.distance + LINEAR_SLOP))
            return;
    }
    bool is_corner = closest.distance >= CORES_TOUCH
        && (a->built.kind != RTK_CHAIN_LINK || link_owns(a, vec_unit(vec_sub(closest.on_b, closest.on_a))));
    *manifold = (Manifold) { MANIFOLD_CIRCLES, is_corner, .face_point = closest.on_a,
        .points = { to_local(b_within_a, closest.on_b) } };
}
