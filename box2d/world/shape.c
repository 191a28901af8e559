#include "box2d/world/geometry.h"
#include "box2d/world/proxies.h"
#include "box2d/world/validate.h"

/* A contact is never further apart than two margins and the drift that a kept manifold allows. */
#define CONTACT_REACH (3 * CONTACT_MARGIN)

uint32_t shape_point_offset(const Shape* page, uint32_t count, uint32_t id)
{
    uint32_t offset = 0;
    for (uint32_t slot = 0; slot < MIN(count, id % PAGE_SLOTS); slot++)
        offset += page[slot].point_count;
    return offset;
}

static uint32_t point_offset(const Store* store, uint32_t id)
{
    const Page* shapes = table_page(&store->tables[SHAPES], id / PAGE_SLOTS);
    return shape_point_offset((const Shape*)shapes->records, shapes->count, id);
}

const rtk_vec2* shape_points(const Store* store, uint32_t id)
{
    const Page* points = table_page(&store->tables[POINTS], id / PAGE_SLOTS);
    return points->count ? (const rtk_vec2*)points->records + point_offset(store, id) : NULL;
}

void shape_put(rtk_world* world, uint32_t id, const Shape* record, const rtk_vec2* points)
{
    Shape* slot = table_edit(&world->tables[SHAPES], id);
    Table* lists = &world->tables[POINTS];
    uint32_t total = table_page(lists, id / PAGE_SLOTS)->count, start = point_offset(&world->store, id);
    uint32_t old_end = start + slot->point_count, new_end = start + record->point_count;
    if (old_end > start || new_end > start) {
        rtk_vec2* list = table_resize_list(lists, id / PAGE_SLOTS, total + record->point_count);
        memmove(list + new_end, list + old_end, (total - old_end) * sizeof *list);
        for (uint32_t i = 0; i < record->point_count; i++)
            list[start + i] = points[i];
        table_resize_list(lists, id / PAGE_SLOTS, total - old_end + new_end);
    }
    *slot = *record;
    sync_shape(world, id);
}

static void wake_if_asleep(void* context, uint32_t shape)
{
    rtk_world* world = context;
    BodyCache* body = shape_cache(world, shape)->body;
    if (!body->is_awake && body->built.type == RTK_DYNAMIC)
        body_wake(world, body);
}

void shape_wake_neighbours(rtk_world* world, uint32_t id)
{
    const ShapeCache* shape = shape_cache(world, id);
    if (shape->body->built.type != RTK_STATIC) {
        body_wake(world, shape->body);
        return;
    }
    proxies_refit(world);
    Bounds reach = bounds_pad(outline_bounds(outline_of(shape), shape->motion->pose), CONTACT_REACH);
    visit_shapes_within(world, MOVING_TREE, reach, wake_if_asleep, world);
}

void shape_reset_contacts(rtk_world* world, uint32_t id)
{
    shape_wake_neighbours(world, id);
    ((Shape*)table_edit(&world->tables[SHAPES], id))->resets_contacts = true;
    sync_shape(world, id);
}

void shape_remove(rtk_world* world, uint32_t id)
{
    const Shape* record = &shape_cache(world, id)->built;
    shape_wake_neighbours(world, id);
    shape_put(world, id,
        &(Shape) { .generation = record->generation + 1, .resets_contacts = true, .body = record->body }, NULL);
}

static rtk_shape_desc with_default_material(rtk_shape_kind kind, uint32_t point_count)
{
    return (rtk_shape_desc) { .kind = kind, .point_count = point_count, .density = 1, .friction = 0.6f };
}

rtk_shape_desc rtk_circle(float radius)
{
    rtk_shape_desc desc = with_default_material(RTK_CIRCLE, 1);
    desc.radius = radius;
    return desc;
}

rtk_shape_desc rtk_polygon(const rtk_vec2* corners, uint32_t count)
{
    rtk_shape_desc desc = with_default_material(RTK_POLYGON, corners ? count : 0);
    for (uint32_t i = 0; i < MIN(desc.point_count, (uint32_t)RTK_MAX_POLYGON_POINTS); i++)
        desc.points[i] = corners[i];
    return desc;
}

rtk_shape_desc rtk_box(float width, float height)
{
    /* A negative size makes a box of no size, to be refused as such. */
    float x = width < 0 ? 0 : width / 2, y = height < 0 ? 0 : height / 2;
    return rtk_polygon((rtk_vec2[]) { { -x, -y }, { x, -y }, { x, y }, { -x, y } }, 4);
}

