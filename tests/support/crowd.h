/* Real clients in the test's own process, on UDP and the real clock. */
#pragma once

#include "server/cli/game_files.h"
#include "tests/support/daemons.h"

#include <limits.h>
#include <retick/client.h>

typedef struct {
    rtk_client* client;
    rtk_client_state state;
    uint32_t server_tick; /* the latest that it heard of */
    uint64_t heard_us; /* when that last changed while it played */
} Guest;

/* The path of a module in tests/games, and that module loaded. Both last. */
const char* test_game_path(const char* name);
const GameFiles* test_game(const char* name);

/* "--game PATH", and then the rest. It lasts until the next call. */
const char* with_game(const char* name, const char* options);

/* A bot plays it. With no game it is of moody, and with no token or match it joins "m". */
Guest* invite(const Daemon* daemon, rtk_client_desc desc);

/* The same, once it plays. */
Guest* seat_guest(const Daemon* daemon, rtk_client_desc desc);

void dismiss_guest(Guest* guest);
void dismiss_guests(void);

/* Gives every guest a frame, and sleeps for a few milliseconds. */
void run_guests(void);
void run_guests_for(uint32_t milliseconds);

/* Runs them until the condition holds, and fails the test if that takes twenty seconds. */
#define AWAIT(condition)                                                                                               \
    for (uint64_t since_us = 0; !(condition);)                                                                         \
    keep_waiting(&since_us, #condition, __FILE__, __LINE__)
void keep_waiting(uint64_t* since_us, const char* what, const char* file, int line);

/* Runs them until it is playing, has reconnected at least so often, and has heard of ten more ticks. */
void await_play(Guest* guest, uint64_t reconnects);
void await_farewell(Guest* guest, rtk_error_code code, const char* words);
