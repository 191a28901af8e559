/* Continuous collision. A fast body stops just inside the first thing in its way, keeping its velocity, and the next
 * step's contact does the rest. Sweeping a slightly shrunken shape lets it slide over flush surfaces unhindered. */
#include "box2d/step/contacts.h"
#include "box2d/step/stepper.h"
#include "box2d/world/geometry.h"
#include "box2d/world/proxies.h"

#include <math.h>

#define SHRINK 0.015f

static float shrink_of(const ShapeCache* shape)
{
    return min_float(SHRINK, shape->inner_radius / 4);
}

static rtk_vec2 pivot_of(const BodyCache* body, const Travel* travel)
{
    return to_world(travel->start, body->built.mass.center);
}

/* A shape's points about its pivot. What does not turn pivots on the origin, which keeps a huge static body precise. */
static Swept swept_for(const ShapeCache* shape, const Travel* travel, rtk_vec2 origin, float inset, rtk_vec2* points)
{
    const uint32_t count = shape->point_count;
    rtk_vec2 center = shape->body->built.mass.center, from_origin = vec_sub(pivot_of(shape->body, travel), origin);
    for (uint32_t i = 0; i < count; i++) {
        rtk_vec2 point = shape->points[i];
        if (inset > 0 && count > 2) {
            rtk_vec2 before = shape->normals[(i + count - 1) % count], after = shape->normals[i];
            point =
                vec_add_scaled(point, vec_add(before, after), -inset / max_float(1 + vec_dot(before, after), 0.02f));
        }
        points[i] = vec_add(
            rotate(travel->start.rotation, vec_sub(point, center)), travel->turn != 0 ? vec(0, 0) : from_origin);
    }
    return (
        Swept) { { points, count, 0 }, travel->turn != 0 ? from_origin : vec(0, 0), travel->translation, travel->turn };
}

Pose pose_along(const BodyCache* body, const Travel* travel, float share)
{
    Rotation part = rotation_from_angle(share * travel->turn);
    return pose_after(travel->start, body->built.mass.center,
        (Quad) { share * travel->translation.x, share * travel->translation.y, part.cosine - 1, part.sine });
}

typedef struct {
    const ShapeCache* shape;
    const Travel* travel;
} Party;

static Pose relative_pose(Party obstacle, Party mover, float share)
{
    return pose_within(
        pose_along(obstacle.shape->body, obstacle.travel, share), pose_along(mover.shape->body, mover.travel, share));
}

/* For a shape that starts inside the obstacle. All that is left to prevent is its middle getting through. */
static float sweep_middle(Party mover, Party obstacle, const Swept* fixed)
{
    const ShapeCache* shape = mover.shape;
    rtk_vec2 middle = rotate(mover.travel->start.rotation, vec_sub(shape->centroid, shape->body->built.mass.center));
    Swept point = { { &middle, 1, 0 }, { 0, 0 }, mover.travel->translation, mover.travel->turn };
    float share = glue_time_of_impact(
        fixed, &point, obstacle.shape->built.radius + max_float(shape->inner_radius / 2, LINEAR_SLOP));
    if (share > 0)
        return share;
    /* Even the middle is too close, and may only go a part of the way that is left. */
    rtk_vec2 from = to_world(relative_pose(obstacle, mover, 0), shape->centroid),
             to = to_world(relative_pose(obstacle, mover, 1), shape->centroid);
    Closest closest =
        glue_closest(outline_of(obstacle.shape), (Outline) { &from, 1, 0 }, (Pose) { .rotation = { 0, 1 } });
    float room = closest.distance - obstacle.shape->built.radius,
          closing = vec_dot(vec_sub(from, to), vec_unit(vec_sub(closest.on_b, closest.on_a)));
    return room > 0 && closing > room ? room / closing / 4 : 1;
}

