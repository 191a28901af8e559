/* The daemon's first process. It runs no game code and no tick: it answers hellos and the admin API, and keeps the
 * workers and their matches alive. */
#pragma once

#include "server/daemon/data_folder.h"
#include "server/daemon/log.h"
#include "server/daemon/settings.h"
#include "server/supervisor/agones.h"
#include "server/supervisor/catalog.h"
#include "server/supervisor/door.h"
#include "server/supervisor/ledger.h"
#include "server/supervisor/pool.h"

typedef enum { PHASE_STARTING, PHASE_SERVING, PHASE_DRAINING, PHASE_STOPPING } Phase;

struct Supervisor {
    const DaemonSettings* settings;
    uv_loop_t loop;
    Log log;
    Phase phase;
    rtk_error failure; /* that stopped it, unless its code is RTK_OK */
    FilePath folder;
    int lock;
    uint64_t started_us, drain_ends_us;

    Catalog catalog;
    Door door;
    Pool pool;
    Ledger ledger;
    struct Admin* admin;
    Agones* agones;
    const char* advertised; /* by --advertise or by Agones; NULL if it is reached where it listens */

    uv_signal_t signals[3];
    uv_timer_t rounds, status;
    uint32_t round_count;
    bool is_pruning;
};

/* Returns when it has been told to stop, or if it cannot start. */
bool supervisor_run(const DaemonSettings* settings, rtk_error* error);

/* Starts no more matches, and stops once the last has ended. */
void supervisor_drain(Supervisor* supervisor, const char* why);

/* Ends every match. With a failure, that is what the program reports. */
void supervisor_stop(Supervisor* supervisor, const rtk_error* failure);

/* For the pool: every worker is ready for the first time, or has gone for good. */
void supervisor_open(Supervisor* supervisor);
void supervisor_close(Supervisor* supervisor);

void supervisor_prune(Supervisor* supervisor);

/* Where players reach it. */
AddressText supervisor_address(const Supervisor* supervisor);

Counts supervisor_counts(const Supervisor* supervisor);
