#include "box2d/world/geometry.h"

#include "box2d/base/error.h"

#include <math.h>
#include <string.h>

/* Corners this close to each other, or to an edge, are not corners. */
#define WELD_DISTANCE 5e-4f

/* Twice the signed area, in doubles so that its sign can be trusted. */
static double turn(rtk_vec2 from, rtk_vec2 to, rtk_vec2 point)
{
    return ((double)to.x - (double)from.x) * ((double)point.y - (double)from.y)
        - ((double)to.y - (double)from.y) * ((double)point.x - (double)from.x);
}

/* Positive on the left, which is inside a counter-clockwise polygon. */
static float distance_from_edge(rtk_vec2 from, rtk_vec2 to, rtk_vec2 point)
{
    float length = vec_length(vec_sub(to, from));
    return length > 0 ? (float)(turn(from, to, point) / (double)length) : 0;
}

float outline_inner_radius(Outline outline, rtk_vec2 center)
{
    if (outline.count <= 2)
        return outline.radius;
    float least = MAX_SHAPE_EXTENT;
    for (uint32_t i = 0; i < outline.count; i++)
        least =
            min_float(least, distance_from_edge(outline.points[i], outline.points[(i + 1) % outline.count], center));
    return least + outline.radius;
}

float outline_swing(Outline outline, rtk_vec2 origin)
{
    float furthest = 0;
    for (uint32_t i = 0; i < outline.count; i++)
        furthest = max_float(furthest, vec_length_squared(vec_sub(outline.points[i], origin)));
    return sqrtf(furthest);
}

static void add_piece(AreaMoments* sum, float area, rtk_vec2 first_moment, float inertia)
{
    *sum = (AreaMoments) { sum->area + area, vec_add(sum->centroid, first_moment), sum->inertia + inertia };
}

/* The radius adds a rectangle on each edge, and a sector at each corner. */
static AreaMoments rounded_moments(Outline outline)
{
    AreaMoments sum =
        outline.count > 2 ? glue_moments((Outline) { outline.points, outline.count, 0 }) : (AreaMoments) { 0 };
    sum.centroid = vec_scale(sum.centroid, sum.area);
    const float r = outline.radius;
    for (uint32_t i = 0; i < outline.count; i++) {
        rtk_vec2 from = outline.points[i], corner = outline.points[(i + 1) % outline.count],
                 next = outline.points[(i + 2) % outline.count];
        rtk_vec2 before = vec_unit(vec_left(vec_sub(from, corner))), after = vec_unit(vec_left(vec_sub(corner, next)));
        float length = vec_length(vec_sub(corner, from)), area = length * r;
        rtk_vec2 middle = vec_add_scaled(vec_lerp(from, corner, 0.5f), before, r / 2);
        add_piece(&sum, area, vec_scale(middle, area),
            area * ((square(length) + square(r)) / 12 + vec_length_squared(middle)));

        area = angle_of(fabsf(vec_cross(before, after)), vec_dot(before, after)) * square(r) / 2;
        rtk_vec2 about_corner = vec_scale(vec_left(vec_sub(before, after)), r * square(r) / 3);
        add_piece(&sum, area, vec_add_scaled(about_corner, corner, area),
            area * (square(r) / 2 + vec_length_squared(corner)) + 2 * vec_dot(corner, about_corner));
    }
    sum.centroid = sum.area > 0 ? vec_scale(sum.centroid, 1 / sum.area) : vec(0, 0);
    return sum;
}

