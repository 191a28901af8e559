/* A real server and real clients in one process, on a virtual network and clock. A seed fixes everything. */
#pragma once

#include "server/host/network.h"
#include "server/match/server.h"
#include "tools/sim/autopilot.h"

#include <retick/client.h>

typedef struct SimClient SimClient;

struct SimClient {
    rtk_client* client; /* NULL once it has been removed */
    rtk_client_state state;
    Host* host;
    uint64_t frame_us, next_frame_us;
    const void* held_input; /* NULL lets a bot play */
    size_t input_size;
    Autopilot autopilot;

    double clock_rate; /* 1.01 runs its clock, and so its frames, 1% faster than the server's */
    double clock_lead_us; /* what it had gained by clock_read_us */
    uint64_t clock_read_us;

    double frame_jitter_percent; /* a frame's length wanders up to this far from frame_us; under 100 */
    double frame_wander; /* from -1 to 1 */
    Random random;

    /* Optional. The first is given the held input or the bot's, and may change it. The second may remove the client. */
    void (*before_frame)(void* context, SimClient* client, Input* input);
    void (*after_frame)(void* context, SimClient* client);
    void* hook_context;
};

typedef struct {
    uint64_t seed;
    Network network;
    Host* server_host;
    Server* server;
    uint64_t server_wakes_us;
    ARRAY(SimClient*) clients;

    /* Optional. They come around each of the server's turns. */
    void (*before_server)(void* context);
    void (*after_server)(void* context);
    void* hook_context;
} Sim;

/* The config's transport and seed are set here. */
Sim* sim_create(ServerConfig config, Conditions conditions, uint64_t seed, rtk_error* error);
void sim_destroy(Sim* sim);

/* It draws 60 frames a second, and starts at a random moment of the next one. A NULL game is the server's, and the
 * transport is set here. */
SimClient* sim_add_client(Sim* sim, rtk_client_desc desc, rtk_error* error);
void sim_remove_client(SimClient* client);

void sim_run(Sim* sim, uint64_t duration_us);
