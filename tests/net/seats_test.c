/* Joining late, coming back, watching, bots, and changes of level. */
#include "tests/support/agreement.h"
#include "tests/support/news_log.h"
#include "tests/support/worlds.h"

static void set_up_a_large_level(rtk_match* match)
{
    WORKSHOP.setup(match);
    for (int i = 0; i < 3000; i++)
        add_body(match->world, RTK_STATIC, 100 + rtk_match_random(match, 0, 900), rtk_match_random(match, 5, 50),
            rtk_box(rtk_match_random(match, 1, 2), 1));
}

TEST(joining_an_old_and_large_match_replays_nothing_and_nobody_else_feels_it)
{
    rtk_game game = WORKSHOP;
    game.setup = set_up_a_large_level;
    ServerConfig config = server_defaults();
    config.schema = schema_create(&game, NULL);
    config.empty_seconds = 86400;
    Sim* sim = start_sim_with(config, CLEAN_LINK, 1);
    sim_remove_client(add_player(sim));
    sim_run(sim, 2 * 3600 * SECOND);
    SimClient* resident = add_player(sim);
    hold(sim, resident, (WorkshopInput) { .move = -1 }, 60);
    SimClient* joiner = add_client(sim, "m");
    joiner->held_input = &NO_INPUT;
    uint64_t began_us = sim->network.now_us;
    while (joiner->state != RTK_PLAYING && sim->network.now_us < began_us + 5 * SECOND) {
        uint64_t bytes = joiner->host->incoming.sent.bytes;
        hold(sim, resident, NO_INPUT, 6);
        assert_between(joiner->host->incoming.sent.bytes - bytes, 0, 1024 * 12.5 * 1.2);
    }
    assert_true(joiner->state == RTK_PLAYING && stats_of(joiner).tick > 2 * 3600 * 60);
    assert_between(stats_of(joiner).replayed_ticks, 0, 10);
    const TimelineCounts* counts = &sim->server->counts.timeline;
    assert_true(counts->rollbacks == 0 && counts->lost_inputs == 0 && stats_of(resident).corrections == 0);
    heal_and_expect_convergence(sim);
    stop_sim(sim);
}

TEST(a_player_who_drops_keeps_slot_and_body_from_another_address_too)
{
    Sim* sim = start_sim(BAD_LINK, 1);
    SimClient *other = add_player(sim), *client = add_player(sim);
    hold(sim, client, (WorkshopInput) { .fire = true }, 1);
    sim_run(sim, SECOND);
    rtk_body body = body_of(sim, client);
    client->host->conditions = &(Conditions) { .loss_percent = 100 };
    sim_run(sim, 15 * SECOND);
    assert_true(client->state == RTK_RECONNECTING && find_drawn(client, body));
    assert_true(rtk_player_is_away(rtk_client_match(other->client), 1));
    assert_int_equal(rtk_client_player(add_player(sim)->client), 2);
    client->host->address.bytes[5] = 99;
    client->host->conditions = NULL;
    await_state(sim, client, RTK_PLAYING);
    assert_true(rtk_client_player(client->client) == 1 && RTK_SAME(body_of(sim, client), body));
    hold(sim, client, (WorkshopInput) { .fire = true }, 1);
    heal_and_expect_convergence(sim);
    assert_true(data_of(sim, client)->shots == 2 && stats_of(client).reconnects == 1);
    assert_false(rtk_player_is_away(room_of(sim)->match, 1));
    stop_sim(sim);
}

TEST(a_token_takes_over_its_seat_and_no_other_token_does)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* crashed = add_player(sim);
    rtk_body body = body_of(sim, crashed);
    rtk_client_desc desc = { .mode = !test_mode, .resume = rtk_client_resume_token(crashed->client) };
    SimClient* restarted = await_state(sim, add_client_with(sim, desc), RTK_PLAYING);
    assert_true(rtk_client_player(restarted->client) == 0 && RTK_SAME(body_of(sim, restarted), body));
    expect_closed(crashed, RTK_ERROR_REFUSED, "taken over");
    desc.resume.bytes[15] ^= 1;
    expect_closed(await_state(sim, add_client_with(sim, desc), RTK_CLOSED), RTK_ERROR_REFUSED, "has been given up");
    assert_int_equal(restarted->state, RTK_PLAYING);
    stop_sim(sim);
}

/* ---- Spectators and bots ---- */

