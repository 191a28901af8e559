#include "box2d/state/snapshot.h"

#include "box2d/base/error.h"
#include "box2d/base/hash.h"
#include "box2d/state/layout.h"

#include <stdio.h>
#include <string.h>

static const char MAGIC[4] = { 'R', 'T', 'K', 'S' };

typedef struct {
    char magic[4];
    uint32_t simulation_version;
    uint64_t schema_hash, state_hash;
} Header;

_Static_assert(sizeof(Header) == SNAPSHOT_HEADER_BYTES, "recordings keep this format for good");
_Static_assert(MAX_PAGES <= UINT16_MAX + 1, "a chunk's header must hold every page number");

uint64_t store_schema_hash(const Store* store)
{
    uint64_t hash = 0;
    for (const Table* table = store->tables; table < store->tables + store->table_count; table++)
        hash = layout_hash(&table->desc.layout, hash_text(table->desc.name, hash));
    return hash;
}

/* Which pages to write. */
typedef struct {
    uint32_t tick;
    TableFilter* wants; /* NULL for all */
    const uint32_t* since; /* NULL for those that are not empty; otherwise those that changed after that tick */
} Selection;

/* With no buffer it only measures. */
static size_t write_chunks(const Store* store, Selection selection, uint8_t* buffer)
{
    size_t size = sizeof(Header);
    for (uint32_t t = 0; t < store->table_count; t++) {
        const Table* table = &store->tables[t];
        uint32_t page_count = !selection.wants || selection.wants(t) ? table->pages.count : 0;
        for (uint32_t page = 0; page < page_count; page++) {
            const Chunk* chunk = page_at(&table->pages.items[page], selection.tick);
            size_t bytes = (size_t)chunk->count * table->desc.layout.size;
            if (selection.since ? chunk->tick <= *selection.since : bytes == 0)
                continue;
            if (buffer) {
                ChunkHeader header = { (uint16_t)t, (uint16_t)page, chunk->count };
                memcpy(buffer + size, &header, sizeof header);
                memcpy(buffer + size + sizeof header, chunk->records, bytes);
            }
            size += sizeof(ChunkHeader) + bytes;
        }
    }
    return size;
}

static void write_with_header(const Ring* ring, Selection selection, uint8_t* buffer)
{
    Header header = { .simulation_version = SIMULATION_VERSION,
        .schema_hash = store_schema_hash(ring->store),
        .state_hash = ring_frame(ring, selection.tick)->hash };
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    memcpy(buffer, &header, sizeof header);
    write_chunks(ring->store, selection, buffer);
}

size_t snapshot_write(const Ring* ring, uint32_t tick, void* buffer, size_t capacity)
{
    const Selection all = { .tick = tick };
    size_t size = write_chunks(ring->store, all, NULL);
    if (buffer && size <= capacity)
        write_with_header(ring, all, buffer);
    return size;
}

void snapshot_append(Bytes* to, const Ring* ring, uint32_t tick)
{
    const Selection all = { .tick = tick };
    write_with_header(ring, all, bytes_append(to, NULL, write_chunks(ring->store, all, NULL)));
}

void snapshot_append_part(Bytes* to, const Ring* ring, uint32_t tick, TableFilter* wants)
{
    const Selection some = { tick, wants, NULL };
    uint8_t* part = bytes_append(to, NULL, write_chunks(ring->store, some, NULL));
    memset(part, 0, sizeof(Header));
    write_chunks(ring->store, some, part);
}

/* ---- Abridging ---- */

/* It comes first, so that chunks can be walked with no store at hand. */
typedef struct {
    uint16_t record_sizes[MAX_TABLES];
} Key;

