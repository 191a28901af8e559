#include "box2d/world/cast.h"
#include "box2d/world/geometry.h"
#include "box2d/world/proxies.h"

#define STARTS_INSIDE_GAP 1e-3f

typedef struct {
    const rtk_world* world;
    rtk_filter filter;
    rtk_body ignore;
    Outline outline; /* no points for a ray */
    Pose start;
    rtk_vec2 end;
    bool wants_only_nearest;
    Ranking found;
    rtk_vec2 points[RTK_MAX_POLYGON_POINTS];
} Query;

static bool is_wanted(const Query* query, const ShapeCache* shape)
{
    if ((query->filter.mask && !(query->filter.mask >> shape->built.layer & 1))
        || RTK_SAME(shape->built.body, query->ignore))
        return false;
    for (uint32_t i = 0; i < query->filter.ignore_count; i++)
        if (RTK_SAME(shape->built.body, query->filter.ignore[i]))
            return false;
    return true;
}

static bool is_senior(const rtk_world* world, rtk_shape a, rtk_shape b)
{
    const BodyCache *first = shape_cache(world, a.id)->body, *second = shape_cache(world, b.id)->body;
    return first != second ? is_older(first, second) : a.id < b.id;
}

static bool hit_is_before(const void* a, const void* b, const void* world)
{
    const rtk_hit *first = a, *second = b;
    return first->fraction != second->fraction ? first->fraction < second->fraction
                                               : is_senior(world, first->shape, second->shape);
}

static bool overlap_is_before(const void* a, const void* b, const void* world)
{
    return is_senior(world, ((const rtk_overlap*)a)->shape, ((const rtk_overlap*)b)->shape);
}

static bool begin(Query* query, rtk_world* world, const rtk_filter* filter, rtk_vec2 from, rtk_vec2 to)
{
    if (!world || !world_accepts_vector(world, "from", from, 2 * MAX_POSITION)
        || !world_accepts_vector(world, "to", to, 2 * MAX_POSITION)
        || (filter && filter->ignore_count > 0 && !world_accepts_pointer(world, "the ignore list", filter->ignore)))
        return false;
    query->world = world;
    query->filter = filter ? *filter : (rtk_filter) { 0 };
    query->ignore = (rtk_body) { 0 };
    query->outline = (Outline) { query->points, 0, 0 };
    query->start = (Pose) { from, { 0, 1 } };
    query->end = to;
    proxies_refit(world);
    return true;
}

static bool take_shape(Query* query, rtk_world* world, const rtk_shape_desc* desc, float angle)
{
    Shape record = { 0 };
    rtk_error error;
    if (!world_accepts_pointer(world, "the shape", desc) || !world_accepts_number(world, "angle", angle, MAX_ANGLE))
        return false;
    if (!geometry_from(desc, &record, query->points, &error))
        return world_refuse(world, &error);
    query->outline = outline_from(&record, query->points);
    query->start.rotation = rotation_from_angle(angle);
    return true;
}

static Tree last_tree(const Query* query)
{
    return query->filter.sensors ? SENSOR_TREE : MOVING_TREE;
}

/* ---- Casts ---- */

/* Box2D ends its search at a fraction of zero, which could hide a tie. */
static float still_to_search(const Query* query)
{
    bool is_full = query->wants_only_nearest && query->found.count > 0;
    return is_full ? max_float(((const rtk_hit*)query->found.items)->fraction, 1e-9f) : 1;
}

static bool cast_shape(const Query* query, const ShapeCache* shape, Strike* strike)
{
    *strike = measure_gap(shape, query->outline, query->start);
    if (strike->first_gap > STARTS_INSIDE_GAP)
        return cast_outline(shape, query->outline, query->start, vec_sub(query->end, query->start.position), strike);
    strike->normal = vec(0, 0);
    return true;
}

static float try_cast(void* context, uint32_t id)
{
    Query* query = context;
    const ShapeCache* shape = shape_cache(query->world, id);
    Strike strike;
    if (is_wanted(query, shape)
        && (query->outline.count ? cast_shape(query, shape, &strike)
                                 : cast_ray(shape, query->start.position, query->end, &strike)))
        ranking_add(&query->found,
            &(rtk_hit) {
                shape->built.body, { id, shape->built.generation }, strike.point, strike.normal, strike.fraction });
    return still_to_search(query);
}

static void try_cast_within(void* context, uint32_t id)
{
    try_cast(context, id);
}

typedef enum { OF_RAY, OF_SHAPE } CastKind;

