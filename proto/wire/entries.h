/* What a feed is made of. */
#pragma once

#include "box2d/base/random.h"
#include "proto/wire/schema.h"

typedef enum {
    ENTRY_TICK, /* the inputs that changed, and the end of a final tick */
    ENTRY_INPUTS, /* the same without the end, for when they do not fit in one entry */
    ENTRY_NOTICE,
    ENTRY_EVENT,
    ENTRY_SLICE, /* the next part of a snapshot, as a zstd frame */
    ENTRY_CONTROL,
    ENTRY_KIND_COUNT
} EntryKind;

enum { SLICE_BYTES = 64 << 10, MAX_ENTRY_BYTES = 2 * SLICE_BYTES, MAX_SNAPSHOT_BYTES = 1 << 30 };

typedef struct {
    EntryKind kind;
    const uint8_t* bytes;
    uint32_t size;
} Entry;

void entry_write(Bytes* to, Entry entry);

typedef enum { ENTRY_GOOD, ENTRY_UNFINISHED, ENTRY_BAD } EntryResult;

/* Moves `at` past a good one. */
EntryResult entry_read(const uint8_t* bytes, uint32_t size, uint32_t* at, Entry* entry);

/* ---- Ticks ---- */

/* `before` has the inputs that the reader holds by then. */
void tick_write(Bytes* to, const Schema* schema, const TickInput* before, const TickInput* tick);

/* Brings a reader whose inputs are zeros up to these, and ends no tick. */
void inputs_write(Bytes* to, const Schema* schema, const TickInput* tick);

/* Applies an entry of one of the first three kinds. The caller clears the notices after each whole tick. */
bool tick_read(Entry entry, const Schema* schema, TickInput* tick);

/* One hash of every final tick so far, so that a message need carry only the latest. */
static inline uint64_t running_hash_after(uint64_t before, uint64_t state_hash)
{
    return scramble(before + state_hash);
}

/* ---- Events ---- */

void event_write(Bytes* to, const Schema* schema, uint32_t tick, const GameEvent* event);

/* `tick` is a recent one on entry. */
bool event_read(Entry entry, const Schema* schema, uint32_t* tick, GameEvent* event);
