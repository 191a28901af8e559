#include "box2d/state/store.h"

#include "box2d/state/layout.h"

#include <string.h>

/* Where a range's nth page comes, if the ranges are laid end to end. */
static uint32_t place_by_range(uint32_t range, uint32_t nth)
{
    return (range == 0 ? 0 : MATCH_PAGES + range - 1) * (MAX_PAGES / STRIPE_PAGES) + nth;
}

static void note_page_may_be_open(Table* table, uint32_t page)
{
    uint32_t range = range_of_id(page * PAGE_SLOTS), stripe = page / STRIPE_PAGES;
    uint32_t nth = range == 0 ? stripe * MATCH_PAGES + page % STRIPE_PAGES : stripe;
    if (nth < table->filled_pages[range])
        id_set_add(&table->reopened, place_by_range(range, nth));
}

void store_init(Store* store, const TableDesc* descs, uint32_t count)
{
    *store = (Store) { .tables = memory_zeroed(count * sizeof(Table)), .table_count = count };
    for (uint32_t i = 0; i < count; i++) {
        store->tables[i].desc = descs[i];
        store->tables[i].has_slack = layout_has_slack(&descs[i].layout);
    }
}

void store_init_plain(Store* store, const TableDesc* descs, uint32_t count)
{
    store_init(store, descs, count);
    for (uint32_t i = 0; i < count; i++)
        store->tables[i].desc.cache_size = 0;
}

void store_free(Store* store)
{
    for (uint32_t i = 0; i < store->table_count; i++) {
        Table* table = &store->tables[i];
        FOR_EACH (page, table->pages) {
            memory_free(page->records);
            memory_free(page->caches);
        }
        ARRAY_FREE(table->pages);
        id_set_free(&table->edited);
        id_set_free(&table->changed);
        id_set_free(&table->reopened);
    }
    memory_free(store->tables);
}

static Page* make_page(Table* table, uint32_t number, uint32_t count)
{
    if (number >= table->pages.count)
        ARRAY_RESIZE(table->pages, number + 1);
    Page* page = &table->pages.items[number];
    page->is_as_stepped = false;
    page->copied = NULL;
    uint32_t needed = table->desc.kind == TABLE_LISTS ? count : MIN(table->desc.id_limit, (uint32_t)PAGE_SLOTS);
    if (needed > page->capacity) {
        page->records = memory_grow(page->records, &page->capacity, needed, table->desc.layout.size);
        if (table->desc.cache_size)
            page->caches = memory_zeroed((size_t)needed * table->desc.cache_size);
    }
    return page;
}

Page* table_edit_page(Table* table, uint32_t page)
{
    id_set_add(&table->edited, page);
    return make_page(table, page, 0);
}

void* table_resize_list(Table* table, uint32_t page, uint32_t count)
{
    id_set_add(&table->edited, page);
    Page* list = make_page(table, page, count);
    list->count = count;
    return list->records;
}

void table_overwrite_page(Table* table, uint32_t page, const void* records, uint32_t count)
{
    Page* target = make_page(table, page, count);
    size_t size = table->desc.layout.size;
    if (count > 0)
        memcpy(target->records, records, count * size);
    if (target->count > count && table->desc.kind != TABLE_LISTS)
        memset(target->records + count * size, 0, (target->count - count) * size);
    target->count = count;
    note_page_may_be_open(table, page);
}

void table_write_list(Table* table, uint32_t page, const void* records, uint32_t count)
{
    id_set_add(&table->edited, page);
    table_overwrite_page(table, page, records, count);
}

void* table_edit(Table* table, uint32_t id)
{
    Page* page = table_edit_page(table, id / PAGE_SLOTS);
    page->count = MAX(page->count, id % PAGE_SLOTS + 1);
    return page->records + (size_t)(id % PAGE_SLOTS) * table->desc.layout.size;
}

const uint64_t ZERO_RECORD[2 * MAX_RECORD_BYTES / sizeof(uint64_t)];

const void* table_read(const Table* table, uint32_t id)
{
    const void* record = table_find(table, id);
    return record ? record : ZERO_RECORD;
}

void table_write(Table* table, uint32_t id, const void* record)
{
    record = record ? record : ZERO_RECORD;
    if (memcmp(table_read(table, id), record, table->desc.layout.size) != 0)
        memcpy(table_edit(table, id), record, table->desc.layout.size);
}

static bool is_free(const Table* table, uint32_t id)
{
    const uint32_t* generation = table_find(table, id);
    return !generation
        || (!generation_is_live(*generation)
            && memory_is_zero(generation + 1, table->desc.layout.size - sizeof *generation));
}

/* The first of a range's pages, from its nth on, that may have room. */
static uint32_t next_open_page(const Table* table, uint32_t range, uint32_t nth)
{
    uint32_t reopened = id_set_next(&table->reopened, place_by_range(range, nth)) - place_by_range(range, 0);
    return MIN(reopened, MAX(nth, table->filled_pages[range]));
}

uint32_t table_find_free(Table* table, uint32_t range, uint32_t skipped)
{
    uint32_t found = 0;
    for (uint32_t nth = 0; nth = next_open_page(table, range, nth), range_page(range, nth) < MAX_PAGES; nth++) {
        uint32_t first = range_page(range, nth) * PAGE_SLOTS;
        for (uint32_t id = first; id < first + PAGE_SLOTS; id++)
            if (is_free(table, id) && found++ == skipped)
                return id;
        if (found == 0) {
            id_set_remove(&table->reopened, place_by_range(range, nth));
            table->filled_pages[range] = MAX(table->filled_pages[range], nth + 1);
        }
    }
    return NO_ID;
}

void table_release(Table* table, uint32_t id, uint32_t generation)
{
    uint32_t* record = table_edit(table, id);
    memset(record, 0, table->desc.layout.size);
    *record = generation;
    note_page_may_be_open(table, id / PAGE_SLOTS);
}

uint32_t table_next_live(const Table* table, uint32_t id)
{
    while (id / PAGE_SLOTS < table->pages.count) {
        const uint32_t* generation = table_find(table, id);
        if (generation && generation_is_live(*generation))
            return id;
        id = generation ? id + 1 : (id / PAGE_SLOTS + 1) * PAGE_SLOTS;
    }
    return NO_ID;
}
