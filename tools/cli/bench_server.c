#include "box2d/base/memory.h"
#include "tools/bench/physics.h"
#include "tools/bench/server_load.h"
#include "tools/cli/bench.h"
#include "tools/cli/open_files.h"

static bool measure(rtk_mode mode, double seconds, json_t* results, rtk_error* error)
{
    BenchScene brawl = reference_scene(SCENE_BRAWL, error);
    PhysicsTimes physics;
    ServerLoad load;
    bool is_measured = brawl.world && bench_physics(&brawl, BENCH_TIMED_TICKS, &physics, error)
        && bench_server(mode, seconds, &load, error);
    rtk_world_destroy(brawl.world);
    const char* name = mode == RTK_EXACT ? "exact" : "thin";
    if (is_measured && results)
        json_array_append_new(results,
            json_pack("{s:s, s:f, s:f, s:i}", "name", name, "match_tick_us", load.match_tick_us, "stock_step_us",
                physics.stock_step_us, "matches_per_core", (int)load.matches_per_core));
    else if (is_measured)
        printf("%13.1f %10.1f %11.2f %17u  %s\n", load.match_tick_us, physics.stock_step_us,
            load.match_tick_us / physics.stock_step_us, load.matches_per_core, name);
    return is_measured;
}

int command_bench_server(int argc, char** argv)
{
    double seconds = 2;
    bool as_json = false;
    const Option options[] = {
        { "seconds", "S", "How long each measurement lasts", .number = &seconds, .min = 0.1, .max = 600 },
        JSON_OPTION(&as_json),
    };
    const CommandLine command = { "retick bench server",
        "Times a match's whole tick, for brawl with 8 clients over encrypted UDP on loopback, beside one step of stock "
        "Box2D. Then it adds matches "
        "until over 0.1% of ticks start 4 ms late. It takes about a minute, and needs two idle cores.",
        .options = options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    json_t* results = as_json ? json_array() : NULL;
    allow_many_files();
    if (!as_json)
        printf("%13s %10s %11s %17s  mode\n", "match tick us", "stock us", "tick/stock", "matches per core");
    bool is_good = measure(RTK_THIN, seconds, results, &error) && measure(RTK_EXACT, seconds, results, &error);
    if (is_good && as_json)
        print_json(json_pack("{s:O}", "modes", results));
    json_decref(results);
    return is_good ? 0 : report_error(command.name, &error);
}
