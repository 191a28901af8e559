/* A desync on purpose, to try the tools on. */
#pragma once

#include "tools/sim/sim.h"

/* The same game, but whenever it runs that tick it moves one body by a millimetre. There can be one such game at a
 * time. */
const rtk_game* sabotaged_game(const rtk_game* game, uint32_t tick);

/* A thin client never runs a whole tick, so its baselines are bent instead, once its view has come to the tick before.
 * Call it after each frame. */
void sabotage_view(const SimClient* client);

bool has_sabotage_happened(void);
