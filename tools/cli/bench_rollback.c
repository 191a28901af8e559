#include "tools/bench/rollback.h"
#include "tools/cli/bench.h"

int command_bench_rollback(int argc, char** argv)
{
    bool as_json = false;
    const Option options[] = { JSON_OPTION(&as_json) };
    const CommandLine command = { "retick bench rollback",
        "Times a restore and a replay of 8 ticks in all of which one player's input has changed, beside a tick and a "
        "replay that reuses no island. Each figure is a median of 80.",
        .options = options, .option_count = sizeof options / sizeof *options };
    options_parse(&command, argc, argv);

    rtk_error error;
    json_t* results = json_array();
    for (uint32_t i = 0; i < REFERENCE_SCENE_COUNT; i++) {
        BenchScene scene = reference_scene(i, &error);
        if (!scene.world) {
            json_decref(results);
            return report_error(command.name, &error);
        }
        RollbackTimes times = bench_rollback(&scene);
        rtk_world_destroy(scene.world);
        json_array_append_new(results,
            json_pack("{s:s, s:f, s:f, s:f, s:f}", "name", scene.name, "rollback_us", times.rollback_us, "tick_us",
                times.tick_us, "full_rollback_us", times.full_rollback_us, "reused_share", times.reused_share));
        if (!as_json && i == 0)
            printf("%10s %12s %9s %11s %7s  scene\n", "tick us", "rollback us", "in ticks", "full replay", "reused");
        if (!as_json)
            printf("%10.1f %12.1f %9.1f %11.1f %6.0f%%  %s\n", times.tick_us, times.rollback_us,
                times.rollback_us / times.tick_us, times.full_rollback_us / times.tick_us, 100 * times.reused_share,
                scene.name);
    }
    if (as_json)
        print_json(json_pack("{s:O}", "scenes", results));
    json_decref(results);
    return 0;
}
