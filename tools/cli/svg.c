#include "tools/cli/svg.h"

#include "box2d/base/error.h"
#include "box2d/base/memory.h"
#include "box2d/base/vec.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define LONG_SIDE_PIXELS 1600.0
#define MARGIN_PIXELS 40.0
#define MARKER_COLOUR "#b0269b"

static const char* const COLOURS[] = {
    [RTK_INK_STATIC] = "#4d7a4d",
    [RTK_INK_KINEMATIC] = "#3d6fd1",
    [RTK_INK_AWAKE] = "#e07b1a",
    [RTK_INK_ASLEEP] = "#8a7666",
    [RTK_INK_SENSOR] = "#c9b200",
    [RTK_INK_DISABLED] = "#c4c4c4",
    [RTK_INK_JOINT] = "#12a0a8",
    [RTK_INK_CONTACT] = "#d62828",
    [RTK_INK_VELOCITY] = "#6a4fd1",
};

typedef struct {
    FILE* file;
    Bounds bounds;
    bool has_bounds;
    double pixels_per_metre;
} Canvas;

static double across(const Canvas* canvas, rtk_vec2 point)
{
    return MARGIN_PIXELS + ((double)point.x - (double)canvas->bounds.lower.x) * canvas->pixels_per_metre;
}

static double down(const Canvas* canvas, rtk_vec2 point)
{
    return MARGIN_PIXELS + ((double)canvas->bounds.upper.y - (double)point.y) * canvas->pixels_per_metre;
}

static void marker_corners(const rtk_marker_desc* marker, rtk_vec2 corners[4])
{
    for (int i = 0; i < 4; i++)
        corners[i] = to_world(pose_at(marker->position, marker->angle),
            vec(marker->size.x * (i == 1 || i == 2 ? 0.5f : -0.5f), marker->size.y * (i >= 2 ? 0.5f : -0.5f)));
}

/* ---- Measuring ---- */

static void cover(Canvas* canvas, const rtk_vec2* points, uint32_t count, float radius)
{
    for (uint32_t i = 0; i < count; i++) {
        Bounds around = bounds_around(points[i], radius);
        canvas->bounds = canvas->has_bounds ? bounds_union(canvas->bounds, around) : around;
        canvas->has_bounds = true;
    }
}

/* What is disabled may have left the world's bounds, and would shrink the rest to a dot. */
static void cover_shape(void* canvas, const rtk_vec2* points, uint32_t count, float radius, rtk_ink ink,
    __attribute__((unused)) rtk_shape shape)
{
    if (ink != RTK_INK_DISABLED)
        cover(canvas, points, count, radius);
}

static Canvas measure(rtk_world* world)
{
    Canvas canvas = { 0 };
    rtk_world_draw(world, &(rtk_pen) { &canvas, .shape = cover_shape });
    for (rtk_marker marker = { 0 }; marker = rtk_marker_next(world, marker), !RTK_IS_NULL(marker);) {
        rtk_marker_desc desc = rtk_marker_describe(world, marker);
        rtk_vec2 corners[4];
        marker_corners(&desc, corners);
        cover(&canvas, corners, 4, 0);
    }
    rtk_vec2 size = vec_sub(canvas.bounds.upper, canvas.bounds.lower);
    canvas.pixels_per_metre = (LONG_SIDE_PIXELS - 2 * MARGIN_PIXELS) / (double)max_float(max_float(size.x, size.y), 1);
    return canvas;
}

/* ---- Drawing ---- */

static void trace_point(const Canvas* canvas, const char* command, rtk_vec2 point)
{
    (void)fprintf(canvas->file, "%s%.2f %.2f", command, across(canvas, point), down(canvas, point));
}

/* The points run counter-clockwise. Each edge moves out by the radius, and arcs join them. */
static void trace_outline(const Canvas* canvas, const rtk_vec2* points, uint32_t count, float radius)
{
    char arc[80];
    double pixels = (double)radius * canvas->pixels_per_metre;
    (void)snprintf(arc, sizeof arc, "A%.2f %.2f 0 0 0 ", pixels, pixels);
    (void)fputs("<path d=\"", canvas->file);
    for (uint32_t i = 0; i < count + (radius > 0); i++) {
        rtk_vec2 from = points[i % count], to = points[(i + 1) % count];
        rtk_vec2 out = vec_scale(vec_left(vec_unit(vec_sub(from, to))), radius);
        trace_point(canvas, i == 0 ? "M" : radius > 0 ? arc : "L", vec_add(from, out));
        if (radius > 0 && i < count)
            trace_point(canvas, "L", vec_add(to, out));
    }
    (void)fputs("Z\"", canvas->file);
}

