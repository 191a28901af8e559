#include "tools/play/draw/canvas.h"

#include "box2d/base/error.h"

#include <math.h>

#define USUAL_WIDTH 1280.0f
#define USUAL_HEIGHT 720.0f
#define SMALLEST_POINT 0.8f /* in the window system's units; smaller text cannot be read */
#define LONGEST_MITRE 3.0f

/* ---- The window ---- */

/* With no display SDL falls back to drivers that show nothing, and the program would seem to hang. */
static bool is_driver_blind(void)
{
    const char *driver = SDL_GetCurrentVideoDriver(), *asked = SDL_GetHint(SDL_HINT_VIDEODRIVER);
    return !(asked && asked[0]) && (strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0);
}

bool canvas_open(Canvas* canvas, rtk_error* error)
{
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || is_driver_blind())
        return FAIL(error, RTK_ERROR_SYSTEM,
            "there is no display to open a window on: run it on a desktop, or set DISPLAY or WAYLAND_DISPLAY. "
            "`retick bots` plays without one");
    /* X11 does not scale windows for a dense screen, so the first size follows the screen's. */
    SDL_Rect desktop = { 0 };
    SDL_GetDisplayUsableBounds(0, &desktop);
    float zoom = max_float(min_float((float)desktop.w / USUAL_WIDTH, (float)desktop.h / USUAL_HEIGHT) / 1.5f, 1);
    canvas->window = SDL_CreateWindow("retick", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
        (int)(USUAL_WIDTH * zoom), (int)(USUAL_HEIGHT * zoom), SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    canvas->renderer = canvas->window ? SDL_CreateRenderer(canvas->window, -1, SDL_RENDERER_PRESENTVSYNC) : NULL;
    if (!canvas->renderer)
        return FAIL(error, RTK_ERROR_SYSTEM, "cannot open a window: %s", SDL_GetError());
    SDL_SetWindowMinimumSize(canvas->window, 640, 400);
    SDL_SetRenderDrawBlendMode(canvas->renderer, SDL_BLENDMODE_BLEND);
    SDL_StopTextInput(); /* or an input method would take held keys for accents */
    canvas_measure(canvas);
    return true;
}

void canvas_close(Canvas* canvas)
{
    if (canvas->renderer)
        SDL_DestroyRenderer(canvas->renderer);
    if (canvas->window)
        SDL_DestroyWindow(canvas->window);
    SDL_Quit();
    ARRAY_FREE(canvas->rims);
    ARRAY_FREE(canvas->vertices);
    ARRAY_FREE(canvas->indices);
}

static float pixel_density(const Canvas* canvas)
{
    int width = 0;
    SDL_GetWindowSize(canvas->window, &width, NULL);
    return canvas->pixels.x / (float)MAX(width, 1);
}

void canvas_measure(Canvas* canvas)
{
    int width = 0, height = 0;
    SDL_GetRendererOutputSize(canvas->renderer, &width, &height);
    canvas->pixels = vec((float)MAX(width, 1), (float)MAX(height, 1));
    float point = max_float(min_float(canvas->pixels.x / USUAL_WIDTH, canvas->pixels.y / USUAL_HEIGHT),
        SMALLEST_POINT * pixel_density(canvas));
    canvas->size = vec_scale(canvas->pixels, 1 / point);
    canvas->screen = (Lens) { .scale = point };
}

void canvas_begin(Canvas* canvas)
{
    canvas->lens = canvas->screen;
    SDL_RenderClear(canvas->renderer);
}

void canvas_flush(Canvas* canvas)
{
    if (canvas->indices.count > 0)
        SDL_RenderGeometry(canvas->renderer, NULL, canvas->vertices.items, (int)canvas->vertices.count,
            canvas->indices.items, (int)canvas->indices.count);
    canvas->vertices.count = canvas->indices.count = 0;
}

rtk_vec2 canvas_pointer(const Canvas* canvas)
{
    int x = 0, y = 0;
    SDL_GetMouseState(&x, &y);
    return vec_scale(vec((float)x, (float)y), pixel_density(canvas));
}

/* ---- Figures ---- */

Figure figure_disc(rtk_vec2 centre, float radius)
{
    return (Figure) { { centre }, 1, radius };
}

