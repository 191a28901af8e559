/* What `retick sim` says of a match. */
#pragma once

#include "tools/cli/commands.h"
#include "tools/sim/sim.h"

typedef struct {
    uint32_t wanted_ticks, ticks, tick_rate;
    uint64_t final_hash;
    bool has_ended, has_lost_recordings;
    char outcome[RTK_MAX_NAME_BYTES + 1];

    uint32_t client_count, connected;
    rtk_error first_error; /* of a client that closed */
    rtk_client_stats clients; /* summed */
    ServerCounts server;
    uint64_t commands;
    const Failures* failures;

    uint64_t news[RTK_NEWS_SEAT + 1]; /* by kind */
    uint64_t player_frames;
    double interpolation_ms; /* summed over those */
} SimReport;

/* A client's after_frame, with the report as its context. */
void sim_report_note_frame(void* context, SimClient* client);

void sim_report_add_up(SimReport* report, const Sim* sim);
void sim_report_print(const SimReport* report, bool as_json);
