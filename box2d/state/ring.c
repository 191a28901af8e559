#include "box2d/state/ring.h"

#include "box2d/base/random.h"
#include "box2d/state/layout.h"

#include <string.h>

enum { LEAST_SHARED_CHUNKS = 16 };

/* Chunks are recycled by size, four sizes to each doubling, so that a steady tick allocates nothing. */
static size_t class_bytes(uint32_t size_class)
{
    return (size_t)(4 + size_class % 4) << (4 + size_class / 4);
}

static uint32_t class_for(size_t bytes)
{
    size_t last = MAX(bytes, (size_t)65) - 1;
    uint32_t top_bit = 63 - (uint32_t)__builtin_clzll(last);
    return (top_bit - 6) * 4 + (uint32_t)(last >> (top_bit - 2) & 3) + 1;
}

/* Lists grow and shrink, so by itself each class would keep as many chunks as it had ever needed at once. */
enum { NEIGHBOURING_CLASSES = 4 };

/* From the first class in that range that has one, or NULL. */
static Chunk* take_spare(Ring* ring, uint32_t first_class, uint32_t end_class)
{
    for (uint32_t size_class = first_class; size_class < MIN(end_class, (uint32_t)CHUNK_SIZE_CLASSES); size_class++) {
        Chunk* chunk = ring->spare[size_class];
        if (chunk) {
            ring->spare[size_class] = chunk->older;
            return chunk;
        }
    }
    return NULL;
}

static Chunk* take_chunk(Ring* ring, size_t record_bytes)
{
    uint32_t size_class = class_for(sizeof(Chunk) + record_bytes);
    Chunk* chunk = take_spare(ring, size_class, size_class + NEIGHBOURING_CLASSES + 1);
    if (chunk)
        return chunk;
    Chunk* outgrown = take_spare(ring, size_class - MIN(size_class, (uint32_t)NEIGHBOURING_CLASSES), size_class);
    ring->allocated_bytes += class_bytes(size_class) - (outgrown ? class_bytes(outgrown->size_class) : 0);
    memory_free(outgrown);
    chunk = memory_allocate(class_bytes(size_class));
    chunk->size_class = size_class;
    return chunk;
}

/* Takes the first chunk off a chain. */
static void drop_chunk(Ring* ring, Chunk** chain)
{
    Chunk* chunk = *chain;
    *chain = chunk->older;
    chunk->older = ring->spare[chunk->size_class];
    ring->spare[chunk->size_class] = chunk;
}

uint64_t chunk_share(uint32_t table, uint32_t page, uint64_t chunk_hash)
{
    return scramble(chunk_hash + scramble(((uint64_t)table << 32 | page) + 1));
}

static uint64_t share_of(uint32_t table, uint32_t page, const Chunk* chunk)
{
    return chunk && chunk->count > 0 ? chunk_share(table, page, chunk->hash) : 0;
}

static Frame* nth_frame(const Ring* ring, uint32_t nth)
{
    uint32_t index = ring->oldest + nth;
    return &ring->frames[index < ring->capacity ? index : index - ring->capacity];
}

void ring_init(Ring* ring, Store* store, uint32_t history_ticks, HashFunction* hash)
{
    *ring = (Ring) { .store = store, .hash = hash, .capacity = history_ticks + 1 };
    ring->frames = memory_zeroed(ring->capacity * sizeof(Frame));
}

/* Those of one tick, which is the oldest that was undone. A replay may have taken some back. */
static void drop_undone(Ring* ring, const ChangeList* changes)
{
    FOR_EACH (change, *changes) {
        Page* page = &ring->store->tables[change->table].pages.items[change->page];
        if (page->undone == change->chunk)
            drop_chunk(ring, &page->undone);
    }
}

static void drop_all_undone(Ring* ring)
{
    for (uint32_t i = 0; i < ring->undone_count; i++)
        drop_undone(ring, &nth_frame(ring, ring->count + i)->changes);
    ring->undone_count = 0;
}

bool ring_has_undone(const Ring* ring, uint32_t tick)
{
    return ring->undone_count > 0 && nth_frame(ring, ring->count)->tick == tick;
}

