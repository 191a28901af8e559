/* A simulated server of the workshop game. */
#pragma once

#include "client/client.h"
#include "tests/support/test.h"
#include "tests/support/workshop.h"
#include "tools/sim/sim.h"

#define SECOND ((uint64_t)1000000)

extern const Conditions CLEAN_LINK, BAD_LINK;
extern const WorkshopInput NO_INPUT;

/* A config with no schema gets the workshop's. */
Sim* start_sim_with(ServerConfig config, Conditions conditions, uint64_t seed);
Sim* start_sim(Conditions conditions, uint64_t seed);
void stop_sim(Sim* sim);

/* With a game of the test's own, which must outlive it. */
Sim* start_sim_of(const rtk_game* game, Conditions conditions, uint64_t seed);

/* The mode of the clients that are added with no description. In RUN_TESTS, BOTH_MODES runs a test in each. */
extern rtk_mode test_mode;
int use_thin_clients(void** state);
int use_exact_clients(void** state);

// clang-format off
#define BOTH_MODES(test)                                                                                               \
    { #test " (thin)", test, use_thin_clients, NULL, NULL },                                                           \
    { #test " (exact)", test, use_exact_clients, use_thin_clients, NULL }
// clang-format on

/* A bot plays it. A description with no match or token gets "m". */
SimClient* add_client_with(Sim* sim, rtk_client_desc desc);
SimClient* add_client(Sim* sim, const char* match);

/* Adds a client that gives no input to the match "m", and runs until it plays. */
SimClient* add_player(Sim* sim);
SimClient* add_spectator(Sim* sim);

/* Fails the test after twenty seconds. */
SimClient* await_state(Sim* sim, SimClient* client, rtk_client_state state);
void expect_closed(const SimClient* client, rtk_error_code code, const char* words);

/* Holds an input for some of the client's frames, and then none. */
void hold(Sim* sim, SimClient* client, WorkshopInput input, uint32_t frames);
void command(const SimClient* client, Deed deed, uint32_t number);

rtk_client_stats stats_of(const SimClient* client);

/* NULL if it is not drawn. The second fails the test then. */
const rtk_pose* find_drawn(const SimClient* client, rtk_body body);
rtk_pose drawn(const SimClient* client, rtk_body body);

/* ---- On the server ---- */

Room* room_of(const Sim* sim);
rtk_world* server_world(const Sim* sim);
uint32_t server_tick(const Sim* sim);
uint64_t final_hash_at(const Sim* sim, uint32_t tick);
Seat* seat_of(const Sim* sim, const SimClient* client);
rtk_body body_of(const Sim* sim, const SimClient* client);
const WorkshopPlayer* data_of(const Sim* sim, const SimClient* client);