static void trace_circle(const Canvas* canvas, rtk_vec2 centre, double pixels)
{
    (void)fprintf(canvas->file, "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%.2f\"", across(canvas, centre),
        down(canvas, centre), pixels);
}

static void draw_shape(void* context, const rtk_vec2* points, uint32_t count, float radius, rtk_ink ink,
    __attribute__((unused)) rtk_shape shape)
{
    const Canvas* canvas = context;
    if (count == 1)
        trace_circle(canvas, points[0], (double)radius * canvas->pixels_per_metre);
    else
        trace_outline(canvas, points, count, radius);
    (void)fprintf(canvas->file, " fill=\"%s\" stroke=\"%s\"/>\n", COLOURS[ink], COLOURS[ink]);
}

static void draw_line(void* context, rtk_vec2 from, rtk_vec2 to, rtk_ink ink)
{
    const Canvas* canvas = context;
    trace_outline(canvas, (rtk_vec2[]) { from, to }, 2, 0);
    (void)fprintf(canvas->file, " stroke=\"%s\"/>\n", COLOURS[ink]);
}

static void draw_label(const Canvas* canvas, const char* name, rtk_vec2 at, const char* colour)
{
    char text[RTK_MAX_NAME_BYTES + 1];
    if (!name[0])
        return;
    (void)snprintf(text, sizeof text, "%s", name);
    text_make_printable(text);
    (void)fprintf(canvas->file, "<text x=\"%.2f\" y=\"%.2f\" fill=\"%s\" fill-opacity=\"1\">", across(canvas, at),
        down(canvas, at) - 5, colour);
    for (const char* next = text; *next; next++) {
        /* U+FFFE and U+FFFF are good UTF-8, but no XML may hold them. */
        if (strncmp(next, "\xEF\xBF\xBE", 3) == 0 || strncmp(next, "\xEF\xBF\xBF", 3) == 0)
            next += 2;
        else if (strchr("<>&", *next))
            (void)fprintf(canvas->file, "&#%d;", *next);
        else
            (void)fputc(*next, canvas->file);
    }
    (void)fputs("</text>\n", canvas->file);
}

static void draw_marker(const Canvas* canvas, const rtk_marker_desc* marker)
{
    rtk_vec2 corners[4];
    marker_corners(marker, corners);
    trace_outline(canvas, corners, 4, 0);
    (void)fputs(" fill=\"none\" stroke=\"" MARKER_COLOUR "\" stroke-dasharray=\"4 3\"/>\n", canvas->file);
    trace_circle(canvas, marker->position, 2.5);
    (void)fputs(" fill=\"" MARKER_COLOUR "\" fill-opacity=\"1\"/>\n", canvas->file);
    draw_label(canvas, marker->name[0] ? marker->name : marker->class_name, marker->position, MARKER_COLOUR);
}

static void draw(Canvas* canvas, rtk_world* world)
{
    double width = across(canvas, canvas->bounds.upper) + MARGIN_PIXELS;
    double height = down(canvas, canvas->bounds.lower) + MARGIN_PIXELS;
    (void)fprintf(canvas->file,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" "
        "font-family=\"sans-serif\" font-size=\"12\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
        "<text x=\"8\" y=\"18\">tick %u, %.4g pixels to the metre</text>\n"
        "<g fill-opacity=\"0.3\" stroke-linejoin=\"round\" text-anchor=\"middle\">\n",
        width, height, width, height, rtk_world_tick(world), canvas->pixels_per_metre);
    rtk_world_draw(world, &(rtk_pen) { canvas, draw_shape, draw_line });
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);)
        draw_label(canvas, rtk_body_describe(world, body).name, rtk_body_position(world, body), "black");
    for (rtk_marker marker = { 0 }; marker = rtk_marker_next(world, marker), !RTK_IS_NULL(marker);) {
        rtk_marker_desc desc = rtk_marker_describe(world, marker);
        draw_marker(canvas, &desc);
    }
    (void)fputs("</g>\n</svg>\n", canvas->file);
}

bool svg_write(rtk_world* world, const char* path, rtk_error* error)
{
    Canvas canvas = measure(world);
    canvas.file = fopen(path, "w");
    if (!canvas.file)
        return FAIL(error, RTK_ERROR_SYSTEM, "%s: %s", path, strerror(errno));
    draw(&canvas, world);
    bool is_written = !ferror(canvas.file);
    return (fclose(canvas.file) == 0 && is_written) || FAIL(error, RTK_ERROR_SYSTEM, "%s: %s", path, strerror(errno));
}
