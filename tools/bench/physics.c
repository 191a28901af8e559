#include "tools/bench/physics.h"

#include "tools/bench/twin.h"

#include <uv.h>

/* The two engines take turns of this many ticks, so that both meet the same noise while each keeps its caches warm. */
enum { TURN_TICKS = 50 };

static double microseconds_since(uint64_t start_ns)
{
    return (double)(uv_hrtime() - start_ns) / 1e3;
}

static double run_ours(const BenchScene* scene, uint32_t ticks)
{
    uint64_t start = uv_hrtime();
    for (uint32_t i = 0; i < ticks; i++) {
        for (uint32_t player = 0; player < scene->player_count; player++)
            rtk_body_apply_force(
                scene->world, scene->players[player], bench_player_force(scene, player, rtk_world_tick(scene->world)));
        rtk_world_step(scene->world);
        rtk_world_save(scene->world);
    }
    return microseconds_since(start);
}

static double run_stock(const BenchScene* scene, const Twin* twin, uint32_t first_tick, uint32_t ticks)
{
    uint64_t start = uv_hrtime();
    for (uint32_t tick = first_tick; tick < first_tick + ticks; tick++) {
        for (uint32_t player = 0; player < scene->player_count; player++)
            stock_apply_force(twin->bodies.items[scene->players[player].id], bench_player_force(scene, player, tick));
        stock_step(twin->world, 1 / 60.0f);
    }
    return microseconds_since(start);
}

static double time_restore(const BenchScene* scene)
{
    uint64_t start = uv_hrtime();
    rtk_world_restore(scene->world, rtk_world_tick(scene->world) - BENCH_RESTORE_DEPTH);
    double elapsed = microseconds_since(start);
    run_ours(scene, BENCH_RESTORE_DEPTH);
    return elapsed;
}

bool bench_physics(const BenchScene* scene, PhysicsTimes* times, rtk_error* error)
{
    Twin twin;
    if (!twin_open(&twin, scene->world, error)) {
        twin_close(&twin);
        return false;
    }
    run_stock(scene, &twin, 0, scene->settle_ticks);
    run_ours(scene, scene->settle_ticks);
    *times = (PhysicsTimes) { 0 };
    for (uint32_t done = 0; done < BENCH_TIMED_TICKS; done += TURN_TICKS) {
        times->stock_step_us += run_stock(scene, &twin, scene->settle_ticks + done, TURN_TICKS) / BENCH_TIMED_TICKS;
        times->tick_us += run_ours(scene, TURN_TICKS) / BENCH_TIMED_TICKS;
        times->restore_us += time_restore(scene) * TURN_TICKS / BENCH_TIMED_TICKS;
    }
    times->snapshot_bytes = rtk_world_serialize(scene->world, rtk_world_tick(scene->world), NULL, 0);
    twin_close(&twin);
    return true;
}
