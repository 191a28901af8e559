#include "box2d/world/cast.h"
#include "box2d/world/geometry.h"
#include "box2d/world/proxies.h"
#include "box2d/world/rewind.h"
#include "box2d/world/tree_cast.h"

#define STARTS_INSIDE_GAP 1e-3f

typedef struct {
    const rtk_world* world;
    PastVisitor* test; /* adds a shape to what is found, if it belongs there */
    rtk_filter filter;
    rtk_body ignore;
    Outline outline; /* no points for a ray */
    Pose start;
    rtk_vec2 end;
    Bounds region; /* nothing outside it can be found */
    Corridor corridor; /* nor outside this */
    TreeCast way; /* of a cast */
    bool is_ray, is_shape_cast, wants_only_nearest;
    Ranking found;
    rtk_vec2 points[RTK_MAX_POLYGON_POINTS];
} Query;

static bool is_wanted(const Query* query, const ShapeCache* shape)
{
    if ((query->filter.mask && !(query->filter.mask >> shape->built.layer & 1))
        || (shape->built.sensor && !query->filter.sensors) || RTK_SAME(shape->built.body, query->ignore))
        return false;
    for (uint32_t i = 0; i < query->filter.ignore_count; i++)
        if (RTK_SAME(shape->built.body, query->filter.ignore[i]))
            return false;
    return true;
}

static bool overlap_is_before(const void* a, const void* b, const void* context)
{
    const Query* query = context;
    const rtk_overlap *first = a, *second = b;
    if (RTK_SAME(first->body, second->body))
        return first->shape.id < second->shape.id;
    return seniority_of(query->world, query->filter.past, first->body)
        < seniority_of(query->world, query->filter.past, second->body);
}

static bool hit_is_before(const void* a, const void* b, const void* query)
{
    const rtk_hit *first = a, *second = b;
    return first->fraction != second->fraction ? first->fraction < second->fraction
                                               : overlap_is_before(&(rtk_overlap) { first->body, first->shape },
                                                   &(rtk_overlap) { second->body, second->shape }, query);
}

