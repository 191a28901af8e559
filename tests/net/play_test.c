/* Whole matches on the virtual network, as players feel them. */
#include "box2d/step/stepper.h"
#include "tests/support/sims.h"
#include "tests/support/worlds.h"

#include <stdio.h>

static rtk_client_stats stats_of(const SimClient* client)
{
    return rtk_client_get_stats(client->client);
}

static rtk_pose drawn(const SimClient* client, rtk_body body)
{
    uint32_t count = 0;
    const rtk_pose* poses = rtk_client_poses(client->client, &count);
    for (uint32_t i = 0; i < count; i++)
        if (RTK_SAME(poses[i].body, body))
            return poses[i];
    fail_msg("body %u is not drawn", body.id);
    return (rtk_pose) { 0 };
}

static rtk_body body_of(const Sim* sim, const SimClient* client)
{
    return rtk_player_body(room_of(sim)->match, rtk_client_player(client->client));
}

/* Once the players' doings have died down, the client's world has them exactly as the server's has. */
static void expect_client_world_converged(const Sim* sim, const SimClient* client)
{
    rtk_match *server = room_of(sim)->match, *local = rtk_client_match(client->client);
    expect_view_equals_server(sim, client);
    for (uint32_t table = BODIES; table < server->rules->table_count; table++) {
        const Table *theirs = &server->world->tables[table], *ours = &local->world->tables[table];
        for (uint32_t range = 1; theirs->desc.kind == TABLE_OBJECTS && range <= WORKSHOP.max_players; range++)
            for (uint32_t id = range_page(range, 0) * PAGE_SLOTS; id < (range_page(range, 0) + 1) * PAGE_SLOTS; id++)
                assert_int_equal(table_generation(ours, id), table_generation(theirs, id));
    }
    for (rtk_player player = RTK_NOBODY; player = rtk_player_next(server, player), player != RTK_NOBODY;) {
        rtk_body body = rtk_player_body(server, player);
        const WorkshopPlayer *expected = rtk_player_data(server, player), *found = rtk_player_data(local, player);
        assert_true(found->shots == expected->shots && found->travel == expected->travel);
        assert_between(
            vec_length(vec_sub(drawn(client, body).position, rtk_body_position(server->world, body))), 0, 0.005);
    }
}

static void heal_and_expect_convergence(Sim* sim)
{
    sim->network.conditions = CLEAN_LINK;
    FOR_EACH (client, sim->clients)
        (*client)->held_input = &NO_INPUT;
    sim_run(sim, 6 * SECOND);
    FOR_EACH (client, sim->clients)
        if ((*client)->client) {
            assert_int_equal((*client)->state, RTK_PLAYING);
            expect_client_world_converged(sim, *client);
        }
}

static uint64_t play_on_a_bad_link(uint64_t seed)
{
    Sim* sim = start_sim(BAD_LINK, seed);
    for (int i = 0; i < 6; i++) {
        add_client(sim, "m");
        sim_run(sim, SECOND / 2);
    }
    sim_run(sim, 3 * SECOND);
    sim_remove_client(sim->clients.items[1]);
    add_client(sim, "m");
    sim_run(sim, 4 * SECOND);
    uint64_t hash = final_hash_at(sim, timeline_tick(&room_of(sim)->timeline) - 10);
    const TimelineCounts* counts = &sim->server->counts.timeline;
    assert_true(counts->inputs > 2000 && counts->lost_inputs <= counts->inputs / 1000);
    /* The leaver's goodbye may have been lost, so it is given time to be missed. */
    sim_run(sim, 3 * SECOND);
    heal_and_expect_convergence(sim);
    assert_int_equal(sim->server->counts.resyncs, 0);
    stop_sim(sim);
    return hash;
}

TEST(a_match_on_a_bad_link_has_no_mismatch_converges_and_repeats_for_its_seed)
{
    uint64_t first = play_on_a_bad_link(0);
    assert_int_equal(play_on_a_bad_link(0), first);
    for (uint64_t seed = 1; seed < seed_count(4); seed++)
        assert_int_not_equal(play_on_a_bad_link(seed), first);
}

