#include "tools/bench/rollback.h"

#include "box2d/step/reuse.h"
#include "tools/bench/timing.h"

typedef struct {
    BenchScene* scene;
    uint64_t awake, reused;
} Run;

static void run_ticks(Run* run, uint32_t ticks, uint32_t misjudged_player)
{
    const BenchScene* scene = run->scene;
    for (uint32_t i = 0; i < ticks; i++) {
        bench_scene_tick(scene, misjudged_player);
        run->awake += scene->world->profile.awake_bodies;
        run->reused += scene->world->profile.reused_bodies;
    }
}

static double time_rollback(Run* run, bool reuses)
{
    rtk_world* world = run->scene->world;
    Stopwatch watch = stopwatch_start();
    rtk_world_restore(world, rtk_world_tick(world) - BENCH_ROLLBACK_DEPTH);
    if (!reuses)
        reuse_stop(world);
    run_ticks(run, BENCH_ROLLBACK_DEPTH, NO_ID);
    return stopwatch_us(watch);
}

RollbackTimes bench_rollback(BenchScene* scene)
{
    double ticks[2 * BENCH_ROLLBACKS], rollbacks[2][BENCH_ROLLBACKS];
    if (scene->player_count == 0)
        add_player_by_the_wall(scene);
    Run straight = { .scene = scene }, replays[2] = { straight, straight };
    run_ticks(&straight, scene->settle_ticks, NO_ID);
    for (uint32_t i = 0; i < 2 * BENCH_ROLLBACKS; i++) {
        Stopwatch watch = stopwatch_start();
        run_ticks(&straight, BENCH_ROLLBACK_DEPTH, i / 2 % scene->player_count);
        ticks[i] = stopwatch_us(watch) / BENCH_ROLLBACK_DEPTH;
        rollbacks[i % 2][i / 2] = time_rollback(&replays[i % 2], i % 2);
    }
    return (RollbackTimes) { median(ticks, COUNT_OF(ticks)), median(rollbacks[1], BENCH_ROLLBACKS),
        median(rollbacks[0], BENCH_ROLLBACKS), (double)replays[1].reused / (double)MAX(replays[1].awake, 1U) };
}
