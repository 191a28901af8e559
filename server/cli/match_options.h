/* The options that say how matches are run, for the daemon and the simulator. */
#pragma once

#include "server/cli/options.h"
#include "server/match/config.h"
#include "server/stream/budget.h"

// clang-format off
#define TICK_RATE_OPTION(rate)                                                                                         \
    { "tick-rate", "HZ", "Ticks a second", .whole = &(rate), .min = RTK_MIN_TICK_RATE, .max = RTK_MAX_TICK_RATE }

#define MATCH_OPTIONS(config)                                                                                          \
    TICK_RATE_OPTION((config).tick_rate),                                                                              \
    { "send-rate", "HZ", "How many of a second's ticks are sent to clients, at most", .whole = &(config).send_rate,    \
        .min = MIN_SEND_RATE, .max = RTK_MAX_TICK_RATE },                                                              \
    { "client-kbits", "N", "The most kbit/s to send a client, UDP and IP headers included",                            \
        .whole = &(config).client_kbits, .min = MIN_CLIENT_KBITS, .max = MAX_CLIENT_KBITS },                           \
    { "late-window", "MS", "How late an input may come and still count", .whole = &(config).late_window_ms,            \
        .max = MAX_LATE_WINDOW_MS },                                                                                   \
    { "threads", "N", "How many threads step a match that has 1,000 bodies or more awake", .whole = &(config).threads, \
        .min = 1, .max = RTK_MAX_THREADS },                                                                            \
    { "bots", "N", "Fill each match up to this many players with bots, which make way for people",                     \
        .whole = &(config).bots, .max = RTK_MAX_PLAYERS }
// clang-format on
