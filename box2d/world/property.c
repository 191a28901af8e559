#include "box2d/base/number.h"
#include "box2d/world/level.h"

#include <float.h>
#include <math.h>

rtk_owner rtk_of_map(void)
{
    return (rtk_owner) { .kind = RTK_OWNER_MAP };
}

rtk_owner rtk_of_body(rtk_body body)
{
    return (rtk_owner) { RTK_OWNER_BODY, body.id, body.generation };
}

rtk_owner rtk_of_marker(rtk_marker marker)
{
    return (rtk_owner) { RTK_OWNER_MARKER, marker.id, marker.generation };
}

static bool is_same_owner(rtk_owner a, rtk_owner b)
{
    return a.kind == b.kind && RTK_SAME(a, b);
}

static uint32_t table_of(rtk_owner owner)
{
    return owner.kind == RTK_OWNER_BODY ? BODIES : MARKERS;
}

static bool accepts_owner(rtk_world* world, rtk_owner owner)
{
    if (owner.kind == RTK_OWNER_BODY || owner.kind == RTK_OWNER_MARKER)
        return world_holds(world, table_of(owner), owner.id, owner.generation);
    return world
        && (is_same_owner(owner, rtk_of_map())
            || FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "the owner is not the map, a body or a marker"));
}

static const Property* property_at(const rtk_world* world, uint32_t id)
{
    return table_find(&world->tables[PROPERTIES], id);
}

/* An owner's place in the index, from 1. A client can be sent an owner that is none, which gets 0. */
static uint32_t key_of(rtk_owner owner)
{
    return owner.id < MAX_IDS ? 1 + 2 * owner.id + (owner.kind == RTK_OWNER_BODY) : 0;
}

const IdList* properties_of(const rtk_world* world, rtk_owner owner)
{
    static const IdList none;
    return key_of(owner) < world->properties_by_owner.count ? &world->properties_by_owner.items[key_of(owner)] : &none;
}

void sync_property(rtk_world* world, uint32_t id)
{
    const Property* record = table_read(&world->tables[PROPERTIES], id);
    const Page* page = table_page(&world->tables[PROPERTIES], id / PAGE_SLOTS);
    uint32_t* indexed = page->caches ? (uint32_t*)page->caches + id % PAGE_SLOTS : NULL;
    uint32_t key = generation_is_live(record->generation) ? key_of(record->owner) : 0;
    if (!indexed || *indexed == key)
        return;
    if (*indexed)
        id_list_remove(&world->properties_by_owner.items[*indexed], id);
    if (key >= world->properties_by_owner.count)
        ARRAY_RESIZE(world->properties_by_owner, key + 1);
    if (key)
        id_list_insert(&world->properties_by_owner.items[key], id);
    *indexed = key;
}

static uint32_t find(const rtk_world* world, rtk_owner owner, const char* key)
{
    FOR_EACH (id, *properties_of(world, owner))
        if (is_same_owner(property_at(world, *id)->owner, owner) && strcmp(property_at(world, *id)->key, key) == 0)
            return *id;
    return NO_ID;
}

static void release(rtk_world* world, uint32_t id)
{
    table_release(&world->tables[PROPERTIES], id, property_at(world, id)->generation + 1);
    sync_property(world, id);
}

/* Into a new slot if the id is NO_ID. */
static bool put(rtk_world* world, uint32_t id, rtk_owner owner, const char* key, const char* value)
{
    Property record = { .owner = owner };
    if (!key[0])
        return FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "the key is empty");
    if (!world_accepts_text(world, "key", key, record.key, sizeof record.key)
        || !world_accepts_text(world, "value", value, record.value, sizeof record.value))
        return false;
    id = id == NO_ID ? world_new_id(world, PROPERTIES) : id;
    if (id == NO_ID)
        return false;
    record.generation = table_generation(&world->tables[PROPERTIES], id) | 1;
    *(Property*)table_edit(&world->tables[PROPERTIES], id) = record;
    sync_property(world, id);
    return true;
}

bool property_add(rtk_world* world, rtk_owner owner, const char* key, const char* value)
{
    return put(world, NO_ID, owner, key, value);
}

void properties_remove(rtk_world* world, rtk_owner owner)
{
    const IdList* ids = properties_of(world, owner);
    for (uint32_t i = ids->count; i-- > 0;)
        if (is_same_owner(property_at(world, ids->items[i])->owner, owner))
            release(world, ids->items[i]);
}

bool rtk_property_set(rtk_world* world, rtk_owner owner, const char* key, const char* value)
{
    PUBLIC_CALL(world);
    if (!world_may_change(world) || !accepts_owner(world, owner) || !world_accepts_pointer(world, "the key", key))
        return false;
    uint32_t id = find(world, owner, key);
    if (!value && id != NO_ID)
        release(world, id);
    return !value || put(world, id, owner, key, value);
}

const char* rtk_property_text(rtk_world* world, rtk_owner owner, const char* key, const char* fallback)
{
    PUBLIC_CALL(world);
    if (!accepts_owner(world, owner) || !world_accepts_pointer(world, "the key", key))
        return fallback;
    uint32_t id = find(world, owner, key);
    return id == NO_ID ? fallback : property_at(world, id)->value;
}

float rtk_property_number(rtk_world* world, rtk_owner owner, const char* key, float fallback)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    const char* text = rtk_property_text(world, owner, key, NULL);
    double number = 0;
    if (text && number_parse(text, &number) && fabs(number) <= (double)FLT_MAX)
        return FINISHED((float)number);
    if (text)
        error_set(world_failure(world), RTK_ERROR_FORMAT, "property \"%s\" is \"%s\", not a number", key, text);
    return fallback;
}

bool rtk_property_flag(rtk_world* world, rtk_owner owner, const char* key, bool fallback)
{
    PUBLIC_CALL(world);
    const char* text = rtk_property_text(world, owner, key, NULL);
    if (text && (strcmp(text, "true") == 0 || strcmp(text, "false") == 0))
        return text[0] == 't';
    if (text)
        error_set(world_failure(world), RTK_ERROR_FORMAT, "property \"%s\" is \"%s\", not true or false", key, text);
    return fallback;
}

const char* rtk_property_next(rtk_world* world, rtk_owner owner, const char* previous_key)
{
    PUBLIC_CALL(world);
    if (!accepts_owner(world, owner))
        return NULL;
    const char* next = NULL;
    FOR_EACH (id, *properties_of(world, owner)) {
        const Property* record = property_at(world, *id);
        if (is_same_owner(record->owner, owner) && strcmp(record->key, previous_key ? previous_key : "") > 0
            && (!next || strcmp(record->key, next) < 0))
            next = record->key;
    }
    return next;
}

bool check_properties(const Store* store, rtk_error* error)
{
    FOR_EACH_LIVE (id, &store->tables[PROPERTIES]) {
        const Property* record = table_find(&store->tables[PROPERTIES], id);
        rtk_owner owner = record->owner;
        bool has_owner = owner.kind == RTK_OWNER_MAP
            ? is_same_owner(owner, rtk_of_map())
            : table_holds(&store->tables[table_of(owner)], owner.id, owner.generation);
        if (!has_owner || !record->key[0])
            return FAIL(error, RTK_ERROR_FORMAT, "property %u has no %s", id, has_owner ? "key" : "owner");
    }
    return true;
}
