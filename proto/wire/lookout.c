#include "proto/wire/lookout.h"

#include "box2d/world/world.h"

void lookout_init(Lookout* lookout, const Schema* schema)
{
    *lookout = (Lookout) { .schema = schema, .changed = id_sets_create(schema->rules->table_count) };
    store_init_plain(&lookout->seen, schema->rules->tables, schema->rules->table_count);
}

void lookout_free(Lookout* lookout)
{
    id_sets_destroy(lookout->changed, lookout->seen.table_count);
    store_free(&lookout->seen);
}

static uint32_t differing_slots(const Page* old, const Chunk* new, size_t size)
{
    uint32_t slots = 0;
    for (uint32_t slot = 0; slot < MAX(old->count, new->count); slot++) {
        const void* before = slot < old->count ? old->records + slot * size : (const void*)ZERO_RECORD;
        const void* after = slot < new->count ? new->records + slot* size : (const void*)ZERO_RECORD;
        slots |= (uint32_t)(memcmp(before, after, size) != 0) << slot;
    }
    return slots;
}

/* One whose count of points has changed is found by its record. */
static uint32_t reshaped_slots(const Store* seen, const Store* store, uint32_t page, uint32_t tick)
{
    const Page *old = table_page(&seen->tables[SHAPES], page), *old_points = table_page(&seen->tables[POINTS], page);
    const Chunk* new = page_at(table_page(&store->tables[SHAPES], page), tick),
                 *new_points = page_at(table_page(&store->tables[POINTS], page), tick);
    uint32_t slots = 0;
    for (size_t slot = 0, old_at = 0, new_at = 0; slot < MIN(old->count, new->count); slot++) {
        size_t old_size = ((const Shape*)old->records)[slot].point_count * sizeof(rtk_vec2),
               new_size = ((const Shape*)new->records)[slot].point_count * sizeof(rtk_vec2);
        if (old_size == new_size && old_size > 0)
            slots |= (uint32_t)(memcmp(old_points->records + old_at, new_points->records + new_at, old_size) != 0)
                << slot;
        old_at += old_size;
        new_at += new_size;
    }
    return slots;
}

static void look_at_table(Lookout* lookout, const Store* store, uint32_t number, uint32_t tick)
{
    const Table* table = &store->tables[number];
    Table* seen = &lookout->seen.tables[number];
    FOR_EACH_ID (page, &table->changed) {
        const Chunk* chunk = page_at(table_page(table, page), tick);
        if (table->desc.kind != TABLE_LISTS)
            id_set_add_mask(&lookout->changed[number], page,
                differing_slots(table_page(seen, page), chunk, table->desc.layout.size));
        table_overwrite_page(seen, page, chunk->records, chunk->count);
    }
}

void lookout_look(Lookout* lookout, const Store* store, uint32_t tick)
{
    const uint32_t* first_streams = lookout->schema->first_streams;
    for (uint32_t table = 0; table < store->table_count; table++)
        id_set_clear(&lookout->changed[table]);
    FOR_EACH_ID (page, &store->tables[POINTS].changed)
        id_set_add_mask(&lookout->changed[SHAPES], page, reshaped_slots(&lookout->seen, store, page, tick));
    for (uint32_t table = 0; table < store->table_count; table++)
        if (first_streams[table] < first_streams[table + 1] || table == POINTS)
            look_at_table(lookout, store, table, tick);
    /* A motion's unit has part of its body. */
    id_set_add_all(&lookout->changed[MOTIONS], &lookout->changed[BODIES]);
}
