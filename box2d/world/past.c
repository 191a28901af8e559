#include "box2d/world/past.h"

#include "box2d/world/geometry.h"

static uint32_t page_of_tick(const Settings* settings, uint32_t tick)
{
    return tick % (settings->rewind_ticks + 1);
}

static PastFrame frame_on_page(const Store* store, uint32_t page)
{
    const Page *bodies = table_page(&store->tables[PAST_BODIES], page),
               *shapes = table_page(&store->tables[PAST_SHAPES], page),
               *points = table_page(&store->tables[PAST_POINTS], page);
    return (PastFrame) { (const PastBody*)bodies->records, (const PastShape*)shapes->records,
        (const rtk_vec2*)points->records, bodies->count, shapes->count, points->count };
}

PastFrame past_frame(const rtk_world* world, uint32_t tick)
{
    return frame_on_page(&world->store, page_of_tick(world->settings, tick));
}

const PastBody* find_past_body(const PastFrame* frame, rtk_body body)
{
    uint32_t low = 0, high = frame->body_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (frame->bodies[middle].body.id < body.id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < frame->body_count && RTK_SAME(frame->bodies[low].body, body) ? &frame->bodies[low] : NULL;
}

/* ---- Writing ---- */

/* Where the next of each kind of record goes. */
typedef struct {
    PastBody* body;
    PastShape* shape;
    rtk_vec2* point;
} Cursor;

static void remember_body(const rtk_world* world, const BodyCache* body, Cursor* next)
{
    PastBody past = { .body = handle_of_body(body),
        .pose = body->motion->pose,
        .birth = body->built.birth,
        .teleports = body->built.teleports };
    FOR_EACH (id, body->shapes) {
        const ShapeCache* shape = shape_cache(world, *id);
        const Shape* record = &shape->built;
        if (record->disabled)
            continue;
        *next->shape++ = (PastShape) { { *id, record->generation }, record->radius, record->kind, record->point_count,
            record->layer, record->sensor };
        for (uint32_t i = 0; i < record->point_count; i++)
            *next->point++ = shape->points[i];
        past.shape_count++;
        past.point_count += record->point_count;
        past.reach = max_float(past.reach, shape->swing + record->radius);
    }
    *next->body++ = past;
}

void remember_tick(rtk_world* world)
{
    if (world->recall || world->settings->rewind_ticks == 0)
        return;
    uint32_t page = page_of_tick(world->settings, world->settings->tick), bodies = 0, shapes = 0, points = 0;
    FOR_EACH_ID (id, &world->rewinding_bodies) {
        const BodyCache* body = body_cache(world, id);
        bodies += !body->built.disabled;
        FOR_EACH (shape, body->shapes) {
            const Shape* record = &shape_cache(world, *shape)->built;
            bool is_kept = !body->built.disabled && !record->disabled;
            shapes += is_kept;
            points += is_kept ? record->point_count : 0U;
        }
    }
    Table* tables = world->tables;
    if (bodies == 0 && table_page(&tables[PAST_BODIES], page)->count == 0)
        return;
    Cursor next = { table_resize_list(&tables[PAST_BODIES], page, bodies),
        table_resize_list(&tables[PAST_SHAPES], page, shapes), table_resize_list(&tables[PAST_POINTS], page, points) };
    FOR_EACH_ID (id, &world->rewinding_bodies)
        if (!body_cache(world, id)->built.disabled)
            remember_body(world, body_cache(world, id), &next);
}

/* ---- Checking ---- */

static bool fail_as_miscounted(rtk_error* error)
{
    return FAIL(error, RTK_ERROR_FORMAT, "the counts of shapes and points do not add up");
}

/* Takes the body's shapes and points off the front of `rest`. */
static bool check_past_shapes(const PastBody* body, PastFrame* rest, rtk_error* error)
{
    const uint32_t points_before = rest->point_count;
    for (uint32_t i = 0; i < body->shape_count; i++) {
        if (rest->shape_count == 0 || rest->shapes->point_count > rest->point_count)
            return fail_as_miscounted(error);
        Shape record = shape_from_past(body, rest->shapes);
        if (!geometry_check(&record, rest->points, error))
            return FAIL_AT(error, "shape %u", rest->shapes->shape.id);
        rest->shapes++;
        rest->shape_count--;
        rest->points += record.point_count;
        rest->point_count -= record.point_count;
    }
    return points_before - rest->point_count == body->point_count || fail_as_miscounted(error);
}

static bool check_frame(PastFrame frame, rtk_error* error)
{
    for (uint32_t i = 0; i < frame.body_count; i++) {
        const PastBody* body = &frame.bodies[i];
        if (!generation_is_live(body->body.generation) || (i > 0 && body->body.id <= body[-1].body.id))
            return FAIL(error, RTK_ERROR_FORMAT, "body %u is out of order or never lived", body->body.id);
        if (!check_past_shapes(body, &frame, error))
            return FAIL_AT(error, "body %u", body->body.id);
    }
    return (frame.shape_count == 0 && frame.point_count == 0) || fail_as_miscounted(error);
}

bool check_past(const Store* store, const Settings* settings, rtk_error* error)
{
    uint32_t page_count = 0;
    for (uint32_t table = PAST_BODIES; table <= PAST_POINTS; table++)
        page_count = MAX(page_count, store->tables[table].pages.count);
    if (page_count > (settings->rewind_ticks ? settings->rewind_ticks + 1 : 0))
        return FAIL(error, RTK_ERROR_FORMAT, "the past is longer than rewind_ticks, %u", settings->rewind_ticks);
    for (uint32_t page = 0; page < page_count; page++)
        if (!check_frame(frame_on_page(store, page), error))
            return FAIL_AT(error, "page %u of the past", page);
    return true;
}
