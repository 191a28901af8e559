#pragma once

#include "tools/bench/reference_scenes.h"

enum { BENCH_TIMED_TICKS = 600, BENCH_RESTORE_DEPTH = 8 };

/* Means over the timed ticks. */
typedef struct {
    double tick_us; /* step, save and hash */
    double restore_us;
    double stock_step_us;
    double awake_bodies;
    size_t snapshot_bytes;
} PhysicsTimes;

bool bench_physics(const BenchScene* scene, uint32_t ticks, PhysicsTimes* times, rtk_error* error);
