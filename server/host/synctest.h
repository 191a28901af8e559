/* Plays a game with bots, and on every tick rolls back, throws the caches away, and runs the same ticks again. */
#pragma once

#include "server/match/levels.h"

enum { MAX_SYNCTEST_DEPTH = 64, DEFAULT_SYNCTEST_DEPTH = 8, DEFAULT_SYNCTEST_PLAYERS = 4 };

typedef struct {
    const Rules* rules;
    Levels levels;
    uint32_t tick_rate, ticks, players, depth;
    uint64_t seed;
    const void* parameters; /* the game's, or NULL */
} SyncTest;

typedef struct {
    bool is_ok;
    uint32_t ticks; /* that passed; or else the one that came out differently */
    uint64_t hash;
    char difference[640];
    rtk_error last_failed_call; /* by the game, which is no difference but seldom meant */
} SyncResult;

bool synctest_run(const SyncTest* test, SyncResult* result, rtk_error* error);
