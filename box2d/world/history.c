/* Saving, restoring and loading a world, and bringing its caches along. */
#include "box2d/state/snapshot.h"
#include "box2d/step/contacts.h"
#include "box2d/step/stepper.h"

uint64_t world_save(rtk_world* world)
{
    precedent_add_later_edits(world);
    return ring_save(&world->ring, world->settings->tick);
}

static bool is_saved(rtk_world* world, uint32_t tick)
{
    const Ring* ring = &world->ring;
    if (ring_frame(ring, tick))
        return true;
    if (ring->count == 0)
        return FAIL(world_failure(world), RTK_ERROR_STATE, "tick %u is not in the ring: nothing has been saved", tick);
    return FAIL(world_failure(world), RTK_ERROR_STATE,
        "tick %u is not in the ring, which holds saves from tick %u to %u", tick, ring_oldest_tick(ring),
        ring_newest_tick(ring));
}

size_t rtk_world_serialize(rtk_world* world, uint32_t tick, void* buffer, size_t capacity)
{
    PUBLIC_CALL(world);
    return world && is_saved(world, tick) ? snapshot_write(&world->ring, tick, buffer, capacity) : 0;
}

/* The broad phase skips pairs that touch, so it has to hear of those that no longer will. */
static void note_lost_contacts(rtk_world* world, const Page* page, const Contact* incoming, uint32_t count)
{
    const Contact* current = (const Contact*)page->records;
    for (uint32_t i = 0, j = 0; i < page->count; i++) {
        while (j < count && contact_key(&incoming[j]) < contact_key(&current[i]))
            j++;
        if (j == count || contact_key(&incoming[j]) != contact_key(&current[i]))
            ARRAY_PUSH(world->unsettled_pairs) = (Pair) { current[i].owner, current[i].other };
    }
}

static void replace_page(rtk_world* world, uint32_t table, uint32_t page, const void* records, uint32_t count)
{
    if (table == CONTACTS)
        note_lost_contacts(world, table_page(&world->tables[table], page), records, count);
    table_overwrite_page(&world->tables[table], page, records, count);
}

#define FOR_EACH_SLOT(id, page) for (uint32_t id = (page)*PAGE_SLOTS; id < ((page) + 1) * PAGE_SLOTS; id++)

/* Every page that was replaced is marked as edited. */
static void sync_edited_pages(rtk_world* world)
{
    Table* tables = world->tables;
    IdList dead_bodies = { 0 };
    FOR_EACH_ID (page, &tables[BODIES].edited)
        FOR_EACH_SLOT (id, page)
            if (sync_body(world, id))
                ARRAY_PUSH(dead_bodies) = id;
    FOR_EACH_ID (page, &tables[MOTIONS].edited)
        FOR_EACH_SLOT (id, page)
            if (table_page(&tables[BODIES], page)->caches && body_cache(world, id)->glue)
                sync_motion(world, body_cache(world, id));
    FOR_EACH_ID (page, &tables[POINTS].edited)
        table_edit_page(&tables[SHAPES], page);
    FOR_EACH_ID (page, &tables[SHAPES].edited)
        FOR_EACH_SLOT (id, page)
            sync_shape(world, id);
    FOR_EACH_ID (page, &tables[SHAPE_OPTIONS].edited)
        FOR_EACH_SLOT (id, page)
            sync_shape_options(world, id);
    FOR_EACH_ID (page, &tables[JOINTS].edited)
        FOR_EACH_SLOT (id, page)
            sync_joint(world, id);
    FOR_EACH_ID (page, &tables[PROPERTIES].edited)
        FOR_EACH_SLOT (id, page)
            sync_property(world, id);
    FOR_EACH (id, dead_bodies)
        release_body(world, *id);
    ARRAY_FREE(dead_bodies);
}

bool world_restore(rtk_world* world, uint32_t tick)
{
    STANDARD_FLOAT_MODE;
    if (!is_saved(world, tick))
        return false;
    ring_rewind(&world->ring, tick);
    for (uint32_t table = 0; table < world->store.table_count; table++)
        FOR_EACH_ID (page, &world->tables[table].edited) {
            const Chunk* chunk = page_at(table_page(&world->tables[table], page), tick);
            replace_page(world, table, page, chunk->records, chunk->count);
        }
    sync_edited_pages(world);
    for (uint32_t table = 0; table < world->store.table_count; table++)
        id_set_clear(&world->tables[table].edited);
    reuse_start(world);
    return true;
}

static void adopt(rtk_world* world, const Store* incoming)
{
    ring_clear(&world->ring);
    for (uint32_t t = 0; t < incoming->table_count; t++) {
        Table* table = &world->tables[t];
        for (uint32_t page = 0; page < MAX(table->pages.count, incoming->tables[t].pages.count); page++) {
            const Page* source = table_page(&incoming->tables[t], page);
            if (source->count > 0 || table_page(table, page)->count > 0) {
                replace_page(world, t, page, source->records, source->count);
                table_edit_page(table, page);
            }
        }
    }
    sync_edited_pages(world);
    reuse_start(world);
    world_save(world);
}

bool world_load(rtk_world* world, const void* snapshot, size_t size)
{
    STANDARD_FLOAT_MODE;
    TableDesc descs[MAX_TABLES];
    for (uint32_t t = 0; t < world->store.table_count; t++)
        descs[t] = world->tables[t].desc;
    Store incoming;
    store_init_plain(&incoming, descs, world->store.table_count);
    rtk_error error;
    bool is_valid =
        snapshot_read(&incoming, world->ring.hash, snapshot, size, &error) && world_check_references(&incoming, &error);
    if (is_valid)
        adopt(world, &incoming);
    else
        error_set(
            world_failure(world), error.code == RTK_ERROR_VERSION ? error.code : RTK_ERROR_FORMAT, "%s", error.message);
    store_free(&incoming);
    return is_valid;
}
