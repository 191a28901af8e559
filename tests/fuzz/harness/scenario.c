#include "tests/fuzz/harness/scenario.h"

#include "tests/support/scratch.h"
#include "tests/support/sims.h"
#include "tools/sim/sabotage.h"

extern const rtk_module rtk_game_module;

enum { DESYNC_TICK = 16, LATEST_EXPIRY_UTC = 1000 };

static const KeyRing KEYS = { { { { 1 } } }, 1 };

static void set_up_with_marker(rtk_match* match)
{
    rtk_world* world = rtk_match_world(match);
    WORKSHOP.setup(match);
    rtk_property_set(
        world, rtk_of_marker(rtk_marker_create(world, &(rtk_marker_desc) { .name = "door" })), "keys", "2");
}

static bool sees_some(rtk_match* match, rtk_player player, rtk_body body, rtk_entity entity)
{
    (void)entity;
    return (rtk_world_tick(rtk_match_world(match)) / 8 + player + body.id) % 16 > 0;
}

const Schema* schema_for(Setup setup)
{
    static const rtk_field ticket[] = { { "hat", RTK_U32, .size = sizeof(uint32_t), .max = 9 } };
    static rtk_game workshop;
    static const Schema* schemas[2];
    if (!schemas[0]) {
        workshop = WORKSHOP;
        workshop.ticket = (rtk_layout)RTK_LAYOUT(uint32_t, ticket);
        workshop.setup = set_up_with_marker;
        workshop.sight_radius = 20;
        workshop.sees = sees_some;
        schemas[0] = schema_create(&workshop, NULL);
        schemas[1] = schema_create(rtk_game_module.game, NULL);
    }
    return schemas[(setup & SETUP_ARENA) != 0];
}

ServerConfig config_for(Setup setup)
{
    static Archive* archive;
    static Scene* scene;
    if (setup & SETUP_ARCHIVE && !archive)
        archive = archive_open(scratch_path("archive"), NULL);
    if (setup & SETUP_SCENE && !scene)
        scene = scene_open("tools/scenes/everything.json", NULL);
    ServerConfig config = server_defaults();
    config.schema = schema_for(setup);
    config.levels.first = setup & SETUP_SCENE ? scene : NULL;
    config.keys = setup & SETUP_KEYS ? &KEYS : NULL;
    config.needs_token = setup & SETUP_KEYS;
    config.archive = setup & SETUP_ARCHIVE ? archive : NULL;
    config.recording_name = "server.rtk";
    config.tick_rate = config.send_rate = SCENARIO_TICK_RATE;
    config.bots = config.max_matches = 2;
    config.max_connections = 3;
    return config;
}

void write_token(const char* match, const char* account, const char* ticket, char text[TOKEN_TEXT_BYTES])
{
    Claims claims = { .expires_utc = LATEST_EXPIRY_UTC };
    (void)snprintf(claims.match, sizeof claims.match, "%s", match);
    (void)snprintf(claims.account, sizeof claims.account, "%s", account);
    (void)snprintf(claims.ticket, sizeof claims.ticket, "%s", ticket);
    token_write(&KEYS.keys[0], &claims, text);
}

static void bend_view(void* context, SimClient* client)
{
    (void)context;
    sabotage_view(client);
}

Scenario scenario_begin(Setup setup, Plot plot, Conditions conditions)
{
    char token[TOKEN_TEXT_BYTES];
    write_token(SCENARIO_MATCH, SCENARIO_ACCOUNT, setup & SETUP_ARENA ? "" : SCENARIO_TICKET, token);
    Sim* sim = start_sim_with(config_for(setup), conditions, 0);
    SimClient* client = add_client_with(sim,
        (rtk_client_desc) {
            .game = plot == PLOT_DESYNC ? sabotaged_game(schema_for(setup)->rules->game, DESYNC_TICK) : NULL,
            .match = SCENARIO_MATCH,
            .token = setup & SETUP_KEYS ? token : NULL,
            .mode = setup & SETUP_EXACT ? RTK_EXACT : RTK_THIN,
            .record_path = scratch_path("client.rtk") });
    client->frame_us = SCENARIO_TICK_US;
    client->next_frame_us = sim->network.now_us;
    client->after_frame = plot == PLOT_DESYNC && !(setup & SETUP_EXACT) ? bend_view : NULL;
    return (Scenario) { setup, plot, sim, client };
}

static void run_ticks(const Scenario* scenario, uint32_t ticks)
{
    sim_run(scenario->sim, (uint64_t)ticks * SCENARIO_TICK_US);
}

static void make_requests(const Scenario* scenario)
{
    rtk_client* client = scenario->client->client;
    command(scenario->client, DEED_TELEPORT, 5);
    assert_true(rtk_client_say(client, "team", 4, NULL));
    run_ticks(scenario, 3);
    assert_true(rtk_client_spectate(client, WORKSHOP.max_players - 1, NULL));
    run_ticks(scenario, 5);
    assert_true(rtk_client_play(client, NULL));
}

void scenario_play(Scenario* scenario)
{
    await_state(scenario->sim, scenario->client, RTK_PLAYING);
    run_ticks(scenario, 4);
    if (scenario->plot == PLOT_REQUESTS)
        make_requests(scenario);
    else if (scenario->plot == PLOT_NEW_LEVEL || scenario->plot == PLOT_ENDING)
        command(scenario->client, scenario->plot == PLOT_ENDING ? DEED_END : DEED_CHANGE_LEVEL, 1);
    run_ticks(scenario, scenario->plot == PLOT_DESYNC || scenario->plot == PLOT_ENDING ? 30 : 12);
    assert_int_equal(stats_of(scenario->client).hash_mismatches, scenario->plot == PLOT_DESYNC);
    scenario->sim->network.tap = NULL;
    sim_destroy(scenario->sim);
}
