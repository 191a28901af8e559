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

/* A stock step's time when that many copies of a new scene take turns, as a server's matches do. Each then finds the
 * caches and the branch predictor filled by the others. */
double bench_stock_in_turns(const BenchScene* scene, uint32_t count);
