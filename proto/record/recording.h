/* A recording that has been checked and indexed. Reading one needs no game, and trusts nothing in it. */
#pragma once

#include "proto/record/row.h"

/* From a header to the next. */
typedef struct {
    Block header;
    Description* description; /* NULL until it is asked for */
} Epoch;

typedef struct {
    Row row;
    uint32_t epoch;
    Block patch; /* of a view; its kind is 0 if there is none */
} StoredTick;

typedef struct {
    uint32_t tick, epoch;
    uint64_t hash;
    Block block;
} StoredKeyframe;

typedef struct {
    ARRAY(Epoch) epochs; /* at least one */
    ARRAY(StoredTick) ticks; /* in rising order */
    ARRAY(StoredKeyframe) keyframes;
    ARRAY(Block) seats; /* and outcomes, in order */
    char note[256];
    Block enclosure; /* of an incident: what the client handed over, if it did */
    bool has_end; /* if not, it was cut short or is still being written */
    bool is_unborn; /* it failed only in that it was cut short before its first tick */
    size_t whole_size; /* up to the end of its last whole block */
} Recording;

/* The bytes must outlive it. Whether or not it succeeds, free it. */
bool recording_read(Recording* recording, const uint8_t* bytes, size_t size, rtk_error* error);
void recording_free(Recording* recording);

/* That of the first epoch never fails. */
const Description* recording_description(Recording* recording, uint32_t epoch, rtk_error* error);

/* The place in `ticks` of the first at or after this one, which is their count if there is none. */
uint32_t recording_place_of(const Recording* recording, uint32_t tick);

/* NULL if it is not there. */
const StoredTick* recording_find_tick(const Recording* recording, uint32_t tick);

/* The latest of that epoch at or before that tick, or NULL. */
const StoredKeyframe* recording_keyframe_for(const Recording* recording, uint32_t epoch, uint32_t tick);

/* Into what row_inputs_init made. Fails if it has none, or the ticks that they build on are missing. */
bool recording_read_inputs(Recording* recording, const StoredTick* tick, TickInput* input, rtk_error* error);
