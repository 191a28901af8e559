/* Plays a game with bots, and on every tick rolls back, throws the caches away, and runs the same ticks again. */
#pragma once

#include "server/match/levels.h"

enum { MAX_SYNCTEST_DEPTH = 64, DEFAULT_SYNCTEST_DEPTH = 8, DEFAULT_SYNCTEST_PLAYERS = 4 };

typedef struct {
    const Rules* rules;
    Levels levels;
    uint32_t tick_rate, ticks, players, depth;
    uint64_t seed;
    const void *parameters, *ticket; /* the game's, or NULL */

    /* Optional. Names the game's static variables that are no longer as they were loaded, or gives NULL. */
    const char* (*changed_statics)(void* context);
    void* context;
} SyncTest;

typedef struct {
    bool is_ok; /* there is no difference and no failure */
    uint32_t ticks; /* that passed; or else the one that came out differently */
    uint64_t hash;
    uint32_t level_changes, endings; /* after each ending a new match starts, from tick 0 */
    char difference[900]; /* "" for none */
    bool is_only_statics; /* that is the whole difference, so far */
    Failures failures;
} SyncResult;

/* The caller frees the failures. */
bool synctest_run(const SyncTest* test, SyncResult* result, rtk_error* error);
