#include "box2d/world/geometry.h"
#include "box2d/world/proxies.h"
#include "box2d/world/world.h"

#include <string.h>

/* A manifold is recomputed when the shapes have moved this far, or this share of the smaller one's radius. */
#define DRIFT_LIMIT 0.01f
#define DRIFT_SHARE 0.04f
#define SEGMENT_INNER_RADIUS 0.25f

static void look_for_new_pairs(rtk_world* world, const BodyCache* body)
{
    FOR_EACH (shape, body->shapes)
        id_set_add(&world->moved_shapes, *shape);
}

static void measure(rtk_world* world, BodyCache* body)
{
    body->swing = body->extent = 0;
    body->thinnest = MAX_SHAPE_EXTENT;
    if (body->built.type == RTK_STATIC)
        return;
    FOR_EACH (id, body->shapes) {
        const ShapeCache* shape = shape_cache(world, *id);
        float swing = outline_swing(outline_of(shape), body->built.mass.center);
        body->swing = max_float(body->swing, swing);
        body->extent = max_float(body->extent, swing + shape->built.radius);
        body->thinnest = min_float(body->thinnest, shape->inner_radius);
    }
}

void sync_motion(rtk_world* world, BodyCache* body)
{
    bool is_live = generation_is_live(body->built.generation),
         can_move = is_live && body->built.type != RTK_STATIC && !body->built.disabled;
    bool is_awake = can_move && body->motion->next_asleep == 0;
    if (is_awake != body->is_awake) {
        body->is_awake = is_awake;
        body->solver_index = 0;
        world->has_woken |= is_awake;
        id_set_put(&world->awake_bodies, body->id, is_awake);
        FOR_EACH (shape, body->shapes)
            id_set_put(&world->awake_shapes, *shape, is_awake);
        /* Candidates among sleepers are dropped, so they have to be found again. */
        if (is_awake)
            look_for_new_pairs(world, body);
    }
    if (is_live && !guard_allows(&body->guard, body->motion->pose))
        id_set_add(&world->unfitted_bodies, body->id);
}

bool sync_body(rtk_world* world, uint32_t id)
{
    const Body* record = table_read(&world->tables[BODIES], id);
    BodyCache* body = body_cache(world, id);
    if (same_bytes(record, &body->built))
        return false;

    bool is_live = generation_is_live(record->generation);
    if (is_live && !body->glue) {
        body->id = id;
        body->glue = glue_body_create(world->glue);
        body->motion = table_edit(&world->tables[MOTIONS], id);
    }
    if (record->type != body->built.type || record->generation != body->built.generation
        || record->disabled != body->built.disabled)
        id_set_add(&world->unfitted_bodies, id);
    id_set_put(&world->sleep_requests, id, record->wants_sleep);
    id_set_put(&world->rewinding_bodies, id, is_live && record->rewinds);
    body->built = *record;
    if (body->glue) {
        measure(world, body);
        sync_motion(world, body);
    }
    return !is_live && body->glue;
}

void release_body(rtk_world* world, uint32_t id)
{
    BodyCache* body = body_cache(world, id);
    glue_body_destroy(world->glue, body->glue);
    body->glue = NULL;
}

static void detach_shape(rtk_world* world, uint32_t id, ShapeCache* shape)
{
    proxy_remove(world, shape);
    glue_shape_destroy(shape->glue);
    id_list_remove(&shape->body->shapes, id);
    id_set_remove(&world->awake_shapes, id);
    id_set_remove(&world->sensors, id);
    measure(world, shape->body);
    shape->body = NULL;
}

static void attach_shape(rtk_world* world, uint32_t id, ShapeCache* shape, const rtk_vec2* points)
{
    Outline outline = outline_from(&shape->built, points);
    BodyCache* body = body_cache(world, shape->built.body.id);
    shape->body = body;
    shape->motion = body->motion;
    shape->glue = glue_shape_create(body->glue, outline, shape->built.kind == RTK_CHAIN_LINK);
    shape->point_count = outline.count;
    shape->points = glue_shape_points(shape->glue);
    shape->normals =
        shape->built.kind == RTK_POLYGON || shape->built.kind == RTK_CAPSULE ? glue_shape_normals(shape->glue) : NULL;
    shape->centroid = outline_moments(outline).centroid;
    shape->swing = outline_swing(outline, vec(0, 0));
    shape->precedence = shape->built.kind == RTK_CIRCLE ? -1 / (1 + shape->swing)
        : shape->built.kind == RTK_CHAIN_LINK           ? MAX_POSITION
                                                        : shape->swing;
    shape->inner_radius = is_flat(shape) ? SEGMENT_INNER_RADIUS : outline_inner_radius(outline, shape->centroid);
    shape->drift_limit_squared = square(min_float(DRIFT_LIMIT, DRIFT_SHARE * shape->inner_radius));
    id_list_insert(&body->shapes, id);
    id_set_put(&world->awake_shapes, id, body->is_awake);
    id_set_put(&world->sensors, id, shape->built.sensor);
    measure(world, body);
    proxy_add(world, id);
}

