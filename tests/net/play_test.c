/* Whole matches on the virtual network: what is predicted, what is drawn, and whether the two ends agree. */
#include "box2d/step/stepper.h"
#include "tests/support/agreement.h"
#include "tests/support/worlds.h"

static uint64_t play_on_a_bad_link(uint64_t seed)
{
    Sim* sim = start_sim(BAD_LINK, seed);
    for (int i = 0; i < 8; i++) {
        add_client(sim, "m");
        sim_run(sim, SECOND / 2);
    }
    sim_run(sim, 3 * SECOND);
    sim_remove_client(sim->clients.items[1]);
    sim_run(sim, SECOND / 2);
    add_client(sim, "m");
    sim_run(sim, 12 * SECOND);
    uint64_t hash = final_hash_at(sim, server_tick(sim) - 10);
    const TimelineCounts* counts = &sim->server->counts.timeline;
    assert_true(counts->inputs > 7000);
    assert_between(counts->lost_inputs, 0, (double)counts->inputs / 1000);
    heal_and_expect_convergence(sim);
    assert_int_equal(sim->server->counts.resyncs, 0);
    stop_sim(sim);
    return hash;
}

TEST(a_match_on_a_bad_link_loses_hardly_an_input_has_no_mismatch_and_repeats_for_its_seed)
{
    uint64_t first = play_on_a_bad_link(0);
    assert_int_equal(play_on_a_bad_link(0), first);
    for (uint64_t seed = 1; seed < seed_count(2); seed++)
        assert_int_not_equal(play_on_a_bad_link(seed), first);
}

TEST(play_goes_on_at_300_ms_and_20_percent_loss)
{
    for (uint64_t seed = 0; seed < seed_count(3); seed++) {
        Sim* sim = start_sim((Conditions) { .rtt_ms = 300, .jitter_ms = 60, .loss_percent = 20 }, seed);
        for (int i = 0; i < 4; i++)
            add_client(sim, "m");
        sim_run(sim, 16 * SECOND);
        const TimelineCounts* counts = &sim->server->counts.timeline;
        assert_between(counts->lost_inputs, 0, (double)counts->inputs / 100);
        FOR_EACH (client, sim->clients)
            assert_between(stats_of(*client).ticks_played, 500, 1000);
        heal_and_expect_convergence(sim);
        assert_int_equal(sim->server->counts.resyncs, 0);
        stop_sim(sim);
    }
}

TEST(own_input_shows_on_the_next_tick)
{
    Sim* sim = start_sim(BAD_LINK, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, 2 * SECOND);
    rtk_body hero = body_of(sim, client);
    float start = drawn(client, hero).position.x;
    uint32_t tick = stats_of(client).tick;
    while (stats_of(client).tick == tick)
        hold(sim, client, (WorkshopInput) { .move = 1, .fire = true }, 1);
    assert_true(drawn(client, hero).predicted && drawn(client, hero).position.x > start);
    assert_false(RTK_IS_NULL(rtk_entity_next(rtk_client_match(client->client), STONE, (rtk_entity) { 0 })));
    assert_near(rtk_body_position(server_world(sim), hero).x, start, 1e-3);
    stop_sim(sim);
}

TEST(a_lone_player_hooks_swings_and_lets_go_with_no_correction)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = 150 }, 1);
    SimClient* client = add_player(sim);
    hold(sim, client, (WorkshopInput) { .move = 1 }, 100);
    hold(sim, client, (WorkshopInput) { .move = -1, .hook = true }, 25);
    assert_true(rtk_joint_exists(server_world(sim), data_of(sim, client)->rope));
    hold(sim, client, (WorkshopInput) { .move = -1, .hook = true }, 100);
    hold(sim, client, (WorkshopInput) { .move = 1 }, 120);
    assert_false(rtk_joint_exists(server_world(sim), data_of(sim, client)->rope));
    assert_int_equal(stats_of(client).corrections, 0);
    assert_near(stats_of(client).rtt_ms, 158, 10);
    stop_sim(sim);
}

typedef struct {
    rtk_body body;
    float x, step, worst_jerk;
    uint32_t frames;
} Trail;

/* A jerk is the change in how far a body is drawn to move from one frame to the next. */
static void follow_trail(void* context, SimClient* client)
{
    Trail* trail = context;
    float x = drawn(client, trail->body).position.x, step = x - trail->x;
    if (trail->frames++ >= 2)
        trail->worst_jerk = max_float(trail->worst_jerk, fabsf(step - trail->step));
    trail->x = x;
    trail->step = step;
}