bool snapshot_append_abridged(Bytes* to, const Ring* ring, uint32_t tick, uint32_t since, size_t max_size)
{
    const Selection changed = { tick, NULL, &since };
    size_t size = write_chunks(ring->store, changed, NULL);
    if (sizeof(Key) + size > max_size)
        return false;
    Key key = { 0 };
    for (uint32_t t = 0; t < ring->store->table_count; t++)
        key.record_sizes[t] = (uint16_t)ring->store->tables[t].desc.layout.size;
    bytes_append(to, &key, sizeof key);
    write_with_header(ring, changed, bytes_append(to, NULL, size));
    return true;
}

/* The chunk at the front of some. */
typedef struct {
    uint32_t place; /* in the order of a snapshot; UINT32_MAX if none is left */
    size_t size; /* with its header */
} Front;

static Front front_of(const Key* key, const uint8_t* at, const uint8_t* end)
{
    ChunkHeader header;
    if (at == end)
        return (Front) { UINT32_MAX, 0 };
    memcpy(&header, at, sizeof header);
    return (Front) { (uint32_t)header.table << 16 | header.page,
        sizeof header + (size_t)header.count * key->record_sizes[header.table] };
}

void snapshot_append_filled_in(
    Bytes* to, const uint8_t* abridged, size_t abridged_size, const uint8_t* earlier, size_t earlier_size)
{
    Key key;
    memcpy(&key, abridged, sizeof key);
    ARRAY_RESERVE(*to, to->count + (uint32_t)(abridged_size + earlier_size));
    bytes_append(to, abridged + sizeof key, sizeof(Header));
    const uint8_t *changed = abridged + sizeof key + sizeof(Header), *changed_end = abridged + abridged_size;
    const uint8_t *kept = earlier + sizeof(Header), *kept_end = earlier + earlier_size;
    while (changed < changed_end || kept < kept_end) {
        Front new = front_of(&key, changed, changed_end), old = front_of(&key, kept, kept_end);
        if (old.place < new.place)
            bytes_append(to, kept, old.size);
        else if (new.size > sizeof(ChunkHeader))
            bytes_append(to, changed, new.size);
        kept += old.place <= new.place ? old.size : 0;
        changed += new.place <= old.place ? new.size : 0;
    }
}

/* ---- Reading ---- */

static bool check_header(const Store* store, const Header* header, rtk_error* error)
{
    if (memcmp(header->magic, MAGIC, sizeof MAGIC) != 0)
        return FAIL(error, RTK_ERROR_FORMAT, "this is not a retick snapshot");
    if (header->simulation_version != SIMULATION_VERSION)
        return FAIL(error, RTK_ERROR_VERSION, "the snapshot is of simulation version %u, and this build runs %d",
            header->simulation_version, SIMULATION_VERSION);
    if (header->schema_hash != store_schema_hash(store))
        return FAIL(error, RTK_ERROR_VERSION, "the snapshot was made with other field tables");
    return true;
}

static bool fits_table(const Table* table, ChunkHeader chunk)
{
    uint32_t first_id = (uint32_t)chunk.page * PAGE_SLOTS;
    if (chunk.count == 0 || first_id >= table->desc.id_limit)
        return false;
    return table->desc.kind == TABLE_LISTS || chunk.count <= MIN(table->desc.id_limit - first_id, (uint32_t)PAGE_SLOTS);
}

/* An unused slot holds zeros, which need not be in range. */
static bool is_unused(const Table* table, const uint8_t* record)
{
    size_t skipped = table->desc.kind == TABLE_OBJECTS ? sizeof(uint32_t) : 0;
    bool is_live = table->desc.kind == TABLE_OBJECTS && generation_is_live(record[0]);
    return table->desc.kind != TABLE_LISTS && !is_live
        && memory_is_zero(record + skipped, table->desc.layout.size - skipped);
}

static void name_record(const Table* table, uint32_t page, uint32_t index, char* text, size_t capacity)
{
    if (table->desc.kind == TABLE_LISTS)
        (void)snprintf(text, capacity, "%s %u of page %u", table->desc.name, index, page);
    else if (table->desc.id_limit == 1)
        (void)snprintf(text, capacity, "%s", table->desc.name);
    else
        (void)snprintf(text, capacity, "%s %u", table->desc.name, page * PAGE_SLOTS + index);
}

