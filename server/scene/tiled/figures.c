/* Turns what was drawn in Tiled into shapes. */
#include "server/scene/convex.h"
#include "server/scene/tiled/loader.h"

#include <math.h>

typedef struct {
    Loader* loader;
    rtk_body body;
    Affine frame;
    const rtk_shape_desc* material;
} Target;

Affine affine_move(Point by)
{
    return (Affine) { { 1, 0 }, { 0, 1 }, by };
}

float to_radians(double degrees)
{
    return (float)(remainder(degrees, 360) * (-3.141592653589793 / 180)) + 0.0f;
}

Affine affine_turn(double degrees)
{
    Rotation rotation = rotation_from_angle(-to_radians(degrees));
    double sine = (double)rotation.sine, cosine = (double)rotation.cosine;
    /* Quarter turns are exact, so that what is flush in the editor stays so. */
    if (fmod(degrees, 90) == 0) {
        sine = round(sine);
        cosine = round(cosine);
    }
    return (Affine) { .x_axis = { cosine, sine }, .y_axis = { -sine, cosine } };
}

static Point affine_direct(Affine affine, Point v)
{
    return (Point) { affine.x_axis.x * v.x + affine.y_axis.x * v.y, affine.x_axis.y * v.x + affine.y_axis.y * v.y };
}

Point affine_apply(Affine affine, Point point)
{
    Point turned = affine_direct(affine, point);
    return (Point) { turned.x + affine.origin.x, turned.y + affine.origin.y };
}

Affine affine_then(Affine first, Affine second)
{
    return (Affine) { affine_direct(second, first.x_axis), affine_direct(second, first.y_axis),
        affine_apply(second, first.origin) };
}

rtk_vec2 to_metres(const Loader* loader, Point pixels)
{
    return vec(
        (float)(pixels.x / loader->pixels_per_metre) + 0.0f, (float)(-pixels.y / loader->pixels_per_metre) + 0.0f);
}

bool loader_count_shapes(Loader* loader, uint64_t count)
{
    return (loader->shapes += count) <= MAX_MAP_SHAPES
        || FAIL(loader->error, RTK_ERROR_LIMIT, "a map may make at most %d shapes", MAX_MAP_SHAPES);
}

static rtk_vec2 place(const Target* target, double x, double y)
{
    return to_metres(target->loader, affine_apply(target->frame, (Point) { x, y }));
}

static rtk_vec2 direct(const Target* target, double x, double y)
{
    return to_metres(target->loader, affine_direct(target->frame, (Point) { x, y }));
}

static bool add_shape(const Target* target, rtk_shape_kind kind, const rtk_vec2* points, uint32_t count, float radius)
{
    rtk_shape_desc desc = *target->material;
    desc.kind = kind;
    desc.point_count = count;
    desc.radius = radius;
    memcpy(desc.points, points, count * sizeof *points);
    return loader_count_shapes(target->loader, 1)
        && (!RTK_IS_NULL(rtk_shape_create(target->loader->world, target->body, &desc))
            || loader_pass_on_error(target->loader));
}

/* One that was drawn with no width or no height is a line. */
static bool add_box(const Target* target, Point size)
{
    rtk_vec2 corners[] = { place(target, 0, 0), place(target, size.x, size.y), place(target, size.x, 0),
        place(target, 0, size.y) };
    return size.x == 0 || size.y == 0 ? add_shape(target, RTK_SEGMENT, corners, 2, 0)
                                      : add_shape(target, RTK_POLYGON, corners, 4, 0);
}

static bool add_ellipse(const Target* target, Point size)
{
    rtk_vec2 centre = place(target, size.x / 2, size.y / 2), corners[RTK_MAX_POLYGON_POINTS];
    rtk_vec2 across = direct(target, size.x / 2, 0), down = direct(target, 0, size.y / 2);
    float a = vec_length(across), b = vec_length(down);
    /* A circle that was drawn by hand is seldom exact. */
    if (fabsf(a - b) <= 0.02f * a && fabsf(vec_dot(across, down)) <= 0.02f * a * b)
        return add_shape(target, RTK_CIRCLE, &centre, 1, (a + b) / 2);
    for (uint32_t i = 0; i < COUNT_OF(corners); i++) {
        Rotation at = rotation_from_angle((float)i * (2 * RTK_PI / RTK_MAX_POLYGON_POINTS));
        corners[i] = vec_add_scaled(vec_add_scaled(centre, across, at.cosine), down, at.sine);
    }
    return add_shape(target, RTK_POLYGON, corners, COUNT_OF(corners), 0);
}

