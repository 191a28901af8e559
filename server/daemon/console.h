/* The daemon's log on standard error, and a status line that a terminal keeps below it. */
#pragma once

#include "server/match/server.h"

typedef struct {
    bool is_terminal;
    char status[256];
    ServerCounts counts; /* when the status was last made */
    uint64_t at_us, busy_us;
} Console;

void console_init(Console* console, uint64_t now_us);

/* Fits ServerConfig's log. */
void console_log(void* console, const char* line);

/* Rates are since the last call. `busy_us` is the total time that the server has worked. */
void console_show_status(Console* console, const Server* server, uint64_t now_us, uint64_t busy_us);

/* Takes the status line away, and logs the totals. */
void console_finish(Console* console, const ServerCounts* counts);
