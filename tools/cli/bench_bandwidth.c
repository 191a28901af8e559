#include "box2d/step/solver.h"
#include "tools/bench/bandwidth.h"
#include "tools/bench/large_world.h"
#include "tools/cli/bench.h"

#define SIGHT_RADIUS 25.0f

static const BandwidthScene SCENES[] = {
    { &REFERENCE_SCENES[SCENE_DUEL], .player_count = 2, .thin_client_count = 2 },
    { &REFERENCE_SCENES[SCENE_BRAWL], .player_count = 8, .thin_client_count = 8 },
    { &REFERENCE_SCENES[SCENE_PILE], .player_count = 8, .thin_client_count = 1 },
    { &REFERENCE_SCENES[SCENE_ROPES], .player_count = 8, .thin_client_count = 1 },
};

static const LargeWorld LARGE_WORLD = {
    .body_count = 5000, .player_count = 64, .client_kbits = 256, .link.rtt_ms = BANDWIDTH_RTT_MS, .ticks = 90
};

/* Each of these adds to `results`, or prints a row if there is none. */
static bool measure_scene(const BandwidthScene* scene, const char* title, json_t* results, rtk_error* error)
{
    ThinBandwidth thin;
    double exact = 0, analog = 0;
    if (!bench_thin_bandwidth(scene, &thin, error) || !bench_exact_bandwidth(scene, false, &exact, error)
        || !bench_exact_bandwidth(scene, true, &analog, error))
        return false;
    char name[256];
    (void)snprintf(name, sizeof name, "%s", title);
    text_make_printable(name);
    if (results)
        json_array_append_new(results,
            json_pack("{s:s, s:f, s:f, s:f, s:f, s:f, s:f, s:f, s:f}", "name", name, "bytes_per_tick", thin.delta_bytes,
                "zstd_delta_bytes_per_tick", thin.zstd_delta_bytes, "zstd_poses_bytes_per_tick", thin.zstd_poses_bytes,
                "thin_payload_bytes_per_tick", thin.payload_bytes, "exact_bytes_per_tick", exact,
                "exact_analog_bytes_per_tick", analog, "baseline_age_ticks", thin.baseline_age_ticks,
                "ticks_cut_percent", thin.cut_percent));
    else
        printf("%8.1f %10.1f %10.2f %10.1f %9.1f %9.1f %10.1f  %s%s\n", thin.delta_bytes, thin.zstd_delta_bytes,
            thin.delta_bytes / thin.zstd_delta_bytes, thin.zstd_poses_bytes, thin.payload_bytes, exact, analog, name,
            thin.cut_percent > 0 ? " (cut by the highest budget)" : "");
    return true;
}

static bool measure_scenes(const char* path, json_t* results, rtk_error* error)
{
    BandwidthScene users = { .file = path ? scene_open(path, error) : NULL, .player_count = 8, .thin_client_count = 1 };
    if (path && !users.file)
        return false;
    if (!results)
        printf("%8s %10s %10s %10s %9s %9s %10s  scene (bytes a tick)\n", "delta", "zstd delta", "delta/zstd",
            "zstd poses", "thin UDP", "exact UDP", "analog UDP");
    bool is_good = !path || measure_scene(&users, path, results, error);
    for (size_t i = 0; is_good && !path && i < COUNT_OF(SCENES); i++)
        is_good = measure_scene(&SCENES[i], SCENES[i].recipe->name, results, error);
    scene_close(users.file);
    return is_good;
}

static bool measure_large_world(float sight_radius, double loss_percent, json_t* results, rtk_error* error)
{
    LargeWorld world = LARGE_WORLD;
    world.sight_radius = sight_radius;
    world.link.loss_percent = loss_percent;
    LargeWorldResult it;
    if (!bench_large_world(&world, &it, error))
        return false;
    if (results)
        json_array_append_new(results,
            json_pack("{s:i, s:i, s:i, s:f, s:f, s:f, s:f, s:f, s:f, s:f, s:f, s:f}", "bodies", (int)world.body_count,
                "players", (int)world.player_count, "client_kbits", (int)world.client_kbits, "sight_radius",
                (double)sight_radius, "loss_percent", loss_percent, "peak_kbits", it.peak_kbits, "join_seconds",
                it.join_seconds, "worst_stale_ms", it.worst_stale_ms, "worst_entering_stale_ms",
                it.worst_entering_stale_ms, "mean_stale_ms", it.mean_stale_ms, "near_bodies", it.near_bodies,
                "moving_percent", it.moving_percent));
    else
        printf("%8.0f %7.0f %12.1f %8.2f %15.0f %12.0f %14.1f %12.1f %9.1f\n", (double)sight_radius, loss_percent,
            it.peak_kbits, it.join_seconds, it.worst_stale_ms, it.worst_entering_stale_ms, it.mean_stale_ms,
            it.near_bodies, it.moving_percent);
    return true;
}

static bool measure_large_worlds(json_t* results, rtk_error* error)
{
    if (!results)
        printf("\n%u bodies and %u players, at %u kbit/s each\n%8s %7s %12s %8s %15s %12s %14s %12s %9s\n",
            LARGE_WORLD.body_count, LARGE_WORLD.player_count, LARGE_WORLD.client_kbits, "sight m", "loss %",
            "peak kbit/s", "join s", "worst stale ms", "on entering", "mean stale ms", "near bodies", "moving %");
    return measure_large_world(0, 0, results, error) && measure_large_world(0, 5, results, error)
        && measure_large_world(SIGHT_RADIUS, 0, results, error) && measure_large_world(SIGHT_RADIUS, 5, results, error);
}

int command_bench_bandwidth(int argc, char** argv)
{
    const char* path = NULL;
    bool as_json = false;
    const Option options[] = {
        { "scene", "FILE", "Play this scene with 8 players, in place of those built in and the large world",
            .text = &path },
        JSON_OPTION(&as_json),
    };
    const CommandLine command = { "retick bench bandwidth",
        "Plays scenes with a real server and clients on a simulated link of 100 ms, and sizes what one client is sent. "
        "A thin client's delta stands beside the same states as a quantized delta through zstd, with speeds and with "
        "poses alone. An exact client's UDP payload is given for held input and for analog.\v"
        "Then 64 players roam a large world on a small budget. A body is near within 10 m, and stale by as long as its "
        "newest pose is older than the link's delay explains.",
        .options = options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    json_t *scenes = as_json ? json_array() : NULL, *large = as_json && !path ? json_array() : NULL;
    bool is_good = kernels_from_environment(&error) && measure_scenes(path, scenes, &error)
        && (path || measure_large_worlds(large, &error));
    if (is_good && as_json)
        print_json(json_pack("{s:O, s:O*}", "scenes", scenes, "large_world", large));
    json_decref(scenes);
    json_decref(large);
    return is_good ? 0 : report_error(command.name, &error);
}
