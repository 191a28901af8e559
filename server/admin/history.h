/* The daemon's last few minutes, a second at a time, so that a page which has just opened has something to plot. */
#pragma once

#include "server/supervisor/supervisor.h"

enum { HISTORY_SECONDS = 300 };

/* Nothing but uint64_t. */
typedef struct {
    uint64_t matches, clients, mean_load_permille, worst_load_permille; /* as it ended */
    uint64_t mean_tick_us, worst_tick_us;
    uint64_t ticks, sent_bytes, received_bytes, inputs, late_inputs, lost_inputs, rollbacks, desyncs, crashes;
} Second;

typedef struct {
    const Supervisor* supervisor;
    uv_timer_t timer;
    uint32_t worst_tick_us; /* in the second that is under way */
    Counts counts; /* as that began */
    uint64_t crashes;
    Second seconds[HISTORY_SECONDS]; /* circular */
    uint64_t second_count;
} History;

void history_start(History* history, Supervisor* supervisor);

/* An array for each of a Second's members, oldest first. */
json_t* json_of_history(const History* history);
