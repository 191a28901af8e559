/* A saved tick as bytes: a header, then every chunk that is not empty, in order of table and page. */
#pragma once

#include "box2d/state/ring.h"

/* Raised whenever the same inputs would give another state. */
enum { SIMULATION_VERSION = 1 };

enum { SNAPSHOT_HEADER_BYTES = 24 };

/* Its records follow. */
typedef struct {
    uint16_t table, page;
    uint32_t count;
} ChunkHeader;

/* Covers every table's name and fields. Two stores can exchange snapshots if theirs are equal. */
uint64_t store_schema_hash(const Store* store);

/* Returns the size, and writes the snapshot if it fits. The tick must be in the ring. */
size_t snapshot_write(const Ring* ring, uint32_t tick, void* buffer, size_t capacity);

void snapshot_append(Bytes* to, const Ring* ring, uint32_t tick);

typedef bool TableFilter(uint32_t table);

/* Of some tables only, and with a header of zeros: it can be looked at, but not loaded. */
void snapshot_append_part(Bytes* to, const Ring* ring, uint32_t tick, TableFilter* wants);

/* Of only the pages that changed after an earlier tick, which no rollback has since rewritten. Returns false, and
 * appends nothing, if that comes to over `max_size`. */
bool snapshot_append_abridged(Bytes* to, const Ring* ring, uint32_t tick, uint32_t since, size_t max_size);

/* The whole snapshot that an abridged one stands for, given that of the earlier tick. Both are trusted. */
void snapshot_append_filled_in(
    Bytes* to, const uint8_t* abridged, size_t abridged_size, const uint8_t* earlier, size_t earlier_size);

/* Fills an empty store, checking the framing, the hash and every field. References between records are the caller's
 * to check. */
bool snapshot_read(Store* store, HashFunction* hash, const void* snapshot, size_t size, rtk_error* error);

/* Names the first value in which two stores with the same tables differ. Returns whether there is one. */
bool store_describe_difference(const Store* a, const Store* b, char* text, size_t capacity);
