/* Worlds that do not fit in a datagram, in the budget, or in the link. */
#include "tests/support/agreement.h"
#include "tests/support/worlds.h"

static uint32_t ball_count;

static void set_up_bouncing_balls(rtk_match* match)
{
    WORKSHOP.setup(match);
    for (uint32_t i = 0; i < ball_count; i++) {
        rtk_shape_desc ball = rtk_circle(0.15f + 0.01f * (float)(i % 14));
        ball.restitution = 1;
        add_body(match->world, RTK_DYNAMIC, 4 + 0.61f * (float)i, 1 + (float)(i % 7) / 2, ball);
    }
}

static Sim* start_with_balls(rtk_game* game, uint32_t count, uint32_t kbits, Conditions conditions)
{
    *game = WORKSHOP;
    game->setup = set_up_bouncing_balls;
    ball_count = count;
    ServerConfig config = server_defaults();
    config.schema = schema_create(game, NULL);
    config.client_kbits = kbits;
    return start_sim_with(config, conditions, 1);
}

/* In ticks behind the latest message. The balls' ids follow the floor's and the trigger's. */
static uint32_t staleness_of_ball(const SimClient* client, uint32_t ball)
{
    const View* view = &client->client->play->predictor->view;
    const Track* track = tracks_find(&view->tracks, MOTION_STREAM, 2 + ball);
    assert_non_null(track);
    return view->tick - track->heard.latest;
}

static uint64_t bytes_with_headers(const SimClient* client)
{
    return client->host->incoming.sent.bytes + UDP_HEADER_BYTES * client->host->incoming.sent.datagrams;
}

static double kbits_over(Sim* sim, const SimClient* client, uint32_t seconds)
{
    uint64_t before = bytes_with_headers(client);
    sim_run(sim, seconds * SECOND);
    return (double)(bytes_with_headers(client) - before) / 125 / seconds;
}

TEST(a_state_of_several_datagrams_stays_current_under_loss_and_nothing_waits_for_a_resend)
{
    rtk_game game;
    Sim* sim = start_with_balls(&game, 1500, MAX_CLIENT_KBITS, BAD_LINK);
    SimClient* client = add_player(sim);
    sim_run(sim, SECOND);
    uint64_t datagrams = client->host->incoming.sent.datagrams;
    for (int frame = 0; frame < 120; frame++) {
        hold(sim, client, (WorkshopInput) { .move = -0.75f }, 1);
        /* A resend would take a round trip, which is nine ticks. */
        assert_between(server_tick(sim) - stats_of(client).server_tick, 0, 9);
        for (uint32_t ball = 0; ball < ball_count; ball++)
            assert_between(staleness_of_ball(client, ball), 0, 5);
    }
    assert_true(client->host->incoming.sent.datagrams - datagrams >= 2 * 120);
    assert_true(stats_of(client).corrections == 0 && stats_of(client).hash_mismatches == 0);
    stop_sim(sim);
}

TEST(a_budget_keeps_what_is_near_current_and_what_is_far_alive)
{
    rtk_game game;
    Sim* sim = start_with_balls(&game, 2000, 1024, (Conditions) { .rtt_ms = 100 });
    SimClient* client = await_state(sim, add_client_with(sim, (rtk_client_desc) { .max_kbits = 192 }), RTK_PLAYING);
    client->held_input = &NO_INPUT;
    sim_run(sim, 3 * SECOND);
    assert_between(kbits_over(sim, client, 1), 170, 192 * 1.03);
    for (int frame = 0; frame < 120; frame++) {
        hold(sim, client, NO_INPUT, 1);
        for (uint32_t ball = 0; ball < 2000; ball++)
            assert_between(staleness_of_ball(client, ball), 0, ball < 8 ? 3 : 240);
    }
    stop_sim(sim);
}

static uint32_t fatal_tick;

static void destroy_the_floor_on_clients(rtk_match* match, rtk_player player, const void* input)
{
    (void)player, (void)input;
    if (match->is_mirror && rtk_world_tick(match->world) == fatal_tick)
        rtk_body_destroy(match->world, rtk_body_find(match->world, "floor"));
}

