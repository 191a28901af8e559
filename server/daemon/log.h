/* The daemon's log and its status line, on standard error. A terminal keeps the status line below the log. */
#pragma once

#include "server/daemon/counts.h"

typedef struct {
    bool is_json, is_terminal;
    char status[256];

    /* As of the last status. */
    Counts counts;
    uint64_t at_us;
} Log;

void log_init(Log* log, bool is_json);

/* The line is printable text. */
void log_line(Log* log, const char* line);
__attribute__((format(printf, 2, 3))) void log_format(Log* log, const char* format, ...);

void log_status(Log* log, const Counts* counts, uint32_t matches, uint32_t clients, uint32_t workers);

/* Takes the status line away, and logs the totals. */
void log_finish(Log* log, const ServerCounts* counts);
