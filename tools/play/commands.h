/* The keys that are the viewer's own, and not the game's. */
#pragma once

#include "tools/play/viewer.h"

void commands_handle(Viewer* viewer, const SDL_Event* event);

/* Adds one for each that is worth showing now. */
void hint_at_commands(Hints* hints, const Viewer* viewer);