void ring_clear(Ring* ring)
{
    drop_all_undone(ring);
    for (Table* table = ring->store->tables; table < ring->store->tables + ring->store->table_count; table++)
        for (uint32_t page = 0; page < table->pages.count; page++)
            while (table->pages.items[page].saved) {
                drop_chunk(ring, &table->pages.items[page].saved);
                id_set_add(&table->edited, page);
                id_set_add(&table->changed, page);
            }
    ring->count = 0;
    ring->hash_sum = 0;
    ring->tables = (TableHashes) { 0 };
}

void ring_free(Ring* ring)
{
    ring_clear(ring);
    for (uint32_t i = 0; i < CHUNK_SIZE_CLASSES; i++)
        while (ring->spare[i]) {
            Chunk* chunk = ring->spare[i];
            ring->spare[i] = chunk->older;
            memory_free(chunk);
        }
    for (uint32_t i = 0; i < ring->capacity; i++)
        ARRAY_FREE(ring->frames[i].changes);
    ARRAY_FREE(ring->undone_changes);
    ARRAY_FREE(ring->unfilled);
    memory_free(ring->frames);
}

/* The oldest frame is never undone, so it needs nothing that its chunks replaced. */
static void make_oldest(Ring* ring, Frame* frame)
{
    FOR_EACH (change, frame->changes)
        while (change->chunk->older)
            drop_chunk(ring, &change->chunk->older);
    frame->changes.count = 0;
}

static Frame* frame_for(Ring* ring, uint32_t tick)
{
    if (ring->count > 0 && ring_newest_tick(ring) == tick)
        return nth_frame(ring, ring->count - 1);
    if (ring_has_undone(ring, tick)) {
        ChangeList spare = ring->undone_changes;
        ring->undone_changes = nth_frame(ring, ring->count)->changes;
        nth_frame(ring, ring->count)->changes = spare;
        ring->undone_count--;
    } else {
        drop_all_undone(ring);
    }
    if (ring->count == ring->capacity) {
        ring->oldest = ring->oldest + 1 < ring->capacity ? ring->oldest + 1 : 0;
        if (--ring->count > 0)
            make_oldest(ring, nth_frame(ring, 0));
    }
    Frame* frame = nth_frame(ring, ring->count++);
    frame->tick = tick;
    frame->changes.count = 0;
    return frame;
}

/* Equal states must have equal bytes, whatever was written on the way to them. */
static void make_canonical(const Table* table, Page* page)
{
    size_t size = table->desc.layout.size;
    for (uint32_t i = 0; table->has_slack && i < page->count; i++)
        layout_clean_record(&table->desc.layout, page->records + i * size);
    while (table->desc.kind != TABLE_LISTS && page->count > 0
        && memory_is_zero(page->records + (page->count - 1) * size, size))
        page->count--;
}

static bool holds(const Chunk* chunk, const Page* page, size_t size)
{
    return chunk->count == page->count && (size == 0 || memcmp(chunk->records, page->records, size) == 0);
}

static void add_to_hash(Ring* ring, uint32_t table, uint64_t share)
{
    ring->hash_sum += share;
    ring->tables.hashes[table] += (uint16_t)share;
}

/* A replay that comes out the same need not copy or hash it again. */
static Chunk* chunk_for(Ring* ring, uint32_t table, uint32_t number, size_t size, uint32_t tick)
{
    Page* page = &ring->store->tables[table].pages.items[number];
    Chunk* chunk = page->undone;
    if (chunk && chunk->tick == tick && (page->copied == chunk || holds(chunk, page, size))) {
        page->undone = chunk->older;
        add_to_hash(ring, table, share_of(table, number, chunk));
        return chunk;
    }
    chunk = take_chunk(ring, size);
    chunk->tick = tick;
    chunk->count = page->count;
    chunk->hash = 0;
    if (size > 0)
        ARRAY_PUSH(ring->unfilled) = (Change) { table, number, chunk };
    return chunk;
}

static void fill_chunks(void* context, Share share)
{
    const Ring* ring = context;
    for (uint32_t i = share.first; i < share.end; i++) {
        const Change* change = &ring->unfilled.items[i];
        const Table* table = &ring->store->tables[change->table];
        const Page* page = &table->pages.items[change->page];
        const size_t size = (size_t)page->count * table->desc.layout.size;
        change->chunk->hash = ring->hash(page->records, size);
        memcpy(change->chunk->records, page->records, size);
    }
}

