/* The game API, its field tables, and the sync test. */
#include "proto/game/input.h"
#include "proto/game/match.h"
#include "server/host/synctest.h"
#include "tests/support/workshop.h"
#include "tests/support/worlds.h"

typedef struct {
    Rules* rules;
    rtk_match* match;
    TickInput tick;
} Bench;

static Bench begin(const rtk_game* game)
{
    Bench bench = { .rules = rules_create(game, NULL) };
    assert_non_null(bench.rules);
    bench.match = match_create(bench.rules, NULL, NULL);
    match_begin(bench.match, 1, 2, NULL);
    tick_input_init(&bench.tick, bench.rules);
    return bench;
}

static uint64_t play(Bench* bench, uint64_t left, uint64_t joined, WorkshopInput first_players)
{
    memcpy(bench->tick.inputs, &first_players, sizeof first_players);
    bench->tick.notices.count = 0;
    FOR_EACH_BIT (player, left)
        ARRAY_PUSH(bench->tick.notices) = (Notice) { .kind = NOTICE_LEAVE, .player = (rtk_player)player };
    FOR_EACH_BIT (player, joined)
        ARRAY_PUSH(bench->tick.notices) = (Notice) { .kind = NOTICE_JOIN, .player = (rtk_player)player };
    return match_tick(bench->match, &bench->tick);
}

static void end(Bench* bench)
{
    tick_input_free(&bench->tick);
    match_destroy(bench->match);
    rules_destroy(bench->rules);
}

static const WorkshopInput IDLE;

TEST(players_come_and_go_with_their_bodies_and_data)
{
    Bench bench = begin(&WORKSHOP);
    rtk_match* match = bench.match;
    play(&bench, 0, 1 | 4, (WorkshopInput) { .move = 1 });
    assert_int_equal(rtk_player_next(match, RTK_NOBODY), 0);
    assert_int_equal(rtk_player_next(match, 0), 2);
    assert_int_equal(rtk_player_next(match, 2), RTK_NOBODY);
    rtk_body first = rtk_player_body(match, 0);
    assert_int_equal(rtk_body_player(match, first), 0);
    assert_int_equal(range_of_id(rtk_player_body(match, 2).id), range_of_player(2));
    assert_near(((WorkshopPlayer*)rtk_player_data(match, 0))->travel, 1, 0);

    play(&bench, 1 | 4, 1, IDLE);
    assert_false(rtk_body_exists(match->world, first));
    assert_true(rtk_body_exists(match->world, rtk_player_body(match, 0)));
    assert_near(((WorkshopPlayer*)rtk_player_data(match, 0))->travel, 0, 0);
    assert_null(rtk_player_data(match, 2));
    assert_true(RTK_IS_NULL(rtk_player_body(match, 2)));
    assert_contains(rtk_world_error(match->world)->message, "player 2 is not in the match");
    end(&bench);
}

TEST(an_entity_is_updated_and_takes_its_body_with_it)
{
    Bench bench = begin(&WORKSHOP);
    rtk_match* match = bench.match;
    play(&bench, 0, 1, (WorkshopInput) { .fire = true });
    rtk_entity stone = rtk_entity_next(match, STONE, (rtk_entity) { 0 });
    rtk_body body = rtk_entity_body(match, stone);
    assert_true(rtk_entity_kind(stone) == STONE && RTK_SAME(rtk_body_entity(match, body), stone));
    assert_true(RTK_IS_NULL(rtk_entity_spawn(match, CRATE, body)));
    assert_contains(rtk_world_error(match->world)->message, "belongs to an entity already");
    assert_true(RTK_IS_NULL(rtk_entity_spawn(match, 2, (rtk_body) { 0 })));
    assert_contains(rtk_world_error(match->world)->message, "no kind 2");

    for (int tick = 1; tick < 40; tick++) {
        assert_true(rtk_entity_exists(match, stone));
        play(&bench, 0, 0, IDLE);
    }
    assert_false(rtk_entity_exists(match, stone) || rtk_body_exists(match->world, body));
    assert_null(rtk_entity_data(match, stone));
    assert_null(rtk_entity_data(match, (rtk_entity) { UINT32_MAX, 1 }));

    /* The update wrote to its data after destroying it, and the slot is free all the same. */
    play(&bench, 0, 0, (WorkshopInput) { .fire = true });
    assert_int_equal(rtk_entity_next(match, STONE, (rtk_entity) { 0 }).id, stone.id);
    end(&bench);
}

TEST(a_game_cannot_step_or_restore_its_matchs_world)
{
    Bench bench = begin(&WORKSHOP);
    rtk_world* world = rtk_match_world(bench.match);
    rtk_world_destroy(world);
    assert_false(rtk_world_step(world) || rtk_world_restore(world, 0));
    assert_int_equal(rtk_world_error(world)->code, RTK_ERROR_STATE);
    end(&bench);
}

