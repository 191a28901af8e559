#include "tests/support/sims.h"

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

SimClient* add_client(Sim* sim, const char* match)
{
    SimClient* client = sim_add_client(sim, (rtk_client_desc) { .match = match }, NULL);
    assert_non_null(client);
    return client;
}

SimClient* add_player(Sim* sim)
{
    SimClient* client = add_client(sim, "m");
    client->held_input = &NO_INPUT;
    for (int waits = 0; waits < 1000 && client->state != RTK_PLAYING; waits++)
        sim_run(sim, SECOND / 50);
    assert_int_equal(client->state, RTK_PLAYING);
    return client;
}

Room* room_of(const Sim* sim)
{
    Room* room = server_find_room(sim->server, "m");
    assert_non_null(room);
    return room;
}

uint64_t final_hash_at(const Sim* sim, uint32_t tick)
{
    const Frame* frame = ring_frame(&room_of(sim)->match->world->ring, tick);
    assert_true(frame && room_of(sim)->timeline.final_tick >= tick);
    return frame ? frame->hash : 0;
}

void expect_view_equals_server(const Sim* sim, const SimClient* client)
{
    const Publisher* publisher = &room_of(sim)->publisher;
    const View* view = &client->client->play->predictor->view;
    assert_true(view_is_complete(view));
    for (uint32_t stream = 0; stream < view->schema->streams.count; stream++)
        FOR_EACH_ID (id, &publisher->known[stream]) {
            const Track* track = tracks_find(&publisher->tracks, stream, id);
            uint32_t back = track_search(track, view->tick);
            const uint32_t* sent = back < track->count ? track_version(track, back)->words : ZERO_WORDS;
            assert_memory_equal(
                view_words(view, stream, id), sent, view->schema->streams.items[stream].kept_words * sizeof *sent);
        }
}
