/* A process that runs matches: a server with its socket and clock, at the supervisor's orders. */
#pragma once

#include "proto/link/udp.h"
#include "server/cli/game_files.h"
#include "server/daemon/counts.h"
#include "server/daemon/data_folder.h"
#include "server/daemon/intercom.h"
#include "server/worker/pump.h"

#define WORKER_ARGUMENT "worker"

/* A match's tag. */
typedef struct {
    uint32_t game; /* its place among the daemon's */
    json_t* spec; /* what it was made from; at first, NULL if a client asked for it */
    bool was_ordered; /* through an admin API, be it this daemon's or one that it has moved from */
    Scene* scene; /* its own, if the spec had one */
    uint64_t ticks, total_us, worst_us; /* since the last report */
} Hosted;

typedef struct {
    const GameFiles* module;
    Levels levels;
    Hosted prototype;
} HostedGame;

typedef struct {
    uv_loop_t loop;
    Intercom intercom;
    Pump pump;
    Server* server; /* NULL until it has been set up */
    FilePath data_folder;
    KeyRing keys;
    ARRAY(HostedGame) games;
    ARRAY(GameFiles*) modules;

    Counts counts;
    double max_load, load; /* shares of its time */
    double promised_load; /* of matches that are too new to show in that */
    uint64_t measured_at_us, measured_busy_us;
    uint32_t measurements;
    Room* ticking;
    uint64_t tick_began_us;

    int alarm; /* libuv's own timers are whole milliseconds, and drift when they repeat */
    uint64_t alarm_us;
    uv_poll_t socket_watch, alarm_watch;
    uv_timer_t gauge;
} Worker;

int worker_main(void);

/* ---- For this folder ---- */

/* Each takes an order, and returns the reply or NULL with an error. */
typedef json_t* Order(Worker* worker, const json_t* order, rtk_error* error);

Order* find_order(const char* name);
Order set_up, create_match, resume_match, import_match, reload_game;

/* Its config's hooks. */
void on_match_start(void* context, Room* room);
void on_match_end(void* context, Room* room, rtk_error_code code, const char* why);
ServerConfig worker_config(Worker* worker);

/* Those that no game is offered in and no match has stayed on. */
void unload_unused_modules(Worker* worker);

void worker_tell(Worker* worker, const char* what, json_t* news);
void worker_judge_load(Worker* worker);
void worker_report(Worker* worker);