static bool check_records(const Store* store, rtk_error* error)
{
    for (const Table* table = store->tables; table < store->tables + store->table_count; table++)
        for (uint32_t page = 0; page < table->pages.count; page++)
            for (uint32_t i = 0; i < table->pages.items[page].count; i++) {
                const uint8_t* record = table->pages.items[page].records + (size_t)i * table->desc.layout.size;
                if (is_unused(table, record) || layout_check_record(&table->desc.layout, record, error))
                    continue;
                char name[128];
                name_record(table, page, i, name, sizeof name);
                return FAIL_AT(error, "%s", name);
            }
    return true;
}

bool snapshot_read(Store* store, HashFunction* hash, const void* snapshot, size_t size, rtk_error* error)
{
    const uint8_t* bytes = snapshot;
    Header header;
    if (!snapshot || size < sizeof header)
        return FAIL(error, RTK_ERROR_FORMAT, "%zu bytes are too few for a snapshot", snapshot ? size : 0);
    memcpy(&header, bytes, sizeof header);
    if (!check_header(store, &header, error))
        return false;

    uint64_t hash_sum = 0, next_place = 0;
    for (size_t at = sizeof header; at < size;) {
        ChunkHeader chunk;
        if (size - at < sizeof chunk)
            return FAIL(error, RTK_ERROR_FORMAT, "the snapshot is cut short at byte %zu", at);
        memcpy(&chunk, bytes + at, sizeof chunk);
        uint64_t place = (uint64_t)chunk.table << 16 | chunk.page;
        if (place < next_place || chunk.table >= store->table_count || !fits_table(&store->tables[chunk.table], chunk))
            return FAIL(error, RTK_ERROR_FORMAT, "the chunk at byte %zu is out of order or fits no table", at);
        Table* table = &store->tables[chunk.table];
        at += sizeof chunk;
        if (chunk.count > (size - at) / table->desc.layout.size)
            return FAIL(error, RTK_ERROR_FORMAT, "the snapshot is cut short at byte %zu", at);
        size_t chunk_size = (size_t)chunk.count * table->desc.layout.size;
        table_overwrite_page(table, chunk.page, bytes + at, chunk.count);
        hash_sum += chunk_share(chunk.table, chunk.page, hash(bytes + at, chunk_size));
        at += chunk_size;
        next_place = place + 1;
    }
    if (hash_sum != header.state_hash)
        return FAIL(error, RTK_ERROR_FORMAT, "the snapshot is damaged: its contents do not match its hash");
    return check_records(store, error);
}

static bool describe_page_difference(
    const Table* table, uint32_t number, const Page* a, const Page* b, char* text, size_t capacity)
{
    static const uint8_t zeros[2 * MAX_RECORD_BYTES];
    size_t size = table->desc.layout.size;
    for (uint32_t i = 0; i < MAX(a->count, b->count); i++) {
        const uint8_t* left = i < a->count ? a->records + i * size : zeros;
        const uint8_t* right = i < b->count ? b->records + i * size : zeros;
        char name[128], difference[320];
        if (layout_describe_difference(&table->desc.layout, left, right, difference, sizeof difference)) {
            name_record(table, number, i, name, sizeof name);
            (void)snprintf(text, capacity, "%s: %s", name, difference);
            return true;
        }
    }
    return false;
}

bool store_describe_difference(const Store* a, const Store* b, char* text, size_t capacity)
{
    /* The game's tables come last, and a difference there is more often the cause than the effect. */
    for (uint32_t t = a->table_count; t-- > 0;) {
        const Table *left = &a->tables[t], *right = &b->tables[t];
        for (uint32_t page = 0; page < MAX(left->pages.count, right->pages.count); page++)
            if (describe_page_difference(left, page, table_page(left, page), table_page(right, page), text, capacity))
                return true;
    }
    return false;
}
