/* What a game may leave out, and what it can count on, through the public API alone. */
#include "tests/support/hosts.h"

typedef struct {
    uint32_t number;
} Number;

typedef struct {
    uint32_t holes, wind;
} Parameters;

enum { STRUCT_BYTES = 2000 };

static const rtk_field NUMBER_FIELDS[] = { { RTK_FIELD(Number, number, RTK_U32), .max = 1000 } };
#define NUMBER RTK_LAYOUT(Number, NUMBER_FIELDS)

static uint32_t* number_in(const void* record)
{
    return &((Number*)record)->number;
}

static void scribble_on_entity(rtk_match* match, rtk_entity entity, void* data)
{
    (void)match, (void)entity;
    memset(data, 0xFF, STRUCT_BYTES);
}

static void scribble(rtk_match* match, rtk_player player)
{
    rtk_entity first = rtk_entity_spawn(match, 0, (rtk_body) { 0 }),
               second = rtk_entity_spawn(match, 0, (rtk_body) { 0 });
    memset(rtk_match_data(match), 0xFF, STRUCT_BYTES);
    memset(rtk_match_result(match), 0xFF, STRUCT_BYTES);
    memset(rtk_player_data(match, player), 0xFF, STRUCT_BYTES);
    memset(rtk_entity_data(match, first), 0xFF, STRUCT_BYTES);
    assert_int_equal(*number_in(rtk_match_parameters(match)) + *number_in(rtk_player_ticket(match, player)), 0);
    assert_false(rtk_match_emit(match, 0, (rtk_body) { 0 }, &(Number) { 1 }));
    assert_true(rtk_entity_exists(match, second));
}

TEST(data_with_no_layout_is_a_failed_call_that_names_the_member)
{
    static const rtk_kind kinds[] = { { "coin", .update = scribble_on_entity } };
    static const rtk_event_type events[] = { { .name = "clink" } };
    const rtk_game game = { "bare", RTK_KINDS(kinds), RTK_EVENTS(events), .join = scribble };
    static const char* const lines[] = { "at tick 1, in join: rtk_match_data: the rtk_game has no .match_data",
        "rtk_match_result: the rtk_game has no .result", "rtk_player_data: the rtk_game has no .player_data",
        "rtk_match_parameters: the rtk_game has no .parameters", "rtk_player_ticket: the rtk_game has no .ticket",
        "rtk_entity_data: the rtk_kind \"coin\" has no .data", "the rtk_event_type \"clink\" has no .data",
        "in update of coin: it wrote to its data, but the rtk_kind has no .data" };
    LogText hosted = { "" }, tested = { "" };
    Party party = party_open((rtk_host_desc) { &game, .bots = 2, .log = keep_line, .log_context = &hosted });
    party_run(&party, 30);
    party_close(&party);
    rtk_error error;
    assert_false(rtk_synctest(&(rtk_host_desc) { &game, .log = keep_line, .log_context = &tested }, 20, NULL, &error));
    assert_contains(error.message, lines[0]);
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        assert_contains(hosted.text, lines[i]);
        assert_contains(tested.text, lines[i]);
    }
}

static void count_command(rtk_match* match, rtk_player player, const void* command)
{
    *number_in(rtk_player_data(match, player)) += *number_in(command);
}

TEST(half_of_a_pair_of_members_is_refused)
{
    static const rtk_kind kinds[] = { { .name = "coin" } };
    static const rtk_event_type events[] = { { .name = "clink" } };
    static const rtk_field late[] = { { RTK_FIELD(Number, number, RTK_U32), .max = 9, .by_default = 10 } };
    static const struct {
        rtk_game game;
        const char* words;
    } cases[] = { { { "g", .kinds = kinds }, "it has .kinds, but no .kind_count" },
        { { "g", .events = events }, "it has .events, but no .event_count" },
        { { "g", .control = count_command }, "it has .control, but no .input" },
        { { "g", .obey = count_command }, "it has .obey, but no .command" },
        { { "g", .parameters = RTK_LAYOUT(Number, late) }, "by_default is 10, which is outside" },
        { { "g", .match_data = RTK_LAYOUT(Number, late) }, "which is for a parameter" } };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rtk_error error;
        assert_null(rtk_host_open(&(rtk_host_desc) { .game = &cases[i].game }, &error));
        assert_contains(error.message, cases[i].words);
    }
}

static void add_up_when_time_is_up(rtk_match* match)
{
    assert_false(rtk_match_is_ending(match));
    if (rtk_world_tick(rtk_match_world(match)) < 60)
        return;
    rtk_match_end(match, "time");
    assert_true(rtk_match_is_ending(match));
    *number_in(rtk_match_result(match)) += 5;
    *number_in(rtk_match_data(match)) += 5;
}

static void forfeit(rtk_match* match, rtk_player player)
{
    (void)player;
    *number_in(rtk_match_result(match)) += 100;
}

TEST(the_tick_that_ends_a_match_is_the_games_last)
{
    const rtk_game game = { "timed", .allows_exact = true, .match_data = NUMBER, .result = NUMBER,
        .after_step = add_up_when_time_is_up, .leave = forfeit };
    Party party = party_open((rtk_host_desc) { .game = &game });
    party_add(&party, (rtk_client_desc) { .mode = RTK_THIN });
    party_add(&party, (rtk_client_desc) { .mode = RTK_EXACT });
    party_run(&party, 85);
    assert_true(rtk_host_kick(party.host, 0, "too late to count", NULL));
    for (int i = 0; i < 2; i++) {
        rtk_match* seen = rtk_client_match(party.clients[i]);
        assert_true(rtk_match_is_ending(seen) && *number_in(rtk_match_data(seen)) == 5);
    }
    party_await(&party, RTK_CLOSED);
    assert_int_equal(rtk_client_get_stats(party.clients[1]).hash_mismatches, 0);
    assert_int_equal(*number_in(rtk_host_result(party.host)), 5);
    party_close(&party);
}

