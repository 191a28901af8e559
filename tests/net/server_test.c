/* Matches coming and going, and whom the server turns away. */
#include "tests/support/sims.h"

TEST(a_match_starts_at_the_first_join_and_ends_when_it_has_stayed_empty)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    sim_run(sim, SECOND);
    assert_int_equal(sim->server->room_count, 0);
    add_client(sim, "other");
    sim_remove_client(add_player(sim));
    sim_run(sim, 9 * SECOND);
    assert_int_equal(rtk_player_next(room_of(sim)->match, RTK_NOBODY), RTK_NOBODY);
    SimClient* latecomer = add_player(sim);
    assert_true(rtk_client_get_stats(latecomer->client).tick > 9 * 60);
    sim_remove_client(latecomer);
    sim_run(sim, 10 * SECOND + SECOND / 5);
    assert_true(!server_find_room(sim->server, "m") && server_find_room(sim->server, "other"));
    assert_true(sim->server->counts.matches_started == 2 && sim->server->listener.caller_count == 1);
    stop_sim(sim);
}

TEST(matches_that_start_together_tick_apart)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    for (char name[2] = "a"; name[0] < 'a' + 16; name[0]++)
        assert_non_null(server_start_room(sim->server, name, &sim->server->config, sim->network.now_us, NULL));
    sim_run(sim, SECOND);
    for (const Room* room = sim->server->first_room; room->next; room = room->next)
        assert_between(room_next_tick_us(room->next) - room_next_tick_us(room), 1000, 1100);
    stop_sim(sim);
}

TEST(ticks_do_not_drift_and_a_long_stall_is_not_caught_up)
{
    ServerConfig config = server_defaults();
    config.tick_rate = 17;
    Sim* sim = start_sim_with(config, CLEAN_LINK, 1);
    add_player(sim);
    uint32_t start = timeline_tick(&room_of(sim)->timeline);
    uint64_t due_us = room_next_tick_us(room_of(sim));
    sim_run(sim, 300 * SECOND);
    assert_int_equal(timeline_tick(&room_of(sim)->timeline) - start, 17 * 300);
    assert_int_equal(room_next_tick_us(room_of(sim)) - due_us, 300 * SECOND);

    sim->network.now_us += 3 * SECOND;
    sim_run(sim, SECOND);
    assert_between(timeline_tick(&room_of(sim)->timeline) - start - 17 * 300, 17, 18);
    assert_int_equal(sim->server->counts.stalls, 1);
    stop_sim(sim);
}

TEST(a_client_of_another_game_version_or_field_table_is_told_why)
{
    rtk_game games[3] = { WORKSHOP, WORKSHOP, WORKSHOP };
    games[0].name = "chess";
    games[1].version = 4;
    games[2].kind_count = 1;
    const char* reasons[] = { "runs the game \"workshop\", not \"chess\"",
        "version 3 of \"workshop\", and the client version 4", "different field tables" };
    Sim* sim = start_sim(BAD_LINK, 1);
    for (int i = 0; i < 3; i++) {
        SimClient* client = sim_add_client(sim, (rtk_client_desc) { &games[i], .match = "m" }, NULL);
        sim_run(sim, 3 * SECOND);
        expect_closed(client, RTK_ERROR_VERSION, reasons[i]);
    }
    sim_run(sim, 11 * SECOND);
    assert_true(sim->server->counts.matches_started == 0 && sim->server->listener.caller_count == 0);
    stop_sim(sim);
}

TEST(a_full_match_or_server_refuses_with_the_reason)
{
    ServerConfig config = server_defaults();
    config.max_matches = 2;
    config.max_connections = 10;
    Sim* sim = start_sim_with(config, CLEAN_LINK, 1);
    for (uint32_t i = 0; i < WORKSHOP.max_players; i++)
        add_player(sim);
    const char* const attempts[][2] = { { "m", "\"m\" is full: it takes 8 players" }, { "second", NULL },
        { "third", "its limit of 2" }, { "second", NULL }, { "second", "no room for another connection" } };
    for (size_t i = 0; i < COUNT_OF(attempts); i++) {
        SimClient* client = add_client(sim, attempts[i][0]);
        sim_run(sim, SECOND);
        if (attempts[i][1])
            expect_closed(client, RTK_ERROR_REFUSED, attempts[i][1]);
        else
            assert_int_equal(client->state, RTK_PLAYING);
    }
    stop_sim(sim);
}

TEST(both_ends_notice_silence)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* player = add_player(sim);
    sim->network.conditions.loss_percent = 100;
    SimClient* caller = add_client(sim, "m");
    sim_run(sim, 11 * SECOND);
    expect_closed(caller, RTK_ERROR_NETWORK, "no answer");
    assert_true(player->state == RTK_RECONNECTING && rtk_player_is_away(room_of(sim)->match, 0));
    sim_run(sim, 30 * SECOND);
    expect_closed(player, RTK_ERROR_NETWORK, "gave no answer in 30 s more");
    assert_true(server_seat_count(sim->server) == 0 && sim->server->listener.caller_count == 0);
    stop_sim(sim);
}

TEST(a_bad_client_description_is_refused_at_once)
{
    const struct {
        rtk_client_desc desc;
        const char* words;
    } cases[] = {
        { { .game = &WORKSHOP }, "an address or a transport" },
        { { .address = "127.0.0.1" }, "a game is needed" },
        { { .game = &WORKSHOP, .address = "127.0.0.1:99999" }, "is not an address" },
        { { .game = &WORKSHOP, .address = "[::1]:7777", .mode = 2 }, "not an rtk_mode" },
        { { .game = &WORKSHOP, .address = "[::1]:7777", .input_delay_ms = 251 }, "the limit is 250" },
        { { .game = &WORKSHOP, .address = "[::1]:7777", .match = "two\nlines" }, "printable UTF-8" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rtk_error error;
        assert_null(rtk_client_open(&cases[i].desc, &error));
        assert_contains(error.message, cases[i].words);
    }
    assert_true(rtk_client_update(NULL, 0, NULL) == RTK_CLOSED && !rtk_client_poses(NULL, NULL)
        && !rtk_client_open(NULL, NULL));
}

TEST(an_exact_client_refuses_a_snapshot_from_before_what_it_has_confirmed)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* client = await_state(sim, add_client_with(sim, (rtk_client_desc) { .mode = RTK_EXACT }), RTK_PLAYING);
    uint32_t tick = room_of(sim)->timeline.final_tick;
    Keyframe old = { 0 };
    keyframe_take(&old, server_world(sim), tick);
    sim_run(sim, 5 * SECOND);
    Seat* seat = seat_of(sim, client);
    seat->keyframe = old;
    outlet_post(&seat->outlet,
        &(Control) { CONTROL_EPOCH, .epoch = { ++seat->epoch, .tick = tick, .snapshot_size = old.snapshot.count } });
    sim_run(sim, SECOND);
    expect_closed(client, RTK_ERROR_FORMAT, "went back");
    stop_sim(sim);
}

RUN_TESTS(CASE(a_match_starts_at_the_first_join_and_ends_when_it_has_stayed_empty),
    CASE(matches_that_start_together_tick_apart), CASE(ticks_do_not_drift_and_a_long_stall_is_not_caught_up),
    CASE(a_client_of_another_game_version_or_field_table_is_told_why),
    CASE(a_full_match_or_server_refuses_with_the_reason), CASE(both_ends_notice_silence),
    CASE(a_bad_client_description_is_refused_at_once),
    CASE(an_exact_client_refuses_a_snapshot_from_before_what_it_has_confirmed))
