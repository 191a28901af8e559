#pragma once

#include "tools/bench/reference_scenes.h"

enum { BENCH_ROLLBACK_DEPTH = 8, BENCH_ROLLBACKS = 80 };

/* Medians. */
typedef struct {
    double tick_us;
    double rollback_us, full_rollback_us; /* the second with every island solved again */
    double reused_share; /* of the awake bodies, as a mean */
} RollbackTimes;

/* A scene with no player is given one. */
RollbackTimes bench_rollback(BenchScene* scene);
