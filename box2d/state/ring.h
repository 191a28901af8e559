/* The ring of saved ticks. Each page has a chain of chunks, newest first, and each saved tick lists the chunks that
 * it added. Saving, hashing and restoring therefore cost what changed, however large the state is. */
#pragma once

#include "box2d/base/share.h"
#include "box2d/state/store.h"

typedef uint64_t HashFunction(const void* bytes, size_t size);

typedef struct {
    uint32_t table, page;
    Chunk* chunk;
} Change;

typedef ARRAY(Change) ChangeList;

/* The low bits of each table's share of the hash. They are enough to say where two states differ. */
typedef struct {
    uint16_t hashes[MAX_TABLES];
} TableHashes;

typedef struct {
    uint32_t tick;
    uint64_t hash;
    TableHashes tables;
    ChangeList changes;
} Frame;

enum { CHUNK_SIZE_CLASSES = 112 };

typedef struct {
    Store* store;
    HashFunction* hash;
    const rtk_threads* threads; /* optional */
    Frame* frames; /* circular */
    uint32_t capacity, oldest, count;
    uint32_t undone_count; /* of frames after those, whose chunks a replay may take back */
    ChangeList undone_changes; /* of the frame that is being saved again */
    ChangeList unfilled; /* within a save: chunks that still lack their records and hash */
    uint64_t hash_sum; /* of every page's newest chunk */
    TableHashes tables;
    Chunk* spare[CHUNK_SIZE_CLASSES];
    size_t allocated_bytes;
} Ring;

void ring_init(Ring* ring, Store* store, uint32_t history_ticks, HashFunction* hash);
void ring_free(Ring* ring);

/* Forgets every saved tick. The next save takes the whole store. */
void ring_clear(Ring* ring);

/* Saves the store as `tick`, which is not before the newest saved one. Returns the state's hash. */
uint64_t ring_save(Ring* ring, uint32_t tick);

/* NULL if the tick was never saved or has left the ring. */
const Frame* ring_frame(const Ring* ring, uint32_t tick);
uint32_t ring_oldest_tick(const Ring* ring);
uint32_t ring_newest_tick(const Ring* ring);

/* Undoes the ticks after a saved one. Pages that then differ from their chunks are left marked as edited. */
void ring_rewind(Ring* ring, uint32_t tick);

/* Whether that is the next of the ticks that were undone. Each stays until it is saved again. */
bool ring_has_undone(const Ring* ring, uint32_t tick);

/* A page as it was at a tick in the ring. Never NULL: a page that did not exist gives an empty chunk. */
const Chunk* page_at(const Page* page, uint32_t tick);

/* A slot as it was at a tick in the ring. As with table_find, NULL stands for zeros. */
const void* table_find_at(const Table* table, uint32_t id, uint32_t tick);
void table_read_at(const Table* table, uint32_t id, uint32_t tick, void* record);

/* Undoes what was written since the last save, in a table from which no cache is built. */
void table_revert(Table* table);

/* What a chunk adds to the state's hash. A sum can be kept up to date one chunk at a time. */
uint64_t chunk_share(uint32_t table, uint32_t page, uint64_t chunk_hash);
