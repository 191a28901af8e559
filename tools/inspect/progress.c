#include "tools/inspect/progress.h"

#include "box2d/base/memory.h"
#include "server/daemon/clock.h"

#include <stdio.h>
#include <unistd.h>

enum { FIRST_US = 500000, TERMINAL_INTERVAL_US = 100000, LOG_INTERVAL_US = 5000000 };

static uint64_t next_us;
static bool is_on_screen;

void progress_show(uint64_t done, uint64_t total)
{
    uint64_t now_us = monotonic_us();
    next_us = next_us ? next_us : now_us + FIRST_US;
    if (now_us < next_us)
        return;
    is_on_screen = isatty(STDERR_FILENO);
    next_us = now_us + (is_on_screen ? TERMINAL_INTERVAL_US : LOG_INTERVAL_US);
    (void)fprintf(
        stderr, is_on_screen ? "\rreplaying: %u%%" : "replaying: %u%%\n", (unsigned)(100 * done / MAX(total, 1U)));
}

void progress_end(void)
{
    if (is_on_screen)
        (void)fputs("\r\033[K", stderr);
    is_on_screen = false;
    next_us = 0;
}