TEST(spectators_take_no_slot_and_can_change_places_with_players)
{
    Sim* sim = start_sim(BAD_LINK, 1);
    SimClient* watcher = add_spectator(sim);
    NewsLog* log = keep_news(watcher);
    for (uint32_t i = 0; i < WORKSHOP.max_players; i++)
        add_player(sim)->held_input = NULL;
    SimClient* leaver = sim->clients.items[4];
    assert_true(rtk_client_play(watcher->client, NULL));
    sim_run(sim, 2 * SECOND);
    assert_contains(last_news(log, RTK_NEWS_SEAT)->text, "is full");
    assert_true(rtk_client_player(watcher->client) == RTK_NOBODY && count_news(log, RTK_NEWS_HAPPENED, THROWN) > 20);
    assert_false(drawn(watcher, body_of(sim, leaver)).predicted);

    assert_true(rtk_client_spectate(leaver->client, 0, NULL));
    sim_run(sim, 2 * SECOND);
    assert_true(rtk_client_player(leaver->client) == RTK_NOBODY && !player_header(room_of(sim)->match, 3));
    expect_closed(await_state(sim, add_client_with(sim, (rtk_client_desc) { .spectates = true }), RTK_CLOSED),
        RTK_ERROR_REFUSED, "its limit of 2 spectators");
    sim_remove_client(sim->clients.items[sim->clients.count - 1]);

    watcher->held_input = &NO_INPUT;
    assert_true(rtk_client_play(watcher->client, NULL));
    sim_run(sim, 2 * SECOND);
    assert_true(last_news(log, RTK_NEWS_SEAT)->player == 3 && drawn(watcher, body_of(sim, watcher)).predicted);
    hold(sim, watcher, (WorkshopInput) { .fire = true }, 1);
    heal_and_expect_convergence(sim);
    assert_true(data_of(sim, watcher)->shots == 1 && sim->server->counts.resyncs == 0);
    stop_sim(sim);
    free_news(log);
}

static uint32_t count_bots(rtk_match* match)
{
    uint32_t count = 0;
    for (rtk_player player = RTK_NOBODY; player = rtk_player_next(match, player), player != RTK_NOBODY;)
        count += rtk_player_is_bot(match, player);
    return count;
}

TEST(bots_fill_empty_slots_and_make_way_for_people)
{
    ServerConfig config = server_defaults();
    config.bots = WORKSHOP.max_players;
    Sim* sim = start_sim_with(config, BAD_LINK, 1);
    SimClient* first = add_player(sim);
    sim_run(sim, 3 * SECOND);
    assert_int_equal(count_bots(rtk_client_match(first->client)), 7);
    assert_true(((const WorkshopPlayer*)rtk_player_data(rtk_client_match(first->client), 7))->shots > 3);
    SimClient* second = add_player(sim);
    sim_run(sim, SECOND);
    assert_int_equal(count_bots(rtk_client_match(second->client)), 6);
    sim_remove_client(second);
    sim_run(sim, 2 * SECOND);
    assert_int_equal(count_bots(rtk_client_match(first->client)), 7);
    assert_int_equal(sim->server->counts.resyncs, 0);
    stop_sim(sim);
}

/* ---- Levels ---- */

static void load_slowly(void* context, SimClient* client)
{
    uint32_t count = 0;
    const rtk_news* news = rtk_client_news(client->client, &count);
    for (uint32_t i = 0; i < count; i++)
        if (news[i].kind == RTK_NEWS_LEVEL)
            rtk_client_hold(client->client, true);
    (void)context;
}

