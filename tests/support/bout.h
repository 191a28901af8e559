/* A match of a bundled game on its own level, with no network, played a tick at a time. */
#pragma once

#include "server/cli/game_files.h"
#include "tests/support/sims.h"

/* The caller closes it. */
GameFiles open_bundled_game(const char* name);

/* For the tests that do need a network. The game and its levels must outlive it. */
Sim* start_sim_on(const rtk_game* game, Levels levels, Conditions conditions);

typedef struct {
    GameFiles files;
    rtk_match* match;
    rtk_world* world;
    TickInput input;
    uint32_t event_counts[RTK_MAX_EVENT_TYPES];
    char outcome[RTK_MAX_EVENT_BYTES]; /* once the game has asked to end the match */
} Bout;

typedef struct {
    const char* game;
    uint32_t people, bots; /* in that order of slots */
    const void* parameters;
    uint32_t tick_rate; /* 0 for 60 */
    uint64_t seed;
} BoutDesc;

/* Everyone has joined by the time it returns. */
Bout* bout_start(BoutDesc desc);
void bout_stop(Bout* bout);

/* A person's input, to write to. It holds until it is changed. */
void* bout_input(Bout* bout, rtk_player player);

/* For the next tick. */
void bout_notify(Bout* bout, NoticeKind kind, rtk_player player);

/* The test fails if a call by the game does. */
void bout_run(Bout* bout, uint32_t ticks);

rtk_vec2 bout_position(Bout* bout, rtk_player player);