/* Whether a one-way shape is met from its solid side. */
static bool holds_from_there(const rtk_world* world, uint32_t id, Party one_way, Party other, float share)
{
    Closest closest = glue_closest(outline_of(one_way.shape), outline_of(other.shape),
        relative_pose(one_way, other, max_float(share - 0.05f, 0) * 0.8f));
    rtk_vec2 towards = rotate(one_way.travel->start.rotation, vec_unit(vec_sub(closest.on_b, closest.on_a)));
    rtk_vec2 side = vec_unit(shape_options(world, id)->one_way);
    return vec_dot(towards, side) > 0
        && vec_dot(vec_sub(other.travel->translation, one_way.travel->translation), side) < 0;
}

float sweep_shapes(const rtk_world* world, uint32_t mover_id, const Travel* travel, uint32_t obstacle_id,
    const Travel* obstacle_travel)
{
    const ShapeCache *shape = shape_cache(world, mover_id), *in_the_way = shape_cache(world, obstacle_id);
    const Party mover = { shape, travel }, obstacle = { in_the_way, obstacle_travel };
    if (!is_solid(shape) || !is_solid(in_the_way) || shape->body == in_the_way->body
        || !shapes_can_meet(shape, in_the_way) || bodies_are_jointed_apart(world, shape->body, in_the_way->body))
        return 1;
    if (in_the_way->built.kind == RTK_CHAIN_LINK
        && !is_in_front_of_link(
            in_the_way, to_world(pose_within(obstacle_travel->start, travel->start), shape->centroid)))
        return 1;
    bool is_one_way = shape->built.is_one_way || in_the_way->built.is_one_way;
    const Contact* contact = is_one_way || shape->built.calls_hook || in_the_way->built.calls_hook
        ? contact_between(world, mover_id, obstacle_id)
        : NULL;
    if (contact && contact->is_vetoed)
        return 1;

    rtk_vec2 origin = pivot_of(shape->body, travel), corners[RTK_MAX_POLYGON_POINTS], core[RTK_MAX_POLYGON_POINTS];
    float from_radius = min_float(shape->built.radius, shrink_of(shape));
    Swept fixed = swept_for(in_the_way, obstacle_travel, origin, 0, corners),
          moving = swept_for(shape, travel, origin, shrink_of(shape) - from_radius, core);
    float share = glue_time_of_impact(
        &fixed, &moving, in_the_way->built.radius + shape->built.radius - from_radius + LINEAR_SLOP);
    if (share == 0)
        return is_one_way && !contact ? 1 : sweep_middle(mover, obstacle, &fixed);
    if (share < 1
        && ((in_the_way->built.is_one_way && !holds_from_there(world, obstacle_id, obstacle, mover, share))
            || (shape->built.is_one_way && !holds_from_there(world, mover_id, mover, obstacle, share))))
        return 1;
    return share;
}

/* A turn moves no point further than its arc, nor out of the body's circle. */
Bounds swept_bounds(const ShapeCache* shape, const Travel* travel)
{
    Bounds here = outline_bounds(outline_of(shape), travel->start);
    if (travel->turn != 0) {
        Bounds turning = bounds_pad(here, fabsf(travel->turn) * shape->body->swing),
               circle = bounds_around(pivot_of(shape->body, travel), shape->body->extent);
        here = (Bounds) { vec_max(turning.lower, circle.lower), vec_min(turning.upper, circle.upper) };
    }
    return bounds_union(
        here, (Bounds) { vec_add(here.lower, travel->translation), vec_add(here.upper, travel->translation) });
}

typedef struct {
    const rtk_world* world;
    uint32_t shape;
    const Travel* travel;
    float share;
} StaticSweep;

static void sweep_against_static(void* context, uint32_t id)
{
    StaticSweep* sweep = context;
    const Travel still = { .start = shape_cache(sweep->world, id)->motion->pose };
    sweep->share = min_float(sweep->share, sweep_shapes(sweep->world, sweep->shape, sweep->travel, id, &still));
}

float sweep_against_statics(const rtk_world* world, const BodyCache* body, const Travel* travel)
{
    StaticSweep sweep = { world, 0, travel, 1 };
    FOR_EACH (id, body->shapes) {
        sweep.shape = *id;
        visit_shapes_within(
            world, STATIC_TREE, swept_bounds(shape_cache(world, *id), travel), sweep_against_static, &sweep);
    }
    return sweep.share;
}
