#include "box2d/world/geometry.h"
#include "box2d/world/proxies.h"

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
    body_wake(world, shape->body);
    bool is_effector = shape_options(world, id)->effector.kind != RTK_NO_EFFECTOR;
    if (!is_effector && (shape->body->built.type != RTK_STATIC || shape->built.sensor))
        return;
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
    table_write(&world->tables[SHAPE_OPTIONS], id, NULL);
    sync_shape_options(world, id);
    shape_put(world, id,
        &(Shape) { .generation = record->generation + 1, .resets_contacts = true, .body = record->body }, NULL);
}

/* A description, as it will be stored. */
typedef struct {
    Shape record;
    rtk_vec2 points[RTK_MAX_POLYGON_POINTS];
    ShapeOptions options;
} Draft;

static bool read_desc(rtk_world* world, rtk_body body, const rtk_shape_desc* desc, Draft* draft)
{
    if (!world_accepts_pointer(world, "the description", desc))
        return false;
    draft->record = (Shape) { .sensor = desc->sensor,
        .body = body,
        .density = desc->density,
        .friction = desc->friction,
        .restitution = desc->restitution,
        .mask = desc->mask,
        .layer = (uint8_t)MIN(desc->layer, (uint32_t)UINT8_MAX),
        .disabled = desc->disabled,
        .calls_hook = desc->calls_hook,
        .is_one_way = !vec_is_zero(desc->one_way) };
    draft->options = (ShapeOptions) { desc->one_way, desc->effector };
    rtk_error error;
    if (!geometry_from(desc, &draft->record, draft->points, &error))
        return world_refuse(world, &error);
    if (desc->effector.kind != RTK_NO_EFFECTOR && !desc->sensor)
        return FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "an effector needs a sensor for its region");
    return world_accepts(world, SHAPES, &draft->record)
        && (memory_is_zero(&draft->options, sizeof draft->options)
            || world_accepts(world, SHAPE_OPTIONS, &draft->options));
}

static bool has_room(rtk_world* world, const BodyCache* body, uint32_t more)
{
    return body->built.type == RTK_STATIC || body->shapes.count + more <= RTK_MAX_MOVING_SHAPES
        || FAIL(
            world_failure(world), RTK_ERROR_LIMIT, "a body that moves has at most %d shapes", RTK_MAX_MOVING_SHAPES);
}

bool world_accepts_shape(rtk_world* world, const rtk_shape_desc* desc)
{
    return read_desc(world, (rtk_body) { 0 }, desc, &(Draft) { .record.kind = 0 });
}

bool body_has_room(rtk_world* world, const BodyCache* body, uint32_t more)
{
    return has_room(world, body, MIN(more, (uint32_t)MAX_IDS)) && world_has_ids(world, SHAPES, more);
}

static void put_draft(rtk_world* world, uint32_t id, const Draft* draft)
{
    table_write(&world->tables[SHAPE_OPTIONS], id, &draft->options);
    sync_shape_options(world, id);
    shape_put(world, id, &draft->record, draft->points);
    body_update_mass(world, shape_cache(world, id)->body);
    shape_wake_neighbours(world, id);
}

rtk_shape rtk_shape_create(rtk_world* world, rtk_body body, const rtk_shape_desc* desc)
{
    STANDARD_FLOAT_MODE;
    const BodyCache* owner = body_to_change(world, body);
    Draft draft;
    uint32_t id = owner && read_desc(world, body, desc, &draft) && has_room(world, owner, 1)
        ? world_new_id(world, SHAPES)
        : NO_ID;
    if (id == NO_ID)
        return (rtk_shape) { 0 };
    draft.record.generation = table_generation(&world->tables[SHAPES], id) + 1;
    put_draft(world, id, &draft);
    return (rtk_shape) { id, draft.record.generation };
}

/* An open line's ends go straight on. */
static rtk_shape_desc link_of(const rtk_vec2* points, uint32_t count, bool loop, uint32_t index, rtk_shape_desc like)
{
    rtk_vec2 from = points[index], to = points[(index + 1) % count];
    like.kind = RTK_CHAIN_LINK;
    like.point_count = 4;
    like.radius = 0;
    like.points[0] =
        loop || index > 0 ? points[(index + count - 1) % count] : vec_add(from, vec_unit(vec_sub(from, to)));
    like.points[1] = from;
    like.points[2] = to;
    like.points[3] = loop || index + 2 < count ? points[(index + 2) % count] : vec_add(to, vec_unit(vec_sub(to, from)));
    return like;
}

