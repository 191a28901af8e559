#include "server/daemon/clock.h"

#include <time.h>

static uint64_t read_us(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

void sleep_until(uint64_t time_us)
{
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
        &(struct timespec) { (time_t)(time_us / 1000000), (long)(time_us % 1000000) * 1000 }, NULL);
}

uint64_t thread_time_us(void)
{
    return read_us(CLOCK_THREAD_CPUTIME_ID);
}

int64_t utc_offset_us(void)
{
    return (int64_t)(read_us(CLOCK_REALTIME) - monotonic_us());
}
