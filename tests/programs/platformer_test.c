/* The bundled platformer on its own level, whose places these tests know. */
#include "tests/support/bout.h"
#include "tests/support/daemons.h"
#include "tests/support/scratch.h"
#include "tools/games/platformer/platformer.h"

#include <signal.h>

#define STANDING 0.51f /* from a floor to a hero's centre */

/* Each is where a hero stands. */
static const rtk_vec2 OPEN_GROUND = { 12, 5 + STANDING }, UNDER_LEDGE = { 6.5f, 5 + STANDING },
                      ISLAND = { 25, 11 + STANDING }, SHORE = { 17, 5 + STANDING }, SPRING = { 46, 5.25f + STANDING };

static void place(rtk_match* match, rtk_player who, rtk_vec2 at)
{
    rtk_body_teleport(rtk_match_world(match), rtk_player_body(match, who), at, 0);
}

static Bout* start_at(rtk_vec2 at, PlatformerInput** input)
{
    Bout* bout = bout_start((BoutDesc) { "platformer", .people = 1 });
    place(bout->match, 0, at);
    bout_run(bout, 10);
    *input = bout_input(bout, 0);
    return bout;
}

static rtk_character hero_of(Bout* bout, rtk_player who)
{
    return rtk_character_read(bout->world, rtk_player_body(bout->match, who));
}

static const PlatformerPlayer* data_in(rtk_match* match, rtk_player who)
{
    return rtk_player_data(match, who);
}

static float highest_within(Bout* bout, uint32_t ticks)
{
    float highest = bout_position(bout, 0).y;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        bout_run(bout, 1);
        highest = MAX(highest, bout_position(bout, 0).y);
    }
    return highest;
}

/* ---- Jumping ---- */

TEST(a_held_jump_clears_three_tiles_once_and_a_tap_is_a_hop)
{
    PlatformerInput* input = NULL;
    Bout* bout = start_at(OPEN_GROUND, &input);
    input->jump = true;
    assert_between(highest_within(bout, 120) - OPEN_GROUND.y, 3.2, 3.5);
    assert_int_equal(bout->event_counts[PLATFORMER_JUMP], 1);
    for (int tick = 0; tick < 5; tick++, bout_run(bout, 1))
        input->jump = tick > 0;
    input->jump = false;
    assert_between(highest_within(bout, 60) - OPEN_GROUND.y, 1, 1.8);
    bout_stop(bout);
}

static bool jumps_after_leaving_an_edge(uint32_t ticks)
{
    PlatformerInput* input = NULL;
    Bout* bout = start_at(ISLAND, &input);
    input->move = 1;
    while (hero_of(bout, 0).on_floor)
        bout_run(bout, 1);
    bout_run(bout, ticks);
    input->jump = true;
    bout_run(bout, 1);
    bool has_jumped = hero_of(bout, 0).velocity.y > 0;
    bout_stop(bout);
    return has_jumped;
}

static bool jumps_on_landing_from(float height)
{
    PlatformerInput* input = NULL;
    Bout* bout = start_at(OPEN_GROUND, &input);
    place(bout->match, 0, (rtk_vec2) { OPEN_GROUND.x, OPEN_GROUND.y + 3 });
    bout_run(bout, 1);
    while (bout_position(bout, 0).y > OPEN_GROUND.y + height)
        bout_run(bout, 1);
    input->jump = true;
    bout_run(bout, 30);
    bool has_jumped = bout->event_counts[PLATFORMER_JUMP] > 0;
    bout_stop(bout);
    return has_jumped;
}

TEST(a_press_counts_if_it_is_a_little_late_or_early)
{
    assert_true(jumps_after_leaving_an_edge(4));
    assert_false(jumps_after_leaving_an_edge(8));
    assert_true(jumps_on_landing_from(0.9f));
    assert_false(jumps_on_landing_from(2.2f));
}

/* ---- The level ---- */

TEST(a_hero_jumps_up_through_a_ledge_stands_on_it_and_drops_back)
{
    PlatformerInput* input = NULL;
    Bout* bout = start_at(UNDER_LEDGE, &input);
    input->jump = true;
    bout_run(bout, 90);
    assert_near(bout_position(bout, 0).y, UNDER_LEDGE.y + 3, 0.02);
    input->drop = true;
    bout_run(bout, 90);
    assert_near(bout_position(bout, 0).y, UNDER_LEDGE.y, 0.02);
    bout_stop(bout);
}

static rtk_body board(rtk_match* match, const char* name)
{
    rtk_body lift = rtk_body_find(rtk_match_world(match), name);
    rtk_vec2 at = rtk_body_position(rtk_match_world(match), lift);
    place(match, 0, (rtk_vec2) { at.x, at.y + 1.2f });
    return lift;
}

