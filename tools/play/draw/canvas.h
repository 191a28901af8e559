/* A window to draw smooth-edged figures in. They are gathered as triangles, and go to SDL in few batches. */
#pragma once

#include "box2d/base/memory.h"
#include "tools/play/draw/colour.h"

#include <SDL.h>

/* Takes the caller's coordinates to pixels. */
typedef struct {
    rtk_vec2 origin; /* in pixels */
    float scale;
    bool is_y_up;
} Lens;

/* A place on a figure's outline, in pixels, and the way out from there. */
typedef struct {
    rtk_vec2 at, outward;
} Rim;

typedef struct {
    SDL_Window* window;
    SDL_Renderer* renderer;
    rtk_vec2 pixels; /* the window's size in this frame */
    rtk_vec2 size; /* and in points, which grow with it so that panels suit any screen */
    Lens screen; /* for points, from the top left */
    Lens lens; /* the one in use */
    ARRAY(Rim) rims;
    ARRAY(SDL_Vertex) vertices;
    ARRAY(int) indices;
} Canvas;

/* Starts SDL. Whether or not it succeeds, close it. */
bool canvas_open(Canvas* canvas, rtk_error* error);
void canvas_close(Canvas* canvas);

/* Takes in the window's present size. */
void canvas_measure(Canvas* canvas);

/* Starts a frame, with the screen's lens. */
void canvas_begin(Canvas* canvas);

/* Hands SDL what has been gathered. It must come before any other call that draws with the renderer. */
void canvas_flush(Canvas* canvas);

/* Where the mouse is, in pixels. */
rtk_vec2 canvas_pointer(const Canvas* canvas);

static inline rtk_vec2 lens_to_pixels(Lens lens, rtk_vec2 point)
{
    return vec_add_scaled(lens.origin, vec(point.x, lens.is_y_up ? -point.y : point.y), lens.scale);
}

static inline rtk_vec2 lens_from_pixels(Lens lens, rtk_vec2 pixel)
{
    rtk_vec2 point = vec_scale(vec_sub(pixel, lens.origin), 1 / lens.scale);
    return vec(point.x, lens.is_y_up ? -point.y : point.y);
}

/* Some points of the screen, as a length in the lens in use. */
static inline float canvas_points(const Canvas* canvas, float points)
{
    return points * canvas->screen.scale / canvas->lens.scale;
}

enum { MAX_FIGURE_POINTS = 16 };

/* All that is within `radius` of the convex hull of its points, which go round in either direction: a disc, a capsule,
 * or a polygon with sharp or round corners. */
typedef struct {
    rtk_vec2 points[MAX_FIGURE_POINTS];
    uint32_t count;
    float radius;
} Figure;

Figure figure_disc(rtk_vec2 centre, float radius);
Figure figure_line(rtk_vec2 from, rtk_vec2 to, float width);
Figure figure_box(rtk_vec2 corner, rtk_vec2 size, float rounding); /* the corner with the least x and y */
Figure figure_around(Bounds bounds);
Figure figure_placed(Figure figure, Pose pose);
Bounds figure_bounds(const Figure* figure);

void canvas_fill(Canvas* canvas, Figure figure, Colour colour);

/* From one colour at its top to another at its bottom. */
void canvas_shade(Canvas* canvas, Figure figure, Colour top, Colour bottom);

/* A band of that width, just inside its edge. */
void canvas_stroke(Canvas* canvas, Figure figure, float width, Colour colour);

/* A halo that fades to nothing at `reach` beyond its edge. */
void canvas_glow(Canvas* canvas, Figure figure, float reach, Colour colour);
