/* The options that stand in for a backend. */
#pragma once

#include "box2d/state/layout.h"
#include "server/cli/options.h"

#include <retick/game.h>

typedef struct {
    const char *parameters_json, *ticket_json; /* NULL if not given */
    uint64_t parameters[MAX_RECORD_BYTES / 8], ticket[RTK_MAX_INPUT_BYTES / 8];
} BackendOptions;

// clang-format off
#define PARAMETERS_OPTION(backend)                                                                                     \
    { "parameters", "JSON", "The game's parameters for the match, such as '{\"rounds\": 1}'",                          \
        .text = &(backend).parameters_json }

#define TICKET_OPTION(backend)                                                                                         \
    { "ticket", "JSON", "The game's ticket, as a token's data, for each who joins", .text = &(backend).ticket_json }
// clang-format on

/* Fills in the structs. */
bool backend_options_read(BackendOptions* options, const rtk_game* game, rtk_error* error);
