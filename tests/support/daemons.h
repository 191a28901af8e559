/* A real daemon on loopback, with its data in a scratch folder. */
#pragma once

#include "tests/support/programs.h"

typedef struct {
    Program* program;
    char folder[256], address[80], url[96], token[80];
} Daemon;

/* Returns once it is listening. */
Daemon start_daemon(const char* folder, const char* options);

/* Kills it with SIGKILL, and starts another on its port and folder. */
void restart_daemon(Daemon* daemon, const char* options);

/* It must end well. The caller frees the program. */
Program* stop_daemon(const Daemon* daemon, int signal);

/* What it has logged so far. It lasts until the next call. */
const char* daemon_log(const Daemon* daemon);

/* A request is as "POST /v1/matches {'match': 'm'}", with single quotes for double. It must succeed. The answer lasts
 * for the next seven calls. */
__attribute__((format(printf, 2, 3))) json_t* ask(const Daemon* daemon, const char* format, ...);

/* The error, which ends with its status as "(HTTP 404)"; or "" if it succeeded. It lasts until the next call. */
__attribute__((format(printf, 2, 3))) const char* ask_in_vain(const Daemon* daemon, const char* format, ...);

/* By a path such as "seats.0.player". NULL if there is none. The other two fail the test then. */
json_t* json_at(const json_t* json, const char* path);
double number_at(const json_t* json, const char* path);
const char* text_at(const json_t* json, const char* path);

/* One series' value, as "retick_drops_total{reason=\"forged\"}". */
double metric_of(const Daemon* daemon, const char* series);

/* The tick from which it last took that match up; 0 if it never did. */
uint32_t taken_up_at(const Daemon* daemon, const char* match);

pid_t worker_of(const Daemon* daemon, const char* match);

/* Each of the daemon's recordings must verify. Returns how many there are. */
size_t verify_recordings(const Daemon* daemon, const char* game);
