/* A client that the game's bot plays. */
#pragma once

#include "proto/game/input.h"

#include <retick/client.h>

typedef struct {
    uint64_t seed;
    bool commands_at_random; /* in a game that has no bot_command */
    uint64_t spell; /* in which it last thought of a command */
    uint64_t commands; /* that it has given */
} Autopilot;

/* Gives any command that is due, and returns this frame's input. */
Input autopilot_play(Autopilot* autopilot, rtk_client* client);