AreaMoments outline_moments(Outline outline)
{
    /* Box2D's inertia is about the origin. Far from it, taking the centroid's share off would leave only noise. */
    rtk_vec2 origin = outline.points[0], near[RTK_MAX_POLYGON_POINTS];
    for (uint32_t i = 0; i < outline.count; i++)
        near[i] = vec_sub(outline.points[i], origin);
    Outline moved = { near, outline.count, outline.radius };
    AreaMoments moments =
        outline.count == 1 || (outline.count > 2 && outline.radius == 0) ? glue_moments(moved) : rounded_moments(moved);
    moments.inertia -= moments.area * vec_length_squared(moments.centroid);
    /* The middle of a stick or a parallelogram is known exactly, and a box should turn about its very centre. */
    bool is_symmetric =
        outline.count == 2 || (outline.count == 4 && vec_is_zero(vec_sub(vec_add(near[1], near[3]), near[2])));
    moments.centroid =
        is_symmetric ? vec_lerp(origin, outline.points[outline.count / 2], 0.5f) : vec_add(moments.centroid, origin);
    return moments;
}

static bool fail_as_degenerate(rtk_error* error)
{
    return FAIL(
        error, RTK_ERROR_GEOMETRY, "the polygon is degenerate: it needs three corners, and to be at least 2 mm thick");
}

static bool check_extent(const rtk_vec2* points, uint32_t count, rtk_error* error)
{
    for (uint32_t i = 0; i < count; i++)
        if (!(fabsf(points[i].x) <= MAX_SHAPE_EXTENT && fabsf(points[i].y) <= MAX_SHAPE_EXTENT))
            return FAIL(error, RTK_ERROR_GEOMETRY, "the point (%g, %g) is not within %g m of the body's origin",
                (double)points[i].x, (double)points[i].y, (double)MAX_SHAPE_EXTENT);
    return true;
}

static bool check_polygon(Outline outline, rtk_error* error)
{
    if (outline.count < 3)
        return fail_as_degenerate(error);
    for (uint32_t i = 0; i < outline.count; i++) {
        rtk_vec2 from = outline.points[i], to = outline.points[(i + 1) % outline.count];
        if (vec_length(vec_sub(to, from)) < WELD_DISTANCE)
            return fail_as_degenerate(error);
        for (uint32_t j = 2; j < outline.count; j++)
            if (turn(from, to, outline.points[(i + j) % outline.count]) <= 0)
                return FAIL(error, RTK_ERROR_GEOMETRY, "the polygon is not convex and counter-clockwise");
    }
    outline.radius = 0;
    return outline_inner_radius(outline, outline_moments(outline).centroid) >= 0.99f * MIN_SHAPE_RADIUS
        || fail_as_degenerate(error);
}

bool geometry_check(const Shape* record, const rtk_vec2* points, rtk_error* error)
{
    static const uint8_t point_counts[] = {
        [RTK_CIRCLE] = 1, [RTK_CAPSULE] = 2, [RTK_SEGMENT] = 2, [RTK_CHAIN_LINK] = 4
    };
    bool is_round = record->kind == RTK_CIRCLE || record->kind == RTK_CAPSULE;
    if (record->kind < RTK_CIRCLE || record->kind > RTK_CHAIN_LINK
        || (record->kind != RTK_POLYGON && record->point_count != point_counts[record->kind]))
        return FAIL(error, RTK_ERROR_GEOMETRY, "its kind does not suit its %u points", record->point_count);
    if (!check_extent(points, record->point_count, error))
        return false;
    float least_radius = is_round ? MIN_SHAPE_RADIUS : 0,
          most_radius = record->kind >= RTK_SEGMENT ? 0 : MAX_SHAPE_EXTENT;
    if (!(record->radius >= least_radius && record->radius <= most_radius))
        return FAIL(error, RTK_ERROR_GEOMETRY, "its radius is %g, but must be from %g to %g", (double)record->radius,
            (double)least_radius, (double)most_radius);
    if (record->kind == RTK_POLYGON)
        return check_polygon((Outline) { points, record->point_count, record->radius }, error);
    return record->kind == RTK_CIRCLE || vec_length(vec_sub(points[1], points[0])) >= 2 * MIN_SHAPE_RADIUS
        || FAIL(error, RTK_ERROR_GEOMETRY, "it is degenerate: its ends, near (%g, %g), must be at least 2 mm apart",
            (double)points[0].x, (double)points[0].y);
}