Figure figure_line(rtk_vec2 from, rtk_vec2 to, float width)
{
    return (Figure) { { from, to }, 2, width / 2 };
}

Figure figure_box(rtk_vec2 corner, rtk_vec2 size, float rounding)
{
    float radius = min_float(rounding, 0.49f * min_float(size.x, size.y));
    Bounds core = bounds_pad((Bounds) { corner, vec_add(corner, size) }, -radius);
    return (Figure) { { core.lower, { core.upper.x, core.lower.y }, core.upper, { core.lower.x, core.upper.y } }, 4,
        radius };
}

Figure figure_around(Bounds bounds)
{
    return figure_box(bounds.lower, vec_sub(bounds.upper, bounds.lower), 0);
}

Figure figure_placed(Figure figure, Pose pose)
{
    for (uint32_t i = 0; i < figure.count; i++)
        figure.points[i] = to_world(pose, figure.points[i]);
    return figure;
}

Bounds figure_bounds(const Figure* figure)
{
    Bounds bounds = bounds_around(figure->points[0], figure->radius);
    for (uint32_t i = 1; i < figure->count; i++)
        bounds = bounds_union(bounds, bounds_around(figure->points[i], figure->radius));
    return bounds;
}

/* ---- Outlines ---- */

/* Leaves out repeated points, and makes the rest turn from x towards y. */
static Figure in_pixels(Lens lens, const Figure* figure)
{
    Figure seen = { .radius = max_float(figure->radius * lens.scale, 0) };
    float area = 0;
    for (uint32_t i = 0; i < figure->count; i++) {
        rtk_vec2 point = lens_to_pixels(lens, figure->points[i]), first = seen.points[0];
        rtk_vec2 last = seen.points[MAX(seen.count, 1U) - 1];
        if (i > 0 && min_float(vec_length(vec_sub(point, last)), vec_length(vec_sub(point, first))) < 0.01f)
            continue;
        area += vec_cross(vec_sub(last, first), vec_sub(point, first));
        seen.points[seen.count++] = point;
    }
    Figure turned = seen;
    for (uint32_t i = 0; area < 0 && i < seen.count; i++)
        turned.points[i] = seen.points[seen.count - 1 - i];
    return turned;
}

static rtk_vec2 edge_normal(const Figure* figure, uint32_t edge)
{
    rtk_vec2 along = vec_sub(figure->points[(edge + 1) % figure->count], figure->points[edge % figure->count]);
    return figure->count == 1 ? vec(1, 0) : vec_left(vec_unit(vec_scale(along, -1)));
}

static void trace_corner(Canvas* canvas, const Figure* figure, uint32_t corner, float reach)
{
    rtk_vec2 at = figure->points[corner];
    rtk_vec2 from = edge_normal(figure, corner + figure->count - 1), to = edge_normal(figure, corner);
    if (figure->count > 2 && figure->radius + reach == 0) {
        rtk_vec2 middle = vec_unit(vec_add(from, to));
        ARRAY_PUSH(canvas->rims) =
            (Rim) { at, vec_scale(middle, 1 / max_float(vec_dot(middle, from), 1 / LONGEST_MITRE)) };
        return;
    }
    float turn = figure->count == 1 ? 2 * RTK_PI : fabsf(angle_of(vec_cross(from, to), vec_dot(from, to)));
    /* This many keep each chord within a tenth of a pixel of the arc. */
    uint32_t steps = (uint32_t)clamp_float(ceilf(turn * sqrtf(figure->radius + reach + 1)), 1, 128);
    Rotation step = rotation_from_angle(turn / (float)steps);
    for (uint32_t i = 0; i <= steps; i++, from = rotate(step, from))
        ARRAY_PUSH(canvas->rims) = (Rim) { vec_add_scaled(at, from, figure->radius), from };
}

/* Sets `rims`, unless nothing within `reach` pixels of the figure is in the window. */
static bool trace(Canvas* canvas, const Figure* figure, float reach)
{
    Bounds window = bounds_pad((Bounds) { .upper = canvas->pixels }, reach + 1);
    if (figure->count == 0 || !bounds_overlap(figure_bounds(figure), window))
        return false;
    canvas->rims.count = 0;
    for (uint32_t corner = 0; corner < figure->count; corner++)
        trace_corner(canvas, figure, corner, reach);
    return true;
}

