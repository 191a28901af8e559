#include "tools/bench/physics.h"

#include "tools/bench/timing.h"
#include "tools/bench/twin.h"

/* The two engines take turns, so that both meet the same noise while each keeps its caches warm. */
enum { TURNS = 12 };

static double run_ours(const BenchScene* scene, uint32_t ticks)
{
    Stopwatch watch = stopwatch_start();
    for (uint32_t i = 0; i < ticks; i++)
        bench_scene_tick(scene, NO_ID);
    return stopwatch_us(watch);
}

static double run_stock(const BenchScene* scene, const Twin* twin, uint32_t first_tick, uint32_t ticks)
{
    Stopwatch watch = stopwatch_start();
    for (uint32_t tick = first_tick; tick < first_tick + ticks; tick++) {
        for (uint32_t player = 0; player < scene->player_count; player++)
            stock_apply_force(twin->bodies.items[scene->players[player].id], bench_player_force(scene, player, tick));
        for (uint32_t i = 0; i < scene->walkers.count; i++) {
            StockBody* walker = twin->bodies.items[scene->walkers.items[i].id];
            stock_set_velocity(walker, bench_walker_velocity(i, tick, stock_velocity(walker).y));
        }
        stock_step(twin->world, 1 / 60.0f);
    }
    return stopwatch_us(watch);
}

static double time_restore(const BenchScene* scene)
{
    Stopwatch watch = stopwatch_start();
    rtk_world_restore(scene->world, rtk_world_tick(scene->world) - BENCH_RESTORE_DEPTH);
    double elapsed = stopwatch_us(watch);
    run_ours(scene, BENCH_RESTORE_DEPTH);
    return elapsed;
}

bool bench_physics(const BenchScene* scene, uint32_t ticks, PhysicsTimes* times, rtk_error* error)
{
    Twin twin;
    if (!twin_open(&twin, scene->world, error)) {
        twin_close(&twin);
        return false;
    }
    run_stock(scene, &twin, 0, scene->settle_ticks);
    run_ours(scene, scene->settle_ticks);
    *times = (PhysicsTimes) { 0 };
    const uint32_t turn = MAX(ticks / TURNS, BENCH_RESTORE_DEPTH + 1U);
    for (uint32_t i = 0; i < TURNS; i++) {
        times->stock_step_us += run_stock(scene, &twin, scene->settle_ticks + i * turn, turn) / (TURNS * turn);
        times->tick_us += run_ours(scene, turn) / (TURNS * turn);
        times->restore_us += time_restore(scene) / TURNS;
        times->awake_bodies += (double)rtk_world_profile(scene->world).awake_bodies / TURNS;
    }
    times->snapshot_bytes = rtk_world_serialize(scene->world, rtk_world_tick(scene->world), NULL, 0);
    twin_close(&twin);
    return true;
}

double bench_stock_in_turns(const BenchScene* scene, uint32_t count)
{
    enum { ROUNDS = 240 };
    Twin* twins = memory_zeroed(count * sizeof *twins);
    for (uint32_t i = 0; i < count; i++) {
        twin_open(&twins[i], scene->world, NULL);
        run_stock(scene, &twins[i], 0, scene->settle_ticks + i);
    }
    double total_us = 0;
    for (uint32_t round = 0; round < ROUNDS; round++)
        for (uint32_t i = 0; i < count; i++)
            total_us += run_stock(scene, &twins[i], scene->settle_ticks + i + round, 1);
    for (uint32_t i = 0; i < count; i++)
        twin_close(&twins[i]);
    memory_free(twins);
    return total_us / (ROUNDS * count);
}
