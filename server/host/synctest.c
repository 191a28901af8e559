#include "server/host/synctest.h"

#include "box2d/state/snapshot.h"
#include "proto/game/bot.h"
#include "server/host/setup.h"

#include <stdio.h>

/* How often a snapshot is also loaded into a new match, a player comes or goes, and one gives a command. */
enum { FRESH_MATCH_EVERY = 50, TURNOVER_EVERY = 97, COMMAND_EVERY = 23, BACKEND_COMMAND_EVERY = 8 * COMMAND_EVERY };

enum { TICKS_AFTER_END = 8, HISTORY_TICKS = MAX_SYNCTEST_DEPTH + 1 };

_Static_assert((int)FRESH_MATCH_EVERY < HISTORY_TICKS, "a new match starts from a tick that is remembered");

typedef struct {
    TickInput input;
    uint64_t hash;
    Bytes snapshot;
} Played;

typedef struct {
    const SyncTest* test;
    SyncResult* result;
    uint64_t seed; /* of this match */
    rtk_match *match, *last; /* the second is the level before, or NULL */
    char level[RTK_MAX_NAME_BYTES + 1];
    uint32_t level_tick; /* at which its level began */
    uint32_t loaded_tick; /* up to which a new match has followed it */
    ARRAY(Played) history; /* circular */
} Run;