TEST(padding_and_what_follows_a_string_never_reach_the_hash)
{
    Bench benches[2] = { begin(&WORKSHOP), begin(&WORKSHOP) };
    WorkshopMatch* data = rtk_match_data(benches[1].match);
    memset(data->motto + 1, 'x', offsetof(WorkshopMatch, secret) - offsetof(WorkshopMatch, motto) - 1);
    assert_int_equal(play(&benches[0], 0, 0, IDLE), play(&benches[1], 0, 0, IDLE));
    ((WorkshopMatch*)rtk_match_data(benches[1].match))->motto[0] = 'x';
    assert_int_not_equal(play(&benches[0], 0, 0, IDLE), play(&benches[1], 0, 0, IDLE));
    end(&benches[0]);
    end(&benches[1]);
}

TEST(a_faulty_field_table_is_refused_by_name)
{
    typedef struct {
        float a, b, c;
    } Three;
    static const struct {
        rtk_field fields[3];
        uint32_t count;
        const char* words;
    } cases[] = {
        { { { RTK_FIELD(Three, a, RTK_FLOAT) }, { RTK_FIELD(Three, c, RTK_FLOAT) } }, 2,
            "the member before \"c\" is missing" },
        { { { RTK_FIELD(Three, a, RTK_FLOAT) }, { RTK_FIELD(Three, b, RTK_FLOAT) } }, 2, "last member is missing" },
        { { { RTK_FIELD(Three, a, RTK_FLOAT) }, { RTK_FIELD(Three, a, RTK_FLOAT) } }, 2, "\"a\" is repeated" },
        { { { RTK_FIELD(Three, a, RTK_VEC2) } }, 1, "field \"a\": a member of 4 bytes" },
        { { { RTK_FIELD(Three, a, RTK_FLOAT), .min = 1 } }, 1, "backwards" },
        { { { "a", RTK_U32, .size = 4, .precision = 1 } }, 1, "a precision is for floats" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rtk_error error;
        assert_null(rules_create(
            &(rtk_game) { .name = "g", .player_data = { cases[i].fields, cases[i].count, sizeof(Three) } }, &error));
        assert_contains(error.message, "game \"g\": player_data: ");
        assert_contains(error.message, cases[i].words);
    }
}

TEST(input_is_clamped_and_guessed_by_its_table)
{
    WorkshopInput input = { .move = 7, .aim = NAN };
    memset(&input.fire, 0x80, 1);
    input_sanitize(&WORKSHOP.input, &input);
    assert_true(input.move == 1 && input.aim == 0 && *(uint8_t*)&input.fire == 1);

    input.aim = 2;
    input_guess(&WORKSHOP.input, &input, 9, 60);
    assert_true(input.move == 1 && input.aim == 2 && !input.fire);
    input_guess(&WORKSHOP.input, &input, 10, 60);
    assert_true(input.move == 0 && input.aim == 2);
}

static SyncResult sync_test(const rtk_game* game)
{
    Rules* rules = rules_create(game, NULL);
    SyncResult result;
    assert_true(
        synctest_run(&(SyncTest) { .rules = rules, .tick_rate = 60, .ticks = 400, .players = 4, .depth = 8, .seed = 5 },
            &result, NULL));
    ARRAY_FREE(result.failures);
    rules_destroy(rules);
    return result;
}

static void push_by_call_count(rtk_match* match)
{
    static float calls;
    rtk_player player = rtk_player_next(match, RTK_NOBODY);
    rtk_body_apply_force(rtk_match_world(match), rtk_player_body(match, player), vec(100 + calls++, 0));
}

TEST(the_sync_test_passes_a_sound_game_and_names_what_a_leaky_one_changed)
{
    assert_true(sync_test(&WORKSHOP).is_ok);
    rtk_game leaky = WORKSHOP;
    leaky.before_step = push_by_call_count;
    SyncResult result = sync_test(&leaky);
    assert_false(result.is_ok);
    assert_int_equal(result.ticks, 1);
    assert_contains(result.difference, "motion of body 2048: position.x");
}

RUN_TESTS(CASE(players_come_and_go_with_their_bodies_and_data), CASE(an_entity_is_updated_and_takes_its_body_with_it),
    CASE(a_game_cannot_step_or_restore_its_matchs_world), CASE(padding_and_what_follows_a_string_never_reach_the_hash),
    CASE(a_faulty_field_table_is_refused_by_name), CASE(input_is_clamped_and_guessed_by_its_table),
    CASE(the_sync_test_passes_a_sound_game_and_names_what_a_leaky_one_changed))
