/* What a client offers for drawing, beside poses. */
#include "tests/support/sims.h"

TEST(every_pose_has_its_shapes_even_when_its_body_is_gone)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = 200 }, 1);
    SimClient* client = add_player(sim);
    add_client(sim, "m");
    uint32_t gone = 0;
    for (int frame = 0; frame < 360; frame++) {
        sim_run(sim, SECOND / 60);
        uint32_t count = 0;
        const rtk_pose* poses = rtk_client_poses(client->client, &count);
        for (const rtk_pose* pose = poses; pose < poses + count; pose++) {
            rtk_shape_desc shape;
            assert_int_equal(rtk_client_shapes(client->client, pose->body, NULL, 0), 1);
            assert_int_equal(rtk_client_shapes(client->client, pose->body, &shape, 1), 1);
            if (RTK_IS_NULL(pose->entity))
                continue;
            bool is_stone = rtk_entity_kind(pose->entity) == STONE;
            assert_int_equal(shape.kind, is_stone ? RTK_CIRCLE : RTK_POLYGON);
            assert_near(is_stone ? shape.radius : fabsf(shape.points[3].x), is_stone ? 0.1 : 0.4, 1e-6);
            gone += !rtk_body_exists(rtk_match_world(rtk_client_match(client->client)), pose->body);
        }
    }
    assert_true(test_mode == RTK_EXACT ? gone > 20 : gone == 0);
    assert_int_equal(rtk_client_shapes(client->client, (rtk_body) { 0 }, NULL, 0), 0);
    assert_int_equal(rtk_client_shapes(client->client, (rtk_body) { UINT32_MAX, 1 }, NULL, 0), 0);
    assert_int_equal(rtk_client_shapes(NULL, body_of(sim, client), NULL, 0), 0);
    stop_sim(sim);
}

TEST(a_servers_pose_is_one_that_the_server_had_and_a_predicted_spawn_has_none)
{
    Sim* sim = start_sim((Conditions) { .rtt_ms = 200 }, 1);
    SimClient* client = add_player(sim);
    sim_run(sim, 2 * SECOND);
    rtk_body hero = body_of(sim, client);
    hold(sim, client, (WorkshopInput) { .move = 1 }, 60);
    rtk_body_pose ghost;
    assert_true(rtk_client_server_pose(client->client, hero, &ghost));
    uint32_t tick =
        test_mode == RTK_EXACT ? client->client->play->predictor->confirmed_tick : stats_of(client).server_tick;
    const Motion* then = table_find_at(&server_world(sim)->tables[MOTIONS], hero.id, tick);
    assert_near(ghost.position.x, then->pose.position.x, 0.002);
    assert_true(RTK_SAME(ghost.body, hero) && drawn(client, hero).position.x > ghost.position.x + 0.3f);

    hold(sim, client, (WorkshopInput) { .fire = true }, 1);
    sim_run(sim, SECOND / 20);
    rtk_match* match = rtk_client_match(client->client);
    rtk_body stone = rtk_entity_body(match, rtk_entity_next(match, STONE, (rtk_entity) { 0 }));
    assert_non_null(find_drawn(client, stone));
    assert_false(rtk_client_server_pose(client->client, stone, &ghost));
    sim_run(sim, SECOND / 3);
    assert_true(rtk_client_server_pose(client->client, stone, &ghost));

    assert_false(rtk_client_server_pose(client->client, (rtk_body) { 0 }, &ghost));
    assert_false(rtk_client_server_pose(client->client, (rtk_body) { UINT32_MAX, 1 }, &ghost));
    assert_false(rtk_client_server_pose(client->client, hero, NULL));
    assert_false(rtk_client_server_pose(NULL, hero, &ghost));
    stop_sim(sim);
}

RUN_TESTS(BOTH_MODES(every_pose_has_its_shapes_even_when_its_body_is_gone),
    BOTH_MODES(a_servers_pose_is_one_that_the_server_had_and_a_predicted_spawn_has_none))
