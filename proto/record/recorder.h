/* Turns final ticks into drafts. It always keeps the last ten seconds or more, for an incident or a report, and can
 * also hand over everything for a file. */
#pragma once

#include "proto/record/header.h"
#include "proto/record/row.h"

enum { KEYFRAME_SECONDS = 10, REMEMBERED_HASHES = 1024 };

typedef struct {
    Preface preface;
    bool is_view;
    bool is_streamed; /* to a file, so that `fresh` is kept */
    bool abridges; /* its keyframes, where little has changed; `fresh` is then for seal_stream */
    Bytes fresh; /* whoever writes them empties it */

    /* What is kept is the older tape and then the tape. A cut drops the first, and nothing is moved. */
    Bytes older_tape, tape;
    uint32_t cut_tick;
    Bytes tapes_header; /* that was in force when the older tape starts */
    Bytes retired_tape; /* the last that was dropped with a whole keyframe, from which later ones may be abridged */
    uint32_t whole_tick, whole_size; /* of the latest whole keyframe */

    bool has_row;
    uint32_t tick, keyframe_tick; /* the latest of each */
    Bytes last_inputs; /* empty if the next must be fresh */
    uint16_t hashes[REMEMBERED_HASHES]; /* circular, by tick: the low bits of the state's */
} Recorder;

void recorder_free(Recorder* recorder);

/* Starts an epoch from a tick in the ring. */
void recorder_begin(Recorder* recorder, const Ring* ring, uint32_t tick, uint8_t row_flags);

/* The same, with more drafts between its header and its keyframe. */
void recorder_begin_with(Recorder* recorder, const Ring* ring, uint32_t tick, const Bytes* drafts);

/* The tick after the last. */
void recorder_add_tick(Recorder* recorder, const Ring* ring, uint32_t tick, const TickInput* input);

/* For a view, whose ticks need not be consecutive. It is the ring's newest, and the last one is still there. */
void recorder_add_view(Recorder* recorder, const Ring* ring, uint32_t tick, uint8_t row_flags);

/* Of a tick that has been added. Returns false if it has left the ring. */
bool recorder_add_keyframe(Recorder* recorder, const Ring* ring, uint32_t tick);

/* Appends a recording of what is kept, from that tick on or a little before. */
void recorder_copy_recent(const Recorder* recorder, uint32_t from_tick, bool with_keyframes, Bytes* drafts);

static inline bool recorder_remembers_hash(const Recorder* recorder, uint32_t tick)
{
    return recorder->has_row && tick <= recorder->tick && recorder->tick - tick < REMEMBERED_HASHES;
}