static Played* played_at(const Run* run, uint32_t tick)
{
    return &run->history.items[tick % HISTORY_TICKS];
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

static void add_notice(const SyncTest* test, TickInput* input, NoticeKind kind, rtk_player player)
{
    if (kind == NOTICE_JOIN && test->ticket) {
        Notice ticket = { .kind = NOTICE_TICKET, .player = player };
        (void)snprintf((char*)ticket.data, sizeof(TicketHeader), "player-%u", player);
        memcpy(ticket.data + sizeof(TicketHeader), test->ticket, test->rules->game->ticket.size);
        ARRAY_PUSH(input->notices) = ticket;
    }
    ARRAY_PUSH(input->notices) = (Notice) { .kind = kind, .player = player };
}

/* Players come one a tick, and now and then one drops out, leaves, or comes back. */
static void choose_notices(const SyncTest* test, uint32_t tick, Random* random, TickInput* input)
{
    static const NoticeKind turns[] = { NOTICE_AWAY, NOTICE_LEAVE, NOTICE_JOIN_BOT, NOTICE_LEAVE, NOTICE_JOIN };
    uint32_t turn = tick / TURNOVER_EVERY - 1;
    if (tick <= test->players)
        add_notice(test, input, NOTICE_JOIN, tick - 1);
    if (tick % TURNOVER_EVERY == 0)
        add_notice(test, input, turns[turn % COUNT_OF(turns)], turn / COUNT_OF(turns) % test->players);
    if (tick % COMMAND_EVERY != 0)
        return;
    Notice command = { .kind = NOTICE_COMMAND, .player = random_below(random, test->players) };
    press_at_random(&test->rules->game->command, random, command.data);
    add_notice(test, input, NOTICE_BACK, command.player);
    ARRAY_PUSH(input->notices) = command;
    Notice order = { .kind = NOTICE_BACKEND_COMMAND };
    press_at_random(&test->rules->game->backend_command, random, order.data);
    if (tick % BACKEND_COMMAND_EVERY == 0)
        ARRAY_PUSH(input->notices) = order;
}

static void add_bots_command(const Run* run, rtk_player player, TickInput* input)
{
    Input command;
    if (!bot_has_new_whim(run->match, player, run->seed) || !bot_command(run->match, player, run->seed, &command))
        return;
    Notice notice = { .kind = NOTICE_COMMAND, .player = player };
    memcpy(notice.data, &command, run->test->rules->game->command.size);
    ARRAY_PUSH(input->notices) = notice;
}

static void play_new_tick(const Run* run)
{
    const SyncTest* test = run->test;
    rtk_world* world = run->match->world;
    uint32_t tick = rtk_world_tick(world) + 1;
    Random random = random_stream(run->seed, tick);
    TickInput* played = &played_at(run, tick)->input;
    played->notices.count = 0;
    if (test->players > 0)
        choose_notices(test, tick, &random, played);
    for (rtk_player player = 0; player < test->players; player++) {
        add_bots_command(run, player, played);
        Input input = bot_input(run->match, player, run->seed);
        if (input_uses_view(test->rules, &input))
            viewpoint_of(test->rules, &input)->age =
                random_below(&random, world->settings->tick_rate / 4 * VIEW_STEPS_PER_TICK);
        memcpy(input_of(played, test->rules, player), &input, test->rules->input.size);
    }
    match_tick(run->match, played);
    remember(run, world);
}

static bool differs(const Run* run, uint32_t tick, const char* what, const char* detail)
{
    run->result->ticks = tick;
    (void)snprintf(run->result->difference, sizeof run->result->difference, "%s %s", what, detail);
    text_make_printable(run->result->difference);
    return false;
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
    return differs(run, tick, field, how);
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

/* Handles that the game gets in it are unlike any of the running match's. */
static void age_handles(rtk_match* match, const rtk_match* running)
{
    enum { OLD_GENERATION = 1 << 20 };
    for (uint32_t number = 0; number < match->rules->table_count; number++) {
        const Table* table = &running->world->tables[number];
        for (uint32_t id = 0; table->desc.kind == TABLE_OBJECTS && id < table->pages.count * PAGE_SLOTS; id++)
            if (number != PLAYERS && table_generation(table, id) != 0)
                table_release(&match->world->tables[number], id, OLD_GENERATION);
    }
}

/* The run's level, as it begins. A stranger has other handles and another seed, as another match in the process may. */
static rtk_match* begin_level(const Run* run, bool is_stranger, rtk_error* error)
{
    const SyncTest* test = run->test;
    uint64_t seed = is_stranger ? ~run->seed : run->seed;
    rtk_match* match = levels_create_match(&test->levels, run->level, test->rules, test->tick_rate, error);
    if (!match)
        return NULL;
    if (is_stranger)
        age_handles(match, run->match);
    levels_build_scene(&test->levels, run->level, match);
    if (run->last)
        levels_begin_next(&test->levels, match, run->last, run->level);
    else
        match_begin(match, seed, ~seed, test->parameters);
    return match;
}

/* As an exact client or a recovery would, it runs the ticks since the last call in a match that has had no setup.
 * Whatever setup left outside the match is a stranger's meanwhile. */
static bool loads_the_same(Run* run)
{
    uint32_t from = run->loaded_tick;
    const Played* start = played_at(run, from);
    run->loaded_tick = match_tick_number(run->match);
    match_destroy(begin_level(run, true, NULL));
    rtk_match* fresh = levels_build(&(Levels) { 0 }, "", run->test->rules, run->test->tick_rate, NULL);
    bool is_same = world_load(fresh->world, start->snapshot.items, start->snapshot.count)
        ? replays_the_same(run, fresh, run->loaded_tick, "after loading a snapshot into a match that never ran setup")
        : differs(run, from, "its snapshot does not load:", fresh->world->error.message);
    match_destroy(fresh);
    match_destroy(begin_level(run, false, NULL));
    return is_same;
}

static bool begins_the_same(Run* run)
{
    run->level_tick = run->loaded_tick = match_tick_number(run->match);
    remember(run, run->match->world);
    rtk_match* twin = begin_level(run, false, NULL);
    bool is_same = agrees(run, twin->world, "when the level is set up a second time");
    match_destroy(twin);
    return is_same;
}

static void take_failures(const Run* run)
{
    FOR_EACH (failure, run->match->failures)
        failures_add(&run->result->failures, failure);
    run->match->failures.count = 0;
}

/* The level that the last tick asked for, or NULL. As on a server, the end comes first. */
static const char* ordered_level(rtk_match* match)
{
    uint32_t count = 0;
    const GameEvent* events = match_events(match, match_tick_number(match), &count);
    for (uint32_t i = 0; i < count && !rtk_match_is_ending(match); i++)
        if (events[i].type == ORDER_CHANGE_LEVEL)
            return (const char*)events[i].data;
    return NULL;
}

/* With no level, to a new match. */
static bool move_on(Run* run, const char* level)
{
    take_failures(run);
    (void)snprintf(run->level, sizeof run->level, "%s", level ? level : "");
    match_destroy(run->last);
    run->last = level ? run->match : NULL;
    if (level) {
        run->result->level_changes++;
    } else {
        match_destroy(run->match);
        run->seed = scramble(run->seed + ++run->result->endings);
    }
    run->match = begin_level(run, false, NULL);
    return begins_the_same(run);
}

static bool test_tick(Run* run, bool is_last)
{
    play_new_tick(run);
    uint32_t tick = match_tick_number(run->match), end_tick = match_header(run->match)->end_tick;
    run->result->hash = played_at(run, tick)->hash;
    world_restore(run->match->world, tick - MIN(tick - run->level_tick, 1 + (tick - 1) % MAX(run->test->depth, 1U)));
    if (!replays_the_same(run, run->match, tick, "after a rollback"))
        return false;
    const char* level = ordered_level(run->match);
    bool moves_on = level || (end_tick && tick >= end_tick + TICKS_AFTER_END);
    bool is_load_due = moves_on || is_last || tick >= run->loaded_tick + FRESH_MATCH_EVERY;
    return (!is_load_due || loads_the_same(run)) && (!moves_on || move_on(run, level));
}

static const char* changed_statics(const Run* run)
{
    return run->test->changed_statics ? run->test->changed_statics(run->test->context) : NULL;
}

/* They explain a difference, or else are one, since a client's copies have not changed. */
static void blame_statics(const Run* run)
{
    const char* names = changed_statics(run);
    SyncResult* result = run->result;
    size_t used = strlen(result->difference);
    result->is_only_statics = names && used == 0;
    if (result->is_only_statics)
        differs(run, match_tick_number(run->match), "the game wrote to static variables:", names);
    else if (names)
        (void)snprintf(result->difference + used, sizeof result->difference - used,
            "; the game wrote to static variables: %s", names);
}

static void test_game(Run* run)
{
    bool is_same = begins_the_same(run);
    for (uint32_t left = run->test->ticks; is_same && left > 0; left--) {
        /* Only once a new match has followed, so that what a variable spoils is named too. */
        if (run->loaded_tick == match_tick_number(run->match) && changed_statics(run))
            break;
        is_same = test_tick(run, left == 1);
    }
    blame_statics(run);
    take_failures(run);
    run->result->is_ok = !run->result->difference[0] && run->result->failures.count == 0;
}

bool synctest_run(const SyncTest* test, SyncResult* result, rtk_error* error)
{
    *result = (SyncResult) { .ticks = test->ticks };
    Run run = { test, result, .seed = test->seed };
    run.match = begin_level(&run, false, error);
    if (!run.match)
        return false;
    ARRAY_RESIZE(run.history, HISTORY_TICKS);
    FOR_EACH (played, run.history)
        tick_input_init(&played->input, test->rules);
    test_game(&run);
    FOR_EACH (played, run.history) {
        tick_input_free(&played->input);
        ARRAY_FREE(played->snapshot);
    }
    ARRAY_FREE(run.history);
    match_destroy(run.match);
    match_destroy(run.last);
    return true;
}

static bool test_setup(const ServerConfig* config, uint32_t ticks, uint64_t seed, uint64_t* hash, rtk_error* error)
{
    const Rules* rules = config->schema->rules;
    uint32_t players = MIN(config->bots ? config->bots : DEFAULT_SYNCTEST_PLAYERS, rules->max_players);
    SyncTest test = { rules, config->levels, config->tick_rate, ticks, players, DEFAULT_SYNCTEST_DEPTH, seed,
        .parameters = config->parameters };
    SyncResult result;
    if (!synctest_run(&test, &result, error))
        return false;
    FOR_EACH (failure, result.failures)
        server_log(config, "a call by the game failed %s", failure->text);
    if (hash)
        *hash = result.hash;
    if (result.difference[0])
        error_set(error, RTK_ERROR_STATE, "tick %u came out differently: %s", result.ticks, result.difference);
    else if (!result.is_ok)
        error_set(error, RTK_ERROR_STATE, "a call by the game failed %s", result.failures.items[0].text);
    ARRAY_FREE(result.failures);
    return result.is_ok;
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