static bool add_capsule(const Target* target, Point size)
{
    rtk_vec2 centre = place(target, size.x / 2, size.y / 2);
    rtk_vec2 across = direct(target, size.x / 2, 0), down = direct(target, 0, size.y / 2);
    float a = vec_length(across), b = vec_length(down), reach = fabsf(a - b);
    if (reach <= 0.02f * a)
        return add_ellipse(target, size);
    rtk_vec2 along = vec_unit(a > b ? across : down);
    rtk_vec2 ends[] = { vec_add_scaled(centre, along, -reach), vec_add_scaled(centre, along, reach) };
    return add_shape(target, RTK_CAPSULE, ends, 2, min_float(a, b));
}

static bool add_polygon(const Target* target, const rtk_vec2* points, uint32_t count)
{
    Pieces pieces = { 0 };
    bool is_added = loader_spend(target->loader, (uint64_t)count * count * 2)
        && convex_pieces(points, count, &pieces, target->loader->error);
    FOR_EACH (piece, pieces)
        is_added = is_added && add_shape(target, RTK_POLYGON, piece->corners, piece->count, 0);
    ARRAY_FREE(pieces);
    return is_added;
}

/* Segments are solid on both sides, so it does not matter which way the line was drawn. */
static bool add_polyline(const Target* target, const rtk_vec2* points, uint32_t count)
{
    uint32_t from = 0;
    for (uint32_t to = 1; to < count; to++) {
        /* A double click leaves a point twice. */
        if (vec_length(vec_sub(points[to], points[from])) < 0.01f)
            continue;
        if (!add_shape(target, RTK_SEGMENT, (rtk_vec2[]) { points[from], points[to] }, 2, 0))
            return false;
        from = to;
    }
    return from > 0
        || FAIL(target->loader->error, RTK_ERROR_GEOMETRY, "a polyline needs two points at least 1 cm apart");
}

static bool add_outline(const Target* target, const Object* object)
{
    Loader* loader = target->loader;
    rtk_vec2 points[MAX_FIGURE_POINTS];
    uint32_t count = (uint32_t)json_array_size(object->points);
    if (count > MAX_FIGURE_POINTS)
        return FAIL(loader->error, RTK_ERROR_LIMIT, "it has %u points, and the limit is %d", count, MAX_FIGURE_POINTS);
    for (uint32_t i = 0; i < count; i++) {
        Point point = { 0, 0 };
        if (!get_point(loader, json_array_get(object->points, i), "x", "y", &point))
            return FAIL_AT(loader->error, "point %u", i);
        points[i] = place(target, point.x, point.y);
    }
    return loader_spend(loader, (uint64_t)count * VALUE_WORK)
        && (object->figure == FIGURE_POLYGON ? add_polygon : add_polyline)(target, points, count);
}

bool add_figure(Loader* loader, rtk_body body, const Object* object, Affine frame, const rtk_shape_desc* material)
{
    Target target = { loader, body, frame, material };
    switch (object->figure) {
    case FIGURE_BOX:
        return add_box(&target, object->size);
    case FIGURE_ELLIPSE:
        return add_ellipse(&target, object->size);
    case FIGURE_CAPSULE:
        return add_capsule(&target, object->size);
    case FIGURE_POLYGON:
    case FIGURE_POLYLINE:
        return add_outline(&target, object);
    case FIGURE_NONE:
        break;
    }
    return true;
}

static bool add_tile_figure(Loader* loader, rtk_body body, Source source, Affine frame, Context context)
{
    Object object;
    bool is_added = read_map_object(loader, source, &object) && apply_properties(loader, object.properties, &context);
    Affine placed = affine_then(affine_then(affine_turn(object.degrees), affine_move(object.position)), frame);
    is_added = is_added && (!context.is_solid || add_figure(loader, body, &object, placed, &context.material));
    json_decref(object.properties);
    return is_added || loader_locate(loader, "collision shape", source.json);
}

bool add_tile_figures(Loader* loader, rtk_body body, const Tile* tile, Affine frame, const Context* context)
{
    const json_t* figures = tile_figures(tile);
    for (size_t i = 0; i < json_array_size(figures); i++)
        if (!add_tile_figure(
                loader, body, (Source) { json_array_get(figures, i), tile->tileset.path }, frame, *context))
            return loader_locate(loader, "tile", tile->json) || loader_locate(loader, "tileset", tile->tileset.json);
    return true;
}
