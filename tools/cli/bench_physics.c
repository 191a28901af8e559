#include "box2d/base/error.h"
#include "box2d/step/solver.h"
#include "server/scene/scene.h"
#include "tools/bench/physics.h"
#include "tools/cli/bench.h"

static BenchScene users_scene(const char* path, rtk_error* error)
{
    Scene* file = scene_open(path, error);
    rtk_world_desc desc = scene_world_desc(file);
    /* It is timed from the start, since by the time that it had settled it might be asleep. */
    BenchScene scene = { .name = path, .world = file ? rtk_world_create(&desc, error) : NULL };
    scene_build(file, scene.world);
    scene_close(file);
    return scene;
}

/* Adds to `results`, or prints a row if there is none. */
static bool measure(BenchScene scene, json_t* results, rtk_error* error)
{
    PhysicsTimes times;
    bool is_measured = scene.world && bench_physics(&scene, &times, error);
    rtk_world_destroy(scene.world);
    if (!is_measured)
        return false;
    char name[256];
    (void)snprintf(name, sizeof name, "%s", scene.name);
    text_make_printable(name);
    if (results)
        json_array_append_new(results,
            json_pack("{s:s, s:f, s:f, s:I, s:f}", "name", name, "tick_us", times.tick_us, "restore_us",
                times.restore_us, "snapshot_bytes", (json_int_t)times.snapshot_bytes, "stock_step_us",
                times.stock_step_us));
    else
        printf("%10.1f %10.1f %11.2f %11.1f %15zu  %s\n", times.tick_us, times.stock_step_us,
            times.tick_us / times.stock_step_us, times.restore_us, times.snapshot_bytes, name);
    return true;
}

int command_bench_physics(int argc, char** argv)
{
    const char* path = NULL;
    bool as_json = false;
    const Option options[] = {
        { "scene", "FILE", "Time this scene, in place of the six built in", .text = &path },
        JSON_OPTION(&as_json),
    };
    const CommandLine command = { "retick bench physics",
        "Times a tick (step, save and hash) and a restore of 8 ticks, beside one step of "
        "unmodified Box2D 2.4.1. "
        "Each figure is a mean over 600 ticks.\vRETICK_LANES=4, 8 or 16 caps the solver's width.",
        .options = options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    const Kernels* kernels = kernels_from_environment(&error);
    if (!kernels)
        return report_error(command.name, &error);
    BenchScene first = path ? users_scene(path, &error) : reference_scene(0, &error);
    if (first.world && !as_json)
        printf("%10s %10s %11s %11s %15s  scene (%u lanes)\n", "tick us", "stock us", "tick/stock", "restore us",
            "snapshot bytes", kernels->lanes);
    json_t* results = as_json ? json_array() : NULL;
    bool is_good = measure(first, results, &error);
    for (uint32_t i = 1; is_good && !path && i < REFERENCE_SCENE_COUNT; i++)
        is_good = measure(reference_scene(i, &error), results, &error);
    if (is_good && as_json)
        print_json(json_pack("{s:i, s:O}", "lanes", (int)kernels->lanes, "scenes", results));
    json_decref(results);
    return is_good ? 0 : report_error(command.name, &error);
}
