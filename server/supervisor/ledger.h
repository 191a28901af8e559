/* Which worker has which match, and what became of those that are over. Each running match has a file in the live
 * folder, from which the next daemon takes it up. */
#pragma once

#include "proto/link/handshake.h"
#include "proto/record/header.h"
#include "server/supervisor/pool.h"

/* One name, be it of a match that runs, that someone is about to start, or that has lately gone. */
typedef struct {
    MatchKey key;
    WorkerProcess* worker;
    uint64_t asked_us; /* when it last was; it is kept for a while, so that all who ask meet on one worker */

    json_t* about; /* its name, id, game and recording; NULL unless it is running */
    json_t* spec;
    uint32_t game, strikes;
    uint64_t started_us;
    uint32_t tick, players, spectators, mean_tick_us, worst_tick_us;

    json_t* fate; /* the error for those who try to go back to it */
    uint64_t ended_us;
    char unread_result[2 * MATCH_ID_BYTES + 1]; /* the id of an ordered match, until its result has been asked for */
    char moved_to[72];
    uint64_t fate_ends_us; /* when all that is forgotten */

    bool is_refused; /* when it was last asked for, so that no match is to be expected */
    bool was_ordered; /* through the admin API, so that once it is over a latecomer must not start it anew */
    bool is_banned; /* those who would start it anew get its fate too */
} Listing;

/* As text, which is an eighth of the size. */
typedef struct {
    char id[2 * MATCH_ID_BYTES + 1], match[MAX_MATCH_NAME_BYTES + 1];
    char* text;
} RecentResult;

typedef struct {
    ARRAY(Listing*) listings; /* in order of key */
    ARRAY(RecentResult) results; /* oldest first */
    uint64_t crashes, closures;
} Ledger;

void ledger_free(Ledger* ledger);

Listing* ledger_find_any(const Ledger* ledger, MatchKey key);

/* NULL unless it is running. */
Listing* ledger_find(const Ledger* ledger, const char* name);

/* A new name goes to the least loaded worker. NULL if there are too many names. */
Listing* ledger_route(Supervisor* supervisor, MatchKey key, uint64_t now_us);

/* Whether a match of that name could be started. */
bool ledger_has_room(const Supervisor* supervisor, Listing* listing, rtk_error* error);

/* To the order that passes a hello on. */
void ledger_add_advice(const Supervisor* supervisor, Listing* listing, json_t* order);

uint32_t ledger_running_count(const Ledger* ledger);
uint32_t ledger_client_count(const Ledger* ledger);

/* By its id, or the latest of that name since the daemon started. NULL if it is running here again. The caller frees
 * it. */
json_t* ledger_result(const Supervisor* supervisor, const char* id_or_name);

void ledger_note_read(Ledger* ledger, const char* id);

/* Whether a match runs, or has only just ended and its backend or players may have yet to hear how. */
bool ledger_is_needed(const Ledger* ledger, uint64_t now_us);

/* ---- News from workers ---- */

void ledger_note_start(Supervisor* supervisor, WorkerProcess* worker, json_t* news);
void ledger_note_end(Supervisor* supervisor, json_t* about, rtk_error_code code);
void ledger_note_figures(Supervisor* supervisor, const json_t* matches);

/* Once a second. */
void ledger_sweep(Supervisor* supervisor, uint64_t now_us);

/* ---- Recovery ---- */

/* Those that the last daemon in this folder left, and those of a worker that has been started again. */
void ledger_take_up_matches(Supervisor* supervisor);
void ledger_resume_matches(Supervisor* supervisor, WorkerProcess* worker);

/* The game crashed or hung in this match. The second time, the match is closed. */
void ledger_blame(
    Supervisor* supervisor, const char* match, uint64_t game_hash, const char* how, const Bytes* last_words);

/* For recovery.c. */
void ledger_save(Supervisor* supervisor, const Listing* listing);

/* Of the latest matches to end, oldest first. */
json_t* ledger_recent_results(const Ledger* ledger);
