#include "tools/bench/timing.h"

#include <stdlib.h>
#include <time.h>

static uint64_t read_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

Stopwatch stopwatch_start(void)
{
    return (Stopwatch) { read_ns() };
}

double stopwatch_us(Stopwatch watch)
{
    return (double)(read_ns() - watch.start_ns) / 1e3;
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
