#include "box2d/world/level.h"

bool world_accepts_text(rtk_world* world, const char* name, const char* text, char* array, size_t size)
{
    size_t length = text ? strnlen(text, size) : 0;
    if (length == size)
        return FAIL(world_failure(world), RTK_ERROR_LIMIT, "the %s \"%.20s...\" is longer than %zu bytes", name, text,
            size - 1);
    memcpy(array, text ? text : "", length + 1);
    return true;
}

rtk_marker rtk_marker_create(rtk_world* world, const rtk_marker_desc* desc)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    if (!world_may_change(world) || !world_accepts_pointer(world, "the description", desc))
        return (rtk_marker) { 0 };
    Marker record = { .position = desc->position, .angle = desc->angle, .size = desc->size };
    if (!world_accepts_text(world, "name", desc->name, record.name, sizeof record.name)
        || !world_accepts_text(world, "class", desc->class_name, record.class_name, sizeof record.class_name)
        || !world_accepts(world, MARKERS, &record))
        return (rtk_marker) { 0 };
    uint32_t id = world_new_id(world, MARKERS);
    if (id == NO_ID)
        return (rtk_marker) { 0 };
    record.generation = table_generation(&world->tables[MARKERS], id) + 1;
    *(Marker*)table_edit(&world->tables[MARKERS], id) = record;
    return (rtk_marker) { id, record.generation };
}

bool rtk_marker_destroy(rtk_world* world, rtk_marker marker)
{
    PUBLIC_CALL(world);
    if (!world_may_change(world) || !world_holds(world, MARKERS, marker.id, marker.generation))
        return false;
    properties_remove(world, rtk_of_marker(marker));
    table_release(&world->tables[MARKERS], marker.id, marker.generation + 1);
    return true;
}

bool rtk_marker_exists(const rtk_world* world, rtk_marker marker)
{
    return world && table_holds(&world->tables[MARKERS], marker.id, marker.generation);
}

rtk_marker rtk_marker_next(const rtk_world* world, rtk_marker previous)
{
    uint32_t id = world ? table_next_live(&world->tables[MARKERS], RTK_IS_NULL(previous) ? 0 : previous.id + 1) : NO_ID;
    return id == NO_ID ? (rtk_marker) { 0 } : (rtk_marker) { id, table_generation(&world->tables[MARKERS], id) };
}

rtk_marker rtk_marker_find(const rtk_world* world, const char* name)
{
    if (!world || !name || !name[0])
        return (rtk_marker) { 0 };
    FOR_EACH_LIVE (id, &world->tables[MARKERS]) {
        const Marker* record = table_read(&world->tables[MARKERS], id);
        if (strcmp(record->name, name) == 0)
            return (rtk_marker) { id, record->generation };
    }
    return (rtk_marker) { 0 };
}

rtk_marker_desc rtk_marker_describe(rtk_world* world, rtk_marker marker)
{
    PUBLIC_CALL(world);
    if (!world_holds(world, MARKERS, marker.id, marker.generation))
        return (rtk_marker_desc) { .name = "", .class_name = "" };
    const Marker* record = table_find(&world->tables[MARKERS], marker.id);
    return (rtk_marker_desc) { record->name, record->class_name, record->position, record->angle, record->size };
}