TEST(play_goes_on_at_300_ms_and_20_percent_loss)
{
    for (uint64_t seed = 0; seed < seed_count(3); seed++) {
        Sim* sim = start_sim((Conditions) { .rtt_ms = 300, .jitter_ms = 60, .loss_percent = 20 }, seed);
        for (int i = 0; i < 4; i++)
            add_client(sim, "m");
        sim_run(sim, 14 * SECOND);
        assert_true(sim->server->counts.timeline.rollbacks > 0 && stats_of(sim->clients.items[0]).ticks_played > 400);
        heal_and_expect_convergence(sim);
        assert_int_equal(sim->server->counts.resyncs, 0);
        stop_sim(sim);
    }
}

TEST(own_input_shows_at_once_and_a_lone_player_is_never_visibly_corrected)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = 150 }, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, SECOND);
    rtk_body hero = body_of(sim, client);
    float start = drawn(client, hero).position.x;
    client->held_input = &(WorkshopInput) { .move = 1, .fire = true };
    sim_run(sim, 2 * client->frame_us);
    assert_true(drawn(client, hero).predicted && drawn(client, hero).position.x > start + 1e-4f);
    assert_false(RTK_IS_NULL(rtk_entity_next(rtk_client_match(client->client), STONE, (rtk_entity) { 0 })));
    assert_near(rtk_body_position(room_of(sim)->match->world, hero).x, start, 1e-3);

    client->held_input = &(WorkshopInput) { .move = 1, .hook = true };
    sim_run(sim, 2 * SECOND);
    client->held_input = &(WorkshopInput) { .move = 1 };
    sim_run(sim, 2 * SECOND);
    assert_int_equal(stats_of(client).corrections, 0);
    assert_near(stats_of(client).rtt_ms, 158, 10);
    stop_sim(sim);
}

TEST(no_input_is_late_on_a_clean_link_at_any_tick_or_frame_rate)
{
    const uint32_t tick_rates[] = { 15, 60, 128, 240 }, frame_rates[] = { 30, 60, 144 };
    for (size_t i = 0; i < COUNT_OF(tick_rates) * COUNT_OF(frame_rates); i++) {
        ServerConfig config = server_defaults();
        config.tick_rate = tick_rates[i / 3];
        Sim* sim = start_sim_with(config, (Conditions) { .rtt_ms = i % 2 ? 0 : 80 }, i);
        SimClient* client = add_client(sim, "m");
        client->frame_us = SECOND / frame_rates[i % 3];
        sim_run(sim, 5 * SECOND);
        const TimelineCounts* counts = &sim->server->counts.timeline;
        assert_true(counts->inputs > 4 * config.tick_rate && counts->late_inputs == 0 && counts->lost_inputs == 0);
        /* It is ahead by the round trip and a margin, and not by much more. */
        assert_between(1000.0 * (stats_of(client).tick - stats_of(client).server_tick) / config.tick_rate, 0,
            80 + 80 + 2000.0 / config.tick_rate);
        stop_sim(sim);
    }
}

TEST(a_tap_shorter_than_a_tick_counts_once)
{
    ServerConfig config = server_defaults();
    config.tick_rate = 15;
    Sim* sim = start_sim_with(config, CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    for (int tap = 0; tap < 10; tap++) {
        client->held_input = &(WorkshopInput) { .fire = true };
        sim_run(sim, client->frame_us);
        client->held_input = &NO_INPUT;
        sim_run(sim, 14 * client->frame_us);
    }
    assert_int_equal(((WorkshopPlayer*)rtk_player_data(room_of(sim)->match, 0))->shots, 10);
    stop_sim(sim);
}

TEST(another_player_is_drawn_smoothly_on_a_bad_link)
{
    Sim* sim = start_sim(BAD_LINK, 3);
    SimClient *watcher = add_player(sim), *runner = add_player(sim);
    runner->held_input = &(WorkshopInput) { .move = 0.75f };
    sim_run(sim, 3 * SECOND);
    rtk_body body = body_of(sim, runner);
    for (int frame = 0; frame < 240; frame++) {
        float before = drawn(watcher, body).position.x, speed = rtk_body_velocity(room_of(sim)->match->world, body).x;
        sim_run(sim, watcher->frame_us);
        assert_false(drawn(watcher, body).predicted);
        assert_int_equal(drawn(watcher, body).type, RTK_DYNAMIC);
        assert_near(drawn(watcher, body).position.x - before, speed / 60, 0.3f * speed / 60);
    }
    stop_sim(sim);
}

TEST(a_correction_is_smoothed_and_then_gone)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = 100 }, 1);
    SimClient* client = add_player(sim);
    rtk_body hero = body_of(sim, client);
    body_move(
        room_of(sim)->match->world, body_cache(room_of(sim)->match->world, hero.id), (Pose) { vec(1, 0.5f), { 0, 1 } });
    float last = 0;
    for (int frame = 0; frame < 60; frame++) {
        sim_run(sim, client->frame_us);
        assert_between(drawn(client, hero).position.x - last, -0.002, 0.2);
        last = drawn(client, hero).position.x;
    }
    assert_near(last, 1, 0.003);
    assert_int_equal(stats_of(client).corrections, 1);
    stop_sim(sim);
}

