#include "box2d/world/proxies.h"

#include "box2d/step/reuse.h"
#include "box2d/world/geometry.h"

#include <math.h>

/* A proxy leaves room for this much idle shuffling, and for this many ticks of its body's motion. */
#define IDLE_SLACK 0.03f
#define TICKS_AHEAD 6.0f
#define MAX_PLACED_SLACK 0.6f

enum { FREE_OVERLAPS = 250000, OVERLAPS_PER_SHAPE = 32 };

static void place_proxy(rtk_world* world, uint32_t id)
{
    ShapeCache* shape = shape_cache(world, id);
    note_shape_moved(world, id);
    if (shape->built.disabled || shape->body->built.disabled) {
        proxy_remove(world, shape);
        return;
    }
    const Guard* guard = &shape->body->guard;
    Outline outline = outline_of(shape);
    Bounds turned = bounds_pad(outline_bounds(outline, (Pose) { .rotation = guard->rotation }),
        shape->swing * sqrtf(guard->rotation_gap_squared));
    /* However far it turns, it stays within its circle. */
    Bounds circle = bounds_around(vec(0, 0), shape->swing * 1.001f + outline.radius);
    Bounds fat = { vec_add(vec_max(turned.lower, circle.lower), guard->positions.lower),
        vec_add(vec_min(turned.upper, circle.upper), guard->positions.upper) };
    float rounding = 1e-6f * (fabsf(fat.lower.x) + fabsf(fat.lower.y) + 4 * shape->swing);
    shape->fat = bounds_pad(fat, CONTACT_MARGIN + rounding);

    Tree tree = shape->built.sensor ? SENSOR_TREE : shape->body->built.type == RTK_STATIC ? STATIC_TREE : MOVING_TREE;
    if (tree != shape->tree)
        proxy_remove(world, shape);
    if (shape->has_proxy)
        glue_proxy_move(world->glue, tree, shape->proxy, shape->fat);
    else
        shape->proxy = glue_proxy_create(world->glue, tree, shape->fat, id);
    shape->tree = tree;
    shape->has_proxy = true;
}

void proxy_add(rtk_world* world, uint32_t shape_id)
{
    const BodyCache* body = shape_cache(world, shape_id)->body;
    /* A static body may have too many shapes to refit them all for each new one. */
    if (body->built.type == RTK_STATIC && !id_set_has(&world->unfitted_bodies, body->id))
        place_proxy(world, shape_id);
    else
        id_set_add(&world->unfitted_bodies, body->id);
}

void proxy_remove(rtk_world* world, ShapeCache* shape)
{
    if (shape->has_proxy)
        glue_proxy_destroy(world->glue, shape->tree, shape->proxy);
    shape->has_proxy = false;
}

static Guard exact_guard(Pose pose)
{
    return (Guard) { .positions = bounds_around(pose.position, 0), .rotation = pose.rotation };
}

/* A thin client puts far bodies in their places without a velocity, so they get more room each time that they leave. */
static float idle_slack(const BodyCache* body)
{
    if (body->is_awake || body->built.type != RTK_KINEMATIC)
        return IDLE_SLACK;
    float last_width = body->guard.positions.upper.x - body->guard.positions.lower.x;
    return CLAMP(1.5f * last_width, IDLE_SLACK, MAX_PLACED_SLACK);
}

void proxies_pin(BodyCache* body)
{
    body->guard = exact_guard(body->motion->pose);
}

static Guard roomy_guard(const rtk_world* world, const BodyCache* body)
{
    const Motion* motion = body->motion;
    float seconds = TICKS_AHEAD * world_tick_seconds(world);
    rtk_vec2 travel = vec_scale(motion->velocity, seconds);
    float turn = fabsf(motion->spin) * seconds, offset = vec_length(body->built.mass.center);
    float idle = idle_slack(body), slack = idle + 0.15f * vec_length(travel) + min_float(turn, 2) * offset;
    Bounds path = bounds_union(
        bounds_around(motion->pose.position, slack), bounds_around(vec_add(motion->pose.position, travel), slack));
    float gap = turn + idle / max_float(body->swing + offset, 1e-3f);
    /* Past half a radian the bounding circle is the tighter limit, and that allows any rotation. */
    return (Guard) {
        .positions = path, .rotation = motion->pose.rotation, .rotation_gap_squared = gap < 0.5f ? square(gap) : 5
    };
}

static void fit(rtk_world* world, BodyCache* body, Guard guard)
{
    body->guard = guard;
    FOR_EACH (shape, body->shapes)
        place_proxy(world, *shape);
}

void proxies_refit(rtk_world* world)
{
    FOR_EACH_ID (id, &world->unfitted_bodies) {
        BodyCache* body = body_cache(world, id);
        if (body->glue)
            fit(world, body,
                body->built.type == RTK_STATIC ? exact_guard(body->motion->pose) : roomy_guard(world, body));
        id_set_remove(&world->unfitted_bodies, id);
    }
}

void world_disturb_caches(rtk_world* world)
{
    STANDARD_FLOAT_MODE;
    reuse_stop(world);
    world->candidates.count = 0;
    id_set_clear(&world->unfitted_bodies);
    FOR_EACH_LIVE (id, &world->tables[BODIES])
        fit(world, body_cache(world, id), exact_guard(body_cache(world, id)->motion->pose));
}

typedef struct {
    const rtk_world* world;
    Bounds bounds;
    ShapeVisitor* visit;
    void* context;
} ExactSearch;

static void visit_if_within(void* context, uint32_t id)
{
    const ExactSearch* search = context;
    const ShapeCache* shape = shape_cache(search->world, id);
    if (bounds_overlap(search->bounds, outline_bounds(outline_of(shape), shape->motion->pose)))
        search->visit(search->context, id);
}

void visit_shapes_within(const rtk_world* world, Tree tree, Bounds bounds, ShapeVisitor* visit, void* context)
{
    glue_query(world->glue, tree, bounds, visit_if_within, &(ExactSearch) { world, bounds, visit, context });
}

static void count_shape(void* count, uint32_t id)
{
    (void)id;
    ++*(uint64_t*)count;
}

uint32_t world_find_heap(rtk_world* world)
{
    STANDARD_FLOAT_MODE;
    proxies_refit(world);
    uint64_t overlaps = 0, allowed = FREE_OVERLAPS;
    FOR_EACH_LIVE (id, &world->tables[SHAPES])
        allowed += OVERLAPS_PER_SHAPE;
    FOR_EACH_LIVE (id, &world->tables[SHAPES]) {
        const ShapeCache* shape = shape_cache(world, id);
        visit_shapes_within(
            world, MOVING_TREE, outline_bounds(outline_of(shape), shape->motion->pose), count_shape, &overlaps);
        if (overlaps > allowed)
            return shape->body->id;
    }
    return NO_ID;
}