static bool accepts_desc(rtk_world* world, const BodyCache* body, const rtk_shape_desc* desc)
{
    if (!world_accepts_pointer(world, "the description", desc))
        return false;
    if (desc->kind != RTK_CIRCLE && desc->kind != RTK_POLYGON)
        return FAIL(world_failure(world), RTK_ERROR_ARGUMENT,
            "the kind is not an rtk_shape_kind: start from rtk_box, rtk_circle or rtk_polygon");
    return body->built.type == RTK_STATIC || body->shapes.count < RTK_MAX_MOVING_SHAPES
        || FAIL(
            world_failure(world), RTK_ERROR_LIMIT, "a body that moves has at most %d shapes", RTK_MAX_MOVING_SHAPES);
}

rtk_shape rtk_shape_create(rtk_world* world, rtk_body body, const rtk_shape_desc* desc)
{
    STANDARD_FLOAT_MODE;
    BodyCache* owner = body_from_handle(world, body);
    if (!owner || !accepts_desc(world, owner, desc))
        return (rtk_shape) { 0 };
    rtk_shape_desc tidy = *desc;
    tidy.point_count = desc->kind == RTK_CIRCLE ? 1 : desc->point_count;
    rtk_error error = { .code = RTK_OK };
    bool is_tidy = desc->kind == RTK_CIRCLE || polygon_tidy(tidy.points, &tidy.point_count, &error);
    Shape record = { .kind = (uint8_t)desc->kind,
        .point_count = (uint8_t)tidy.point_count,
        .body = body,
        .radius = desc->radius,
        .density = desc->density,
        .friction = desc->friction,
        .restitution = desc->restitution };
    if (!is_tidy || !check_shape(&world->store, &record, tidy.points, &error)) {
        *world_failure(world) = error;
        return (rtk_shape) { 0 };
    }
    uint32_t id = world_accepts(world, SHAPES, &record) ? world_new_id(world, SHAPES) : NO_ID;
    if (id == NO_ID)
        return (rtk_shape) { 0 };

    record.generation = table_generation(&world->tables[SHAPES], id) + 1;
    shape_put(world, id, &record, tidy.points);
    body_update_mass(world, owner);
    shape_wake_neighbours(world, id);
    return (rtk_shape) { id, record.generation };
}

static ShapeCache* shape_from_handle(rtk_world* world, rtk_shape handle)
{
    return world_holds(world, SHAPES, handle.id, handle.generation) ? shape_cache(world, handle.id) : NULL;
}

bool rtk_shape_destroy(rtk_world* world, rtk_shape shape)
{
    STANDARD_FLOAT_MODE;
    const ShapeCache* cache = shape_from_handle(world, shape);
    if (!cache)
        return false;
    BodyCache* body = cache->body;
    shape_remove(world, shape.id);
    body_update_mass(world, body);
    return true;
}

bool rtk_shape_exists(const rtk_world* world, rtk_shape shape)
{
    return world && table_holds(&world->tables[SHAPES], shape.id, shape.generation);
}

rtk_body rtk_shape_body(rtk_world* world, rtk_shape shape)
{
    const ShapeCache* cache = shape_from_handle(world, shape);
    return cache ? cache->built.body : (rtk_body) { 0 };
}

rtk_shape_desc rtk_shape_describe(rtk_world* world, rtk_shape shape)
{
    const ShapeCache* cache = shape_from_handle(world, shape);
    if (!cache)
        return (rtk_shape_desc) { 0 };
    const Shape* record = &cache->built;
    rtk_shape_desc desc = { .kind = (rtk_shape_kind)record->kind,
        .point_count = record->point_count,
        .radius = record->radius,
        .density = record->density,
        .friction = record->friction,
        .restitution = record->restitution };
    memcpy(desc.points, cache->points, record->point_count * sizeof *desc.points);
    return desc;
}

rtk_shape rtk_shape_next(rtk_world* world, rtk_body body, rtk_shape previous)
{
    const BodyCache* cache = body_from_handle(world, body);
    if (!cache)
        return (rtk_shape) { 0 };
    uint32_t at = RTK_IS_NULL(previous) ? 0 : id_list_lower_bound(&cache->shapes, previous.id + 1);
    if (at == cache->shapes.count)
        return (rtk_shape) { 0 };
    return (rtk_shape) { cache->shapes.items[at], shape_cache(world, cache->shapes.items[at])->built.generation };
}
