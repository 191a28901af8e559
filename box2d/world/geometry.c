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
    if (outline.count == 1)
        return outline.radius;
    float least = MAX_SHAPE_EXTENT;
    for (uint32_t i = 0; i < outline.count; i++)
        least =
            min_float(least, distance_from_edge(outline.points[i], outline.points[(i + 1) % outline.count], center));
    return least;
}

float outline_swing(Outline outline, rtk_vec2 origin)
{
    float furthest = 0;
    for (uint32_t i = 0; i < outline.count; i++)
        furthest = max_float(furthest, vec_length_squared(vec_sub(outline.points[i], origin)));
    return sqrtf(furthest);
}

AreaMoments outline_moments(Outline outline)
{
    /* Box2D's inertia is about the origin. Far from it, taking the centroid's share off would leave only noise. */
    rtk_vec2 origin = outline.points[0], near[RTK_MAX_POLYGON_POINTS];
    for (uint32_t i = 0; i < outline.count; i++)
        near[i] = vec_sub(outline.points[i], origin);
    AreaMoments moments = glue_moments((Outline) { near, outline.count, outline.radius });
    moments.inertia -= moments.area * vec_length_squared(moments.centroid);
    /* The middle of a parallelogram is known exactly, and a box should turn about its very centre. */
    bool is_parallelogram = outline.count == 4 && vec_is_zero(vec_sub(vec_add(near[1], near[3]), near[2]));
    moments.centroid = is_parallelogram ? vec_lerp(origin, outline.points[2], 0.5f) : vec_add(moments.centroid, origin);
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

bool outline_check(Outline outline, rtk_error* error)
{
    if (!check_extent(outline.points, outline.count, error))
        return false;
    if (outline.count == 1)
        return outline.radius >= MIN_SHAPE_RADIUS
            || FAIL(
                error, RTK_ERROR_GEOMETRY, "a circle's radius must be at least 0.001, not %g", (double)outline.radius);
    if (outline.radius != 0)
        return FAIL(error, RTK_ERROR_GEOMETRY, "a polygon has no radius");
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
    return outline_inner_radius(outline, outline_moments(outline).centroid) >= 0.99f * MIN_SHAPE_RADIUS
        || fail_as_degenerate(error);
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

bool polygon_tidy(rtk_vec2* points, uint32_t* count, rtk_error* error)
{
    if (*count < 3 || *count > RTK_MAX_POLYGON_POINTS)
        return FAIL(error, RTK_ERROR_GEOMETRY, "a polygon has 3 to %d corners, not %u", RTK_MAX_POLYGON_POINTS, *count);
    if (!check_extent(points, *count, error))
        return false;
    rtk_vec2 hull[2 * RTK_MAX_POLYGON_POINTS];
    sort_by_x_then_y(points, *count);
    uint32_t corners = drop_flat_corners(hull, find_hull(points, *count, hull));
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
