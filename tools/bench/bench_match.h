/* A match of a benchmark's game on the virtual network, to be watched a tick at a time. */
#pragma once

#include "tools/bench/bench_game.h"
#include "tools/sim/sim.h"

#define BENCH_MATCH_NAME "bench"

typedef struct {
    const BenchGame* game;
    Scene* scene; /* optional */
    Conditions link;
    uint32_t client_kbits;
    uint32_t client_count; /* the server's bots take the other slots */
    rtk_mode mode;
    Archive* archive; /* optional */
} BenchMatchDesc;

typedef struct {
    Schema* schema;
    Sim* sim;
    const Room* room; /* NULL until the first client has reached the server */
} BenchMatch;

/* Whether or not it succeeds, close it. */
bool bench_match_open(BenchMatch* match, const BenchMatchDesc* desc, rtk_error* error);
void bench_match_close(BenchMatch* match);

/* Runs until the server has sent another tick. Fails if a client has closed or found a hash mismatch. */
bool bench_match_tick(BenchMatch* match, rtk_error* error);

/* Runs until every client plays, and fails if that takes a minute of the match. */
bool bench_match_join(BenchMatch* match, rtk_error* error);
