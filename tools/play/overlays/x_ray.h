/* What lies under a game's look: its physics, and the server's state. The legends go in a column that starts at `top`,
 * which they move down; the rest is drawn with the camera's lens. */
#pragma once

#include "tools/play/stage.h"

void draw_physics(Stage* stage);
void draw_physics_legend(Stage* stage, float* top);

void draw_ghosts(Stage* stage);
void draw_ghosts_legend(Stage* stage, float* top);
