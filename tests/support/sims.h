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

SimClient* add_client(Sim* sim, const char* match);

/* Adds a client to the match "m", and runs until it plays. */
SimClient* add_player(Sim* sim);

Room* room_of(const Sim* sim);
uint64_t final_hash_at(const Sim* sim, uint32_t tick);

/* Every unit that the client has is, to the bit, what the server sent for that tick. */
void expect_view_equals_server(const Sim* sim, const SimClient* client);
