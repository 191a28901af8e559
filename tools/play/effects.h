/* What events look and read like. Each effect is tied to the event that caused it, and goes if that is cancelled. */
#pragma once

#include "tools/play/stage.h"

typedef enum {
    EFFECT_TRACER, /* from `from` to `at` */
    EFFECT_SPARKS,
    EFFECT_BLAST,
    EFFECT_RING,
    EFFECT_CAPTION, /* text that rises from `at` */
    EFFECT_BANNER, /* text across the screen */
    EFFECT_REPORT /* a line in the corner */
} EffectKind;

typedef struct {
    EffectKind kind;
    rtk_vec2 at;
    Colour colour;
    float radius;
    rtk_vec2 from;
    char text[96];

    uint64_t event;
    float age;
} Effect;

enum { MAX_EFFECTS = 512 };

typedef struct {
    Effect items[MAX_EFFECTS]; /* the oldest first */
    uint32_t count;
    uint64_t event; /* the id of the one that is being shown */
} Effects;

/* When there is no room the oldest goes. */
Effect* effects_add(Effects* effects, Effect effect);
__attribute__((format(printf, 3, 4))) void effects_write(Effects* effects, Effect effect, const char* format, ...);

void effects_withdraw(Effects* effects, uint64_t event);
void effects_age(Effects* effects, float seconds);

/* With the camera's lens, and with the screen's. Reports go down the right side from `top`. */
void effects_draw_in_world(const Effects* effects, Stage* stage);
void effects_draw_on_screen(const Effects* effects, Stage* stage, float top);
