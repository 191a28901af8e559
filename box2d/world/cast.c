#include "box2d/world/cast.h"

#include "box2d/world/geometry.h"

enum { MAX_ADVANCES = 24 };

/* In the shape's frame. */
static Strike measure_within(const ShapeCache* shape, Outline outline, Pose pose)
{
    Closest closest = glue_closest(outline_of(shape), outline, pose);
    rtk_vec2 normal = closest.distance > TOUCHING_GAP / 4 ? vec_unit(vec_sub(closest.on_b, closest.on_a)) : vec(0, 0);
    return (Strike) { 0, closest.distance - shape->built.radius - outline.radius,
        vec_add_scaled(closest.on_a, normal, shape->built.radius), normal };
}

static Strike in_world(const ShapeCache* shape, Strike strike)
{
    return (Strike) { strike.fraction, strike.first_gap, to_world(shape->motion->pose, strike.point),
        rotate(shape->motion->pose.rotation, strike.normal) };
}

Strike measure_gap(const ShapeCache* shape, Outline outline, Pose pose)
{
    return in_world(shape, measure_within(shape, outline, pose_within(shape->motion->pose, pose)));
}

/* Between points a hair apart, a direction is mostly rounding. If it is all but a face's, it is the face's. */
static rtk_vec2 snap_to_face(const ShapeCache* shape, rtk_vec2 normal)
{
    for (uint32_t i = 0; shape->point_count > 1 && i < shape->point_count; i++) {
        rtk_vec2 face = vec_unit(vec_left(vec_sub(shape->points[i], shape->points[(i + 1) % shape->point_count])));
        if (vec_dot(face, normal) > 0.999999f)
            return face;
    }
    return normal;
}

/* Newton's method on Box2D's distance. The gap between convex shapes is convex along a line, so it never overshoots.
 * b2ShapeCast would stop a skin short, and misses what it starts in. */
bool cast_outline(const ShapeCache* shape, Outline outline, Pose start, rtk_vec2 translation, Strike* strike)
{
    Pose pose = pose_within(shape->motion->pose, start);
    const rtk_vec2 origin = pose.position, way = unrotate(shape->motion->pose.rotation, translation);
    Strike now = measure_within(shape, outline, pose);
    const float first_gap = now.first_gap, least_closing = 1e-4f * vec_length(way);
    float fraction = 0;
    for (int i = 0; i < MAX_ADVANCES && !vec_is_zero(now.normal); i++) {
        now.normal = snap_to_face(shape, now.normal);
        float closing = -vec_dot(now.normal, way);
        if (!(closing > least_closing))
            return false;
        if (now.first_gap < TOUCHING_GAP)
            break;
        fraction += now.first_gap / closing;
        if (fraction > 1)
            return false;
        pose.position = vec_add_scaled(origin, way, fraction);
        Strike next = measure_within(shape, outline, pose);
        bool has_arrived = next.first_gap < TOUCHING_GAP && shape->built.radius + outline.radius < 10 * TOUCHING_GAP;
        next.normal = has_arrived || vec_is_zero(next.normal) ? now.normal : next.normal;
        now = next;
    }
    if (shape->built.kind == RTK_CHAIN_LINK && !vec_is_zero(now.normal) && vec_dot(now.normal, link_normal(shape)) <= 0)
        return false;
    *strike = in_world(shape, (Strike) { fraction, first_gap, now.point, now.normal });
    return true;
}

typedef struct {
    double enters, leaves;
} Passage;

static Passage clip_to_slab(Passage passage, double start, double end, double low, double high)
{
    if (start == end)
        return start >= low && start <= high ? passage : (Passage) { 1, 0 };
    double first = (low - start) / (end - start), second = (high - start) / (end - start);
    return (Passage) { MAX(passage.enters, MIN(first, second)), MIN(passage.leaves, MAX(first, second)) };
}

static Passage passage_through(Bounds bounds, rtk_vec2 from, rtk_vec2 to)
{
    bounds = bounds_pad(bounds, SKIN);
    Passage passage =
        clip_to_slab((Passage) { 0, 1 }, (double)from.x, (double)to.x, (double)bounds.lower.x, (double)bounds.upper.x);
    return clip_to_slab(passage, (double)from.y, (double)to.y, (double)bounds.lower.y, (double)bounds.upper.y);
}

bool ray_passes(Bounds bounds, rtk_vec2 from, rtk_vec2 to)
{
    Passage passage = passage_through(bounds, from, to);
    return passage.enters <= passage.leaves;
}

float ray_entry(Bounds bounds, rtk_vec2 from, rtk_vec2 to)
{
    Passage passage = passage_through(bounds, from, to);
    return passage.enters <= passage.leaves ? (float)passage.enters : 2;
}

static rtk_vec2 point_along(rtk_vec2 from, rtk_vec2 to, double fraction)
{
    return vec((float)((double)from.x + fraction * ((double)to.x - (double)from.x)),
        (float)((double)from.y + fraction * ((double)to.y - (double)from.y)));
}

static bool cast_short_ray(const ShapeCache* shape, rtk_vec2 from, rtk_vec2 to, Strike* strike)
{
    const Pose pose = shape->motion->pose;
    *strike = (Strike) { 0 };
    if (shape->built.kind == RTK_CIRCLE || (shape->built.kind == RTK_POLYGON && shape->built.radius == 0)) {
        bool is_hit = glue_cast_ray(
            outline_of(shape), to_local(pose, from), to_local(pose, to), &strike->fraction, &strike->normal);
        strike->normal = rotate(pose.rotation, strike->normal);
        return is_hit;
    }
    const Outline point = { &(rtk_vec2) { 0, 0 }, 1, 0 };
    const Pose start = { from, { 0, 1 } };
    return (shape->built.radius > 0 && measure_gap(shape, point, start).first_gap <= 0)
        || cast_outline(shape, point, start, vec_sub(to, from), strike);
}

/* Only the piece of the ray that passes the shape is cast. From far away Box2D would report hits beside a circle, and
 * whether it was asked at all would depend on the size of the proxy. */
bool cast_ray(const ShapeCache* shape, rtk_vec2 from, rtk_vec2 to, Strike* strike)
{
    Passage passage = passage_through(outline_bounds(outline_of(shape), shape->motion->pose), from, to);
    if (passage.enters > passage.leaves
        || !cast_short_ray(shape, point_along(from, to, passage.enters), point_along(from, to, passage.leaves), strike))
        return false;
    double fraction = passage.enters + (double)strike->fraction * (passage.leaves - passage.enters);
    strike->fraction = (float)fraction;
    strike->point = point_along(from, to, fraction);
    return true;
}
