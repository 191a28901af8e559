/* What a client keeps for when something goes wrong: its last seconds, its recording if it makes one, and what it hands
 * to the server after a hash mismatch. */
#pragma once

#include "client/thin/view_log.h"
#include "proto/link/connection.h"

#include <stdio.h>

typedef struct {
    const Schema* schema;
    bool is_exact;
    Recorder recorder; /* an exact client's; its preface is a thin one's too */
    ViewLog log; /* a thin client's */

    FILE* file; /* NULL unless it is recording */
    ViewRecorder* view; /* for a thin client's file */
    Sealer sealer;
    Bytes sealed, last_keyframe;
    bool has_file_failed;

    Bytes prepared; /* a thin client's side of its last mismatch, in case the server asks */
    Bytes handover;
    uint32_t handed_over;
    Allowance uploads;
} Evidence;

/* Whether or not it succeeds, close it. `path` may be NULL. */
bool evidence_open(Evidence* evidence, const Schema* schema, bool is_exact, const char* path, rtk_error* error);

/* An exact client's ring, if it has one, gives the recording its last keyframe. */
void evidence_close(Evidence* evidence, const Ring* ring);

void evidence_set_seat(Evidence* evidence, const MatchLabel* label, rtk_player player);

/* After each update. */
void evidence_write_file(Evidence* evidence);

bool evidence_save_report(Evidence* evidence, const Ring* ring, const char* path, rtk_error* error);

/* A thin client's, once an update. */
void evidence_trim_view(Evidence* evidence, const Tracks* tracks);

/* An exact client's, into its request for a repair. */
void evidence_list_hashes(const Evidence* evidence, uint32_t first_tick, Control* resync);

/* A thin client's, as soon as the view that it decoded for that tick is in its log. */
void evidence_prepare_view(Evidence* evidence, uint32_t tick);

/* Keeps the ticks that the server names in a repair's epoch, and starts a handover if it wants one. */
void evidence_answer(Evidence* evidence, const Ring* ring, const Control* epoch);

void evidence_continue_handover(Evidence* evidence, Connection* connection, uint64_t now_us);
