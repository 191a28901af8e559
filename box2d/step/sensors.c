/* Who is inside each sensor at the end of a step. Close pairs are cached with the poses at which they were last
 * tested, so those that have not moved cost a comparison. */
#include "box2d/step/contacts.h"
#include "box2d/step/stepper.h"
#include "box2d/world/cast.h"
#include "box2d/world/proxies.h"

#include <stdlib.h>

typedef struct {
    rtk_world* world;
    uint32_t shape;
} SensorSearch;

static void add_pair(void* context, uint32_t found)
{
    const SensorSearch* search = context;
    rtk_world* world = search->world;
    bool found_sensor = shape_cache(world, found)->built.sensor;
    SensorPair pair = { .sensor = found_sensor ? found : search->shape,
        .visitor = found_sensor ? search->shape : found };
    const ShapeCache *sensor = shape_cache(world, pair.sensor), *visitor = shape_cache(world, pair.visitor);
    /* A sensor that has moved finds its own pairs. */
    if (sensor->body != visitor->body && shapes_can_meet(sensor, visitor)
        && !(found_sensor && id_set_has(&world->moved_for_sensors, found)))
        ARRAY_PUSH(world->sensor_pairs) = pair;
}

static void update_pairs(rtk_world* world)
{
    IdSet* moved = &world->moved_for_sensors;
    proxies_refit(world);
    uint32_t kept = 0;
    FOR_EACH (pair, world->sensor_pairs)
        if (!id_set_has(moved, pair->sensor) && !id_set_has(moved, pair->visitor))
            world->sensor_pairs.items[kept++] = *pair;
    world->sensor_pairs.count = kept;
    FOR_EACH_ID (id, moved) {
        const ShapeCache* shape = shape_cache(world, id);
        for (Tree tree = STATIC_TREE; shape->has_proxy && tree <= SENSOR_TREE; tree++)
            if ((tree == SENSOR_TREE) != shape->built.sensor)
                glue_query(world->glue, tree, shape->fat, add_pair, &(SensorSearch) { world, id });
    }
}

static int compare_overlaps(const void* a, const void* b)
{
    return (overlap_key(a) > overlap_key(b)) - (overlap_key(a) < overlap_key(b));
}

static void find_overlaps(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    FOR_EACH (pair, world->sensor_pairs) {
        const ShapeCache *sensor = shape_cache(world, pair->sensor), *visitor = shape_cache(world, pair->visitor);
        if (!same_bytes(&pair->sensor_pose, &sensor->motion->pose)
            || !same_bytes(&pair->visitor_pose, &visitor->motion->pose)) {
            pair->sensor_pose = sensor->motion->pose;
            pair->visitor_pose = visitor->motion->pose;
            pair->is_inside = measure_gap(sensor, outline_of(visitor), pair->visitor_pose).first_gap <= TOUCHING_GAP;
        }
        if (pair->is_inside)
            ARRAY_PUSH(stepper->overlaps) = (Overlap) { { pair->sensor, sensor->built.generation },
                { pair->visitor, visitor->built.generation }, sensor->built.body, visitor->built.body };
    }
    if (stepper->overlaps.count > 1)
        qsort(stepper->overlaps.items, stepper->overlaps.count, sizeof(Overlap), compare_overlaps);
}

static void report(rtk_world* world, rtk_event_kind kind, const Overlap* overlap)
{
    ARRAY_PUSH(world->stepper->events) = (rtk_event) { kind, overlap->sensor_body, overlap->visitor_body,
        overlap->sensor, overlap->visitor, .speed = 0 };
    if (shape_options(world, overlap->sensor.id)->effector.kind != RTK_NO_EFFECTOR
        && rtk_body_exists(world, overlap->visitor_body))
        body_wake(world, body_cache(world, overlap->visitor_body.id));
}

/* An effector that moves does something new to those who stay inside it. */
static void wake_in_moving_effectors(rtk_world* world)
{
    FOR_EACH (overlap, world->stepper->overlaps) {
        const Motion* region = shape_cache(world, overlap->sensor.id)->motion;
        BodyCache* visitor = shape_cache(world, overlap->visitor.id)->body;
        if ((!vec_is_zero(region->velocity) || region->spin != 0) && visitor->built.type == RTK_DYNAMIC
            && !visitor->is_awake && shape_options(world, overlap->sensor.id)->effector.kind != RTK_NO_EFFECTOR)
            body_wake(world, visitor);
    }
}

void update_sensors(rtk_world* world)
{
    Stepper* stepper = world->stepper;
    Table* table = &world->tables[OVERLAPS];
    stepper->overlaps.count = 0;
    if (id_set_next_page(&world->sensors, 0) == NO_ID) {
        world->sensor_pairs.count = 0;
    } else {
        update_pairs(world);
        find_overlaps(world);
        wake_in_moving_effectors(world);
    }
    id_set_clear(&world->moved_for_sensors);

    const Overlap *old = (const Overlap*)table_page(table, 0)->records, *now = stepper->overlaps.items;
    const uint32_t old_count = table_page(table, 0)->count, count = stepper->overlaps.count,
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
}
