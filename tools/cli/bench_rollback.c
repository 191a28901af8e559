#include "tools/bench/rollback.h"
#include "tools/cli/bench.h"
#include "tools/cli/bench_scenes.h"

static const SceneColumn COLUMNS[] = { { "tick us", "tick_us", 1 }, { "rollback us", "rollback_us", 1 },
    { "in ticks", "rollback_ticks", 1 }, { "full replay", "full_rollback_ticks", 1 }, { "reused", "reused_share", 2 },
    { 0 } };

static json_t* measure(const SceneChoice* choice, const SceneRecipe* recipe, const void* unused, rtk_error* error)
{
    (void)unused;
    BenchScene scene = chosen_scene_open(choice, recipe, error);
    if (!scene.world)
        return NULL;
    const RollbackTimes times = bench_rollback(&scene);
    bench_scene_close(&scene);
    return json_pack("{s:f, s:f, s:f, s:f, s:f}", "rollback_us", times.rollback_us, "tick_us", times.tick_us,
        "rollback_ticks", times.rollback_us / times.tick_us, "full_rollback_ticks",
        times.full_rollback_us / times.tick_us, "reused_share", times.reused_share);
}

int command_bench_rollback(int argc, char** argv)
{
    SceneChoice choice = { .scale = 1 };
    const Option options[] = { SCENE_CHOICE_OPTIONS(&choice) };
    const CommandLine command = { "retick bench rollback",
        "Times a restore and a replay of 8 ticks in all of which one player's input has changed, beside a tick and a "
        "replay that reuses no island. A scene with no player is given one. Each figure is a median of 80.",
        .options = options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);
    return bench_each_scene(&choice, &(SceneBenchmark) { command.name, COLUMNS, measure, NULL });
}