TEST(the_level_changes_while_one_client_is_slow_to_load_and_scores_carry_over)
{
    static const char text[] =
        "{\"bodies\": [{\"name\": \"statue\", \"type\": \"static\", \"position\": [50, 9], \"shapes\": []}]}";
    ServerConfig config = server_defaults();
    ARRAY_PUSH(config.levels.named) = (NamedScene) { "number 7", scene_parse(text, sizeof text - 1, NULL) };
    Sim* sim = start_sim_with(config, BAD_LINK, 1);
    SimClient *quick = add_player(sim), *slow = add_player(sim), *frozen = add_player(sim),
              *watcher = add_spectator(sim);
    NewsLog* log = keep_news(quick);
    slow->after_frame = load_slowly;
    hold(sim, slow, (WorkshopInput) { .fire = true, .hook = true }, 1);
    hold(sim, slow, (WorkshopInput) { .hook = true }, 20);
    command(quick, DEED_CHANGE_LEVEL, 7);
    frozen->next_frame_us += 8 * SECOND;
    sim_run(sim, 2 * SECOND);
    assert_string_equal(last_news(log, RTK_NEWS_LEVEL)->text, "number 7");
    assert_true(quick->state == RTK_PLAYING && watcher->state == RTK_PLAYING && slow->state == RTK_LOADING);
    hold(sim, quick, (WorkshopInput) { .fire = true }, 1);
    sim_run(sim, 20 * SECOND);
    assert_true(
        slow->state == RTK_LOADING && !rtk_client_match(slow->client) && rtk_player_is_away(room_of(sim)->match, 1));
    rtk_client_hold(slow->client, false);
    heal_and_expect_convergence(sim);
    FOR_EACH (client, sim->clients) {
        rtk_match* match = rtk_client_match((*client)->client);
        assert_false(RTK_IS_NULL(rtk_body_find(match->world, "statue")) || rtk_player_is_away(match, 1));
        assert_string_equal(rtk_match_level(match), "number 7");
        assert_int_equal(stats_of(*client).reconnects + stats_of(*client).hash_mismatches, 0);
    }
    assert_true(data_of(sim, slow)->shots == 1 && data_of(sim, quick)->shots == 1);
    stop_sim(sim);
    free_news(log);
    levels_free(&config.levels);
}

TEST(levels_can_follow_each_other_faster_than_clients_load_them)
{
    Sim* sim = start_sim(BAD_LINK, 1);
    SimClient* changer = add_player(sim);
    add_client(sim, "m");
    for (uint32_t level = 0; level < 300; level++) {
        command(changer, DEED_CHANGE_LEVEL, level);
        sim_run(sim, SECOND / 15);
    }
    heal_and_expect_convergence(sim);
    assert_true(sim->server->counts.level_changes > 150 && sim->server->counts.resyncs == 0);
    stop_sim(sim);
}

TEST(a_game_can_kick_a_player_and_end_its_match)
{
    Sim* sim = start_sim(BAD_LINK, 1);
    SimClient *kicked = add_player(sim), *ender = add_player(sim), *watcher = add_spectator(sim);
    command(kicked, DEED_KICK_SELF, 5);
    sim_run(sim, 2 * SECOND);
    expect_closed(kicked, RTK_ERROR_REFUSED, "number 5");
    assert_null(player_header(rtk_client_match(ender->client), 0));
    command(ender, DEED_END, 6);
    sim_run(sim, 3 * SECOND);
    expect_closed(ender, RTK_ENDED, "number 6");
    expect_closed(watcher, RTK_ENDED, "number 6");
    assert_int_equal(sim->server->room_count, 0);
    stop_sim(sim);
}

TEST(a_game_that_does_not_allow_exact_clients_or_spectators_says_so)
{
    rtk_game game = WORKSHOP;
    game.allows_exact = false;
    game.max_spectators = 0;
    Sim* sim = start_sim_of(&game, CLEAN_LINK, 1);
    SimClient* exact = add_client_with(sim, (rtk_client_desc) { .game = &WORKSHOP, .mode = RTK_EXACT });
    SimClient* watcher = add_client_with(sim, (rtk_client_desc) { .game = &WORKSHOP, .spectates = true });
    sim_run(sim, SECOND);
    expect_closed(exact, RTK_ERROR_REFUSED, "does not allow exact clients");
    expect_closed(watcher, RTK_ERROR_REFUSED, "takes no spectators");
    stop_sim(sim);
}

RUN_TESTS(BOTH_MODES(joining_an_old_and_large_match_replays_nothing_and_nobody_else_feels_it),
    BOTH_MODES(a_player_who_drops_keeps_slot_and_body_from_another_address_too),
    BOTH_MODES(a_token_takes_over_its_seat_and_no_other_token_does),
    BOTH_MODES(spectators_take_no_slot_and_can_change_places_with_players),
    BOTH_MODES(bots_fill_empty_slots_and_make_way_for_people),
    BOTH_MODES(the_level_changes_while_one_client_is_slow_to_load_and_scores_carry_over),
    BOTH_MODES(levels_can_follow_each_other_faster_than_clients_load_them),
    BOTH_MODES(a_game_can_kick_a_player_and_end_its_match),
    CASE(a_game_that_does_not_allow_exact_clients_or_spectators_says_so))
