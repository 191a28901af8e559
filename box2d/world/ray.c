#include "box2d/world/geometry.h"
#include "box2d/world/proxies.h"

typedef struct {
    const rtk_world* world;
    const rtk_ray* ray;
    uint32_t shape;
    float fraction;
    rtk_vec2 normal; /* in the shape's frame */
} RaySearch;

/* Box2D ends its search at a fraction of zero, which could hide a tie. */
static float still_to_search(const RaySearch* search)
{
    return max_float(search->fraction, 1e-9f);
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

static rtk_vec2 point_along(const rtk_ray* ray, double fraction)
{
    return vec((float)((double)ray->from.x + fraction * ((double)ray->to.x - (double)ray->from.x)),
        (float)((double)ray->from.y + fraction * ((double)ray->to.y - (double)ray->from.y)));
}

/* Box2D is given only the piece of the ray that passes the shape. From far away it would report hits beside a circle,
 * and whether it was asked at all would depend on the size of the proxy. */
static bool cast_at(const ShapeCache* shape, const rtk_ray* ray, float* fraction, rtk_vec2* normal)
{
    Bounds bounds = bounds_pad(outline_bounds(outline_of(shape), shape->motion->pose), SKIN);
    Passage passage = clip_to_slab(
        (Passage) { 0, 1 }, (double)ray->from.x, (double)ray->to.x, (double)bounds.lower.x, (double)bounds.upper.x);
    passage =
        clip_to_slab(passage, (double)ray->from.y, (double)ray->to.y, (double)bounds.lower.y, (double)bounds.upper.y);
    if (passage.enters > passage.leaves)
        return false;
    rtk_vec2 from = to_local(shape->motion->pose, point_along(ray, passage.enters));
    rtk_vec2 to = to_local(shape->motion->pose, point_along(ray, passage.leaves));
    float share = 0;
    if (!glue_contains(shape->glue, from) && !glue_cast_ray(shape->glue, from, to, &share, normal))
        return false;
    *fraction = (float)(passage.enters + (double)share * (passage.leaves - passage.enters));
    return true;
}

static float try_shape(void* context, uint32_t id)
{
    RaySearch* search = context;
    const ShapeCache* shape = shape_cache(search->world, id);
    float fraction = 0;
    rtk_vec2 normal = { 0, 0 };
    bool is_hit = !RTK_SAME(shape->built.body, search->ray->ignore) && cast_at(shape, search->ray, &fraction, &normal);
    if (is_hit && (fraction < search->fraction || (fraction == search->fraction && id < search->shape))) {
        search->shape = id;
        search->fraction = fraction;
        search->normal = normal;
    }
    return still_to_search(search);
}

static void try_shape_at_point(void* context, uint32_t id)
{
    try_shape(context, id);
}

bool rtk_world_cast_ray(rtk_world* world, const rtk_ray* ray, rtk_hit* hit)
{
    STANDARD_FLOAT_MODE;
    if (!world_accepts_pointer(world, "the ray", ray)
        || !world_accepts_vector(world, "from", ray->from, 2 * MAX_POSITION)
        || !world_accepts_vector(world, "to", ray->to, 2 * MAX_POSITION))
        return false;
    proxies_refit(world);
    RaySearch search = { .world = world, .ray = ray, .shape = NO_ID, .fraction = 1 };
    for (Tree tree = STATIC_TREE; tree <= MOVING_TREE; tree++) {
        /* Box2D needs a direction. */
        if (vec_length(vec_sub(ray->to, ray->from)) < 1e-6f)
            glue_query(world->glue, tree, bounds_around(ray->from, 0), try_shape_at_point, &search);
        else
            glue_query_ray(world->glue, tree, ray->from, ray->to, still_to_search(&search), try_shape, &search);
    }
    if (search.shape == NO_ID)
        return false;
    const ShapeCache* shape = shape_cache(world, search.shape);
    if (hit)
        *hit = (rtk_hit) { .body = shape->built.body,
            .shape = { search.shape, shape->built.generation },
            .point = vec_lerp(ray->from, ray->to, search.fraction),
            .normal = rotate(shape->motion->pose.rotation, search.normal),
            .fraction = search.fraction };
    return true;
}