static bool has_same_form(const ShapeCache* shape, const Shape* record, const rtk_vec2* points)
{
    return generation_is_live(record->generation) && record->body.id == shape->built.body.id
        && record->kind == shape->built.kind && record->sensor == shape->built.sensor
        && record->disabled == shape->built.disabled && same_bytes(&record->radius, &shape->built.radius)
        && record->point_count == shape->built.point_count
        && memcmp(points, shape->points, record->point_count * sizeof *points) == 0;
}

void sync_shape(rtk_world* world, uint32_t id)
{
    const Shape* record = table_read(&world->tables[SHAPES], id);
    const rtk_vec2* points = shape_points(&world->store, id);
    ShapeCache* shape = shape_cache(world, id);
    bool keeps_form = shape->body && has_same_form(shape, record, points);
    if (same_bytes(record, &shape->built) && (keeps_form || !shape->body))
        return;

    if (shape->body && !keeps_form)
        detach_shape(world, id, shape);
    shape->built = *record;
    shape->friction_root = __builtin_sqrtf(record->friction);
    if (generation_is_live(record->generation) && !shape->body)
        attach_shape(world, id, shape, points);
    id_set_put(&world->resetting_shapes, id, record->resets_contacts);
    note_shape_moved(world, id);
}

void sync_shape_options(rtk_world* world, uint32_t id)
{
    id_set_put(&world->effectors, id, shape_options(world, id)->effector.kind != RTK_NO_EFFECTOR);
}

/* A joint decides whether its bodies collide. Looking from one end finds every pair between them. */
static void review_pairs(rtk_world* world, const JointCache* joint)
{
    look_for_new_pairs(world, joint->a->shapes.count < joint->b->shapes.count ? joint->a : joint->b);
}

void sync_joint(rtk_world* world, uint32_t id)
{
    const Joint* record = table_find(&world->tables[JOINTS], id);
    bool is_live = record && generation_is_live(record->generation);
    JointCache* joint = joint_cache(world, id);
    id_set_put(&world->gears, id, is_live && record->type == RTK_GEAR);
    if (joint->glue) {
        if (is_live && joint->a->id == record->a.id && joint->b->id == record->b.id && joint->collide == record->collide
            && joint->type == record->type)
            return;
        review_pairs(world, joint);
        id_list_remove(&joint->a->joints, id);
        id_list_remove(&joint->b->joints, id);
        glue_joint_destroy(world->glue, joint->glue);
        joint->glue = NULL;
    }
    if (is_live) {
        *joint = (JointCache) { body_cache(world, record->a.id), body_cache(world, record->b.id), record->type,
            record->collide, NULL };
        joint->glue = glue_joint_create(world->glue, (rtk_joint_type)record->type, joint->a->glue, joint->b->glue);
        id_list_insert(&joint->a->joints, id);
        id_list_insert(&joint->b->joints, id);
        review_pairs(world, joint);
    }
}

void caches_free(rtk_world* world)
{
    FOR_EACH (page, world->tables[BODIES].pages)
        for (uint32_t slot = 0; page->caches && slot < PAGE_SLOTS; slot++) {
            BodyCache* body = (BodyCache*)page->caches + slot;
            ARRAY_FREE(body->shapes);
            ARRAY_FREE(body->joints);
        }
    glue_world_destroy(world->glue);
    id_set_free(&world->awake_bodies);
    id_set_free(&world->awake_shapes);
    id_set_free(&world->unfitted_bodies);
    id_set_free(&world->moved_shapes);
    id_set_free(&world->resetting_shapes);
    id_set_free(&world->sleep_requests);
    id_set_free(&world->rewinding_bodies);
    id_set_free(&world->gears);
    id_set_free(&world->sensors);
    id_set_free(&world->effectors);
    id_set_free(&world->moved_for_sensors);
    id_set_free(&world->seen);
    FOR_EACH (list, world->properties_by_owner)
        ARRAY_FREE(*list);
    ARRAY_FREE(world->properties_by_owner);
    ARRAY_FREE(world->candidates);
    ARRAY_FREE(world->unsettled_pairs);
}
