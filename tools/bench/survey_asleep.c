#include "tools/bench/physics.h"
#include "tools/bench/scratch_archive.h"
#include "tools/bench/timed_match.h"

#define SIGHT_RADIUS 25.0f

/* The first keyframe has all that settled, so timing starts after it. It is long enough for two more. */
enum { SETTLE_TICKS = KEYFRAME_SECONDS * 60, TICKS = 2 * KEYFRAME_SECONDS * 60 };

static bool time_world(Sounding* sounding, rtk_error* error)
{
    BenchScene scene = bench_scene_open(&REFERENCE_SCENES[SCENE_QUIET], sounding->scale, error);
    if (!scene.world)
        return false;
    sounding->size = count_bodies(scene.world);
    play_ticks(&scene, repeats(sounding, SETTLE_TICKS));
    Samples steps = { 0 }, saves = { 0 }, restores = { 0 };
    for (uint32_t tick = 0; tick < repeats(sounding, TICKS); tick++) {
        rtk_body_apply_force(scene.world, scene.players[0], bench_player_force(&scene, 0, rtk_world_tick(scene.world)));
        TIME_INTO(steps, rtk_world_step(scene.world));
        TIME_INTO(saves, rtk_world_save(scene.world));
        if (tick % (2 * BENCH_RESTORE_DEPTH) == 0) {
            TIME_INTO(restores, rtk_world_restore(scene.world, rtk_world_tick(scene.world) - BENCH_RESTORE_DEPTH));
            play_ticks(&scene, BENCH_RESTORE_DEPTH);
        }
    }
    ADD_FIGURE(sounding, "step", summarise(&steps).median);
    ADD_FIGURE(sounding, "save and hash", summarise(&saves).median);
    ADD_FIGURE(sounding, "restore of 8 ticks", summarise(&restores).median);
    bench_scene_close(&scene);
    return true;
}

typedef struct {
    rtk_mode mode;
    float sight_radius;
    const char *tick, *worst_tick, *frame, *worst_frame;
} Case;

#define CASE_NAMES(name) name ": server tick", name ": worst server tick", name ": frame", name ": worst update"

static const Case CASES[] = {
    { RTK_THIN, 0, CASE_NAMES("thin") },
    { RTK_THIN, SIGHT_RADIUS, CASE_NAMES("thin, sight radius") },
    { RTK_EXACT, 0, CASE_NAMES("exact") },
};

static bool time_case(Sounding* sounding, const Case* it, Archive* archive, rtk_error* error)
{
    BenchGame game = bench_game(&REFERENCE_SCENES[SCENE_QUIET], 1);
    game.scale = sounding->scale;
    game.game.sight_radius = it->sight_radius;
    BenchMatchDesc desc = timed_match_desc(&game, 1, it->mode);
    desc.archive = archive;
    MatchTimes times;
    if (!time_match(desc, repeats(sounding, SETTLE_TICKS), repeats(sounding, TICKS), &times, error))
        return false;
    ADD_FIGURE(sounding, it->tick, times.tick.median);
    ADD_FIGURE(sounding, it->worst_tick, times.tick.worst);
    ADD_FIGURE(sounding, it->frame, times.update.median + times.poses.median);
    ADD_FIGURE(sounding, it->worst_frame, times.update.worst);
    return true;
}

static bool measure(Sounding* sounding, rtk_error* error)
{
    ScratchArchive scratch;
    bool is_good = scratch_archive_open(&scratch, error) && time_world(sounding, error);
    for (size_t i = 0; is_good && i < COUNT_OF(CASES); i++)
        is_good = time_case(sounding, &CASES[i], scratch.archive, error);
    scratch_archive_close(&scratch);
    return is_good;
}

const Survey ASLEEP_SURVEY = { "asleep", "times the world, the server and a client while all but one body sleep",
    "Times quiet, in which one player pushes a box and all else sleeps: the world alone, and then a recorded match "
    "with one client for 20 s. The worst ticks and updates are those that take a keyframe.",
    "bodies", measure };