TEST(game_data_arrives_but_server_only_fields_do_not)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, 6 * SECOND + SECOND / 4);
    const WorkshopMatch *expected = rtk_match_data(room_of(sim)->match),
                        *found = rtk_match_data(rtk_client_match(client->client));
    assert_true(expected->seconds > UINT32_MAX && expected->secret == 42);
    assert_memory_equal(found, expected, offsetof(WorkshopMatch, secret));
    assert_int_equal(found->secret, 0);
    assert_false(RTK_IS_NULL(rtk_body_find(rtk_client_match(client->client)->world, "floor")));
    stop_sim(sim);
}

TEST(clients_recover_from_a_stall_and_an_outage)
{
    Sim* sim = start_sim(BAD_LINK, 2);
    SimClient *stalled = add_client(sim, "m"), *other = add_client(sim, "m");
    sim_run(sim, 3 * SECOND);
    stalled->next_frame_us += 4 * SECOND;
    sim_run(sim, 5 * SECOND);
    assert_between(
        stats_of(stalled).tick, timeline_tick(&room_of(sim)->timeline), timeline_tick(&room_of(sim)->timeline) + 30);
    sim->network.conditions.loss_percent = 100;
    sim_run(sim, 5 * SECOND);
    sim->network.conditions = BAD_LINK;
    sim_run(sim, SECOND);
    assert_between(
        stats_of(other).tick, timeline_tick(&room_of(sim)->timeline), timeline_tick(&room_of(sim)->timeline) + 30);
    heal_and_expect_convergence(sim);
    stop_sim(sim);
}

TEST(a_hash_mismatch_is_counted_and_mended_by_a_new_epoch)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    client->held_input = &(WorkshopInput) { .move = 1 };
    sim_run(sim, SECOND);
    const Track* track =
        tracks_find(&client->client->play->predictor->view.tracks, MOTION_STREAM, body_of(sim, client).id);
    for (uint32_t back = 0; back < track->count; back++)
        ((Version*)track_version(track, back))->words[WORD_Y] ^= 1;
    sim_run(sim, SECOND);
    assert_true(stats_of(client).hash_mismatches == 1 && sim->server->counts.resyncs == 1);
    assert_int_equal(client->client->play->inbox.epoch, 2);
    heal_and_expect_convergence(sim);
    assert_int_equal(stats_of(client).corrections, 0);
    stop_sim(sim);
}

static uint32_t fatal_tick;

static void destroy_the_floor_on_clients(rtk_match* match, rtk_player player, const void* input)
{
    (void)player, (void)input;
    bool is_client = ((const WorkshopMatch*)rtk_match_data(match))->secret == 0;
    if (is_client && rtk_world_tick(match->world) == fatal_tick)
        rtk_body_destroy(match->world, rtk_body_find(match->world, "floor"));
}

