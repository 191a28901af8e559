#include "tools/play/overlays/key_strip.h"

#include "tools/play/overlays/panel.h"

#define ROW_HEIGHT 25.0f
#define SPACING 16.0f
#define CAP_PADDING 6.0f

static const Type LETTERS = { 11, .colour = PAPER };

/* The first that is on the device, if any. */
static void name_source(char* text, size_t capacity, const Source* sources, bool for_pad)
{
    for (const Source* source = sources; source < sources + MAX_SOURCES && source->kind != NO_SOURCE; source++)
        if (is_on_pad(*source) == for_pad) {
            size_t used = strlen(text);
            if (strcmp(text, source_name(*source)) != 0)
                (void)snprintf(text + used, capacity - used, "%s%s", used ? "  " : "", source_name(*source));
            return;
        }
}

void hint_at_controls(Hints* hints, const Controls* controls, bool for_pad)
{
    FOR_EACH (binding, controls->bindings) {
        Hint hint = { .is_lit = binding->level != 0 };
        name_source(hint.keys, sizeof hint.keys, binding->less, for_pad);
        name_source(hint.keys, sizeof hint.keys, binding->more, for_pad);
        if (binding->drive == DRIVE_DIRECTION || binding->drive == DRIVE_POINT)
            (void)snprintf(hint.keys, sizeof hint.keys, "%s", for_pad ? "Right stick" : "Mouse");
        if (!hint.keys[0])
            (void)snprintf(hint.keys, sizeof hint.keys, "none");
        (void)snprintf(hint.action, sizeof hint.action, "%.63s", binding->name);
        for (char* bar = hint.action; (bar = strchr(bar, '_'));)
            *bar = ' ';
        ARRAY_PUSH(*hints) = hint;
    }
}

static float cap_width(Stage* stage, const Hint* hint)
{
    return lettering_measure(stage->lettering, LETTERS, hint->keys).x + 2 * CAP_PADDING;
}

static float hint_width(Stage* stage, const Hint* hint)
{
    return cap_width(stage, hint) + CAP_PADDING + lettering_measure(stage->lettering, LETTERS, hint->action).x
        + SPACING;
}

static void draw_hint(Stage* stage, const Hint* hint, rtk_vec2 at)
{
    float width = cap_width(stage, hint);
    canvas_fill(
        stage->canvas, figure_box(vec(at.x, at.y - 9), vec(width, 18), 4), hint->is_lit ? MINT : faded(WHITE, 0.14f));
    letter(stage->lettering, vec(at.x + CAP_PADDING, at.y),
        (Type) { LETTERS.size, .colour = hint->is_lit ? NIGHT : PAPER }, "%s", hint->keys);
    letter(stage->lettering, vec(at.x + width + CAP_PADDING, at.y), (Type) { LETTERS.size, .colour = SLATE }, "%s",
        hint->action);
}

/* Returns the hint after those that fit in one row, and their width. */
static uint32_t fill_row(Stage* stage, const Hints* hints, uint32_t first, float* width)
{
    uint32_t end = first;
    for (*width = -SPACING; end < hints->count; end++) {
        float more = hint_width(stage, &hints->items[end]);
        if (end > first && *width + more > stage->canvas->size.x - 2 * MARGIN)
            break;
        *width += more;
    }
    return end;
}

float draw_hints(Stage* stage, const Hints* hints, float bottom)
{
    float width = 0, top = bottom, across = stage->canvas->size.x;
    for (uint32_t first = 0; first < hints->count; first = fill_row(stage, hints, first, &width))
        top -= ROW_HEIGHT;
    rtk_vec2 at = vec(0, top + ROW_HEIGHT / 2);
    canvas_fill(stage->canvas, figure_box(vec(0, top), vec(across, bottom - top), 0), faded(NIGHT, 0.93f));
    for (uint32_t i = 0; i < hints->count;) {
        uint32_t end = fill_row(stage, hints, i, &width);
        at.x = (across - width) / 2;
        for (; i < end; i++) {
            draw_hint(stage, &hints->items[i], at);
            at.x += hint_width(stage, &hints->items[i]);
        }
        at.y += ROW_HEIGHT;
    }
    return top;
}
