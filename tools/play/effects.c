#include "tools/play/effects.h"

#include "box2d/base/random.h"
#include "tools/play/overlays/panel.h"

#include <math.h>

static const float LIFE_SECONDS[] = { [EFFECT_TRACER] = 0.3f,
    [EFFECT_SPARKS] = 0.55f,
    [EFFECT_BLAST] = 0.6f,
    [EFFECT_RING] = 0.5f,
    [EFFECT_CAPTION] = 0.9f,
    [EFFECT_BANNER] = 2.5f,
    [EFFECT_REPORT] = 5 };

Effect* effects_add(Effects* effects, Effect effect)
{
    if (effects->count == MAX_EFFECTS)
        memmove(effects->items, effects->items + 1, --effects->count * sizeof effect);
    effect.event = effects->event;
    effects->items[effects->count] = effect;
    return &effects->items[effects->count++];
}

void effects_write(Effects* effects, Effect effect, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(effect.text, sizeof effect.text, format, arguments);
    va_end(arguments);
    effects_add(effects, effect);
}

void effects_age(Effects* effects, float seconds)
{
    uint32_t kept = 0;
    FOR_EACH (effect, *effects) {
        effect->age += seconds;
        if (effect->age < LIFE_SECONDS[effect->kind])
            effects->items[kept++] = *effect;
    }
    effects->count = kept;
}

void effects_withdraw(Effects* effects, uint64_t event)
{
    FOR_EACH (effect, *effects)
        if (effect->event == event)
            effect->age = LIFE_SECONDS[effect->kind];
    effects_age(effects, 0);
}

/* ---- In the world ---- */

static float eased(float progress)
{
    return 1 - square(1 - progress) * (1 - progress);
}

static void draw_tracer(Canvas* canvas, const Effect* effect, float progress)
{
    rtk_vec2 tail = vec_lerp(effect->from, effect->at, square(progress));
    canvas_glow(canvas, figure_line(tail, effect->at, 0), 0.3f, faded(effect->colour, 0.7f * (1 - progress)));
    canvas_fill(canvas, figure_line(tail, effect->at, 0.07f), faded(mixed(effect->colour, WHITE, 0.7f), 1 - progress));
}

/* They follow from the event's id and their age, so they need no state. */
static void draw_sparks(Canvas* canvas, const Effect* effect, float progress)
{
    Random random = random_stream(effect->event, (uint64_t)effect->colour);
    float width = (0.07f + 0.025f * effect->radius) * (1 - 0.6f * progress);
    for (int count = (int)min_float(6 + 7 * effect->radius, 60); count > 0; count--) {
        float reach = effect->radius * random_between(&random, 0.35f, 1);
        rtk_vec2 flight = rtk_rotate(vec(reach, 0), random_between(&random, -RTK_PI, RTK_PI));
        rtk_vec2 start = vec(effect->at.x, effect->at.y - 0.5f * square(progress));
        Colour colour = mixed(effect->colour, WHITE, random_between(&random, 0, 0.6f));
        canvas_fill(canvas,
            figure_line(vec_add_scaled(start, flight, eased(max_float(progress - 0.06f, 0))),
                vec_add_scaled(start, flight, eased(progress)), width),
            faded(colour, 2 * (1 - progress)));
    }
}

static void draw_ring(Canvas* canvas, const Effect* effect, float progress)
{
    float radius = effect->radius * (0.3f + 0.7f * eased(progress));
    canvas_stroke(canvas, figure_disc(effect->at, radius), (0.04f + 0.04f * radius) * (1 - progress),
        faded(effect->colour, 1 - progress));
}

static void draw_blast(Canvas* canvas, const Effect* effect, float progress)
{
    float radius = effect->radius * (0.3f + 0.7f * eased(progress));
    canvas_glow(canvas, figure_disc(effect->at, 0.3f * radius), radius, faded(effect->colour, 0.9f * (1 - progress)));
    canvas_glow(canvas, figure_disc(effect->at, 0.15f * radius), 0.5f * radius, faded(0xFFF4D6FF, 1 - 1.6f * progress));
    draw_ring(canvas, effect, progress);
    draw_sparks(canvas, effect, progress);
}

void effects_draw_in_world(const Effects* effects, Stage* stage)
{
    FOR_EACH (effect, *effects) {
        float progress = effect->age / LIFE_SECONDS[effect->kind];
        if (effect->kind == EFFECT_TRACER)
            draw_tracer(stage->canvas, effect, progress);
        else if (effect->kind == EFFECT_SPARKS)
            draw_sparks(stage->canvas, effect, progress);
        else if (effect->kind == EFFECT_BLAST)
            draw_blast(stage->canvas, effect, progress);
        else if (effect->kind == EFFECT_RING)
            draw_ring(stage->canvas, effect, progress);
        else if (effect->kind == EFFECT_CAPTION)
            letter(stage->lettering, vec(effect->at.x, effect->at.y + 1.2f * eased(progress)),
                (Type) { 15, faded(effect->colour, 3 * (1 - progress)), ALIGN_CENTRE, .has_shadow = true }, "%s",
                effect->text);
    }
}

/* ---- On the screen ---- */

static float opacity_of(const Effect* effect)
{
    return 3 * (LIFE_SECONDS[effect->kind] - effect->age);
}

static void draw_banner(Stage* stage, const Effect* effect)
{
    rtk_vec2 size = stage->canvas->size;
    float drop = 20 * (1 - eased(min_float(4 * effect->age, 1)));
    letter(stage->lettering, vec(size.x / 2, 0.27f * size.y - drop),
        (Type) { 54, faded(effect->colour, opacity_of(effect)), ALIGN_CENTRE, .has_shadow = true }, "%s", effect->text);
}

static void draw_report(Stage* stage, const Effect* effect, float top)
{
    rtk_vec2 size = stage->canvas->size;
    Type type = { 12, faded(effect->colour, opacity_of(effect)), .alignment = ALIGN_RIGHT };
    float width = lettering_measure(stage->lettering, type, effect->text).x + 2 * PADDING;
    rtk_vec2 end = vec(size.x - MARGIN, top + 11);
    draw_panel(stage->canvas, vec(end.x - width, end.y - 11), vec(width, 22), opacity_of(effect));
    letter(stage->lettering, vec(end.x - PADDING, end.y), type, "%s", effect->text);
}

void effects_draw_on_screen(const Effects* effects, Stage* stage, float top)
{
    enum { MAX_REPORTS = 4 };
    uint32_t reports = 0, banners = 0;
    for (uint32_t i = effects->count; i-- > 0;) {
        const Effect* effect = &effects->items[i];
        if (effect->kind == EFFECT_BANNER && banners++ == 0)
            draw_banner(stage, effect);
        if (effect->kind == EFFECT_REPORT && reports < MAX_REPORTS)
            draw_report(stage, effect, top + 25 * (float)reports++);
    }
}
