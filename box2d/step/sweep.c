/* Continuous collision. A fast body stops just inside the first thing in its way, keeping its velocity, and the next
 * step's contact does the rest. Sweeping a slightly shrunken shape lets it slide over flush surfaces unhindered. */
#include "box2d/step/stepper.h"
#include "box2d/world/geometry.h"
#include "box2d/world/proxies.h"

#define SHRINK 0.015f

typedef struct {
    const rtk_world* world;
    const ShapeCache* shape;
    rtk_vec2 origin, translation; /* the centre of mass: all points below are measured from it */
    Rotation rotation;
    float turn;
    float share;
    bool is_shrunk;
    rtk_vec2 core[RTK_MAX_POLYGON_POINTS];
} Sweep;

static float shrink_of(const ShapeCache* shape)
{
    return min_float(SHRINK, shape->inner_radius / 4);
}

static rtk_vec2 from_origin(const Sweep* sweep, rtk_vec2 local)
{
    return rotate(sweep->rotation, vec_sub(local, sweep->shape->body->built.mass.center));
}

static void shrink(Sweep* sweep)
{
    const ShapeCache* shape = sweep->shape;
    uint32_t count = shape->built.point_count;
    for (uint32_t i = 0; i < count; i++) {
        rtk_vec2 point = shape->points[i];
        if (shape->built.kind == RTK_POLYGON) {
            rtk_vec2 before = glue_shape_normals(shape->glue)[(i + count - 1) % count],
                     after = glue_shape_normals(shape->glue)[i];
            point = vec_add_scaled(
                point, vec_add(before, after), -shrink_of(shape) / max_float(1 + vec_dot(before, after), 0.02f));
        }
        sweep->core[i] = from_origin(sweep, point);
    }
    sweep->is_shrunk = true;
}

/* For a shape that starts inside the obstacle. All that is left to prevent is its middle getting through. */
static float sweep_middle(const Sweep* sweep, const ShapeCache* obstacle, Outline fixed, Pose obstacle_pose)
{
    rtk_vec2 middle = from_origin(sweep, sweep->shape->centroid);
    float gap = obstacle->built.radius + max_float(sweep->shape->inner_radius / 2, LINEAR_SLOP);
    float share = glue_time_of_impact(fixed, (Outline) { &middle, 1, 0 }, sweep->translation, sweep->turn, gap);
    if (share > 0)
        return share;
    /* Even the middle is too close, and may only go a part of the way that is left. */
    rtk_vec2 end = vec_add(sweep->translation, rotate(rotation_from_angle(sweep->turn), middle)), normal;
    return glue_cast_ray(obstacle->glue, to_local(obstacle_pose, middle), to_local(obstacle_pose, end), &share, &normal)
        ? share / 4
        : 1;
}

static void sweep_against(void* context, uint32_t id)
{
    Sweep* sweep = context;
    const ShapeCache *shape = sweep->shape, *obstacle = shape_cache(sweep->world, id);
    bool is_bullet = obstacle->body->built.bullet && obstacle->body->built.type == RTK_DYNAMIC;
    if (obstacle->body == shape->body || is_bullet
        || bodies_are_jointed_apart(sweep->world, shape->body, obstacle->body))
        return;
    if (!sweep->is_shrunk)
        shrink(sweep);
    rtk_vec2 corners[RTK_MAX_POLYGON_POINTS];
    Pose pose = { vec_sub(obstacle->motion->pose.position, sweep->origin), obstacle->motion->pose.rotation };
    for (uint32_t i = 0; i < obstacle->built.point_count; i++)
        corners[i] = to_world(pose, obstacle->points[i]);
    Outline fixed = { corners, obstacle->built.point_count, 0 };

    float gap = obstacle->built.radius + max_float(shape->built.radius - shrink_of(shape), 0) + LINEAR_SLOP;
    float share = glue_time_of_impact(
        fixed, (Outline) { sweep->core, shape->built.point_count, 0 }, sweep->translation, sweep->turn, gap);
    sweep->share = min_float(sweep->share, share > 0 ? share : sweep_middle(sweep, obstacle, fixed, pose));
}

float sweep_body(rtk_world* world, const BodyCache* body, Pose start, rtk_vec2 translation, float turn)
{
    Sweep sweep;
    sweep.world = world;
    sweep.origin = to_world(start, body->built.mass.center);
    sweep.translation = translation;
    sweep.rotation = start.rotation;
    sweep.turn = turn;
    sweep.share = 1;
    FOR_EACH (id, body->shapes) {
        sweep.shape = shape_cache(world, *id);
        sweep.is_shrunk = false;
        /* The turn moves no point further than its arc, nor out of the body's circle. */
        Bounds turning =
            bounds_pad(outline_bounds(outline_of(sweep.shape), start), __builtin_fabsf(turn) * body->swing);
        Bounds circle = bounds_around(sweep.origin, body->extent);
        Bounds here = { vec_max(turning.lower, circle.lower), vec_min(turning.upper, circle.upper) };
        Bounds path =
            bounds_union(here, (Bounds) { vec_add(here.lower, translation), vec_add(here.upper, translation) });
        visit_shapes_within(world, STATIC_TREE, path, sweep_against, &sweep);
        if (body->built.bullet)
            visit_shapes_within(world, MOVING_TREE, path, sweep_against, &sweep);
    }
    return sweep.share;
}
