#include "server/host/synctest.h"

#include "box2d/state/snapshot.h"
#include "proto/game/bot.h"
#include "server/host/setup.h"

#include <stdio.h>

/* How often a snapshot is also loaded into a new match, a player comes or goes, and one gives a command. */
enum { FRESH_MATCH_EVERY = 50, TURNOVER_EVERY = 97, COMMAND_EVERY = 23, BACKEND_COMMAND_EVERY = 8 * COMMAND_EVERY };

typedef struct {
    TickInput input;
    uint64_t hash;
    Bytes snapshot;
} Played;

typedef struct {
    const SyncTest* test;
    SyncResult* result;
    rtk_match* match;
    uint32_t level_tick; /* at which its level began */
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

/* Players come one a tick, and now and then one drops out, leaves, or comes back. */
static void choose_notices(const SyncTest* test, uint32_t tick, Random* random, TickInput* input)
{
    static const NoticeKind turns[] = { NOTICE_AWAY, NOTICE_LEAVE, NOTICE_JOIN_BOT, NOTICE_LEAVE, NOTICE_JOIN };
    uint32_t turn = tick / TURNOVER_EVERY - 1;
    if (tick <= test->players)
        ARRAY_PUSH(input->notices) = (Notice) { .kind = NOTICE_JOIN, .player = tick - 1 };
    if (tick % TURNOVER_EVERY == 0)
        ARRAY_PUSH(input->notices) =
            (Notice) { .kind = turns[turn % COUNT_OF(turns)], .player = turn / COUNT_OF(turns) % test->players };
    if (tick % COMMAND_EVERY != 0)
        return;
    Notice command = { .kind = NOTICE_COMMAND, .player = random_below(random, test->players) };
    press_at_random(&test->rules->game->command, random, command.data);
    ARRAY_PUSH(input->notices) = (Notice) { .kind = NOTICE_BACK, .player = command.player };
    ARRAY_PUSH(input->notices) = command;
    Notice order = { .kind = NOTICE_BACKEND_COMMAND };
    press_at_random(&test->rules->game->backend_command, random, order.data);
    if (tick % BACKEND_COMMAND_EVERY == 0)
        ARRAY_PUSH(input->notices) = order;
}

static void play_new_tick(const Run* run)
{
    const SyncTest* test = run->test;
    rtk_world* world = run->match->world;
    uint32_t tick = rtk_world_tick(world) + 1;
    Random random = random_stream(test->seed, tick);
    TickInput* played = &played_at(run, tick)->input;
    played->notices.count = 0;
    if (test->players > 0)
        choose_notices(test, tick, &random, played);
    for (rtk_player player = 0; player < test->players; player++) {
        Input input = bot_input(run->match, player, test->seed);
        if (input_uses_view(test->rules, &input))
            viewpoint_of(test->rules, &input)->age =
                random_below(&random, world->settings->tick_rate / 4 * VIEW_STEPS_PER_TICK);
        memcpy(input_of(played, test->rules, player), &input, test->rules->input.size);
    }
    match_tick(run->match, played);
    remember(run, world);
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
    rtk_match* fresh = levels_build(&(Levels) { 0 }, "", run->test->rules, run->test->tick_rate, NULL);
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

/* The first level if there is no last one. */
static rtk_match* begin_level(const SyncTest* test, const rtk_match* last, const char* level, rtk_error* error)
{
    rtk_match* match = levels_build(&test->levels, level, test->rules, test->tick_rate, error);
    if (match && last)
        match_begin_level(match, last, level);
    else if (match)
        match_begin(match, test->seed, ~test->seed, test->parameters);
    return match;
}

static bool begins_the_same(Run* run, rtk_match* match, const rtk_match* last)
{
    run->match = match;
    run->level_tick = match_tick_number(match);
    remember(run, match->world);
    rtk_match* twin = begin_level(run->test, last, rtk_match_level(match), NULL);
    bool is_same = agrees(run, twin->world, "when the level is set up a second time");
    match_destroy(twin);
    return is_same;
}

static bool follows_orders(Run* run, rtk_error* last_failed_call)
{
    rtk_match* last = run->match;
    uint32_t count = 0;
    const GameEvent* events = match_events(last, match_tick_number(last), &count);
    if (last->world->error.code != RTK_OK)
        *last_failed_call = last->world->error;
    for (uint32_t i = 0; i < count; i++)
        if (events[i].type == ORDER_CHANGE_LEVEL) {
            bool is_same = begins_the_same(run, begin_level(run->test, last, (const char*)events[i].data, NULL), last);
            match_destroy(last);
            return is_same;
        }
    return true;
}

static void test_match(Run* run)
{
    rtk_error last_failed_call = { .code = RTK_OK };
    bool is_ok = begins_the_same(run, run->match, NULL);
    for (uint32_t tick = 1; is_ok && tick <= run->test->ticks; tick++) {
        play_new_tick(run);
        uint32_t from = tick - MIN(tick - run->level_tick, 1 + (tick - 1) % MAX(run->test->depth, 1U));
        world_restore(run->match->world, from);
        is_ok = replays_the_same(run, run->match, tick, "after a rollback")
            && (tick % FRESH_MATCH_EVERY != 0 || loads_the_same(run, from, tick))
            && follows_orders(run, &last_failed_call);
    }
    if (is_ok)
        *run->result =
            (SyncResult) { .is_ok = true, .ticks = run->test->ticks, .hash = played_at(run, run->test->ticks)->hash };
    run->result->last_failed_call = last_failed_call;
}

bool synctest_run(const SyncTest* test, SyncResult* result, rtk_error* error)
{
    Run run = { test, result, .match = begin_level(test, NULL, "", error) };
    if (!run.match)
        return false;
    run.history = memory_zeroed((test->depth + 1) * sizeof *run.history);
    for (uint32_t i = 0; i <= test->depth; i++)
        tick_input_init(&run.history[i].input, test->rules);
    test_match(&run);
    for (uint32_t i = 0; i <= test->depth; i++) {
        tick_input_free(&run.history[i].input);
        ARRAY_FREE(run.history[i].snapshot);
    }
    memory_free(run.history);
    match_destroy(run.match);
    return true;
}

static bool test_setup(const ServerConfig* config, uint32_t ticks, uint64_t seed, uint64_t* hash, rtk_error* error)
{
    const Rules* rules = config->schema->rules;
    uint32_t players = MIN(config->bots ? config->bots : DEFAULT_SYNCTEST_PLAYERS, rules->max_players);
    SyncTest test = { rules, config->levels, config->tick_rate, ticks, players, DEFAULT_SYNCTEST_DEPTH, seed,
        config->parameters };
    SyncResult result = { 0 };
    if (!synctest_run(&test, &result, error))
        return false;
    if (result.last_failed_call.code != RTK_OK)
        server_log(config, "a call by the game failed: %s", result.last_failed_call.message);
    if (hash)
        *hash = result.hash;
    return result.is_ok
        || FAIL(error, RTK_ERROR_STATE, "tick %u came out differently: %s", result.ticks, result.difference);
}

bool rtk_synctest(const rtk_host_desc* desc, uint32_t ticks, uint64_t* hash, rtk_error* error)
{
    STANDARD_FLOAT_MODE;
    if (ticks == 0 || ticks > MAX_TICK)
        return FAIL(error, RTK_ERROR_ARGUMENT, "ticks is %u, and must be from 1 to %u", ticks, (uint32_t)MAX_TICK);
    HostSetup setup = { .schema = NULL };
    bool is_ok = host_setup_read(&setup, desc, error) && test_setup(&setup.config, ticks, desc->seed, hash, error);
    host_setup_free(&setup);
    return is_ok;
}
