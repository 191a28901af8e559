/* The forces of effectors on the bodies that the last step found in their sensors. */
#include "box2d/step/contacts.h"
#include "box2d/step/stepper.h"

#include <math.h>

#define DEFAULT_MIN_DISTANCE 0.1f

/* For finding what is under water, a whole turn of a round edge becomes this many straight ones. */
enum { ARC_STEPS = 32, MAX_CORNERS = ARC_STEPS + 2 * RTK_MAX_POLYGON_POINTS };

/* Counter-clockwise, in the world's axes, from the body's centre of mass. */
static uint32_t flatten(const ShapeCache* shape, rtk_vec2* corners)
{
    const Pose pose = shape->motion->pose;
    const uint32_t count = shape->point_count;
    /* A polygon of this radius has the circle's area. */
    const float radius = shape->built.radius * (count == 1 ? 1.003218f : 1);
    uint32_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        rtk_vec2 corner = shape->points[i];
        rtk_vec2 before =
            count > 1 ? vec_unit(vec_left(vec_sub(shape->points[(i + count - 1) % count], corner))) : vec(1, 0);
        rtk_vec2 after = vec_unit(vec_left(vec_sub(corner, shape->points[(i + 1) % count])));
        float arc = count == 1 ? 2 * RTK_PI : angle_of(fabsf(vec_cross(before, after)), vec_dot(before, after));
        uint32_t steps = radius > 0 ? MAX((uint32_t)(arc * ARC_STEPS / (2 * RTK_PI)), 1U) : 0;
        for (uint32_t step = 0; step <= steps && size < MAX_CORNERS; step++) {
            rtk_vec2 out = rotate(rotation_from_angle(steps ? arc * (float)step / (float)steps : 0), before);
            corners[size++] =
                rotate(pose.rotation, vec_sub(vec_add_scaled(corner, out, radius), shape->body->built.mass.center));
        }
    }
    return size;
}

/* What lies below a level, measured from the same origin. Its inertia is left out. */
static AreaMoments part_below(const rtk_vec2* corners, uint32_t count, rtk_vec2 up, float level)
{
    /* Triangles fan out from a point on the surface, so the cut itself adds nothing. */
    const rtk_vec2 apex = vec_scale(up, level);
    AreaMoments sum = { 0 };
    for (uint32_t i = 0; i < count; i++) {
        rtk_vec2 from = vec_sub(corners[i], apex), to = vec_sub(corners[(i + 1) % count], apex);
        float from_height = vec_dot(from, up), to_height = vec_dot(to, up);
        if (from_height > 0 && to_height > 0)
            continue;
        if (from_height > 0 || to_height > 0)
            *(from_height > 0 ? &from : &to) = vec_lerp(from, to, from_height / (from_height - to_height));
        float area = vec_cross(from, to) / 2;
        sum.area += area;
        sum.centroid = vec_add_scaled(sum.centroid, vec_add(from, to), area / 3);
    }
    return sum.area > 1e-9f ? (AreaMoments) { sum.area, vec_add_scaled(apex, sum.centroid, 1 / sum.area), 0 }
                            : (AreaMoments) { 0 };
}

static void apply_buoyancy(
    rtk_world* world, const rtk_effector* fluid, const ShapeCache* region, const ShapeCache* shape)
{
    const BodyCache* body = shape->body;
    const Mass mass = body->built.mass;
    rtk_vec2 gravity = vec_scale(world->settings->gravity, body->built.gravity_scale),
             up = vec_unit(vec_scale(world->settings->gravity, -1));
    rtk_vec2 center = to_world(body->motion->pose, mass.center), corners[MAX_CORNERS];
    up = vec_is_zero(up) ? vec(0, 1) : up;
    float level = -INFINITY;
    for (uint32_t i = 0; i < region->point_count; i++)
        level = max_float(level,
            vec_dot(vec_sub(to_world(region->motion->pose, region->points[i]), center), up) + region->built.radius);
    AreaMoments under = part_below(corners, flatten(shape, corners), up, min_float(level, 2 * body->extent));
    float displaced = fluid->density * under.area;

    /* Drag may stop a body within a tick, but never throw it back. */
    float share = displaced * mass.inverse_mass, most = (float)world->settings->tick_rate / (float)body->shapes.count;
    rtk_vec2 flow = vec_sub(body->motion->velocity, region->motion->velocity), lift = vec_scale(gravity, -displaced);
    rtk_vec2 drag = vec_scale(flow, -min_float(fluid->linear_drag * share, most) / mass.inverse_mass);
    float spin_drag = mass.inverse_inertia > 0
        ? -body->motion->spin * min_float(fluid->angular_drag * share, most) / mass.inverse_inertia
        : 0;
    body_add_force(world, body, vec_add(lift, drag), vec_cross(under.centroid, lift) + spin_drag);
}

