/* All of a match's state: tables of plain records, cut into pages by id. The live records are the state itself, and
 * whoever writes one goes through an `edit` call, which is how a save knows what changed. */
#pragma once

#include "box2d/base/id_set.h"

#include <retick/field.h>

enum {
    MAX_IDS = 1 << 20,
    MAX_PAGES = MAX_IDS / PAGE_SLOTS,
    MAX_TABLES = 96,
    /* Range 0 is the match's, and each player slot has one more. */
    PLAYER_RANGES = 64,
    RANGE_COUNT = 1 + PLAYER_RANGES,
};

typedef enum {
    /* A record for each id, which starts with a generation: odd while the slot is in use. */
    TABLE_OBJECTS,
    /* A record for each id, all zeros until it is written. */
    TABLE_SLOTS,
    /* Any number of records on each page. */
    TABLE_LISTS,
} TableKind;

typedef struct {
    const char* name;
    TableKind kind;
    rtk_layout layout;
    uint32_t id_limit;
    uint32_t cache_size; /* bytes kept beside each record, outside the state */
} TableDesc;

/* A page as it was saved. It stands for every tick until a newer one, which is how ticks share it. */
typedef struct Chunk {
    struct Chunk* older;
    uint64_t hash;
    uint32_t tick, count, size_class;
    _Alignas(8) uint8_t records[];
} Chunk;

typedef struct {
    uint8_t* records; /* never moves, except in a table of lists */
    uint8_t* caches; /* never moves */
    Chunk* saved;
    Chunk* undone; /* by the last rewind, and oldest first */
    const Chunk* copied; /* a chunk that it is known to equal; any edit clears this */
    uint32_t count; /* every slot from here on is zero */
    uint32_t capacity;
    bool is_as_stepped; /* a step sets this, and any edit clears it */
} Page;

typedef struct {
    TableDesc desc;
    bool has_slack;
    ARRAY(Page) pages;
    IdSet edited; /* page numbers, since the last save */
    IdSet changed; /* those whose newest chunk was replaced; whoever follows the state takes them out */
    uint32_t filled_pages[RANGE_COUNT]; /* how many of each range's first pages have been found full */
    IdSet reopened; /* those of them that may have room again, by range and then by page */
} Table;

typedef struct {
    Table* tables;
    uint32_t table_count;
} Store;

void store_init(Store* store, const TableDesc* descs, uint32_t count);

/* With no caches beside its records. */
void store_init_plain(Store* store, const TableDesc* descs, uint32_t count);

void store_free(Store* store);

/* Makes the page if it is new, and notes the change. */
Page* table_edit_page(Table* table, uint32_t page);

/* Sets how many records a page of a list table holds. */
void* table_resize_list(Table* table, uint32_t page, uint32_t count);

void table_write_list(Table* table, uint32_t page, const void* records, uint32_t count);

/* Replaces a page's records, without noting a change. */
void table_overwrite_page(Table* table, uint32_t page, const void* records, uint32_t count);

void* table_edit(Table* table, uint32_t id);

/* An empty page if there is none. */
static inline const Page* table_page(const Table* table, uint32_t page)
{
    static const Page empty;
    return page < table->pages.count ? &table->pages.items[page] : &empty;
}

/* NULL stands for a record of zeros. */
static inline void* table_find(const Table* table, uint32_t id)
{
    const Page* page = table_page(table, id / PAGE_SLOTS);
    return id % PAGE_SLOTS < page->count ? page->records + (size_t)(id % PAGE_SLOTS) * table->desc.layout.size : NULL;
}

extern const uint64_t ZERO_RECORD[];

/* For tables in which most slots are never written. */
const void* table_read(const Table* table, uint32_t id);

/* Leaves the page alone if it holds this already. NULL writes zeros. */
void table_write(Table* table, uint32_t id, const void* record);

/* ---- Tables of objects ---- */

static inline bool generation_is_live(uint32_t generation)
{
    return generation & 1;
}

static inline uint32_t table_generation(const Table* table, uint32_t id)
{
    const uint32_t* generation = table_find(table, id);
    return generation ? *generation : 0;
}

static inline bool table_holds(const Table* table, uint32_t id, uint32_t generation)
{
    return generation_is_live(generation) && table_generation(table, id) == generation;
}

/* The lowest free id of a range after `skipped` others, or NO_ID. A slot is free when it is not live and holds nothing
 * but its generation. */
uint32_t table_find_free(Table* table, uint32_t range, uint32_t skipped);

/* Empties a slot and leaves it this generation, which is not a live one. */
void table_release(Table* table, uint32_t id, uint32_t generation);

/* The first live id at or after `id`, or NO_ID. */
uint32_t table_next_live(const Table* table, uint32_t id);

#define FOR_EACH_LIVE(id, table)                                                                                       \
    for (uint32_t id = table_next_live(table, 0); id != NO_ID; id = table_next_live(table, id + 1))

/* Ranges are interleaved so that page directories stay short however ids are spread. In each stripe the first
 * pages are the match's, and then each player has one. */
enum { MATCH_PAGES = 64, STRIPE_PAGES = MATCH_PAGES + PLAYER_RANGES };

static inline uint32_t range_of_id(uint32_t id)
{
    uint32_t place = id / PAGE_SLOTS % STRIPE_PAGES;
    return place < MATCH_PAGES ? 0 : 1 + place - MATCH_PAGES;
}

/* The number of a range's nth page, which is MAX_PAGES or more once the range is used up. */
static inline uint32_t range_page(uint32_t range, uint32_t nth)
{
    return range == 0 ? nth / MATCH_PAGES * STRIPE_PAGES + nth % MATCH_PAGES
                      : nth * STRIPE_PAGES + MATCH_PAGES + range - 1;
}