rtk_shape rtk_chain_create(
    rtk_world* world, rtk_body body, const rtk_vec2* points, uint32_t count, bool loop, const rtk_shape_desc* like)
{
    STANDARD_FLOAT_MODE;
    const BodyCache* owner = body_to_change(world, body);
    if (!owner || !world_accepts_pointer(world, "the points", points))
        return (rtk_shape) { 0 };
    count -= loop && count > 1 && vec_is_zero(vec_sub(points[0], points[count - 1]));
    uint32_t links = count - !loop;
    bool is_good = (count >= 2U + loop
                       || FAIL(world_failure(world), RTK_ERROR_GEOMETRY,
                           "a chain needs at least 2 points, and a loop 3, not %u", count))
        && body_has_room(world, owner, links);
    const rtk_shape_desc material = like ? *like : rtk_circle(1);
    for (uint32_t i = 0; is_good && i < links; i++) {
        rtk_shape_desc link = link_of(points, count, loop, i, material);
        is_good = world_accepts_shape(world, &link) || FAIL_AT(&world->error, "link %u", i);
    }
    rtk_shape first = { 0 };
    for (uint32_t i = 0; is_good && i < links; i++) {
        rtk_shape_desc link = link_of(points, count, loop, i, material);
        rtk_shape made = rtk_shape_create(world, body, &link);
        first = i == 0 ? made : first;
    }
    return first;
}

static ShapeCache* shape_from_handle(rtk_world* world, rtk_shape handle)
{
    return world_holds(world, SHAPES, handle.id, handle.generation) ? shape_cache(world, handle.id) : NULL;
}

/* Whether contacts that were found for one are good for the other. */
static bool meets_the_same(const ShapeCache* old, rtk_vec2 old_one_way, const Draft* draft)
{
    Shape record = draft->record;
    record.density = old->built.density;
    record.friction = old->built.friction;
    record.restitution = old->built.restitution;
    return same_bytes(&record, &old->built) && same_bytes(&old_one_way, &draft->options.one_way)
        && memcmp(draft->points, old->points, record.point_count * sizeof *old->points) == 0;
}

bool rtk_shape_change(rtk_world* world, rtk_shape shape, const rtk_shape_desc* desc)
{
    STANDARD_FLOAT_MODE;
    const ShapeCache* cache = world_may_change(world) ? shape_from_handle(world, shape) : NULL;
    Draft draft;
    if (!cache || !read_desc(world, cache->built.body, desc, &draft))
        return false;
    const ShapeOptions* options = shape_options(world, shape.id);
    draft.record.generation = shape.generation;
    draft.record.resets_contacts = cache->built.resets_contacts;
    bool keeps_contacts = meets_the_same(cache, options->one_way, &draft);
    if (keeps_contacts && same_bytes(&draft.record, &cache->built) && same_bytes(&draft.options, options))
        return true;
    shape_wake_neighbours(world, shape.id);
    draft.record.resets_contacts |= !keeps_contacts;
    put_draft(world, shape.id, &draft);
    return true;
}

bool rtk_shape_destroy(rtk_world* world, rtk_shape shape)
{
    STANDARD_FLOAT_MODE;
    const ShapeCache* cache = world_may_change(world) ? shape_from_handle(world, shape) : NULL;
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

rtk_shape_desc shape_desc_of(const Shape* record, const rtk_vec2* points, const ShapeOptions* options)
{
    rtk_shape_desc desc = { .kind = (rtk_shape_kind)record->kind,
        .point_count = record->point_count,
        .radius = record->radius,
        .density = record->density,
        .friction = record->friction,
        .restitution = record->restitution,
        .layer = record->layer,
        .mask = record->mask,
        .sensor = record->sensor,
        .disabled = record->disabled,
        .calls_hook = record->calls_hook,
        .one_way = options->one_way,
        .effector = options->effector };
    memcpy(desc.points, points, record->point_count * sizeof *desc.points);
    if (record->kind == RTK_CHAIN_LINK)
        memcpy(desc.points, (rtk_vec2[]) { points[2], points[0], points[1] }, 3 * sizeof *desc.points);
    return desc;
}

rtk_shape_desc rtk_shape_describe(rtk_world* world, rtk_shape shape)
{
    const ShapeCache* cache = shape_from_handle(world, shape);
    return cache ? shape_desc_of(&cache->built, cache->points, shape_options(world, shape.id)) : (rtk_shape_desc) { 0 };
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
