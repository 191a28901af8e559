#include "server/daemon/console.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

void console_init(Console* console, uint64_t now_us)
{
    *console = (Console) { .is_terminal = isatty(STDERR_FILENO), .at_us = now_us };
}

/* A status line that wrapped could not be written over. */
static int status_width(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1 : 79;
}

void console_log(void* console, const char* line)
{
    const Console* it = console;
    struct tm utc;
    char stamp[32] = "";
    (void)strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t) { time(NULL) }, &utc));
    if (it->is_terminal)
        (void)fprintf(stderr, CLEAR_LINE "%s %s\n%.*s", stamp, line, status_width(), it->status);
    else
        (void)fprintf(stderr, "%s %s\n", stamp, line);
}

static uint64_t total_drops(const ServerCounts* counts)
{
    uint64_t total = 0;
    for (Drop drop = DROP_MALFORMED; drop < DROP_REASON_COUNT; drop++)
        total += counts->drops[drop];
    return total;
}

void console_show_status(Console* console, const Server* server, uint64_t now_us, uint64_t busy_us)
{
    const ServerCounts *now = &server->counts, *then = &console->counts;
    double seconds = (double)MAX(now_us - console->at_us, 1U) / 1e6;
    char line[sizeof console->status];
    (void)snprintf(line, sizeof line,
        "%u match%s, %u player%s | %.0f ticks/s | %.1f%% busy | %.0f kB/s | %" PRIu64 " rollbacks | %" PRIu64 " drops",
        server->room_count, server->room_count == 1 ? "" : "es", server->seat_count, server->seat_count == 1 ? "" : "s",
        (double)(now->ticks - then->ticks) / seconds, (double)(busy_us - console->busy_us) / seconds / 1e4,
        (double)(now->bytes_sent - then->bytes_sent) / seconds / 1e3, now->timeline.rollbacks, total_drops(now));
    console->counts = *now;
    console->at_us = now_us;
    console->busy_us = busy_us;
    memcpy(console->status, line, sizeof line);
    if (console->is_terminal)
        (void)fprintf(stderr, CLEAR_LINE "%.*s", status_width(), line);
    else
        console_log(console, line);
}

void console_finish(Console* console, const ServerCounts* counts)
{
    char line[768];
    size_t used = (size_t)snprintf(line, sizeof line,
        "stopped: matches=%" PRIu64 " ticks=%" PRIu64 " stalls=%" PRIu64 " rollbacks=%" PRIu64 " inputs=%" PRIu64
        " lost_inputs=%" PRIu64 " hash_mismatches=%" PRIu64,
        counts->matches_started, counts->ticks, counts->stalls, counts->timeline.rollbacks, counts->timeline.inputs,
        counts->timeline.lost_inputs, counts->resyncs);
    for (Drop drop = DROP_MALFORMED; drop < DROP_REASON_COUNT; drop++)
        if (counts->drops[drop] > 0)
            used += (size_t)snprintf(
                line + used, sizeof line - used, " dropped_%s=%" PRIu64, drop_name(drop), counts->drops[drop]);
    console->status[0] = '\0';
    console_log(console, line);
}
