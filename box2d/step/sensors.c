/* Who is inside each sensor at the end of a step. Close pairs are watched while one of the two is awake. After that
 * they cost nothing until one moves. */
#include "box2d/step/contacts.h"
#include "box2d/step/stepper.h"
#include "box2d/world/cast.h"
#include "box2d/world/geometry.h"
#include "box2d/world/proxies.h"

#include <stdlib.h>

/* ---- Lists in order of overlap. Each item is an overlap, or starts with one. ---- */

static int compare_overlaps(const void* a, const void* b)
{
    return (overlap_key(a) > overlap_key(b)) - (overlap_key(a) < overlap_key(b));
}

/* Into a list that has room for them. */
static void merge_in(void* list, uint32_t count, const void* more, uint32_t more_count, size_t size)
{
    char* place = (char*)list + (count + more_count) * size;
    while (more_count > 0) {
        const char *old = (char*)list + count * size, *added = (const char*)more + more_count * size;
        const bool is_old = count > 0 && compare_overlaps(old - size, added - size) > 0;
        memcpy(place -= size, (is_old ? old : added) - size, size);
        --*(is_old ? &count : &more_count);
    }
}

#define MERGE_IN(list, more)                                                                                           \
    (ARRAY_RESERVE(list, (list).count + (more).count),                                                                 \
        (more).count ? merge_in((list).items, (list).count, (more).items, (more).count, sizeof *(list).items)          \
                     : (void)0,                                                                                        \
        (void)((list).count += (more).count))

/* ---- Which pairs to watch ---- */

typedef struct {
    rtk_world* world;
    uint32_t shape;
} SensorSearch;

static void add_pair(void* context, uint32_t found)
{
    const SensorSearch* search = context;
    rtk_world* world = search->world;
    const bool found_sensor = shape_cache(world, found)->built.sensor;
    const uint32_t sensor_id = found_sensor ? found : search->shape, visitor_id = found_sensor ? search->shape : found;
    const ShapeCache *sensor = shape_cache(world, sensor_id), *visitor = shape_cache(world, visitor_id);
    /* A sensor that has moved finds its own pairs. */
    if (sensor->body != visitor->body && shapes_can_meet(sensor, visitor)
        && !(found_sensor && id_set_has(&world->moved_for_sensors, found)))
        ARRAY_PUSH(world->stepper->sensing.found) =
            (SensorPair) { .overlap = { { sensor_id, sensor->built.generation },
                               { visitor_id, visitor->built.generation }, sensor->built.body, visitor->built.body } };
}

static bool has_moved(const rtk_world* world, const Overlap* overlap)
{
    return id_set_has(&world->moved_for_sensors, overlap->sensor.id)
        || id_set_has(&world->moved_for_sensors, overlap->visitor.id);
}

/* Returns whether there may have been any. */
static bool forget_idle_that_moved(rtk_world* world)
{
    Sensing* sensing = &world->stepper->sensing;
    uint32_t any = 0, kept = 0;
    FOR_EACH_PAGE (page, &world->moved_for_sensors) {
        any |= id_set_page(&sensing->idle_shapes, page) & id_set_page(&world->moved_for_sensors, page);
        id_set_remove_mask(&sensing->idle_shapes, page, id_set_page(&world->moved_for_sensors, page));
    }
    if (!any)
        return false;
    FOR_EACH (overlap, sensing->idle)
        if (!has_moved(world, overlap))
            sensing->idle.items[kept++] = *overlap;
    sensing->idle.count = kept;
    return true;
}

static void watch_around_moved_shapes(rtk_world* world)
{
    Sensing* sensing = &world->stepper->sensing;
    uint32_t kept = 0;
    FOR_EACH (pair, sensing->watched)
        if (!has_moved(world, &pair->overlap))
            sensing->watched.items[kept++] = *pair;
    sensing->watched.count = kept;
    if (id_set_next_page(&world->sensors, 0) == NO_ID)
        return;
    sensing->found.count = 0;
    FOR_EACH_ID (id, &world->moved_for_sensors) {
        const ShapeCache* shape = shape_cache(world, id);
        for (Tree tree = STATIC_TREE; shape->has_proxy && tree <= SENSOR_TREE; tree++)
            if ((tree == SENSOR_TREE) != shape->built.sensor)
                glue_query(world->glue, tree, shape->fat, add_pair, &(SensorSearch) { world, id });
    }
    if (sensing->found.count > 1)
        qsort(sensing->found.items, sensing->found.count, sizeof(SensorPair), compare_overlaps);
    MERGE_IN(sensing->watched, sensing->found);
}

/* ---- Testing them ---- */

static void test_pair(SensorPair* pair, const ShapeCache* sensor, const ShapeCache* visitor)
{
    if (same_bytes(&pair->sensor_pose, &sensor->motion->pose)
        && same_bytes(&pair->visitor_pose, &visitor->motion->pose))
        return;
    pair->sensor_pose = sensor->motion->pose;
    pair->visitor_pose = visitor->motion->pose;
    pair->is_inside = bounds_overlap(bounds_pad(outline_bounds(outline_of(sensor), pair->sensor_pose), CONTACT_MARGIN),
                          outline_bounds(outline_of(visitor), pair->visitor_pose))
        && measure_gap(sensor, outline_of(visitor), pair->visitor_pose).first_gap <= TOUCHING_GAP;
}

