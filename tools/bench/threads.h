#pragma once

#include "tools/bench/reference_scenes.h"

/* Medians of a tick's time on the wall clock. */
typedef struct {
    double alone_us, shared_us;
    double speedup; /* of each turn against the same ticks alone */
    uint32_t awake_bodies;
} ThreadTimes;

/* The two are copies of one scene. Fails if their hashes come to differ. */
bool bench_threads(
    const BenchScene* alone, const BenchScene* shared, uint32_t count, ThreadTimes* times, rtk_error* error);