/* With no count to find, `hits` is one hit, or NULL. */
static uint32_t cast(rtk_world* world, CastKind kind, const rtk_shape_desc* shape, float angle, const rtk_ray* ray,
    rtk_hit* hits, const uint32_t* capacity)
{
    STANDARD_FLOAT_MODE;
    Query query;
    rtk_hit nearest;
    if (!world_accepts_pointer(world, "the ray", ray) || !begin(&query, world, &ray->filter, ray->from, ray->to)
        || (kind == OF_SHAPE && !take_shape(&query, world, shape, angle)))
        return 0;
    query.ignore = ray->ignore;
    query.wants_only_nearest = !capacity;
    query.found = (Ranking) { capacity || hits ? hits : &nearest, sizeof nearest, capacity ? *capacity : 1, 0,
        hit_is_before, world };
    Bounds path = bounds_around(ray->from, 0);
    if (kind == OF_SHAPE)
        path = bounds_union(outline_bounds(query.outline, query.start),
            outline_bounds(query.outline, (Pose) { ray->to, query.start.rotation }));
    /* Box2D's ray needs a direction. */
    bool is_ray = kind == OF_RAY && vec_length(vec_sub(ray->to, ray->from)) >= 1e-6f;
    for (Tree tree = STATIC_TREE; tree <= last_tree(&query); tree++) {
        if (is_ray)
            glue_query_ray(world->glue, tree, ray->from, ray->to, still_to_search(&query), try_cast, &query);
        else
            visit_shapes_within(world, tree, bounds_pad(path, STARTS_INSIDE_GAP), try_cast_within, &query);
    }
    return query.found.count;
}

bool rtk_world_cast_ray(rtk_world* world, const rtk_ray* ray, rtk_hit* nearest)
{
    return cast(world, OF_RAY, NULL, 0, ray, nearest, NULL) > 0;
}

uint32_t rtk_world_cast_ray_all(rtk_world* world, const rtk_ray* ray, rtk_hit* hits, uint32_t capacity)
{
    return cast(world, OF_RAY, NULL, 0, ray, hits, &capacity);
}

bool rtk_world_cast_shape(
    rtk_world* world, const rtk_shape_desc* shape, float angle, const rtk_ray* ray, rtk_hit* nearest)
{
    return cast(world, OF_SHAPE, shape, angle, ray, nearest, NULL) > 0;
}

uint32_t rtk_world_cast_shape_all(
    rtk_world* world, const rtk_shape_desc* shape, float angle, const rtk_ray* ray, rtk_hit* hits, uint32_t capacity)
{
    return cast(world, OF_SHAPE, shape, angle, ray, hits, &capacity);
}

/* ---- Overlaps ---- */

static void try_overlap(void* context, uint32_t id)
{
    Query* query = context;
    const ShapeCache* shape = shape_cache(query->world, id);
    if (is_wanted(query, shape) && measure_gap(shape, query->outline, query->start).first_gap <= TOUCHING_GAP)
        ranking_add(&query->found, &(rtk_overlap) { shape->built.body, { id, shape->built.generation } });
}

static uint32_t find_overlaps(Query* query, rtk_overlap* found, uint32_t capacity)
{
    query->found = (Ranking) { found, sizeof *found, capacity, 0, overlap_is_before, query->world };
    for (Tree tree = STATIC_TREE; tree <= last_tree(query); tree++)
        visit_shapes_within(query->world, tree, bounds_pad(outline_bounds(query->outline, query->start), TOUCHING_GAP),
            try_overlap, query);
    return query->found.count;
}

uint32_t rtk_world_overlap_point(
    rtk_world* world, rtk_vec2 point, const rtk_filter* filter, rtk_overlap* found, uint32_t capacity)
{
    return world && world_accepts_vector(world, "point", point, 2 * MAX_POSITION)
        ? rtk_world_overlap_box(world, point, point, filter, found, capacity)
        : 0;
}

uint32_t rtk_world_overlap_box(
    rtk_world* world, rtk_vec2 lower, rtk_vec2 upper, const rtk_filter* filter, rtk_overlap* found, uint32_t capacity)
{
    STANDARD_FLOAT_MODE;
    Query query;
    if (!world || !world_accepts_vector(world, "lower", lower, 2 * MAX_POSITION)
        || !world_accepts_vector(world, "upper", upper, 2 * MAX_POSITION)
        || !((lower.x <= upper.x && lower.y <= upper.y)
            || FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "lower must be below and left of upper"))
        || !begin(&query, world, filter, lower, upper))
        return 0;
    rtk_vec2 size = vec_sub(upper, lower);
    memcpy(query.points, (rtk_vec2[]) { { 0, 0 }, { size.x, 0 }, size, { 0, size.y } }, 4 * sizeof size);
    query.outline.count = vec_is_zero(size) ? 1 : 4;
    return find_overlaps(&query, found, capacity);
}

uint32_t rtk_world_overlap_shape(rtk_world* world, const rtk_shape_desc* shape, rtk_vec2 position, float angle,
    const rtk_filter* filter, rtk_overlap* found, uint32_t capacity)
{
    STANDARD_FLOAT_MODE;
    Query query;
    bool is_good = world && world_accepts_vector(world, "position", position, 2 * MAX_POSITION)
        && begin(&query, world, filter, position, position) && take_shape(&query, world, shape, angle);
    return is_good ? find_overlaps(&query, found, capacity) : 0;
}
