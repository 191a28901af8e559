/* The worker processes: starting them, talking to them, and putting them down. */
#pragma once

#include "server/daemon/beacon.h"
#include "server/daemon/counts.h"
#include "server/daemon/intercom.h"

typedef struct Supervisor Supervisor;

/* The reply stays the caller's. It is NULL if the worker went before it answered. */
typedef void Answer(void* context, json_t* reply);

typedef struct {
    json_int_t number;
    Answer* answer;
    void* context;
} Question;

/* One place in the pool, and whichever process has it now. */
typedef struct {
    Supervisor* supervisor;
    uint32_t number;
    uv_process_t process;
    Intercom intercom;
    int beacon_file;
    Beacon* beacon;

    bool is_running, is_ready;
    bool is_full; /* it would refuse a new match */
    int open_handles;
    bool has_exited, is_silent; /* the two halves of being gone */
    int64_t exit_status;
    int exit_signal;
    uint32_t overdue_rounds;
    bool was_put_down;
    uint64_t restart_us; /* when to start it again; 0 if that is not due */
    uint32_t failed_starts;

    ARRAY(Question) questions;
    json_int_t last_question;
    double load;
    Counts counts;
} WorkerProcess;

typedef struct {
    ARRAY(WorkerProcess) workers;
    Counts past_counts; /* of processes that are gone */
    uint64_t restarts;
} Pool;

void pool_start(Supervisor* supervisor);
void pool_stop(Supervisor* supervisor);
void pool_free(Pool* pool);

/* Ten times a second. */
void pool_look_in(Supervisor* supervisor, uint64_t now_us);

/* Both take the order. The answer may be NULL, and may be given before this returns. */
void pool_ask(WorkerProcess* worker, json_t* order, Answer* answer, void* context);
void pool_order_all(Pool* pool, json_t* order);

static inline bool pool_can_take_more(const WorkerProcess* worker)
{
    return worker->is_running && !intercom_is_congested(&worker->intercom);
}

Counts pool_counts(const Pool* pool);
