#include "tools/bench/timed_match.h"

enum { SETTLE_TICKS = 300 };

typedef struct {
    rtk_mode mode;
    const char *server, *worst_tick, *client, *worst_update, *bytes, *wait;
} Case;

#define CASE_NAMES(name)                                                                                               \
    name ": server", name ": worst server tick", name ": client", name ": worst update", name ": sent", name ": wait"

static const Case CASES[] = { { RTK_THIN, CASE_NAMES("thin") }, { RTK_EXACT, CASE_NAMES("exact") } };

static bool time_case(Sounding* sounding, BenchMatch* match, const Case* it, rtk_error* error)
{
    Sim* sim = match->sim;
    uint64_t began_us = sim->network.now_us;
    SimClient* client = sim_add_client(
        sim, (rtk_client_desc) { .match = BENCH_MATCH_NAME, .mode = it->mode, .spectates = true }, error);
    MatchTimes times;
    if (!client || !time_joining(match, client, &times, error))
        return false;
    rtk_world* world = match->room->match->world;
    double snapshot_kb = (double)rtk_world_serialize(world, rtk_world_tick(world), NULL, 0) / 1e3;
    ADD_FIGURE(sounding, it->server, times.tick.total, .follows_size = true);
    ADD_FIGURE(sounding, it->worst_tick, times.tick.worst, .follows_size = true);
    ADD_FIGURE(sounding, it->client, times.update.total, .follows_size = true);
    ADD_FIGURE(sounding, it->worst_update, times.update.worst, .follows_size = true);
    ADD_FIGURE(
        sounding, it->bytes, (double)client->host->incoming.sent.bytes / 1e3, "KB", true, "a snapshot", snapshot_kb);
    ADD_FIGURE(sounding, it->wait, (double)(sim->network.now_us - began_us) / 1e3, "ms", true);
    sounding->size = count_bodies(world);
    return true;
}

static bool measure(Sounding* sounding, rtk_error* error)
{
    BenchGame game = bench_game(&REFERENCE_SCENES[SCENE_QUIET], 1);
    game.scale = sounding->scale;
    game.game.max_spectators = 1;
    bool is_good = true;
    for (size_t i = 0; is_good && i < COUNT_OF(CASES); i++) {
        BenchMatch match;
        is_good = start_match(&match, timed_match_desc(&game, 1, RTK_EXACT), SETTLE_TICKS, error)
            && time_case(sounding, &match, &CASES[i], error);
        bench_match_close(&match);
    }
    return is_good;
}

const Survey JOIN_SURVEY = { "join", "times and sizes a client's joining, thin and exact",
    "A spectator joins quiet once it is asleep, at a round trip of 100 ms and the highest budget. Times are processor "
    "time from its first datagram until it plays. It is the match's first thin client, which costs the server most.",
    "bodies", measure };
