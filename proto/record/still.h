/* One tick's state, as a recording's own header describes it. It needs no game, and no particular version of the
 * simulation, so its values have not been checked against any range. */
#pragma once

#include "proto/record/recording.h"

typedef struct {
    uint32_t table, page, count;
    uint8_t* records;
} Leaf;

/* A zeroed one is empty. */
typedef struct {
    const Description* description;
    uint32_t tick;
    uint64_t hash; /* of what it holds */
    ARRAY(Leaf) leaves; /* in order of table and page */
} Still;

void still_free(Still* still);

/* Each replaces what it held. */
bool still_from_snapshot(
    Still* still, const Description* description, uint32_t tick, const Bytes* snapshot, rtk_error* error);
bool still_from_keyframe(Still* still, Recording* recording, const StoredKeyframe* keyframe, rtk_error* error);

/* Of a view: moves on to the next tick of its recording. */
bool still_patch(Still* still, const StoredTick* next, rtk_error* error);

/* The place of the first leaf of a table at or after a page. */
uint32_t still_place_of(const Still* still, uint32_t table, uint32_t page);

/* NULL if it has none. */
const Leaf* still_leaf(const Still* still, uint32_t table, uint32_t page);

/* NULL for a slot that is all zeros or an object that is gone, and for the table NO_ID. */
const uint8_t* still_record(const Still* still, uint32_t table, uint32_t id);

static inline const TableInfo* still_table(const Still* still, uint32_t table)
{
    return &still->description->tables.items[table];
}

/* Whether a record holds anything. One of a list always does. */
bool record_is_used(const TableInfo* table, const uint8_t* record);
