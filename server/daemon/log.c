#include "server/daemon/log.h"

#include "server/daemon/clock.h"
#include "server/json/record.h"

#include <inttypes.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"
#define OF_A_MATCH "match \""

void log_init(Log* log, bool is_json)
{
    *log = (Log) { is_json, !is_json && isatty(STDERR_FILENO), .at_us = monotonic_us() };
}

/* A status line that wrapped could not be written over. */
static int status_width(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1 : 79;
}

/* A match's name has no quotation mark, so it can be told from what is said of it. */
static void print_as_json(const char* stamp, const char* line)
{
    const char* name = strncmp(line, OF_A_MATCH, strlen(OF_A_MATCH)) == 0 ? line + strlen(OF_A_MATCH) : NULL;
    const char* end = name ? strstr(name, "\": ") : NULL;
    json_t* object =
        json_pack("{s:s, s:o*, s:o}", "time", stamp, "match", end ? json_stringn(name, (size_t)(end - name)) : NULL,
            "message", json_of_text(end ? end + strlen("\": ") : line));
    char* text = json_dumps(object, 0);
    (void)fprintf(stderr, "%s\n", text ? text : "{}");
    free(text);
    json_decref(object);
}

void log_line(Log* log, const char* line)
{
    struct tm utc;
    char stamp[32] = "";
    (void)strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t) { time(NULL) }, &utc));
    if (log->is_json)
        print_as_json(stamp, line);
    else if (log->is_terminal)
        (void)fprintf(stderr, CLEAR_LINE "%s %s\n%.*s", stamp, line, status_width(), log->status);
    else
        (void)fprintf(stderr, "%s %s\n", stamp, line);
}

void log_format(Log* log, const char* format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_make_printable(line);
    log_line(log, line);
}

static uint64_t total_drops(const ServerCounts* counts)
{
    uint64_t total = 0;
    for (Drop drop = DROP_MALFORMED; drop < DROP_REASON_COUNT; drop++)
        total += counts->drops[drop];
    return total;
}

void log_status(Log* log, const Counts* counts, uint32_t matches, uint32_t clients, uint32_t workers)
{
    const ServerCounts *now = &counts->server, *then = &log->counts.server;
    uint64_t now_us = monotonic_us();
    double seconds = (double)MAX(now_us - log->at_us, 1U) / 1e6;
    (void)snprintf(log->status, sizeof log->status,
        "%u match%s, %u client%s | %.0f ticks/s | %.1f%% busy | %.0f kB/s | %" PRIu64 " rollbacks | %" PRIu64 " drops",
        matches, matches == 1 ? "" : "es", clients, clients == 1 ? "" : "s",
        (double)(now->ticks - then->ticks) / seconds,
        (double)(counts->busy_us - log->counts.busy_us) / seconds / 1e4 / workers,
        (double)(now->bytes_sent - then->bytes_sent) / seconds / 1e3, now->timeline.rollbacks, total_drops(now));
    log->counts = *counts;
    log->at_us = now_us;
    if (log->is_terminal)
        (void)fprintf(stderr, CLEAR_LINE "%.*s", status_width(), log->status);
    else
        log_line(log, log->status);
}

void log_finish(Log* log, const ServerCounts* counts)
{
    char line[1000];
    size_t used = (size_t)snprintf(line, sizeof line,
        "stopped: matches=%" PRIu64 " ticks=%" PRIu64 " stalls=%" PRIu64 " rollbacks=%" PRIu64 " inputs=%" PRIu64
        " lost_inputs=%" PRIu64 " hash_mismatches=%" PRIu64,
        counts->matches_started, counts->ticks, counts->stalls, counts->timeline.rollbacks, counts->timeline.inputs,
        counts->timeline.lost_inputs, counts->resyncs);
    for (Drop drop = DROP_MALFORMED; drop < DROP_REASON_COUNT; drop++)
        if (counts->drops[drop] > 0)
            used += (size_t)snprintf(
                line + used, sizeof line - used, " dropped_%s=%" PRIu64, drop_name(drop), counts->drops[drop]);
    log->status[0] = '\0';
    log_line(log, line);
}
