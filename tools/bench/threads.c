#include "tools/bench/threads.h"

#include "box2d/base/error.h"
#include "proto/system/system.h"
#include "server/match/crew.h"
#include "tools/bench/timing.h"

enum { TURNS = 21, TURN_TICKS = 10 };

static double time_ticks(const BenchScene* scene, uint32_t ticks)
{
    const uint64_t start_us = monotonic_us();
    for (uint32_t i = 0; i < ticks; i++)
        bench_scene_tick(scene, NO_ID);
    return (double)(monotonic_us() - start_us) / TURN_TICKS;
}

bool bench_threads(
    const BenchScene* alone, const BenchScene* shared, uint32_t count, ThreadTimes* times, rtk_error* error)
{
    Crew* crew = crew_create(count, error);
    if (!crew)
        return false;
    const rtk_threads threads = crew_threads(crew);
    rtk_world_set_threads(shared->world, &threads);
    time_ticks(alone, alone->settle_ticks);
    time_ticks(shared, shared->settle_ticks);
    double alone_us[TURNS], shared_us[TURNS], speedups[TURNS];
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        alone_us[turn] = time_ticks(alone, TURN_TICKS);
        shared_us[turn] = time_ticks(shared, TURN_TICKS);
        speedups[turn] = alone_us[turn] / shared_us[turn];
    }
    rtk_world_set_threads(shared->world, NULL);
    crew_destroy(crew);
    *times = (ThreadTimes) { median(alone_us, TURNS), median(shared_us, TURNS), median(speedups, TURNS),
        rtk_world_profile(alone->world).awake_bodies };
    return rtk_world_save(alone->world) == rtk_world_save(shared->world)
        || FAIL(error, RTK_ERROR_STATE, "%s has another hash on %u threads than on one", alone->name, count);
}
