#include "tools/play/overlays/panel.h"

#include <math.h>

void draw_panel(Canvas* canvas, rtk_vec2 corner, rtk_vec2 size, float opacity)
{
    Figure box = figure_box(corner, size, 7);
    canvas_fill(canvas, box, faded(faded(NIGHT, 0.93f), opacity));
    canvas_stroke(canvas, box, 1, faded(faded(WHITE, 0.09f), opacity));
}

void draw_bar(Canvas* canvas, rtk_vec2 corner, rtk_vec2 size, float share, Colour colour)
{
    canvas_fill(canvas, figure_box(corner, size, size.y), faded(SLATE, 0.3f));
    if (share > 0)
        canvas_fill(canvas, figure_box(corner, vec(size.x * min_float(share, 1), size.y), size.y), colour);
}

void draw_round_clock(Stage* stage, bool is_break)
{
    Fields match = match_fields(stage);
    float seconds = is_break ? 0 : seconds_until(stage, match, "deadline_tick");
    float middle = stage->canvas->size.x / 2;
    int left = (int)clamp_float(ceilf(seconds), 0, 5999);
    draw_panel(stage->canvas, vec(middle - 46, MARGIN), vec(92, 50), 1);
    letter(stage->lettering, vec(middle, MARGIN + 18),
        (Type) { 22, left <= 10 ? AMBER : PAPER, .alignment = ALIGN_CENTRE }, "%d:%02d", left / 60, left % 60);
    letter(stage->lettering, vec(middle, MARGIN + 38), (Type) { 11, SLATE, .alignment = ALIGN_CENTRE }, "Round %u",
        whole_in(match, "round"));
}

rtk_vec2 draw_gauge(Stage* stage, const char* name, float share, Colour colour, float room)
{
    const float width = 170;
    rtk_vec2 corner = vec((stage->canvas->size.x - width - room) / 2, MARGIN + 56);
    draw_panel(stage->canvas, corner, vec(width + room, 24), 1);
    letter(stage->lettering, vec_add(corner, vec(PADDING, 12)), (Type) { 11, .colour = SLATE }, "%s", name);
    draw_bar(stage->canvas, vec_add(corner, vec(56, 8)), vec(width - 56 - PADDING, 8), share, colour);
    return vec_add(corner, vec(width, 12));
}

void draw_legend(Stage* stage, float* top, const char* title, const Swatch* swatches, size_t count)
{
    const float row_height = 18;
    size_t rows = (count + 1) / 2;
    float height = 30 + row_height * (float)rows + 4;
    draw_panel(stage->canvas, vec(MARGIN, *top), vec(COLUMN_WIDTH, height), 1);
    letter(stage->lettering, vec(MARGIN + PADDING, *top + 16), (Type) { 12, .colour = PAPER }, "%s", title);
    for (size_t i = 0; i < count; i++) {
        size_t column = i / rows;
        rtk_vec2 at = vec(MARGIN + PADDING + (COLUMN_WIDTH / 2 - PADDING) * (float)column,
            *top + 37 + row_height * (float)(i % rows));
        canvas_stroke(stage->canvas, figure_box(vec(at.x, at.y - 5), vec(10, 10), 3), 2, swatches[i].colour);
        letter(stage->lettering, vec(at.x + 16, at.y), (Type) { 11, .colour = SLATE }, "%s", swatches[i].meaning);
    }
    *top += height + GAP;
}