static rtk_vec2 force_on(
    const rtk_world* world, const rtk_effector* effector, const ShapeCache* region, const BodyCache* body)
{
    if (effector->kind == RTK_POINT_EFFECTOR) {
        rtk_vec2 away = vec_sub(
            to_world(body->motion->pose, body->built.mass.center), to_world(region->motion->pose, region->centroid));
        float nearest =
            effector->min_distance > 0 ? max_float(effector->min_distance, MIN_SHAPE_RADIUS) : DEFAULT_MIN_DISTANCE;
        return vec_scale(vec_unit(away), effector->strength / max_float(vec_length_squared(away), square(nearest)));
    }
    if (effector->kind == RTK_SURFACE_EFFECTOR) {
        rtk_vec2 along = vec_unit(effector->velocity);
        float lag = vec_dot(vec_sub(effector->velocity, body->motion->velocity), along),
              most = fabsf(effector->strength);
        return vec_scale(
            along, clamp_float(lag * (float)world->settings->tick_rate / body->built.mass.inverse_mass, -most, most));
    }
    return effector->force;
}

static bool is_live_shape(const rtk_world* world, rtk_shape shape)
{
    return rtk_shape_exists(world, shape) && !shape_cache(world, shape.id)->built.disabled
        && !shape_cache(world, shape.id)->body->built.disabled;
}

/* It leaps through the overlaps and the two sets together, so sleepers cost next to nothing. */
const Overlap* next_affected(const rtk_world* world, const Overlap* previous)
{
    const Overlap* overlap = overlap_from(world, previous, previous ? overlap_key(previous) + 1 : 0);
    while (overlap) {
        const uint32_t sensor = id_set_next(&world->effectors, overlap->sensor.id),
                       visitor =
                           id_set_next(&world->awake_shapes, sensor == overlap->sensor.id ? overlap->visitor.id : 0);
        const uint64_t key = (uint64_t)sensor << 32 | visitor;
        if (sensor == NO_ID || key == overlap_key(overlap))
            return sensor == NO_ID ? NULL : overlap;
        overlap = overlap_from(world, overlap, key);
    }
    return NULL;
}

void apply_effectors(rtk_world* world)
{
    uint32_t last_sensor = NO_ID;
    for (const Overlap* overlap = NULL; (overlap = next_affected(world, overlap)) != NULL;) {
        if (overlap->sensor.id != last_sensor)
            id_set_clear(&world->seen);
        last_sensor = overlap->sensor.id;
        if (!is_live_shape(world, overlap->sensor) || !is_live_shape(world, overlap->visitor))
            continue;
        const rtk_effector* effector = &shape_options(world, overlap->sensor.id)->effector;
        const ShapeCache *region = shape_cache(world, overlap->sensor.id),
                         *shape = shape_cache(world, overlap->visitor.id);
        const BodyCache* body = shape->body;
        if (body->built.type != RTK_DYNAMIC)
            continue;
        if (effector->kind == RTK_BUOYANCY_EFFECTOR)
            apply_buoyancy(world, effector, region, shape);
        else if (!id_set_has(&world->seen, body->id))
            body_add_force(world, body, force_on(world, effector, region, body),
                effector->kind == RTK_AREA_EFFECTOR ? effector->torque : 0);
        id_set_add(&world->seen, body->id);
    }
}
