/* Thin clients in a world that moves far more than their budget can carry. */
#pragma once

#include "tools/bench/bench_match.h"

#define NEAR_METRES 10.0f

typedef struct {
    uint32_t body_count, player_count, client_kbits;
    float sight_radius;
    Conditions link;
    uint32_t ticks; /* played after the last client has joined */
} LargeWorld;

typedef struct {
    double peak_kbits; /* to any client in any second since it called, with UDP's and IP's headers, lost or not */
    double join_seconds; /* until the last was playing */
    /* A moving body within NEAR_METRES of a player, at each of that client's frames: by how long its newest pose is
     * older than the newest that the link's delay would allow. */
    double worst_stale_ms, mean_stale_ms;
    double worst_entering_stale_ms; /* kept apart: a player's first half second, when its surroundings are all new */
    double near_bodies; /* on average */
    double moving_percent; /* of all bodies, at the end */
} LargeWorldResult;

bool bench_large_world(const LargeWorld* world, LargeWorldResult* result, rtk_error* error);
