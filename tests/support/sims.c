#include "tests/support/sims.h"

#include <sodium.h>

const Conditions CLEAN_LINK = { .rtt_ms = 40 }, BAD_LINK = { .rtt_ms = 150, .jitter_ms = 20, .loss_percent = 5 };
const WorkshopInput NO_INPUT;

Sim* start_sim_with(ServerConfig config, Conditions conditions, uint64_t seed)
{
    config.schema = config.schema ? config.schema : schema_create(&WORKSHOP, NULL);
    Sim* sim = sim_create(config, conditions, seed, NULL);
    assert_non_null(sim);
    return sim;
}

Sim* start_sim(Conditions conditions, uint64_t seed)
{
    return start_sim_with(server_defaults(), conditions, seed);
}

void stop_sim(Sim* sim)
{
    Schema* schema = (Schema*)sim->server->config.schema;
    sim->network.tap = NULL;
    sim_destroy(sim);
    schema_destroy(schema);
}

Sim* start_sim_of(const rtk_game* game, Conditions conditions, uint64_t seed)
{
    ServerConfig config = server_defaults();
    config.schema = schema_create(game, NULL);
    assert_non_null(config.schema);
    return start_sim_with(config, conditions, seed);
}

rtk_mode test_mode = RTK_THIN;

int use_thin_clients(void** state)
{
    (void)state;
    test_mode = RTK_THIN;
    return 0;
}

int use_exact_clients(void** state)
{
    (void)state;
    test_mode = RTK_EXACT;
    return 0;
}

SimClient* add_client_with(Sim* sim, rtk_client_desc desc)
{
    desc.match = desc.match || desc.token ? desc.match : "m";
    SimClient* client = sim_add_client(sim, desc, NULL);
    assert_non_null(client);
    return client;
}

SimClient* add_client(Sim* sim, const char* match)
{
    return add_client_with(sim, (rtk_client_desc) { .match = match, .mode = test_mode });
}

SimClient* add_player(Sim* sim)
{
    SimClient* client = add_client(sim, "m");
    client->held_input = &NO_INPUT;
    return await_state(sim, client, RTK_PLAYING);
}

SimClient* add_spectator(Sim* sim)
{
    return await_state(
        sim, add_client_with(sim, (rtk_client_desc) { .mode = test_mode, .spectates = true }), RTK_PLAYING);
}

SimClient* await_state(Sim* sim, SimClient* client, rtk_client_state state)
{
    for (int waits = 0; waits < 2000 && client->state != state; waits++)
        sim_run(sim, SECOND / 100);
    if (client->state != state)
        fail_msg("the client's state is %d, and not %d: %s", client->state, state,
            rtk_client_error(client->client)->message);
    return client;
}

void expect_closed(const SimClient* client, rtk_error_code code, const char* words)
{
    assert_int_equal(client->state, RTK_CLOSED);
    assert_contains(rtk_client_error(client->client)->message, words);
    assert_int_equal(rtk_client_error(client->client)->code, code);
}

void hold(Sim* sim, SimClient* client, WorkshopInput input, uint32_t frames)
{
    client->held_input = &input;
    for (uint32_t frame = 0; frame < frames; frame++)
        sim_run(sim, client->next_frame_us - sim->network.now_us);
    client->held_input = &NO_INPUT;
}

void command(const SimClient* client, Deed deed, uint32_t number)
{
    rtk_error error;
    if (!rtk_client_command(client->client, &(WorkshopCommand) { (uint8_t)deed, number }, &error))
        fail_msg("%s", error.message);
}

rtk_client_stats stats_of(const SimClient* client)
{
    return rtk_client_get_stats(client->client);
}

const rtk_pose* find_drawn(const SimClient* client, rtk_body body)
{
    uint32_t count = 0;
    const rtk_pose* poses = rtk_client_poses(client->client, &count);
    for (uint32_t i = 0; i < count; i++)
        if (RTK_SAME(poses[i].body, body))
            return &poses[i];
    return NULL;
}

rtk_pose drawn(const SimClient* client, rtk_body body)
{
    const rtk_pose* pose = find_drawn(client, body);
    if (!pose)
        fail_msg("body %u is not drawn", body.id);
    return pose ? *pose : (rtk_pose) { 0 };
}

Room* room_of(const Sim* sim)
{
    Room* room = server_find_room(sim->server, "m");
    assert_non_null(room);
    return room;
}

rtk_world* server_world(const Sim* sim)
{
    return room_of(sim)->match->world;
}

uint32_t server_tick(const Sim* sim)
{
    return rtk_world_tick(server_world(sim));
}

uint64_t final_hash_at(const Sim* sim, uint32_t tick)
{
    const Frame* frame = ring_frame(&server_world(sim)->ring, tick);
    assert_true(frame && room_of(sim)->timeline.final_tick >= tick);
    return frame ? frame->hash : 0;
}

Seat* seat_of(const Sim* sim, const SimClient* client)
{
    rtk_resume_token token = rtk_client_resume_token(client->client);
    uint8_t hash[SEAT_NAME_BYTES];
    crypto_generichash(hash, sizeof hash, token.bytes, sizeof token, NULL, 0);
    FOR_EACH (seat, room_of(sim)->seats)
        if (memcmp((*seat)->token_hash, hash, sizeof hash) == 0)
            return *seat;
    fail_msg("the client has no seat");
    return NULL;
}

rtk_body body_of(const Sim* sim, const SimClient* client)
{
    return rtk_player_body(room_of(sim)->match, rtk_client_player(client->client));
}

const WorkshopPlayer* data_of(const Sim* sim, const SimClient* client)
{
    const ObjectHeader* header = player_header(room_of(sim)->match, rtk_client_player(client->client));
    assert_non_null(header);
    return (const WorkshopPlayer*)(header + 1);
}