/* ---- Triangles ---- */

typedef struct {
    Colour top, bottom;
    Bounds bounds;
} Paint;

/* Adds the outline, moved out by some pixels. Returns its first vertex. */
static int add_loop(Canvas* canvas, float offset, const Paint* paint, float opacity)
{
    int first = (int)canvas->vertices.count;
    float height = max_float(paint->bounds.upper.y - paint->bounds.lower.y, 1);
    Colour top = faded(paint->top, opacity), bottom = faded(paint->bottom, opacity);
    FOR_EACH (rim, canvas->rims) {
        rtk_vec2 at = vec_add_scaled(rim->at, rim->outward, offset);
        Colour colour = top == bottom ? top : mixed(top, bottom, (at.y - paint->bounds.lower.y) / height);
        ARRAY_PUSH(canvas->vertices) = (SDL_Vertex) { .position = { at.x, at.y },
            .color = { (Uint8)(colour >> 24), (Uint8)(colour >> 16), (Uint8)(colour >> 8), (Uint8)colour } };
    }
    return first;
}

static void add_triangle(Canvas* canvas, int a, int b, int c)
{
    ARRAY_PUSH(canvas->indices) = a;
    ARRAY_PUSH(canvas->indices) = b;
    ARRAY_PUSH(canvas->indices) = c;
}

static void cover_loop(Canvas* canvas, int loop)
{
    for (int i = 2; i < (int)canvas->rims.count; i++)
        add_triangle(canvas, loop, loop + i - 1, loop + i);
}

/* Returns the outer one, to go on from. */
static int join_loops(Canvas* canvas, int inner, int outer)
{
    for (int count = (int)canvas->rims.count, i = 0, before = count - 1; i < count; before = i++) {
        add_triangle(canvas, inner + before, outer + before, outer + i);
        add_triangle(canvas, inner + before, outer + i, inner + i);
    }
    return outer;
}

/* An edge fades over the pixel that starts here. A sharp polygon is solid right up to its own, or seams would show
 * between tiles. */
static float solid_edge(const Figure* seen)
{
    return -min_float(seen->radius, 0.5f);
}

void canvas_shade(Canvas* canvas, Figure figure, Colour top, Colour bottom)
{
    Figure seen = in_pixels(canvas->lens, &figure);
    if (!trace(canvas, &seen, 0))
        return;
    float solid = solid_edge(&seen);
    Paint paint = { top, bottom, figure_bounds(&seen) };
    int loop = add_loop(canvas, solid, &paint, 1);
    cover_loop(canvas, loop);
    join_loops(canvas, loop, add_loop(canvas, solid + 1, &paint, 0));
}

void canvas_fill(Canvas* canvas, Figure figure, Colour colour)
{
    canvas_shade(canvas, figure, colour, colour);
}

void canvas_stroke(Canvas* canvas, Figure figure, float width, Colour colour)
{
    Figure seen = in_pixels(canvas->lens, &figure);
    if (!trace(canvas, &seen, 0))
        return;
    float outer = solid_edge(&seen), inner = outer + 1 - max_float(width * canvas->lens.scale, 1);
    Paint paint = { .top = colour, .bottom = colour };
    int loop = add_loop(canvas, inner - 1, &paint, 0);
    loop = join_loops(canvas, loop, add_loop(canvas, inner, &paint, 1));
    loop = join_loops(canvas, loop, add_loop(canvas, outer, &paint, 1));
    join_loops(canvas, loop, add_loop(canvas, outer + 1, &paint, 0));
}

void canvas_glow(Canvas* canvas, Figure figure, float reach, Colour colour)
{
    enum { BANDS = 4 };
    Figure seen = in_pixels(canvas->lens, &figure);
    float pixels = max_float(reach * canvas->lens.scale, 1);
    if (!trace(canvas, &seen, pixels))
        return;
    Paint paint = { .top = colour, .bottom = colour };
    int loop = add_loop(canvas, 0, &paint, 1);
    cover_loop(canvas, loop);
    for (int band = 1; band <= BANDS; band++) {
        float share = (float)band / BANDS;
        loop = join_loops(canvas, loop, add_loop(canvas, pixels * share, &paint, square(1 - share)));
    }
}
