/* The parts that everything over the world is made of. They draw with the screen's lens, unless they say otherwise. */
#pragma once

#include "tools/play/stage.h"

#define MARGIN 14.0f
#define PADDING 10.0f
#define GAP 6.0f
#define COLUMN_WIDTH 270.0f /* of the panels on the left */

void draw_panel(Canvas* canvas, rtk_vec2 corner, rtk_vec2 size, float opacity);

/* With any lens. */
void draw_bar(Canvas* canvas, rtk_vec2 corner, rtk_vec2 size, float share, Colour colour);

/* At the top, from the `round` and `deadline_tick` in the match's data. */
void draw_round_clock(Stage* stage, bool is_break);

/* Under the clock. It leaves `room` for more at its end, and returns where that starts. */
rtk_vec2 draw_gauge(Stage* stage, const char* name, float share, Colour colour, float room);

typedef struct {
    Colour colour;
    const char* meaning;
} Swatch;

/* In a column that starts at `top`, which it moves down. */
void draw_legend(Stage* stage, float* top, const char* title, const Swatch* swatches, size_t count);
