#include "tools/sim/synctest.h"

#include "box2d/state/snapshot.h"
#include "tools/sim/bot.h"

#include <stdio.h>

/* How often a snapshot is also loaded into a new match, and a player leaves or comes back. */
enum { FRESH_MATCH_EVERY = 50, TURNOVER_EVERY = 97 };

typedef struct {
    TickInput input;
    uint8_t inputs[RTK_MAX_PLAYERS * RTK_MAX_INPUT_BYTES];
    uint64_t hash;
    ARRAY(uint8_t) snapshot;
} Played;

typedef struct {
    const SyncTest* test;
    SyncResult* result;
    rtk_world_desc desc;
    Played* history; /* circular, depth + 1 long */
} Run;

static Played* played_at(const Run* run, uint32_t tick)
{
    return &run->history[tick % (run->test->depth + 1)];
}

static void remember(const Run* run, rtk_world* world)
{
    uint32_t tick = rtk_world_tick(world);
    Played* played = played_at(run, tick);
    uint32_t size = (uint32_t)rtk_world_serialize(world, tick, NULL, 0);
    ARRAY_RESIZE(played->snapshot, size);
    rtk_world_serialize(world, tick, played->snapshot.items, size);
    played->hash = ring_frame(&world->ring, tick)->hash;
}

/* Players come one a tick, and now and then one goes away for a while. */
static void play_new_tick(const Run* run, rtk_match* match)
{
    const SyncTest* test = run->test;
    uint32_t tick = rtk_world_tick(match->world) + 1;
    Played* played = played_at(run, tick);
    played->input = (TickInput) { .joined = tick <= test->players ? (uint64_t)1 << (tick - 1) % RTK_MAX_PLAYERS : 0,
        .inputs = played->inputs };
    if (tick % TURNOVER_EVERY == 0 && test->players > 0) {
        uint32_t turn = tick / TURNOVER_EVERY - 1;
        *(turn % 2 ? &played->input.joined : &played->input.left) = (uint64_t)1 << turn / 2 % test->players;
    }
    for (rtk_player player = 0; player < test->players; player++) {
        Input input = bot_input(match, player, test->seed);
        memcpy(played->inputs + player * input_stride(test->rules), &input, test->rules->game->input.size);
    }
    match_tick(match, &played->input);
    remember(run, match->world);
}

static bool agrees(const Run* run, rtk_world* world, const char* how)
{
    uint32_t tick = rtk_world_tick(world);
    const Played* played = played_at(run, tick);
    if (ring_frame(&world->ring, tick)->hash == played->hash)
        return true;
    Store first;
    char field[512] = "the hash";
    store_init(&first, run->test->rules->tables, run->test->rules->table_count);
    snapshot_read(&first, world->ring.hash, played->snapshot.items, played->snapshot.count, NULL);
    store_describe_difference(&first, &world->store, field, sizeof field);
    store_free(&first);
    *run->result = (SyncResult) { .ticks = tick };
    (void)snprintf(run->result->difference, sizeof run->result->difference, "%s %s", field, how);
    text_make_printable(run->result->difference);
    return false;
}

static bool replays_the_same(const Run* run, rtk_match* match, uint32_t last_tick, const char* how)
{
    while (rtk_world_tick(match->world) < last_tick) {
        world_disturb_caches(match->world);
        match_tick(match, &played_at(run, rtk_world_tick(match->world) + 1)->input);
        if (!agrees(run, match->world, how))
            return false;
    }
    return true;
}

static bool loads_the_same(const Run* run, uint32_t from, uint32_t to)
{
    rtk_match* fresh = match_create(run->test->rules, &run->desc, NULL);
    const Played* start = played_at(run, from);
    bool is_same = world_load(fresh->world, start->snapshot.items, start->snapshot.count);
    if (is_same) {
        is_same = replays_the_same(run, fresh, to, "after loading a snapshot into a new match");
    } else {
        *run->result = (SyncResult) { .ticks = from };
        (void)snprintf(run->result->difference, sizeof run->result->difference, "its snapshot does not load: %s",
            fresh->world->error.message);
    }
    match_destroy(fresh);
    return is_same;
}

static rtk_match* begin_match(const Run* run, rtk_error* error)
{
    rtk_match* match = match_create(run->test->rules, &run->desc, error);
    if (match) {
        scene_build(run->test->scene, match->world);
        match_begin(match, run->test->seed, ~run->test->seed);
    }
    return match;
}

static void test_match(const Run* run, rtk_match* match)
{
    remember(run, match->world);
    rtk_match* twin = begin_match(run, NULL);
    bool is_ok = agrees(run, twin->world, "when the match is set up a second time");
    match_destroy(twin);
    for (uint32_t tick = 1; is_ok && tick <= run->test->ticks; tick++) {
        play_new_tick(run, match);
        uint32_t from = tick - MIN(tick, 1 + (tick - 1) % run->test->depth);
        world_restore(match->world, from);
        is_ok = replays_the_same(run, match, tick, "after a rollback")
            && (tick % FRESH_MATCH_EVERY != 0 || loads_the_same(run, from, tick));
    }
    if (is_ok)
        *run->result =
            (SyncResult) { .is_ok = true, .ticks = run->test->ticks, .hash = played_at(run, run->test->ticks)->hash };
}

bool synctest_run(const SyncTest* test, SyncResult* result, rtk_error* error)
{
    Run run = { test, result, scene_world_desc(test->scene), NULL };
    run.desc.history_ticks = test->depth;
    rtk_match* match = begin_match(&run, error);
    if (!match)
        return false;
    run.history = memory_zeroed((test->depth + 1) * sizeof *run.history);
    test_match(&run, match);
    result->last_failed_call = match->world->error;
    for (uint32_t i = 0; i <= test->depth; i++)
        ARRAY_FREE(run.history[i].snapshot);
    memory_free(run.history);
    match_destroy(match);
    return true;
}