static void sort_by_x_then_y(rtk_vec2* points, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        rtk_vec2 point = points[i];
        uint32_t at = i;
        for (; at > 0 && (point.x < points[at - 1].x || (point.x == points[at - 1].x && point.y < points[at - 1].y));
             at--)
            points[at] = points[at - 1];
        points[at] = point;
    }
}

/* Andrew's monotone chain: along the sorted points for the lower side, and back for the upper. */
static uint32_t find_hull(const rtk_vec2* sorted, uint32_t count, rtk_vec2* hull)
{
    uint32_t size = 0;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t start = size;
        for (uint32_t i = 0; i < count; i++) {
            rtk_vec2 point = sorted[side == 0 ? i : count - 1 - i];
            while (size >= start + 2 && turn(hull[size - 2], hull[size - 1], point) <= 0)
                size--;
            hull[size++] = point;
        }
        size--;
    }
    return size;
}

static uint32_t drop_flat_corners(rtk_vec2* hull, uint32_t count)
{
    for (uint32_t i = 0; i < count && count > 2;) {
        if (-distance_from_edge(hull[(i + count - 1) % count], hull[(i + 1) % count], hull[i]) >= WELD_DISTANCE) {
            i++;
            continue;
        }
        memmove(hull + i, hull + i + 1, (--count - i) * sizeof *hull);
        i = 0;
    }
    return count;
}

uint32_t hull_of(rtk_vec2* points, uint32_t count, rtk_vec2* hull)
{
    sort_by_x_then_y(points, count);
    return drop_flat_corners(hull, find_hull(points, count, hull));
}

/* A convex polygon's corners may come in any order, and repeat. */
static bool polygon_tidy(rtk_vec2* points, uint32_t* count, rtk_error* error)
{
    if (*count < 3 || *count > RTK_MAX_POLYGON_POINTS)
        return FAIL(error, RTK_ERROR_GEOMETRY, "a polygon has 3 to %d corners, not %u", RTK_MAX_POLYGON_POINTS, *count);
    if (!check_extent(points, *count, error))
        return false;
    rtk_vec2 hull[2 * RTK_MAX_POLYGON_POINTS];
    uint32_t corners = hull_of(points, *count, hull);
    if (corners < 3)
        return fail_as_degenerate(error);
    for (uint32_t i = 0; i < *count; i++)
        if (outline_inner_radius((Outline) { hull, corners, 0 }, points[i]) > LINEAR_SLOP)
            return FAIL(error, RTK_ERROR_GEOMETRY, "the polygon is not convex at (%g, %g); split it into convex shapes",
                (double)points[i].x, (double)points[i].y);
    memcpy(points, hull, corners * sizeof *hull);
    *count = corners;
    return true;
}

bool geometry_from(const rtk_shape_desc* desc, Shape* record, rtk_vec2* points, rtk_error* error)
{
    if (desc->kind < RTK_CIRCLE || desc->kind > RTK_CHAIN_LINK)
        return FAIL(
            error, RTK_ERROR_ARGUMENT, "the kind is not an rtk_shape_kind: start from rtk_box, rtk_circle or the like");
    uint32_t count = desc->point_count;
    memcpy(points, desc->points, sizeof desc->points);
    if (desc->kind == RTK_POLYGON && !polygon_tidy(points, &count, error))
        return false;
    if (desc->kind == RTK_CHAIN_LINK)
        memcpy(points, (rtk_vec2[]) { desc->points[1], desc->points[2], desc->points[0] }, 3 * sizeof *points);
    record->kind = (uint8_t)desc->kind;
    record->point_count = (uint8_t)(count < UINT8_MAX ? count : UINT8_MAX);
    record->radius = desc->radius;
    return geometry_check(record, points, error);
}