static bool begin(Query* query, rtk_world* world, const rtk_filter* filter, rtk_vec2 from, rtk_vec2 to)
{
    if (!world || !world_accepts_vector(world, "from", from, 2 * MAX_POSITION)
        || !world_accepts_vector(world, "to", to, 2 * MAX_POSITION)
        || (filter && filter->ignore_count > 0 && !world_accepts_pointer(world, "the ignore list", filter->ignore)))
        return false;
    rtk_error error;
    if (filter && filter->past && !check_past_time(world, filter->past, &error))
        return world_refuse(world, &error);
    query->world = world;
    query->is_ray = query->is_shape_cast = query->wants_only_nearest = false;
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

/* ---- Searching ---- */

static void try_live(void* context, uint32_t id)
{
    Query* query = context;
    const ShapeCache* shape = shape_cache(query->world, id);
    if (!query->filter.past || !is_rewound(query->filter.past, shape->body))
        query->test(query, shape, id);
}

static bool is_near(const void* context, Bounds bounds)
{
    const Query* query = context;
    return query->is_ray ? ray_passes(bounds, query->start.position, query->end)
                         : bounds_overlap(query->region, bounds);
}

static uint32_t search(Query* query)
{
    const rtk_world* world = query->world;
    /* The past comes first, since a hit in it shortens a ray's way through the trees. */
    if (query->filter.past)
        visit_past_shapes(world, query->filter.past, &(PastSearch) { query->corridor, is_near, query->test, query });
    for (Tree tree = STATIC_TREE; tree <= (query->filter.sensors ? SENSOR_TREE : MOVING_TREE); tree++) {
        if (query->is_ray || query->is_shape_cast)
            tree_cast(world->glue, tree, &query->way);
        else
            visit_shapes_within(world, tree, query->region, try_live, query);
    }
    return query->found.count;
}

/* ---- Casts ---- */

static bool cast_shape(const Query* query, const ShapeCache* shape, Strike* strike)
{
    Bounds bounds = outline_bounds(outline_of(shape), shape->motion->pose);
    float earliest = ray_entry(
        (Bounds) { vec_sub(bounds.lower, query->way.around.upper), vec_sub(bounds.upper, query->way.around.lower) },
        query->start.position, query->end);
    if (earliest > query->way.fraction || !bounds_overlap(query->region, bounds))
        return false;
    if (earliest == 0)
        *strike = measure_gap(shape, query->outline, query->start);
    if (earliest > 0 || strike->first_gap > STARTS_INSIDE_GAP) {
        /* Rounding must not bring it nearer than it was ruled out by, or the order of the search would matter. */
        bool is_hit =
            cast_outline(shape, query->outline, query->start, vec_sub(query->end, query->start.position), strike);
        return is_hit && strike->fraction >= earliest;
    }
    strike->normal = vec(0, 0);
    return true;
}

static void try_cast(void* context, const ShapeCache* shape, uint32_t id)
{
    Query* query = context;
    Strike strike;
    if (!is_wanted(query, shape)
        || !(query->is_shape_cast ? cast_shape(query, shape, &strike)
                                  : cast_ray(shape, query->start.position, query->end, &strike)))
        return;
    ranking_add(&query->found,
        &(rtk_hit) {
            shape->built.body, { id, shape->built.generation }, strike.point, strike.normal, strike.fraction });
    if (query->wants_only_nearest)
        query->way.fraction = min_float(query->way.fraction, strike.fraction);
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
    query.test = try_cast;
    query.ignore = ray->ignore;
    query.wants_only_nearest = !capacity;
    query.found = (Ranking) { capacity || hits ? hits : &nearest, sizeof nearest, capacity ? *capacity : 1, 0,
        hit_is_before, &query };
    Bounds path = bounds_around(ray->from, 0);
    query.corridor = (Corridor) { ray->from, ray->to, 0 };
    query.way = (TreeCast) { ray->from, ray->to, .fraction = 1, try_live, &query };
    query.is_shape_cast = kind == OF_SHAPE;
    if (kind == OF_SHAPE) {
        path = bounds_union(outline_bounds(query.outline, query.start),
            outline_bounds(query.outline, (Pose) { ray->to, query.start.rotation }));
        query.corridor.radius = outline_swing(query.outline, vec(0, 0)) + query.outline.radius;
        query.way.around = bounds_pad(
            outline_bounds(query.outline, (Pose) { .rotation = query.start.rotation }), corridor_slack(query.corridor));
    }
    query.region = bounds_pad(path, STARTS_INSIDE_GAP);
    /* A ray with no direction is a point. */
    query.is_ray = kind == OF_RAY && vec_length(vec_sub(ray->to, ray->from)) >= 1e-6f;
    return search(&query);
}

bool rtk_world_cast_ray(rtk_world* world, const rtk_ray* ray, rtk_hit* nearest)
{
    PUBLIC_CALL(world);
    return cast(world, OF_RAY, NULL, 0, ray, nearest, NULL) > 0;
}

uint32_t rtk_world_cast_ray_all(rtk_world* world, const rtk_ray* ray, rtk_hit* hits, uint32_t capacity)
{
    PUBLIC_CALL(world);
    return cast(world, OF_RAY, NULL, 0, ray, hits, &capacity);
}

bool rtk_world_cast_shape(
    rtk_world* world, const rtk_shape_desc* shape, float angle, const rtk_ray* ray, rtk_hit* nearest)
{
    PUBLIC_CALL(world);
    return cast(world, OF_SHAPE, shape, angle, ray, nearest, NULL) > 0;
}

uint32_t rtk_world_cast_shape_all(
    rtk_world* world, const rtk_shape_desc* shape, float angle, const rtk_ray* ray, rtk_hit* hits, uint32_t capacity)
{
    PUBLIC_CALL(world);
    return cast(world, OF_SHAPE, shape, angle, ray, hits, &capacity);
}

/* ---- Overlaps ---- */

static void try_overlap(void* context, const ShapeCache* shape, uint32_t id)
{
    Query* query = context;
    if (is_wanted(query, shape) && measure_gap(shape, query->outline, query->start).first_gap <= TOUCHING_GAP)
        ranking_add(&query->found, &(rtk_overlap) { shape->built.body, { id, shape->built.generation } });
}

static uint32_t find_overlaps(Query* query, rtk_overlap* found, uint32_t capacity)
{
    query->found = (Ranking) { found, sizeof *found, capacity, 0, overlap_is_before, query };
    query->test = try_overlap;
    query->region = bounds_pad(outline_bounds(query->outline, query->start), TOUCHING_GAP);
    rtk_vec2 middle = vec_lerp(query->region.lower, query->region.upper, 0.5f);
    query->corridor = (Corridor) { middle, middle, vec_length(vec_sub(query->region.upper, middle)) };
    return search(query);
}

uint32_t rtk_world_overlap_point(
    rtk_world* world, rtk_vec2 point, const rtk_filter* filter, rtk_overlap* found, uint32_t capacity)
{
    PUBLIC_CALL(world);
    return world && world_accepts_vector(world, "point", point, 2 * MAX_POSITION)
        ? rtk_world_overlap_box(world, point, point, filter, found, capacity)
        : 0;
}

uint32_t rtk_world_overlap_box(
    rtk_world* world, rtk_vec2 lower, rtk_vec2 upper, const rtk_filter* filter, rtk_overlap* found, uint32_t capacity)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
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
    PUBLIC_CALL(world);
    Query query;
    bool is_good = world && world_accepts_vector(world, "position", position, 2 * MAX_POSITION)
        && begin(&query, world, filter, position, position) && take_shape(&query, world, shape, angle);
    return is_good ? find_overlaps(&query, found, capacity) : 0;
}
