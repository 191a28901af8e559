#include "box2d/world/mirror.h"

#include "box2d/state/layout.h"
#include "box2d/world/validate.h"

static bool check_fields(uint32_t table, const void* record, rtk_error* error)
{
    return layout_check_record(&WORLD_TABLES[table].layout, record, error);
}

static bool is_live(const rtk_world* world, uint32_t table, uint32_t id)
{
    return generation_is_live(table_generation(&world->tables[table], id));
}

bool mirror_settings(rtk_world* world, const Settings* record, rtk_error* error)
{
    if (!check_fields(SETTINGS, record, error))
        return false;
    world_put_settings(world, *record);
    return true;
}

static Motion as_its_own_island(const Motion* motion, uint32_t id, const Body* record)
{
    Motion alone = record->type == RTK_STATIC ? (Motion) { .pose = motion->pose } : *motion;
    alone.next_asleep = alone.next_asleep && record->type == RTK_KINEMATIC ? id + 1 : 0;
    return alone;
}

bool mirror_body(rtk_world* world, uint32_t id, const Body* record, const Motion* motion, rtk_error* error)
{
    bool stays = table_holds(&world->tables[BODIES], id, record->generation),
         lives = generation_is_live(record->generation);
    if (lives
        && (!check_fields(BODIES, record, error) || !check_body(record, error)
            || !check_fields(MOTIONS, motion, error)))
        return false;
    if (stays && record->type != RTK_STATIC && body_cache(world, id)->shapes.count > RTK_MAX_MOVING_SHAPES)
        return FAIL(error, RTK_ERROR_LIMIT, "a body that moves has more than %d shapes", RTK_MAX_MOVING_SHAPES);

    if (!stays && is_live(world, BODIES, id))
        body_remove(world, id);
    if (!lives) {
        table_release(&world->tables[BODIES], id, record->generation);
        sync_body(world, id);
        return true;
    }
    if (!stays)
        *(Motion*)table_edit(&world->tables[MOTIONS], id) = as_its_own_island(motion, id, record);
    const BodyCache* old = stays ? body_cache(world, id) : NULL;
    Body wanted = *record;
    wanted.birth = old ? old->built.birth : 0;
    if (old && (old->built.type != record->type || old->built.disabled != record->disabled))
        body_transform(world, body_cache(world, id), &wanted);
    else
        body_put(world, id, &wanted);
    return true;
}

bool mirror_motion(rtk_world* world, rtk_body body, const Motion* motion, uint8_t teleports, rtk_error* error)
{
    if (!rtk_body_exists(world, body))
        return true;
    if (!check_fields(MOTIONS, motion, error))
        return false;
    BodyCache* cache = body_cache(world, body.id);
    Body record = cache->built;
    record.teleports = teleports;
    if (teleports != cache->built.teleports)
        body_put(world, body.id, &record);
    Motion wanted = as_its_own_island(motion, body.id, &cache->built);
    if (!wanted.next_asleep || cache->motion->next_asleep != wanted.next_asleep)
        body_move(world, cache, wanted.pose);
    *edit_motion(world, cache) = wanted;
    sync_motion(world, cache);
    return true;
}

bool mirror_shape(rtk_world* world, uint32_t id, const Shape* record, const rtk_vec2* points, rtk_error* error)
{
    bool lives = generation_is_live(record->generation);
    if (lives && (!check_fields(SHAPES, record, error) || !check_shape(&world->store, record, points, error)))
        return false;
    const BodyCache* body = lives ? body_cache(world, record->body.id) : NULL;
    bool replaces_sibling = is_live(world, SHAPES, id) && shape_cache(world, id)->body == body;
    if (body && body->built.type != RTK_STATIC && body->shapes.count - replaces_sibling >= RTK_MAX_MOVING_SHAPES)
        return true;

    /* Its options come apart from it. */
    ShapeOptions options = *shape_options(world, id);
    if (is_live(world, SHAPES, id))
        shape_remove(world, id);
    table_write(&world->tables[SHAPE_OPTIONS], id, &options);
    sync_shape_options(world, id);
    const Shape* old = table_edit(&world->tables[SHAPES], id);
    Shape wanted = lives ? *record : *old;
    wanted.generation = record->generation;
    wanted.resets_contacts = old->resets_contacts;
    shape_put(world, id, &wanted, points);
    if (body && body->built.type == RTK_STATIC)
        shape_wake_neighbours(world, id);
    return true;
}

bool mirror_joint(rtk_world* world, uint32_t id, const Joint* record, rtk_error* error)
{
    bool lives = generation_is_live(record->generation);
    if (lives && (!check_fields(JOINTS, record, error) || !check_joint(&world->store, record, error)))
        return false;
    if (lives) {
        joint_put(world, id, record);
        return true;
    }
    if (is_live(world, JOINTS, id))
        joint_remove(world, id);
    table_release(&world->tables[JOINTS], id, record->generation);
    return true;
}

bool mirror_plain(rtk_world* world, uint32_t table, uint32_t id, void* record, rtk_error* error)
{
    const TableDesc* desc = &world->tables[table].desc;
    const uint32_t* generation = record;
    layout_clean_record(&desc->layout, record);
    if (desc->kind == TABLE_OBJECTS && !generation_is_live(*generation))
        table_release(&world->tables[table], id, *generation);
    else if (memory_is_zero(record, desc->layout.size) || layout_check_record(&desc->layout, record, error))
        table_write(&world->tables[table], id, record);
    else
        return false;
    if (table == SHAPE_OPTIONS)
        sync_shape_options(world, id);
    if (table == PROPERTIES)
        sync_property(world, id);
    return true;
}

void mirror_lull(rtk_world* world, const IdList* bodies)
{
    FOR_EACH (id, *bodies)
        body_wake(world, body_cache(world, *id));
    FOR_EACH (id, *bodies) {
        Motion* motion = edit_motion(world, body_cache(world, *id));
        *motion = (Motion) { .pose = motion->pose, .rest_seconds = SECONDS_TO_SLEEP };
    }
}

void mirror_set_tick(rtk_world* world, uint32_t tick)
{
    ((Settings*)table_edit(&world->tables[SETTINGS], 0))->tick = tick;
    ring_clear(&world->ring);
    world_save(world);
}
