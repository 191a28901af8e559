/* What the commands that read recordings have in common. */
#pragma once

#include "server/cli/game_files.h"
#include "tools/cli/commands.h"
#include "tools/inspect/witness.h"

/* A zeroed one is ready for its options. */
typedef struct {
    const char* paths[MAX_WITNESSES + 1]; /* NULL ends them */
    const char* side;
    GameFiles files;
    Witnesses witnesses;
    const Rules* rules; /* NULL if there is no game */
} Inspection;

// clang-format off
#define REPLAY_GAME_OPTION(inspection)                                                                                 \
    { "game", "G", "The module to replay with, unless the recording is of a bundled game",                             \
        .text = &(inspection).files.game_name }

#define SIDE_OPTION(inspection)                                                                                        \
    { "side", "SIDE", "Of an incident: server, which is the default, or client", .text = &(inspection).side }
// clang-format on

/* Whether or not these succeed, close it. The second gives the one recording that a command is to read. */
bool inspection_open(Inspection* inspection, rtk_error* error);
Witness* inspection_open_one(Inspection* inspection, bool may_be_log, rtk_error* error);

/* If a server ran that epoch with another module than the one given, says on standard error where the daemon has it. */
void inspection_suggest_module(const Inspection* inspection, Witness* witness, uint32_t epoch);

void inspection_close(Inspection* inspection);
