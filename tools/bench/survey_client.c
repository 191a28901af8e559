#include "tools/bench/timed_match.h"

enum { DRIFTERS = 500, PLAYERS_EACH = 8, SETTLE_TICKS = 60, TICKS = 300 };

typedef struct {
    rtk_mode mode;
    bool is_brawl;
    const char *calm, *replaying, *poses;
} Case;

#define CASE_NAMES(name) name ": update", name ": update with a replay", name ": poses"

static const Case CASES[] = {
    { RTK_THIN, true, CASE_NAMES("brawl, thin") },
    { RTK_EXACT, true, CASE_NAMES("brawl, exact") },
    { RTK_THIN, false, CASE_NAMES("drifters, thin") },
    { RTK_EXACT, false, CASE_NAMES("drifters, exact") },
};

static bool time_case(Sounding* sounding, const Case* it, rtk_error* error)
{
    BenchGame game = it->is_brawl ? bench_game(&REFERENCE_SCENES[SCENE_BRAWL], PLAYERS_EACH)
                                  : large_world_game(DRIFTERS * sounding->scale, PLAYERS_EACH);
    game.scale = sounding->scale;
    /* A bot is never guessed wrong, so an exact client needs another client to be corrected by. */
    BenchMatchDesc desc = timed_match_desc(&game, it->mode == RTK_EXACT ? 2 : 1, it->mode);
    MatchTimes times;
    if (!time_match(desc, SETTLE_TICKS, repeats(sounding, TICKS), &times, error))
        return false;
    ADD_FIGURE(sounding, it->calm, times.calm_update.median, NULL, true, "the server's tick", times.tick.median);
    ADD_FIGURE(
        sounding, it->replaying, times.replaying_update.median, NULL, true, "the server's tick", times.tick.median);
    ADD_FIGURE(sounding, it->poses, times.poses.median, .follows_size = true);
    return true;
}

static bool measure_frames(Sounding* sounding, rtk_error* error)
{
    sounding->size = DRIFTERS * sounding->scale;
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        if (!time_case(sounding, &CASES[i], error))
            return false;
    return true;
}

const Survey CLIENT_SURVEY = { "client", "times a real client's frame, thin and exact, with and without a replay",
    "Times rtk_client_update and rtk_client_poses at 60 frames a second and a round trip of 100 ms, with 8 players and "
    "no sight radius. Brawl grows as the drifters do, though many of its crates come to rest. The drifters never stop.",
    "drifters", measure_frames };
