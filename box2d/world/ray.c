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

static float try_shape(void* context, uint32_t id)
{
    RaySearch* search = context;
    const ShapeCache* shape = shape_cache(search->world, id);
    if (RTK_SAME(shape->built.body, search->ray->ignore))
        return still_to_search(search);
    rtk_vec2 from = to_local(shape->motion->pose, search->ray->from),
             to = to_local(shape->motion->pose, search->ray->to);
    float fraction = 0;
    rtk_vec2 normal = { 0, 0 };
    bool is_hit = glue_contains(shape->glue, from) || glue_cast_ray(shape->glue, from, to, &fraction, &normal);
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