static void save_page(Ring* ring, Frame* frame, uint32_t table_number, uint32_t page_number)
{
    Table* table = &ring->store->tables[table_number];
    Page* page = &table->pages.items[page_number];
    make_canonical(table, page);
    size_t size = (size_t)page->count * table->desc.layout.size;
    Chunk* last = page->saved;
    if (last ? holds(last, page, size) : size == 0)
        return;

    Chunk* chunk = chunk_for(ring, table_number, page_number, size, frame->tick);
    chunk->older = last;
    page->saved = chunk;
    id_set_add(&table->changed, page_number);
    add_to_hash(ring, table_number, 0 - share_of(table_number, page_number, last));

    if (last && last->tick == frame->tick)
        FOR_EACH (change, frame->changes)
            if (change->chunk == last) {
                change->chunk = chunk;
                drop_chunk(ring, &chunk->older);
                return;
            }
    ARRAY_PUSH(frame->changes) = (Change) { table_number, page_number, chunk };
}

uint64_t ring_save(Ring* ring, uint32_t tick)
{
    Frame* frame = frame_for(ring, tick);
    for (uint32_t table = 0; table < ring->store->table_count; table++) {
        IdSet* edited = &ring->store->tables[table].edited;
        FOR_EACH_ID (page, edited) {
            save_page(ring, frame, table, page);
            id_set_remove(edited, page);
        }
    }
    share_out(ring->threads, ring->unfilled.count, LEAST_SHARED_CHUNKS, fill_chunks, ring);
    FOR_EACH (change, ring->unfilled)
        add_to_hash(ring, change->table, share_of(change->table, change->page, change->chunk));
    ring->unfilled.count = 0;
    drop_undone(ring, &ring->undone_changes);
    ring->undone_changes.count = 0;
    if (ring->count == 1)
        make_oldest(ring, frame);
    frame->hash = ring->hash_sum;
    frame->tables = ring->tables;
    return frame->hash;
}

const Frame* ring_frame(const Ring* ring, uint32_t tick)
{
    for (uint32_t nth = ring->count; nth-- > 0 && nth_frame(ring, nth)->tick >= tick;)
        if (nth_frame(ring, nth)->tick == tick)
            return nth_frame(ring, nth);
    return NULL;
}

uint32_t ring_oldest_tick(const Ring* ring)
{
    return nth_frame(ring, 0)->tick;
}

uint32_t ring_newest_tick(const Ring* ring)
{
    return nth_frame(ring, ring->count - 1)->tick;
}

void ring_rewind(Ring* ring, uint32_t tick)
{
    drop_all_undone(ring);
    for (; ring_newest_tick(ring) > tick; ring->count--, ring->undone_count++) {
        const Frame* frame = nth_frame(ring, ring->count - 1);
        FOR_EACH (change, frame->changes) {
            Table* table = &ring->store->tables[change->table];
            Page* page = &table->pages.items[change->page];
            page->saved = change->chunk->older;
            change->chunk->older = page->undone;
            page->undone = change->chunk;
            id_set_add(&table->edited, change->page);
            id_set_add(&table->changed, change->page);
        }
    }
    ring->hash_sum = nth_frame(ring, ring->count - 1)->hash;
    ring->tables = nth_frame(ring, ring->count - 1)->tables;
}

const Chunk* page_at(const Page* page, uint32_t tick)
{
    static const Chunk empty;
    const Chunk* chunk = page->saved;
    while (chunk && chunk->tick > tick)
        chunk = chunk->older;
    return chunk ? chunk : &empty;
}

const void* table_find_at(const Table* table, uint32_t id, uint32_t tick)
{
    const Chunk* chunk = page_at(table_page(table, id / PAGE_SLOTS), tick);
    return id % PAGE_SLOTS < chunk->count ? chunk->records + (size_t)(id % PAGE_SLOTS) * table->desc.layout.size : NULL;
}

void table_read_at(const Table* table, uint32_t id, uint32_t tick, void* record)
{
    const void* found = table_find_at(table, id, tick);
    if (found)
        memcpy(record, found, table->desc.layout.size);
    else
        memset(record, 0, table->desc.layout.size);
}

void table_revert(Table* table)
{
    FOR_EACH_ID (page, &table->edited) {
        const Chunk* chunk = page_at(table_page(table, page), UINT32_MAX);
        table_overwrite_page(table, page, chunk->records, chunk->count);
        id_set_remove(&table->edited, page);
    }
}