static void expect_ride(const char* name, rtk_vec2 travel)
{
    PlatformerInput* input = NULL;
    Bout* bout = start_at(OPEN_GROUND, &input);
    bout_run(bout, 450 - rtk_world_tick(bout->world));
    rtk_body lift = board(bout->match, name);
    bout_run(bout, 30);
    rtk_vec2 start = bout_position(bout, 0);
    for (int way = 1; way >= 0; way--) {
        for (int tick = 0; tick < 240; tick++, bout_run(bout, 1))
            assert_int_equal(hero_of(bout, 0).floor.id, lift.id);
        assert_near(bout_position(bout, 0).x - start.x, (float)way * travel.x, 0.02);
        assert_near(bout_position(bout, 0).y - start.y, (float)way * travel.y, 0.02);
    }
    bout_stop(bout);
}

TEST(lifts_carry_a_hero_there_and_back)
{
    expect_ride("ferry", (rtk_vec2) { 13, 0 });
    expect_ride("hoist", (rtk_vec2) { 0, 7 });
}

TEST(a_hero_sinks_in_water_and_swims_out_again)
{
    PlatformerInput* input = NULL;
    Bout* bout = start_at(SHORE, &input);
    input->move = 1;
    bout_run(bout, 50);
    assert_int_equal(bout->event_counts[PLATFORMER_SPLASH], 1);
    assert_true(data_in(bout->match, 0)->is_swimming);
    assert_near(hero_of(bout, 0).velocity.y, -3, 0.01);
    input->jump = true;
    while (bout_position(bout, 0).x < 31 && rtk_world_tick(bout->world) < 300)
        bout_run(bout, 1);
    assert_between(bout_position(bout, 0).x, 31, 32);
    bout_stop(bout);
}

TEST(the_spring_throws_a_hero_higher_than_a_jump)
{
    PlatformerInput* input = NULL;
    Bout* bout = start_at(SPRING, &input);
    bout_run(bout, 90);
    assert_int_equal(bout->event_counts[PLATFORMER_BOUNCE], 1);
    assert_near(bout_position(bout, 0).y, 13 + STANDING, 0.02);
    bout_stop(bout);
}

static rtk_vec2 first_of(rtk_match* match, uint32_t kind)
{
    return rtk_body_position(
        rtk_match_world(match), rtk_entity_body(match, rtk_entity_next(match, kind, (rtk_entity) { 0 })));
}

TEST(pickups_score_and_come_back_and_the_best_score_wins_the_round)
{
    Bout* bout = bout_start((BoutDesc) { "platformer", .people = 2, .parameters = &(PlatformerParameters) { 15 } });
    place(bout->match, 0, first_of(bout->match, PLATFORMER_COIN));
    place(bout->match, 1, first_of(bout->match, PLATFORMER_GEM));
    bout_run(bout, 1);
    place(bout->match, 1, OPEN_GROUND);
    bout_run(bout, 11 * 60);
    assert_int_equal(data_in(bout->match, 0)->score, 1);
    assert_int_equal(data_in(bout->match, 1)->score, 10);
    bout_run(bout, 5 * 60);
    assert_int_equal(data_in(bout->match, 0)->score, 2);
    assert_int_equal(bout->event_counts[PLATFORMER_ROUND_OVER], 1);
    assert_int_equal(data_in(bout->match, 1)->rounds_won, 1);
    bout_run(bout, 3 * 60);
    assert_int_equal(((const PlatformerMatch*)rtk_match_data(bout->match))->round, 2);
    assert_int_equal(data_in(bout->match, 1)->score, 0);
    bout_stop(bout);
}

/* ---- Bots ---- */

TEST(in_a_round_bots_collect_most_coins_and_use_all_of_the_level)
{
    enum { BOTS = 4 };
    Bout* bout = bout_start((BoutDesc) { "platformer", .bots = BOTS });
    IdSet taken = { 0 };
    uint32_t taken_count = 0, ticks_on_lifts = 0;
    for (int tick = 0; tick < 59 * 60; tick++, bout_run(bout, 1)) {
        for (rtk_player who = 0; who < BOTS; who++)
            ticks_on_lifts += !RTK_IS_NULL(rtk_body_entity(bout->match, hero_of(bout, who).floor));
        for (rtk_entity coin = { 0 }; coin = rtk_entity_next(bout->match, PLATFORMER_COIN, coin), !RTK_IS_NULL(coin);)
            if (((const PlatformerPickup*)rtk_entity_data(bout->match, coin))->return_tick
                && !id_set_has(&taken, coin.id))
                id_set_add(&taken, coin.id), taken_count++;
    }
    assert_between(taken_count, 40, 50);
    for (rtk_player who = 0; who < BOTS; who++)
        assert_between(data_in(bout->match, who)->score, 15, 150);
    assert_true(ticks_on_lifts > 60 && bout->event_counts[PLATFORMER_SPLASH] && bout->event_counts[PLATFORMER_BOUNCE]);
    id_set_free(&taken);
    bout_stop(bout);
}

/* ---- On a bad link ---- */