static void count_players(rtk_match* match)
{
    uint32_t visited = 0, present = 0;
    RTK_FOR_EACH_PLAYER (player, match)
        visited |= 1U << player;
    for (rtk_player player = 0; player < 8; player++) {
        present |= (uint32_t)rtk_player_exists(match, player) << player;
        assert_int_equal(rtk_player_data(match, player) != NULL, rtk_player_exists(match, player));
    }
    assert_true(visited == present && present != 0 && !rtk_player_exists(match, RTK_NOBODY));
}

TEST(asking_after_a_free_slot_is_no_failure)
{
    const rtk_game game = { "census", .max_players = 8, .player_data = NUMBER, .after_step = count_players };
    assert_true(rtk_synctest(&(rtk_host_desc) { .game = &game }, 220, NULL, NULL));
}

static Parameters parameters_from(const Parameters* given)
{
    static const rtk_field fields[] = { { RTK_FIELD(Parameters, holes, RTK_U32), .min = 1, .max = 18, .by_default = 9 },
        { RTK_FIELD(Parameters, wind, RTK_U32), .by_default = 3 } };
    const rtk_game game = { "golf", .parameters = RTK_LAYOUT(Parameters, fields) };
    Party party = party_open((rtk_host_desc) { &game, .parameters = given });
    Parameters kept = *(const Parameters*)rtk_match_parameters(rtk_host_match(party.host));
    party_close(&party);
    return kept;
}

TEST(a_parameter_has_its_default_unless_zero_can_be_meant)
{
    Parameters absent = parameters_from(NULL), zeros = parameters_from(&(Parameters) { 0 });
    assert_true(absent.holes == 9 && absent.wind == 3 && zeros.holes == 9 && zeros.wind == 0);
    assert_int_equal(parameters_from(&(Parameters) { .holes = 2 }).holes, 2);
}

static bool give_one(rtk_match* match, rtk_player player, uint32_t whim, void* command)
{
    (void)match, (void)player, (void)whim;
    *number_in(command) = 1;
    return true;
}

TEST(a_servers_bot_is_asked_for_a_command_with_each_whim)
{
    const rtk_game game = { "cards", .allows_exact = true, .command = NUMBER, .player_data = NUMBER,
        .obey = count_command, .bot_command = give_one };
    Party party = party_open((rtk_host_desc) { &game, .bots = 2 });
    rtk_client* client = party_add(&party, (rtk_client_desc) { .mode = RTK_EXACT });
    party_run(&party, 300);
    rtk_match* seen = rtk_client_match(client);
    assert_between(*number_in(rtk_player_data(seen, rtk_player_next(seen, 0))), 9, 11);
    assert_int_equal(rtk_client_get_stats(client).hash_mismatches, 0);
    party_close(&party);
}

TEST(a_local_client_brings_a_ticket_with_no_key)
{
    const rtk_game game = { "club", .ticket = NUMBER };
    Party party = party_open((rtk_host_desc) { .game = &game });
    rtk_error error;
    assert_null(rtk_host_join_as(party.host, NULL, "two\nlines", NULL, &error));
    assert_contains(error.message, "printable");
    party.clients[party.count++] = rtk_host_join_as(party.host, NULL, "member 7", &(Number) { 5000 }, NULL);
    party_await(&party, RTK_PLAYING);
    party_run(&party, 10);
    assert_string_equal(rtk_player_account(rtk_host_match(party.host), 0), "member 7");
    assert_int_equal(*number_in(rtk_player_ticket(rtk_host_match(party.host), 0)), 1000);
    party_close(&party);
}

TEST(vectors_and_seconds_come_out_as_on_paper)
{
    const rtk_vec2 a = { 1, 2 }, b = { 3, 5 }, sum = rtk_add(rtk_scale(a, 2), rtk_sub(b, a)),
                   up = rtk_polar(RTK_PI / 2, 3);
    assert_true(sum.x == 4 && sum.y == 7 && rtk_dot(a, b) == 13 && rtk_cross(a, b) == -1);
    assert_near(up.y, 3, 1e-6);
    assert_true(rtk_clamp(5, -1, 2) == 2 && rtk_clamp(-5, -1, 2) == -1 && rtk_sign(-2, 1) == -1 && rtk_sign(1, 1) == 0);
    rtk_world* world = rtk_world_create(NULL, NULL);
    rtk_world_step(world);
    assert_true(rtk_world_tick_after(world, 0.51f) == 32 && rtk_world_tick_seconds(world) == 1 / 60.0f);
    assert_true(rtk_world_ticks_in(world, -1) == 0 && rtk_world_ticks_in(world, NAN) == 0);
    assert_int_equal(rtk_world_ticks_in(world, INFINITY), INT32_MAX);
    rtk_world_destroy(world);
}

RUN_TESTS(CASE(data_with_no_layout_is_a_failed_call_that_names_the_member), CASE(half_of_a_pair_of_members_is_refused),
    CASE(the_tick_that_ends_a_match_is_the_games_last), CASE(asking_after_a_free_slot_is_no_failure),
    CASE(a_parameter_has_its_default_unless_zero_can_be_meant),
    CASE(a_servers_bot_is_asked_for_a_command_with_each_whim), CASE(a_local_client_brings_a_ticket_with_no_key),
    CASE(vectors_and_seconds_come_out_as_on_paper))