static void watch(SimClient* client, Trail* trail, rtk_body body)
{
    *trail = (Trail) { .body = body };
    client->after_frame = follow_trail;
    client->hook_context = trail;
}

static void set_up_crates(rtk_match* match)
{
    WORKSHOP.setup(match);
    rtk_shape_desc crate = rtk_box(0.8f, 0.8f);
    crate.density = 0.1f;
    for (int i = 0; i < 6; i++)
        add_body(match->world, RTK_DYNAMIC, 4 + (float)(i - i % 2), 0.4f + 0.8f * (float)(i % 2), crate);
}

TEST(a_lone_player_rams_crates_and_is_never_visibly_corrected)
{
    rtk_game game = WORKSHOP;
    game.setup = set_up_crates;
    game.after_step = NULL;
    Sim* sim = start_sim_of(&game, (Conditions) { .rtt_ms = 100 }, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, SECOND);
    uint64_t rollbacks = stats_of(client).rollbacks;
    hold(sim, client, (WorkshopInput) { .move = 1 }, 300);
    assert_true(rtk_body_position(server_world(sim), body_of(sim, client)).x > 7);
    assert_int_equal(stats_of(client).corrections, 0);
    if (test_mode == RTK_EXACT)
        assert_int_equal(stats_of(client).rollbacks, rollbacks);
    stop_sim(sim);
}

TEST(a_first_input_that_was_guessed_wrong_is_no_desync)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = 300 }, 1);
    add_client(sim, "m")->held_input = &(WorkshopInput) { .move = -1, .fire = true };
    SimClient* client = add_client(sim, "m");
    client->held_input = &(WorkshopInput) { .move = -1, .aim = 3, .hook = true };
    sim_run(sim, 5 * SECOND);
    assert_true(stats_of(client).rollbacks > 0);
    heal_and_expect_convergence(sim);
    assert_int_equal(sim->server->counts.resyncs, 0);
    stop_sim(sim);
}

TEST(another_player_is_drawn_smoothly_on_a_bad_link_at_any_send_rate)
{
    for (uint32_t send_rate = 20; send_rate <= 60; send_rate += 40) {
        ServerConfig config = server_defaults();
        config.send_rate = send_rate;
        Sim* sim = start_sim_with(config, BAD_LINK, 3);
        SimClient *watcher = add_player(sim), *runner = add_player(sim);
        runner->held_input = &(WorkshopInput) { .move = 0.75f };
        sim_run(sim, 5 * SECOND);
        rtk_body body = body_of(sim, runner);
        uint64_t datagrams = watcher->host->incoming.sent.datagrams;
        for (int frame = 0; frame < 240; frame++) {
            float before = drawn(watcher, body).position.x, speed = rtk_body_velocity(server_world(sim), body).x;
            sim_run(sim, watcher->frame_us);
            assert_false(drawn(watcher, body).predicted);
            assert_int_equal(drawn(watcher, body).type, RTK_DYNAMIC);
            assert_near(drawn(watcher, body).position.x - before, speed / 60, 0.3f * speed / 60);
        }
        assert_between(watcher->host->incoming.sent.datagrams - datagrams, 4 * send_rate - 1, 4 * (send_rate + 4));
        stop_sim(sim);
    }
}

TEST(the_interpolation_buffer_grows_with_jitter_and_shrinks_again)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = 150 }, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, 10 * SECOND);
    float calm_ms = stats_of(client).interpolation_ms;
    sim->network.conditions.jitter_ms = 50;
    sim_run(sim, 5 * SECOND);
    assert_between(stats_of(client).interpolation_ms - calm_ms, 50, 200);
    sim->network.conditions.jitter_ms = 0;
    sim_run(sim, 12 * SECOND);
    assert_near(stats_of(client).interpolation_ms, calm_ms, 17);
    stop_sim(sim);
}

/* It stands for anything that no client can foresee. */
static void obey_by_turning(rtk_match* match, rtk_player player, const void* command)
{
    (void)command;
    BodyCache* body = body_cache(match->world, rtk_player_body(match, player).id);
    float angle = rotation_angle(body->motion->pose.rotation) > 1 ? -3 : 3;
    body_move(
        match->world, body, (Pose) { vec(body->motion->pose.position.x + 1, 5), { rtk_sin(angle), rtk_cos(angle) } });
}

static void set_up_without_gravity(rtk_match* match)
{
    rtk_world_set_gravity(match->world, vec(0, 0));
}

