#include "tools/bench/physics.h"
#include "tools/cli/bench.h"
#include "tools/cli/bench_scenes.h"

static const SceneColumn COLUMNS[] = { { "awake", "awake_bodies", 0 }, { "tick us", "tick_us", 1 },
    { "stock us", "stock_step_us", 1 }, { "tick/stock", "tick_per_stock", 2 }, { "restore us", "restore_us", 1 },
    { "snapshot B", "snapshot_bytes", 0 }, { 0 } };

static json_t* measure(const SceneChoice* choice, const SceneRecipe* recipe, const void* ticks, rtk_error* error)
{
    BenchScene scene = chosen_scene_open(choice, recipe, error);
    PhysicsTimes times;
    const bool is_measured = scene.world && bench_physics(&scene, *(const uint32_t*)ticks, &times, error);
    bench_scene_close(&scene);
    return !is_measured
        ? NULL
        : json_pack("{s:f, s:f, s:I, s:f, s:f, s:f}", "tick_us", times.tick_us, "restore_us", times.restore_us,
            "snapshot_bytes", (json_int_t)times.snapshot_bytes, "stock_step_us", times.stock_step_us, "tick_per_stock",
            times.tick_us / times.stock_step_us, "awake_bodies", times.awake_bodies);
}

int command_bench_physics(int argc, char** argv)
{
    SceneChoice choice = { .scale = 1 };
    uint32_t ticks = BENCH_TIMED_TICKS;
    const Option options[] = {
        { "ticks", "N", "How many to time", .whole = &ticks, .min = 120, .max = 1e6 },
        SCENE_CHOICE_OPTIONS(&choice),
    };
    const CommandLine command = { "retick bench physics",
        "Times a tick (step, save and hash) and a restore of 8 ticks, beside one step of unmodified Box2D 2.4.1. Each "
        "figure is a mean.\vRETICK_LANES=4, 8 or 16 caps the solver's width.",
        .options = options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);
    return bench_each_scene(&choice, &(SceneBenchmark) { command.name, COLUMNS, measure, &ticks });
}
