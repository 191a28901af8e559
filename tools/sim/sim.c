#include "tools/sim/sim.h"

enum { START_US = 1000000, FRAME_US = 16667 };

Sim* sim_create(ServerConfig config, Conditions conditions, uint64_t seed, rtk_error* error)
{
    Sim* sim = NEW(Sim);
    sim->seed = seed;
    sim->network = (Network) { .now_us = START_US, .conditions = conditions, .random = random_stream(seed, 0) };
    sim->server_host = network_add_host(&sim->network);
    config.transport = &sim->server_host->transport;
    config.seed = &sim->seed;
    sim->server = server_create(&config, error);
    if (sim->server)
        return sim;
    sim_destroy(sim);
    return NULL;
}

void sim_destroy(Sim* sim)
{
    FOR_EACH (client, sim->clients) {
        sim_remove_client(*client);
        memory_free(*client);
    }
    ARRAY_FREE(sim->clients);
    server_destroy(sim->server, sim->network.now_us);
    network_free(&sim->network);
    memory_free(sim);
}

SimClient* sim_add_client(Sim* sim, rtk_client_desc desc, rtk_error* error)
{
    Host* host = network_add_host(&sim->network);
    desc.game = desc.game ? desc.game : sim->server->config.schema->rules->game;
    desc.transport = &host->transport;
    desc.transport_address = sim->server_host->address;
    rtk_client* client = rtk_client_open(&desc, error);
    if (!client)
        return NULL;
    SimClient* added = NEW(SimClient);
    *added = (SimClient) { .client = client,
        .host = host,
        .input_size = desc.game->input.size,
        .autopilot.seed = sim->seed,
        .clock_rate = 1,
        .clock_read_us = sim->network.now_us,
        .random = random_stream(sim->seed, host_number(&host->address)),
        .frame_us = FRAME_US,
        .next_frame_us = sim->network.now_us + random_below(&sim->network.random, FRAME_US) };
    ARRAY_PUSH(sim->clients) = added;
    return added;
}

void sim_remove_client(SimClient* client)
{
    rtk_client_close(client->client);
    client->client = NULL;
    client->state = RTK_CLOSED;
    client->next_frame_us = UINT64_MAX;
}

static Input choose_input(SimClient* client)
{
    Input input = { 0 };
    if (client->held_input)
        memcpy(&input, client->held_input, client->input_size);
    else
        input = autopilot_play(&client->autopilot, client->client);
    if (client->before_frame)
        client->before_frame(client->hook_context, client, &input);
    return input;
}

/* The lead is added up as it goes, so that a change of rate does not make the clock jump. */
static uint64_t read_clock(SimClient* client, uint64_t now_us)
{
    client->clock_lead_us += (double)(now_us - client->clock_read_us) * (client->clock_rate - 1);
    client->clock_read_us = now_us;
    return (uint64_t)((double)now_us + client->clock_lead_us);
}

/* By the server's clock. Slow frames come together, as they do in a busy scene. */
static uint64_t next_frame_length_us(SimClient* client)
{
    double wander = client->frame_wander + (double)random_between(&client->random, -0.5f, 0.5f);
    client->frame_wander = CLAMP(wander, -1, 1);
    double stretch = 1 + client->frame_wander * client->frame_jitter_percent / 100;
    return (uint64_t)((double)client->frame_us * stretch / client->clock_rate);
}

static void run_frame(const Sim* sim, SimClient* client)
{
    Input input = choose_input(client);
    client->state = rtk_client_update(client->client, read_clock(client, sim->network.now_us), &input);
    client->next_frame_us = sim->network.now_us + next_frame_length_us(client);
    if (client->after_frame)
        client->after_frame(client->hook_context, client);
}

static void run_server(Sim* sim)
{
    if (sim->before_server)
        sim->before_server(sim->hook_context);
    server_receive(sim->server, sim->network.now_us);
    sim->server_wakes_us = server_advance(sim->server, sim->network.now_us);
    if (sim->after_server)
        sim->after_server(sim->hook_context);
}

/* The server wakes for each datagram and each tick, and a client only for its frames, as they do in life. */
void sim_run(Sim* sim, uint64_t duration_us)
{
    Network* network = &sim->network;
    for (uint64_t end_us = network->now_us + duration_us;;) {
        uint64_t server_us = MIN(sim->server_wakes_us, host_next_arrival_us(sim->server_host));
        SimClient* earliest = NULL;
        FOR_EACH (client, sim->clients)
            if ((*client)->next_frame_us < (earliest ? earliest->next_frame_us : server_us))
                earliest = *client;
        uint64_t next_us = earliest ? earliest->next_frame_us : server_us;
        network->now_us = CLAMP(next_us, network->now_us, end_us);
        if (next_us > end_us)
            return;
        if (earliest)
            run_frame(sim, earliest);
        else
            run_server(sim);
    }
}