/* Returns whether the overlaps among them may differ from the last step's. */
static bool test_watched_pairs(rtk_world* world)
{
    Sensing* sensing = &world->stepper->sensing;
    uint32_t kept = 0, inside = 0;
    bool differ = false;
    sensing->scratch.count = 0;
    FOR_EACH (pair, sensing->watched) {
        const Overlap* overlap = &pair->overlap;
        const ShapeCache *sensor = shape_cache(world, overlap->sensor.id),
                         *visitor = shape_cache(world, overlap->visitor.id);
        test_pair(pair, sensor, visitor);
        if (!sensor->body->is_awake && !visitor->body->is_awake) {
            proxies_pin(sensor->body);
            proxies_pin(visitor->body);
            if (pair->is_inside) {
                ARRAY_PUSH(sensing->scratch) = *overlap;
                id_set_add(&sensing->idle_shapes, overlap->sensor.id);
                id_set_add(&sensing->idle_shapes, overlap->visitor.id);
            }
            continue;
        }
        if (pair->is_inside) {
            ARRAY_RESERVE(sensing->active, inside + 1);
            differ |= inside >= sensing->active.count || !same_bytes(&sensing->active.items[inside], overlap);
            sensing->active.items[inside++] = *overlap;
        }
        sensing->watched.items[kept++] = *pair;
    }
    differ |= inside != sensing->active.count || sensing->scratch.count > 0;
    sensing->watched.count = kept;
    sensing->active.count = inside;
    MERGE_IN(sensing->idle, sensing->scratch);
    return differ;
}

/* ---- What follows ---- */

static void report(rtk_world* world, rtk_event_kind kind, const Overlap* overlap)
{
    ARRAY_PUSH(world->stepper->events) = (rtk_event) { kind, overlap->sensor_body, overlap->visitor_body,
        overlap->sensor, overlap->visitor, .speed = 0 };
    if (id_set_has(&world->effectors, overlap->sensor.id) && rtk_body_exists(world, overlap->visitor_body))
        body_wake(world, body_cache(world, overlap->visitor_body.id));
}

static void write_overlaps(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    Sensing* sensing = &stepper->sensing;
    Table* table = &world->tables[OVERLAPS];
    sensing->scratch.count = 0;
    MERGE_IN(sensing->scratch, sensing->idle);
    MERGE_IN(sensing->scratch, sensing->active);
    const Overlap *old = (const Overlap*)table_page(table, 0)->records, *now = sensing->scratch.items;
    const uint32_t old_count = table_page(table, 0)->count, count = sensing->scratch.count,
                   events_before = stepper->events.count;
    for (uint32_t i = 0, j = 0; i < old_count || j < count;) {
        if (i < old_count && j < count && same_bytes(&old[i], &now[j]))
            i++, j++;
        else if (j == count || (i < old_count && overlap_key(&old[i]) <= overlap_key(&now[j])))
            report(world, RTK_SENSOR_LEAVE, &old[i++]);
        else
            report(world, RTK_SENSOR_ENTER, &now[j++]);
    }
    if (stepper->events.count != events_before)
        table_write_list(table, 0, now, count);
    if (table->pages.count > 0)
        table->pages.items[0].is_as_stepped = true;
}

/* An effector that moves does something new to those who stay inside it. */
static void wake_in_moving_effectors(rtk_world* world)
{
    FOR_EACH_ID (id, &world->effectors) {
        const Motion* region = id_set_has(&world->sensors, id) ? shape_cache(world, id)->motion : NULL;
        if (!region || (vec_is_zero(region->velocity) && region->spin == 0))
            continue;
        for (const Overlap* overlap = overlap_from(world, NULL, (uint64_t)id << 32);
             overlap && overlap->sensor.id == id; overlap = overlap_from(world, overlap, overlap_key(overlap) + 1)) {
            BodyCache* visitor = shape_cache(world, overlap->visitor.id)->body;
            if (visitor->built.type == RTK_DYNAMIC && !visitor->is_awake)
                body_wake(world, visitor);
        }
    }
}

void update_sensors(rtk_world* world)
{
    const Table* table = &world->tables[OVERLAPS];
    if (id_set_next_page(&world->sensors, 0) != NO_ID)
        proxies_refit(world);
    bool may_differ = forget_idle_that_moved(world);
    watch_around_moved_shapes(world);
    id_set_clear(&world->moved_for_sensors);
    may_differ |= test_watched_pairs(world);
    if (may_differ || (table->pages.count > 0 && !table_page(table, 0)->is_as_stepped))
        write_overlaps(world);
    wake_in_moving_effectors(world);
}

void sensing_free(Sensing* sensing)
{
    ARRAY_FREE(sensing->watched);
    ARRAY_FREE(sensing->found);
    ARRAY_FREE(sensing->active);
    ARRAY_FREE(sensing->idle);
    ARRAY_FREE(sensing->scratch);
    id_set_free(&sensing->idle_shapes);
}
