/* Text on a canvas. Each line is a texture, which is kept for as long as every frame draws it. */
#pragma once

#include "tools/play/draw/canvas.h"

#include <SDL_ttf.h>

enum { MAX_LINE_BYTES = 600 };

typedef struct {
    char text[MAX_LINE_BYTES];
    int size, wrap; /* in pixels */
    SDL_Texture* texture;
    rtk_vec2 extent;
    bool was_used;
} Line;

typedef struct {
    Canvas* canvas;
    TTF_Font* font;
    ARRAY(Line) lines;
} Lettering;

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Alignment;

typedef struct {
    float size; /* in points, whatever the lens */
    Colour colour;
    Alignment alignment;
    bool has_shadow;
    float wrap; /* in points; 0 for one line */
} Type;

/* Whether or not it succeeds, close it, and before its canvas. */
bool lettering_open(Lettering* lettering, Canvas* canvas, rtk_error* error);
void lettering_close(Lettering* lettering);

void lettering_end_frame(Lettering* lettering);

/* The text need not be trusted. `at` is in the canvas's lens, halfway up the text. Both return its size in points. */
__attribute__((format(printf, 4, 5))) rtk_vec2 letter(
    Lettering* lettering, rtk_vec2 at, Type type, const char* format, ...);
rtk_vec2 lettering_measure(Lettering* lettering, Type type, const char* text);
