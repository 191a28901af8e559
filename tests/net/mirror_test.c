/* Every physics feature reaches a thin client, however the server changes it. */
#include "tests/support/random_world.h"
#include "tests/support/sims.h"
#include "tests/support/worlds.h"

enum { LAST_CHANGE = 200 };

static void churn(rtk_match* match)
{
    uint32_t tick = rtk_world_tick(match->world);
    if (tick > 60 && tick < LAST_CHANGE && tick % 2 == 0)
        change_at_random(match->world, (uint64_t)rtk_match_random(match, 0, 1e6f));
}

/* Nothing may change any more, or the two ends would be compared at different ticks. */
static void freeze(rtk_world* world)
{
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);) {
        rtk_character_change(world, body, NULL);
        rtk_body_set_asleep(world, body, true);
    }
}

static void expect_same_objects(rtk_world* server, rtk_world* client)
{
    assert_int_equal(rtk_world_profile(client).bodies, rtk_world_profile(server).bodies);
    assert_int_equal(rtk_world_profile(client).shapes, rtk_world_profile(server).shapes);
    assert_int_equal(rtk_world_profile(client).joints, rtk_world_profile(server).joints);
    FOR_EACH_LIVE (id, &server->tables[SHAPES]) {
        rtk_shape shape = { id, table_generation(&server->tables[SHAPES], id) };
        rtk_shape_desc expected = rtk_shape_describe(server, shape), found = rtk_shape_describe(client, shape);
        assert_memory_equal(&found, &expected, offsetof(rtk_shape_desc, calls_hook) + 1);
        assert_memory_equal(shape_options(client, id), shape_options(server, id), sizeof(ShapeOptions));
    }
    FOR_EACH_LIVE (id, &server->tables[JOINTS]) {
        assert_memory_equal(
            table_find(&client->tables[JOINTS], id), table_find(&server->tables[JOINTS], id), offsetof(Joint, angle));
        assert_memory_equal(
            joint_options(client, id), joint_options(server, id), offsetof(JointOptions, spring_impulse));
    }
    FOR_EACH_LIVE (id, &server->tables[BODIES]) {
        rtk_body body = handle_of_body(body_cache(server, id));
        rtk_body_desc expected = rtk_body_describe(server, body), found = rtk_body_describe(client, body);
        assert_string_equal(found.name, expected.name);
        assert_true(found.disabled == expected.disabled && found.bullet == expected.bullet);
        assert_between(vec_length(vec_sub(found.position, expected.position)), 0, 0.01);
    }
}

TEST(a_client_ends_up_with_the_servers_world_after_random_changes)
{
    for (uint64_t seed = 0; seed < seed_count(12); seed++) {
        rtk_game game = WORKSHOP;
        game.control = NULL;
        game.after_step = churn;
        ServerConfig config = server_defaults();
        config.schema = schema_create(&game, NULL);
        Sim* sim = start_sim_with(config, BAD_LINK, seed);
        SimClient* client = add_player(sim);
        sim_run(sim, 4 * SECOND);
        sim->network.conditions = CLEAN_LINK;
        for (int attempt = 0; attempt < 3; attempt++) {
            freeze(room_of(sim)->match->world);
            sim_run(sim, SECOND);
        }
        assert_string_equal(rtk_client_error(client->client)->message, "");
        assert_int_equal(rtk_client_get_stats(client->client).hash_mismatches, 0);
        expect_same_objects(room_of(sim)->match->world, rtk_client_match(client->client)->world);
        stop_sim(sim);
    }
}

static rtk_world* world_of(const SimClient* client)
{
    return rtk_match_world(rtk_client_match(client->client));
}

static void join_as_character(rtk_match* match, rtk_player player)
{
    rtk_character_desc desc = rtk_character_defaults();
    rtk_body hero = add_body(match->world, RTK_KINEMATIC, 0, 1, rtk_capsule(vec(0, -0.4f), vec(0, 0.4f), 0.4f));
    rtk_character_change(match->world, hero, &desc);
    rtk_player_set_body(match, player, hero);
    add_body(match->world, RTK_STATIC, 8, 0, rtk_polygon((rtk_vec2[]) { { -4, 0 }, { 4, 0 }, { 0, 1.5f } }, 3));
}

static void walk(rtk_match* match, rtk_player player, const void* raw)
{
    const WorkshopInput* input = raw;
    rtk_body hero = rtk_player_body(match, player);
    rtk_character state = rtk_character_read(match->world, hero);
    rtk_character_set_velocity(
        match->world, hero, vec(4 * input->move, input->hook && state.on_floor ? 5 : state.velocity.y - 0.2f));
}

TEST(a_character_is_predicted_without_corrections)
{
    rtk_game game = WORKSHOP;
    game.join = join_as_character;
    game.control = walk;
    game.after_step = NULL;
    ServerConfig config = server_defaults();
    config.schema = schema_create(&game, NULL);
    Sim* sim = start_sim_with(config, (Conditions) { .rtt_ms = 150 }, 1);
    SimClient* client = add_player(sim);
    for (int second = 0; second < 6; second++) {
        WorkshopInput input = { .move = 1, .hook = second % 2 };
        client->held_input = &input;
        sim_run(sim, SECOND);
    }
    rtk_body hero = rtk_player_body(room_of(sim)->match, 0);
    assert_true(rtk_body_position(world_of(client), hero).x > rtk_body_position(room_of(sim)->match->world, hero).x);
    assert_between(rtk_body_position(world_of(client), hero).x, 22, 25);
    assert_int_equal(rtk_client_get_stats(client->client).corrections, 0);
    stop_sim(sim);
}

RUN_TESTS(CASE(a_client_ends_up_with_the_servers_world_after_random_changes),
    CASE(a_character_is_predicted_without_corrections))
