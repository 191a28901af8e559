#include "proto/record/still.h"

#include "box2d/base/bytes.h"
#include "box2d/base/error.h"
#include "box2d/base/hash.h"
#include "box2d/state/snapshot.h"

void still_free(Still* still)
{
    FOR_EACH (leaf, still->leaves)
        memory_free(leaf->records);
    ARRAY_FREE(still->leaves);
    *still = (Still) { 0 };
}

uint32_t still_place_of(const Still* still, uint32_t table, uint32_t page)
{
    uint32_t low = 0;
    for (uint32_t high = still->leaves.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const Leaf* leaf = &still->leaves.items[middle];
        if (leaf->table < table || (leaf->table == table && leaf->page < page))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Leaf* still_leaf(const Still* still, uint32_t table, uint32_t page)
{
    uint32_t place = still_place_of(still, table, page);
    const Leaf* leaf = place < still->leaves.count ? &still->leaves.items[place] : NULL;
    return leaf && leaf->table == table && leaf->page == page ? leaf : NULL;
}

bool record_is_used(const TableInfo* table, const uint8_t* record)
{
    return table->kind == TABLE_LISTS
        || (table->kind == TABLE_OBJECTS ? generation_is_live(load_u32(record))
                                         : !memory_is_zero(record, table->layout.size));
}

const uint8_t* still_record(const Still* still, uint32_t table, uint32_t id)
{
    const Leaf* leaf = still_leaf(still, table, id / PAGE_SLOTS);
    if (!leaf || id % PAGE_SLOTS >= leaf->count)
        return NULL;
    const uint8_t* record = leaf->records + (size_t)(id % PAGE_SLOTS) * still_table(still, table)->layout.size;
    return record_is_used(still_table(still, table), record) ? record : NULL;
}

static uint64_t share_of(const Still* still, const Leaf* leaf)
{
    size_t size = (size_t)leaf->count * still_table(still, leaf->table)->layout.size;
    return size ? chunk_share(leaf->table, leaf->page, hash_bytes(leaf->records, size, 0)) : 0;
}

static Leaf* make_leaf(Still* still, uint32_t table, uint32_t page)
{
    uint32_t place = still_place_of(still, table, page);
    if (!still_leaf(still, table, page)) {
        ARRAY_RESIZE(still->leaves, still->leaves.count + 1);
        memmove(still->leaves.items + place + 1, still->leaves.items + place,
            (still->leaves.count - 1 - place) * sizeof(Leaf));
        still->leaves.items[place] = (Leaf) { table, page, 0, NULL };
    }
    return &still->leaves.items[place];
}

/* A snapshot is a patch to nothing. Both are in order of table and page. */
static bool apply_chunks(Still* still, const Bytes* chunks, size_t at, rtk_error* error)
{
    for (uint64_t next_place = 0; at < chunks->count;) {
        ChunkHeader head = { UINT16_MAX, 0, 0 };
        if (chunks->count - at >= sizeof head)
            memcpy(&head, chunks->items + at, sizeof head);
        const TableInfo* table = head.table < still->description->tables.count ? still_table(still, head.table) : NULL;
        uint64_t place = (uint64_t)head.table << 16 | head.page;
        if (!table || place < next_place || head.count > (chunks->count - at - sizeof head) / table->layout.size
            || (table->kind != TABLE_LISTS && head.count > PAGE_SLOTS))
            return FAIL(
                error, RTK_ERROR_FORMAT, "the chunk at byte %zu is cut short, out of order or fits no table", at);
        size_t size = (size_t)head.count * table->layout.size;
        uint8_t* records = memcpy(memory_allocate(size + 1), chunks->items + at + sizeof head, size);
        Leaf* leaf = make_leaf(still, head.table, head.page);
        for (size_t i = 0; i < (size_t)MIN(leaf->count, head.count) * table->layout.size; i++)
            records[i] ^= leaf->records[i];
        still->hash -= share_of(still, leaf);
        memory_free(leaf->records);
        *leaf = (Leaf) { head.table, head.page, head.count, records };
        still->hash += share_of(still, leaf);
        at += sizeof head + size;
        next_place = place + 1;
    }
    return true;
}

bool still_from_snapshot(
    Still* still, const Description* description, uint32_t tick, const Bytes* snapshot, rtk_error* error)
{
    still_free(still);
    *still = (Still) { .description = description, .tick = tick };
    return apply_chunks(still, snapshot, SNAPSHOT_HEADER_BYTES, error);
}

bool still_from_keyframe(Still* still, Recording* recording, const StoredKeyframe* keyframe, rtk_error* error)
{
    Bytes snapshot = { 0 };
    const Description* description = recording_description(recording, keyframe->epoch, error);
    bool is_good = description && block_unpack(keyframe->block, &snapshot, error)
        && still_from_snapshot(still, description, keyframe->tick, &snapshot, error)
        && (still->hash == keyframe->hash || FAIL(error, RTK_ERROR_FORMAT, "its contents do not match its hash"));
    ARRAY_FREE(snapshot);
    return is_good || FAIL_AT(error, "the keyframe of tick %u", keyframe->tick);
}

bool still_patch(Still* still, const StoredTick* next, rtk_error* error)
{
    Bytes patch = { 0 };
    still->tick = next->row.tick;
    bool is_good =
        (!next->patch.kind || (block_unpack(next->patch, &patch, error) && apply_chunks(still, &patch, 0, error)))
        && (still->hash == next->row.hash || FAIL(error, RTK_ERROR_FORMAT, "it does not match its hash"));
    ARRAY_FREE(patch);
    return is_good || FAIL_AT(error, "the view of tick %u", next->row.tick);
}
