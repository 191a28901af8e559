/* What a worker counts, and the supervisor adds up. */
#pragma once

#include "server/match/config.h"

enum { TIME_CLASSES = 13, LEAST_TIME_CLASS_US = 25 };

/* Class n is of times up to 25 us << n, and the last of all the rest. */
typedef struct {
    uint64_t classes[TIME_CLASSES], total_us;
} TimeHistogram;

/* Nothing but uint64_t. */
typedef struct {
    ServerCounts server;
    TimeHistogram tick_time, lateness;
    uint64_t busy_us;
} Counts;

static inline void histogram_add(TimeHistogram* histogram, uint64_t microseconds)
{
    histogram->classes[MIN(bit_length((MAX(microseconds, 1U) - 1) / LEAST_TIME_CLASS_US), TIME_CLASSES - 1U)]++;
    histogram->total_us += microseconds;
}

static inline void counts_add(Counts* total, const Counts* more)
{
    for (size_t i = 0; i < sizeof *total / sizeof(uint64_t); i++)
        ((uint64_t*)total)[i] += ((const uint64_t*)more)[i];
}
