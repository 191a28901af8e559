/* The last five seconds or more of a thin client's view, as the words that changed. It costs a copy of each, and
 * becomes a recording only if one is asked for. */
#pragma once

#include "proto/record/view_recorder.h"
#include "proto/wire/tracks.h"

/* Each half starts from all of the view. A zeroed one is empty. */
typedef struct {
    IdList halves[2]; /* the older, and the one that is added to */
    uint32_t began_tick, began_count; /* of the second, once it had all of the view */
    uint32_t ended_tick;
    uint32_t played; /* how much of the second has gone to a file */
} ViewLog;

void view_log_free(ViewLog* log);

void view_log_add(ViewLog* log, const Schema* schema, Unit unit, const uint32_t* words);

/* Does nothing unless the tick is later than the last. */
void view_log_end_tick(ViewLog* log, uint32_t tick, bool is_comparable);

/* For a new epoch. */
void view_log_clear(ViewLog* log);

/* Drops the older half, if the newer one is long enough by itself. Call it between updates, after any playing. */
void view_log_trim(ViewLog* log, const Tracks* tracks);

void view_log_play_new(ViewLog* log, ViewRecorder* recorder);

/* Records the ticks from that one on, and ten seconds at most. */
void view_log_play_all(const ViewLog* log, uint32_t from_tick, ViewRecorder* recorder);