TEST(a_correction_fades_by_half_in_75_ms_and_turns_the_short_way)
{
    rtk_game game = WORKSHOP;
    game.setup = set_up_without_gravity;
    game.obey = obey_by_turning;
    Sim* sim = start_sim_of(&game, (Conditions) { .rtt_ms = 100 }, 1);
    SimClient* client = add_player(sim);
    client->frame_us = 5000;
    rtk_body hero = body_of(sim, client);
    command(client, DEED_NOTE, 0);
    sim_run(sim, 2 * SECOND);
    command(client, DEED_NOTE, 0);
    while (stats_of(client).corrections < 2 && server_tick(sim) < 600)
        hold(sim, client, NO_INPUT, 1);
    float left = 2 - drawn(client, hero).position.x;
    assert_between(left, 0.9, 1);
    for (int frame = 0; frame < 15; frame++) {
        hold(sim, client, NO_INPUT, 1);
        assert_between(fabsf(drawn(client, hero).angle), 2.99, 3.15);
    }
    assert_near(2 - drawn(client, hero).position.x, left / 2, 0.01);
    sim_run(sim, SECOND);
    assert_near(drawn(client, hero).position.x, 2, 0.003);
    assert_near(drawn(client, hero).angle, -3, 0.003);
    stop_sim(sim);
}

TEST(a_teleport_is_drawn_as_one_jump_by_its_player_and_by_others)
{
    Sim* sim = start_sim(BAD_LINK, 1);
    SimClient *other = add_player(sim), *jumper = add_player(sim);
    sim_run(sim, SECOND);
    rtk_body body = body_of(sim, jumper);
    command(jumper, DEED_TELEPORT, 6);
    for (int frame = 0; frame < 90; frame++) {
        sim_run(sim, jumper->frame_us);
        FOR_EACH (client, sim->clients)
            assert_near(fabsf(drawn(*client, body).position.x - 4.5f), 1.5, 0.01);
    }
    assert_true(drawn(other, body).position.x > 5 && drawn(jumper, body).position.x > 5);
    stop_sim(sim);
}

static void show_crates_as_chosen(rtk_match* match)
{
    WORKSHOP.setup(match);
    rtk_body_desc desc = rtk_body_defaults();
    const struct {
        const char* name;
        float x;
        rtk_showing showing;
    } crates[] = { { "near", 1.2f, RTK_SHOW_BY_REACH }, { "far", 50, RTK_SHOW_BY_REACH },
        { "ball", 60, RTK_SHOW_PREDICTED }, { "scenery", -1.2f, RTK_SHOW_INTERPOLATED } };
    for (size_t i = 0; i < COUNT_OF(crates); i++) {
        desc.name = crates[i].name;
        desc.position = vec(crates[i].x, 0.5f);
        rtk_shape_desc box = rtk_box(1, 1);
        rtk_body body = rtk_body_create(match->world, &desc);
        rtk_shape_create(match->world, body, &box);
        rtk_body_set_showing(match, body, crates[i].showing);
    }
}

TEST(a_body_is_predicted_within_reach_or_as_the_game_chooses)
{
    rtk_game game = WORKSHOP;
    game.setup = show_crates_as_chosen;
    Sim* sim = start_sim_of(&game, (Conditions) { .rtt_ms = 150 }, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, SECOND);
    rtk_world* world = server_world(sim);
    assert_true(
        drawn(client, rtk_body_find(world, "near")).predicted && drawn(client, rtk_body_find(world, "ball")).predicted);
    assert_false(drawn(client, rtk_body_find(world, "far")).predicted
        || drawn(client, rtk_body_find(world, "scenery")).predicted);
    stop_sim(sim);
}

static void set_up_a_passer_by(rtk_match* match)
{
    set_up_without_gravity(match);
    rtk_body_set_velocity(match->world, add_body(match->world, RTK_DYNAMIC, -20, 1.8f, rtk_circle(0.3f)), vec(4, 0));
}

