/* The options that say how a tool's clients follow a match. */
#pragma once

#include "server/cli/options.h"

#include <retick/client.h>

typedef struct {
    const char* mode;
    uint32_t input_delay_ms, spectators;
} ClientOptions;

// clang-format off
#define CLIENT_OPTIONS(client)                                                                                         \
    { "mode", "MODE", "How clients follow the match: thin, exact, or mixed for every other one of each",               \
        .text = &(client).mode },                                                                                      \
    { "input-delay", "MS", "How long a client's input waits before it acts", .whole = &(client).input_delay_ms,        \
        .max = RTK_MAX_INPUT_DELAY_MS },                                                                               \
    { "spectators", "N", "How many more clients only watch", .whole = &(client).spectators, .max = RTK_MAX_SPECTATORS }
// clang-format on

bool client_options_check(const ClientOptions* options, const rtk_game* game, rtk_error* error);

/* For the client of that number, which is a spectator if it comes after the players. */
rtk_client_desc client_options_desc(const ClientOptions* options, uint32_t number, uint32_t players);
