#include "box2d/base/memory.h"
#include "tools/bench/physics.h"
#include "tools/bench/server_load.h"
#include "tools/cli/bench.h"
#include "tools/cli/open_files.h"

static bool measure(rtk_mode mode, double seconds, json_t* results, rtk_error* error)
{
    BenchScene brawl = bench_scene_open(&REFERENCE_SCENES[SCENE_BRAWL], 1, error);
    PhysicsTimes physics;
    ServerLoad load;
    bool is_measured = brawl.world && bench_server(mode, seconds, &load, error);
    const double in_turns_us = is_measured ? bench_stock_in_turns(&brawl, MAX(load.matches_per_core, 1U)) : 0;
    is_measured = is_measured && bench_physics(&brawl, BENCH_TIMED_TICKS, &physics, error);
    bench_scene_close(&brawl);
    const char* name = mode == RTK_EXACT ? "exact" : "thin";
    if (is_measured && results)
        json_array_append_new(results,
            json_pack("{s:s, s:f, s:f, s:f, s:i}", "name", name, "match_tick_us", load.match_tick_us, "stock_step_us",
                physics.stock_step_us, "stock_in_turns_us", in_turns_us, "matches_per_core",
                (int)load.matches_per_core));
    else if (is_measured)
        printf("%13.1f %10.1f %11.2f %15.1f %17u  %s\n", load.match_tick_us, physics.stock_step_us,
            load.match_tick_us / physics.stock_step_us, in_turns_us, load.matches_per_core, name);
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
        "Adds matches of brawl, with 8 clients each over encrypted UDP on loopback, until over 0.1% of ticks start 4 "
        "ms "
        "late. It gives a match's whole tick at the last count that kept up, beside one step of stock Box2D, both "
        "alone "
        "and with as many worlds taking turns. It takes two minutes, and needs two idle cores.",
        .options = options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    json_t* results = as_json ? json_array() : NULL;
    allow_many_files();
    if (!as_json)
        printf("%13s %10s %11s %15s %17s  mode\n", "match tick us", "stock us", "tick/stock", "stock in turns",
            "matches per core");
    bool is_good = measure(RTK_THIN, seconds, results, &error) && measure(RTK_EXACT, seconds, results, &error);
    if (is_good && as_json)
        print_json(json_pack("{s:O}", "modes", results));
    json_decref(results);
    return is_good ? 0 : report_error(command.name, &error);
}