TEST(a_world_too_large_for_a_tick_is_joined_and_kept_current_under_loss)
{
    enum { BALLS = 3000 };
    char* json = malloc(100 * (size_t)BALLS);
    size_t size = (size_t)sprintf(json, "{\"bodies\": [");
    for (int i = 0; i < BALLS; i++)
        size += (size_t)sprintf(json + size,
            "{\"position\": [%.2f, %d], \"shapes\": [{\"circle\": 0.%d, \"restitution\": 0.%d}]}%s", 20 + 0.61 * i,
            3 + i % 17, 15 + i % 14, 85 + i % 5, i + 1 < BALLS ? "," : "]}");
    ServerConfig config = server_defaults();
    Scene* scene = scene_parse(json, size, NULL);
    rtk_game game = WORKSHOP;
    config.levels.first = scene;
    config.schema = schema_create(&game, NULL);
    Sim* sim = start_sim_with(config, BAD_LINK, 1);
    SimClient* client = add_player(sim);
    client->held_input = &(WorkshopInput) { .move = 0.75f };
    uint32_t count = 0, partial_ticks = 0;
    for (int frame = 0; frame < 120; frame++) {
        sim_run(sim, client->frame_us);
        partial_ticks += room_of(sim)->seats.items[0]->sender.was_crowded;
    }
    rtk_client_poses(client->client, &count);
    assert_true(count > BALLS && partial_ticks > 60);
    const View* view = &client->client->play->predictor->view;
    for (uint32_t id = 0; id < 2000; id++)
        assert_between(view->tick - tracks_find(&view->tracks, MOTION_STREAM, id)->heard.latest, 0, 150);
    assert_true(stats_of(client).corrections == 0 && stats_of(client).hash_mismatches == 0);

    /* No tick is complete, so the server never says outright that the floor is still there. */
    rtk_world* local = rtk_client_match(client->client)->world;
    rtk_body floor = rtk_body_find(local, "floor");
    game.control = destroy_the_floor_on_clients;
    fatal_tick = stats_of(client).tick + 1;
    sim_run(sim, 2 * client->frame_us);
    assert_false(rtk_body_exists(local, floor));
    sim_run(sim, 3 * SECOND / 2);
    assert_true(room_of(sim)->seats.items[0]->sender.was_crowded && RTK_SAME(rtk_body_find(local, "floor"), floor));
    stop_sim(sim);
    scene_close(scene);
    free(json);
}

TEST(play_crosses_the_wrap_of_every_16_bit_count)
{
    ServerConfig config = server_defaults();
    config.tick_rate = 240;
    Sim* sim = start_sim_with(config, CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, 270 * SECOND);
    client->held_input = NULL;
    sim->network.conditions = BAD_LINK;
    sim_run(sim, 6 * SECOND);
    assert_true(stats_of(client).server_tick > 66000 && client->client->play->inbox.acks.latest > 66000);
    heal_and_expect_convergence(sim);
    assert_int_equal(stats_of(client).hash_mismatches, 0);
    stop_sim(sim);
}

TEST(a_client_beside_a_sleeping_heap_comes_to_rest)
{
    for (uint64_t seed = 0; seed < seed_count(8); seed++) {
        rtk_game game = WORKSHOP;
        game.after_step = NULL;
        ServerConfig config = server_defaults();
        config.schema = schema_create(&game, NULL);
        Sim* sim = start_sim_with(config, (Conditions) { .rtt_ms = 150 }, seed);
        SimClient* client = add_player(sim);
        Random random = random_stream(seed, 0);
        for (int i = 0; i < 30; i++)
            add_body(room_of(sim)->match->world, RTK_DYNAMIC, random_between(&random, -2, 2), 2 + (float)i,
                rtk_box(random_between(&random, 0.5f, 1.5f), 0.6f));
        sim_run(sim, 2 * SECOND);
        client->held_input = &(WorkshopInput) { .move = 1 };
        sim_run(sim, 2 * SECOND);
        client->held_input = &NO_INPUT;
        sim_run(sim, 20 * SECOND);
        uint64_t rollbacks = stats_of(client).rollbacks;
        sim_run(sim, 2 * SECOND);
        assert_true(rollbacks > 0 && room_of(sim)->match->world->stepper->bodies.count == 1);
        assert_int_equal(stats_of(client).rollbacks, rollbacks);
        stop_sim(sim);
    }
}

RUN_TESTS(CASE(a_match_on_a_bad_link_has_no_mismatch_converges_and_repeats_for_its_seed),
    CASE(play_goes_on_at_300_ms_and_20_percent_loss),
    CASE(own_input_shows_at_once_and_a_lone_player_is_never_visibly_corrected),
    CASE(no_input_is_late_on_a_clean_link_at_any_tick_or_frame_rate), CASE(a_tap_shorter_than_a_tick_counts_once),
    CASE(another_player_is_drawn_smoothly_on_a_bad_link), CASE(a_correction_is_smoothed_and_then_gone),
    CASE(game_data_arrives_but_server_only_fields_do_not), CASE(clients_recover_from_a_stall_and_an_outage),
    CASE(a_hash_mismatch_is_counted_and_mended_by_a_new_epoch),
    CASE(a_world_too_large_for_a_tick_is_joined_and_kept_current_under_loss),
    CASE(play_crosses_the_wrap_of_every_16_bit_count), CASE(a_client_beside_a_sleeping_heap_comes_to_rest))
