#include "tools/bench/timing.h"

#include <stdlib.h>
#include <time.h>

static uint64_t read_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

Stopwatch stopwatch_start(void)
{
    return (Stopwatch) { read_ns(CLOCK_THREAD_CPUTIME_ID) };
}

double stopwatch_us(Stopwatch watch)
{
    return (double)(read_ns(CLOCK_THREAD_CPUTIME_ID) - watch.start_ns) / 1e3;
}

double wall_clock_us(void)
{
    return (double)read_ns(CLOCK_MONOTONIC) / 1e3;
}

static int compare_doubles(const void* a, const void* b)
{
    return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

double median(double* values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