TEST(a_wrong_prediction_is_undone_even_if_no_tick_is_ever_complete)
{
    rtk_game game;
    Sim* sim = start_with_balls(&game, 1000, 256, BAD_LINK);
    SimClient* client = add_player(sim);
    sim_run(sim, SECOND);
    rtk_world* local = rtk_client_match(client->client)->world;
    rtk_body floor = rtk_body_find(local, "floor");
    game.control = destroy_the_floor_on_clients;
    fatal_tick = stats_of(client).tick + 1;
    hold(sim, client, NO_INPUT, 3);
    assert_false(rtk_body_exists(local, floor));
    sim_run(sim, 3 * SECOND / 2);
    assert_true(seat_of(sim, client)->sender.was_crowded && RTK_SAME(rtk_body_find(local, "floor"), floor));
    stop_sim(sim);
}

TEST(the_rate_backs_off_on_a_congested_link_and_comes_back)
{
    const double queues_ms[] = { 20, 200, 2000 };
    for (size_t i = 0; i < COUNT_OF(queues_ms); i++) {
        rtk_game game;
        Sim* sim = start_with_balls(
            &game, 1200, 1024, (Conditions) { .rtt_ms = 60, .jitter_ms = 5, .queue_ms = queues_ms[i] });
        SimClient* client = add_player(sim);
        assert_between(kbits_over(sim, client, 2), 800, 1040);
        sim->network.conditions.down_kbits = 200;
        sim_run(sim, 10 * SECOND);
        for (int second = 0; second < 10; second++) {
            assert_between(kbits_over(sim, client, 1), 100, 420);
            assert_between(server_tick(sim) - stats_of(client).server_tick, 0, 14);
        }
        sim->network.conditions.down_kbits = 0;
        sim_run(sim, 13 * SECOND);
        assert_between(kbits_over(sim, client, 1), 800, 1040);
        assert_int_equal(stats_of(client).hash_mismatches, 0);
        stop_sim(sim);
    }
}

TEST(jitter_loss_spikes_and_a_longer_route_are_not_taken_for_congestion)
{
    const Conditions links[] = { { .rtt_ms = 300, .jitter_ms = 60, .loss_percent = 20 }, { .rtt_ms = 250 },
        { .rtt_ms = 60, .spike_ms = 150, .spike_length_ms = 200, .spike_every_ms = 2000 },
        { .rtt_ms = 60, .loss_percent = 10, .loss_burst = 10, .reorder_percent = 20 } };
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        rtk_game game;
        Sim* sim = start_with_balls(&game, 400, 256, (Conditions) { .rtt_ms = 60 });
        SimClient* client = add_player(sim);
        sim->network.conditions = links[i];
        sim_run(sim, 4 * SECOND);
        assert_between(kbits_over(sim, client, 10), 230, 260);
        stop_sim(sim);
    }
}

TEST(an_exact_client_joins_a_large_world_through_a_narrow_link)
{
    rtk_game game;
    Sim* sim =
        start_with_balls(&game, 1000, 1024, (Conditions) { .rtt_ms = 100, .loss_percent = 5, .down_kbits = 128 });
    SimClient* client = await_state(sim, add_client_with(sim, (rtk_client_desc) { .mode = RTK_EXACT }), RTK_PLAYING);
    sim_run(sim, 2 * SECOND);
    expect_client_equals_server(sim, client);
    stop_sim(sim);
}

RUN_TESTS(CASE(a_state_of_several_datagrams_stays_current_under_loss_and_nothing_waits_for_a_resend),
    CASE(a_budget_keeps_what_is_near_current_and_what_is_far_alive),
    CASE(a_wrong_prediction_is_undone_even_if_no_tick_is_ever_complete),
    CASE(the_rate_backs_off_on_a_congested_link_and_comes_back),
    CASE(jitter_loss_spikes_and_a_longer_route_are_not_taken_for_congestion),
    CASE(an_exact_client_joins_a_large_world_through_a_narrow_link))