TEST(the_switch_between_interpolated_and_predicted_is_smoothed)
{
    rtk_game game = WORKSHOP;
    game.setup = set_up_a_passer_by;
    game.after_step = NULL;
    Sim* sim = start_sim_of(&game, (Conditions) { .rtt_ms = 150 }, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, SECOND);
    rtk_body passer = rtk_body_next(server_world(sim), (rtk_body) { 0 });
    Trail trail;
    uint32_t predicted_frames = 0;
    watch(client, &trail, passer);
    for (int frame = 0; frame < 400; frame++) {
        hold(sim, client, NO_INPUT, 1);
        predicted_frames += drawn(client, passer).predicted;
    }
    assert_between(predicted_frames, 60, 200);
    /* Unsmoothed, it would jump by a quarter of a second's travel, which is a metre. */
    assert_between(trail.worst_jerk, 0, 0.2);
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

static void corrupt(const Sim* sim, const SimClient* client)
{
    Predictor* predictor = client->client->play->predictor;
    if (test_mode == RTK_EXACT) {
        ((WorkshopMatch*)rtk_match_data(predictor->match))->secret++;
        world_save(predictor->match->world);
        return;
    }
    const Track* track = tracks_find(&predictor->view.tracks, MOTION_STREAM, body_of(sim, client).id);
    for (uint32_t back = 0; back < track->count; back++)
        track_version(track, back)->words[WORD_Y] ^= 1;
}

TEST(a_hash_mismatch_is_counted_and_repaired_while_the_player_plays_on)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    hold(sim, client, (WorkshopInput) { .move = 1 }, 60);
    corrupt(sim, client);
    for (int frame = 0; frame < 60; frame++) {
        hold(sim, client, (WorkshopInput) { .move = 1 }, 1);
        assert_int_equal(client->state, RTK_PLAYING);
    }
    assert_true(stats_of(client).hash_mismatches == 1 && sim->server->counts.resyncs == 1);
    heal_and_expect_convergence(sim);
    assert_true(stats_of(client).corrections == 0 && sim->server->counts.timeline.lost_inputs == 0);
    stop_sim(sim);
}

TEST(a_client_beside_a_sleeping_heap_comes_to_rest)
{
    for (uint64_t seed = 0; seed < seed_count(8); seed++) {
        rtk_game game = WORKSHOP;
        game.after_step = NULL;
        Sim* sim = start_sim_of(&game, (Conditions) { .rtt_ms = 150 }, seed);
        SimClient* client = add_player(sim);
        Random random = random_stream(seed, 0);
        for (int i = 0; i < 30; i++)
            add_body(server_world(sim), RTK_DYNAMIC, random_between(&random, -2, 2), 2 + (float)i,
                rtk_box(random_between(&random, 0.5f, 1.5f), 0.6f));
        sim_run(sim, 2 * SECOND);
        hold(sim, client, (WorkshopInput) { .move = 1 }, 120);
        sim_run(sim, 20 * SECOND);
        uint64_t rollbacks = stats_of(client).rollbacks;
        sim_run(sim, 2 * SECOND);
        assert_true(rollbacks > 0 && server_world(sim)->stepper->bodies.count == 1);
        assert_int_equal(stats_of(client).rollbacks, rollbacks);
        stop_sim(sim);
    }
}

static void change_the_match(void* context, SimClient* client)
{
    (void)context;
    rtk_match* match = rtk_client_match(client->client);
    ((WorkshopPlayer*)rtk_player_data(match, 0))->hits++;
    rtk_body_set_velocity(match->world, rtk_player_body(match, 0), vec(0, 3));
}

TEST(a_change_to_the_clients_match_is_undone_and_is_no_desync)
{
    Sim* sim = start_sim(CLEAN_LINK, 1);
    SimClient* client = add_player(sim);
    client->after_frame = change_the_match;
    sim_run(sim, 2 * SECOND);
    client->after_frame = NULL;
    heal_and_expect_convergence(sim);
    assert_int_equal(stats_of(client).hash_mismatches, 0);
    stop_sim(sim);
}

RUN_TESTS(BOTH_MODES(a_match_on_a_bad_link_loses_hardly_an_input_has_no_mismatch_and_repeats_for_its_seed),
    BOTH_MODES(play_goes_on_at_300_ms_and_20_percent_loss), BOTH_MODES(own_input_shows_on_the_next_tick),
    BOTH_MODES(a_lone_player_hooks_swings_and_lets_go_with_no_correction),
    BOTH_MODES(a_lone_player_rams_crates_and_is_never_visibly_corrected),
    BOTH_MODES(a_first_input_that_was_guessed_wrong_is_no_desync),
    BOTH_MODES(another_player_is_drawn_smoothly_on_a_bad_link_at_any_send_rate),
    BOTH_MODES(the_interpolation_buffer_grows_with_jitter_and_shrinks_again),
    BOTH_MODES(a_correction_fades_by_half_in_75_ms_and_turns_the_short_way),
    BOTH_MODES(a_teleport_is_drawn_as_one_jump_by_its_player_and_by_others),
    BOTH_MODES(a_body_is_predicted_within_reach_or_as_the_game_chooses),
    BOTH_MODES(the_switch_between_interpolated_and_predicted_is_smoothed),
    CASE(game_data_arrives_but_server_only_fields_do_not),
    BOTH_MODES(a_hash_mismatch_is_counted_and_repaired_while_the_player_plays_on),
    CASE(a_client_beside_a_sleeping_heap_comes_to_rest),
    BOTH_MODES(a_change_to_the_clients_match_is_undone_and_is_no_desync))