static void count_pickup_news(void* counts, SimClient* client)
{
    uint32_t count = 0;
    const rtk_news* news = rtk_client_news(client->client, &count);
    for (uint32_t i = 0; i < count; i++)
        if (news[i].kind <= RTK_NEWS_CANCELLED && news[i].type == PLATFORMER_PICKUP)
            ((uint32_t*)counts)[news[i].kind]++;
}

static GameFiles files;

static void join_side_by_side(rtk_match* match, rtk_player who)
{
    files.game->join(match, who);
    place(match, who, OPEN_GROUND);
}

TEST(two_who_reach_a_coin_together_both_foresee_it_and_one_gives_it_back)
{
    files = open_bundled_game("platformer");
    rtk_game game = *files.game;
    game.join = join_side_by_side;
    Sim* sim = start_sim_on(&game, files.levels, BAD_LINK);
    PlatformerInput input = { 0 };
    uint32_t news[RTK_NEWS_CANCELLED + 1] = { 0 };
    for (int i = 0; i < 2; i++) {
        SimClient* client = add_client(sim, "m");
        client->held_input = &input;
        client->after_frame = count_pickup_news;
        client->hook_context = news;
    }
    sim_run(sim, 3 * SECOND);
    input.move = 1;
    sim_run(sim, SECOND / 3);
    assert_int_equal(news[RTK_NEWS_PREDICTED], 2);
    input.move = 0;
    sim_run(sim, 2 * SECOND);
    assert_int_equal(news[RTK_NEWS_CONFIRMED], 1);
    assert_int_equal(news[RTK_NEWS_CANCELLED], 1);
    FOR_EACH (client, sim->clients) {
        rtk_match* seen = rtk_client_match((*client)->client);
        assert_int_equal(data_in(seen, 0)->score + data_in(seen, 1)->score, 1);
    }
    stop_sim(sim);
    game_files_close(&files);
}

TEST(no_hero_is_corrected_on_a_bad_link)
{
    json_t* report = program_json(
        program_start("retick sim --game platformer --mode mixed --ticks 1200 --rtt 150 --jitter 20 --loss 5 --json"),
        0);
    assert_int_equal(json_number_at(report, "client_corrections"), 0);
    assert_true(json_number_at(report, "events_confirmed") > 50);
    json_decref(report);
    json_decref(program_json(program_start("retick synctest --game platformer --ticks 300 --json"), 0));
}

/* ---- The level beside the module ---- */

TEST(the_daemon_finds_the_level_though_it_loads_a_copy_of_the_module)
{
    Daemon daemon = start_daemon("daemon", "--game platformer --no-record");
    json_t* report =
        program_json(program_start("retick bots %s --game platformer --seconds 1 --json", daemon.address), 0);
    assert_int_equal(json_number_at(report, "connected"), 4);
    json_decref(report);
    free(stop_daemon(&daemon, SIGINT));
}

static void copy_to_scratch(const char* built_file, const char* name)
{
    Text bytes = read_whole(built(built_file));
    write_scratch(name, bytes.items, bytes.count);
    ARRAY_FREE(bytes);
}

static void expect_sim(const char* options, int status, const char* words)
{
    Program* program =
        program_wait(program_start("retick sim --ticks 120 --game %s %s", scratch_path("my.game.so"), options));
    assert_int_equal(program->status, status);
    assert_contains(status ? program->errors : program->out, words);
    free(program);
}

TEST(any_module_starts_from_the_scene_of_its_name_unless_it_is_given_another)
{
    copy_to_scratch("lib/retick/platformer.so", "my.game.so");
    expect_sim("", 2, "the level has no marker of the class \"spawn\"");
    write_scratch("my.game.json", "{", 1);
    expect_sim("", 2, "my.game.json");
    expect_sim("--scene tools/games/platformer/platformer.tmx", 0, "4 of 4 playing");
    copy_to_scratch("lib/retick/platformer.tmx", "my.game.tmx");
    expect_sim("", 0, "4 of 4 playing");
}

RUN_TESTS(CASE(a_held_jump_clears_three_tiles_once_and_a_tap_is_a_hop),
    CASE(a_press_counts_if_it_is_a_little_late_or_early),
    CASE(a_hero_jumps_up_through_a_ledge_stands_on_it_and_drops_back), CASE(lifts_carry_a_hero_there_and_back),
    CASE(a_hero_sinks_in_water_and_swims_out_again), CASE(the_spring_throws_a_hero_higher_than_a_jump),
    CASE(pickups_score_and_come_back_and_the_best_score_wins_the_round),
    CASE(in_a_round_bots_collect_most_coins_and_use_all_of_the_level),
    CASE(two_who_reach_a_coin_together_both_foresee_it_and_one_gives_it_back), CASE(no_hero_is_corrected_on_a_bad_link),
    CASE(the_daemon_finds_the_level_though_it_loads_a_copy_of_the_module),
    CASE(any_module_starts_from_the_scene_of_its_name_unless_it_is_given_another))
