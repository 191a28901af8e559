#include "tools/bench/threads.h"
#include "tools/cli/bench.h"
#include "tools/cli/bench_scenes.h"

static const SceneColumn COLUMNS[] = { { "awake", "awake_bodies", 0 }, { "alone us", "tick_us", 1 },
    { "threads us", "threaded_tick_us", 1 }, { "speed-up", "speedup", 2 }, { 0 } };

static json_t* measure(const SceneChoice* choice, const SceneRecipe* recipe, const void* count, rtk_error* error)
{
    BenchScene alone = chosen_scene_open(choice, recipe, error), shared = chosen_scene_open(choice, recipe, error);
    ThreadTimes times;
    const bool is_measured =
        alone.world && shared.world && bench_threads(&alone, &shared, *(const uint32_t*)count, &times, error);
    bench_scene_close(&alone);
    bench_scene_close(&shared);
    return !is_measured ? NULL
                        : json_pack("{s:i, s:f, s:f, s:f}", "awake_bodies", (int)times.awake_bodies, "tick_us",
                            times.alone_us, "threaded_tick_us", times.shared_us, "speedup", times.speedup);
}

int command_bench_threads(int argc, char** argv)
{
    SceneChoice choice = { .scale = 1 };
    uint32_t count = 2;
    const Option options[] = {
        { "threads", "N", "How many to use", .whole = &count, .min = 2, .max = RTK_MAX_THREADS },
        SCENE_CHOICE_OPTIONS(&choice),
    };
    const CommandLine command = { "retick bench threads",
        "Times a tick on one thread and on several, in turns of 10 ticks, and checks that the hashes agree. It needs "
        "that many idle cores. Small scenes use no threads, so try --scale 10.",
        .options = options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);
    return bench_each_scene(&choice, &(SceneBenchmark) { command.name, COLUMNS, measure, &count });
}
