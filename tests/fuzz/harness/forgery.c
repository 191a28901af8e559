#include "tests/fuzz/harness/forgery.h"

#include "box2d/base/hash.h"

#include <string.h>

void set_snapshot_hash(uint8_t* snapshot, size_t size, uint64_t hash)
{
    if (size >= SNAPSHOT_HEADER_BYTES)
        memcpy(snapshot + SNAPSHOT_HEADER_BYTES - sizeof hash, &hash, sizeof hash);
}

void mend_snapshot(uint8_t* snapshot, size_t size, const Store* store)
{
    uint64_t hash = 0;
    ChunkHeader chunk;
    for (size_t at = SNAPSHOT_HEADER_BYTES; at + sizeof chunk <= size;) {
        memcpy(&chunk, snapshot + at, sizeof chunk);
        at += sizeof chunk;
        size_t length =
            chunk.table < store->table_count ? (size_t)chunk.count * store->tables[chunk.table].desc.layout.size : size;
        if (length > size - at)
            break;
        hash += chunk_share(chunk.table, chunk.page, hash_bytes(snapshot + at, length, 0));
        at += length;
    }
    set_snapshot_hash(snapshot, size, hash);
}
