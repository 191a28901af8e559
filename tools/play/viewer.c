#include "tools/play/viewer.h"

#include "tools/play/commands.h"
#include "tools/play/looks/scenery.h"
#include "tools/play/overlays/panel.h"
#include "tools/play/overlays/scoreboard.h"
#include "tools/play/overlays/status.h"
#include "tools/play/overlays/x_ray.h"

#define STICK_REACH 5.0f /* how far from the player a gamepad points, in metres */

/* After anything that may have replaced the game or the client. */
static void follow_start(Viewer* viewer)
{
    const rtk_game* game = session_game(&viewer->session);
    if (viewer->starts == viewer->session.starts)
        return;
    viewer->starts = viewer->session.starts;
    viewer->look = look_for(game);
    viewer->effects.count = 0;
    viewer->net_graph = (NetGraph) { 0 };
    controls_bind(&viewer->controls, &game->input);
    stage_set(&viewer->stage, game, viewer->session.client);
}

Viewer* viewer_open(const SessionOptions* options, uint64_t now_us, rtk_error* error)
{
    Viewer* viewer = NEW(Viewer);
    viewer->opened_us = viewer->now_us = now_us;
    if (!session_open(&viewer->session, options, now_us, error) || !canvas_open(&viewer->canvas, error)
        || !lettering_open(&viewer->lettering, &viewer->canvas, error)) {
        viewer_close(viewer);
        return NULL;
    }
    devices_open(&viewer->devices);
    viewer->stage = (Stage) { &viewer->canvas, &viewer->lettering, .subject = RTK_NOBODY };
    viewer->camera.lens = viewer->canvas.screen;
    viewer->stick_aim = vec(1, 0);
    follow_start(viewer);
    return viewer;
}

void viewer_close(Viewer* viewer)
{
    session_close(&viewer->session);
    devices_close(&viewer->devices);
    lettering_close(&viewer->lettering);
    canvas_close(&viewer->canvas);
    controls_free(&viewer->controls);
    stage_free(&viewer->stage);
    ARRAY_FREE(viewer->hints);
    memory_free(viewer);
}

/* ---- Playing ---- */

static rtk_vec2 own_position(const Viewer* viewer)
{
    const rtk_pose* pose = player_pose(&viewer->stage, viewer->stage.own);
    return pose ? pose->position : viewer->camera.centre;
}

rtk_vec2 viewer_pointer(const Viewer* viewer)
{
    return viewer->devices.is_pad_in_use ? vec_add_scaled(own_position(viewer), viewer->stick_aim, STICK_REACH)
                                         : lens_from_pixels(viewer->camera.lens, canvas_pointer(&viewer->canvas));
}

static bool is_aiming(const Viewer* viewer)
{
    return controls_aim(&viewer->controls) && player_pose(&viewer->stage, viewer->stage.own);
}

/* Aim is taken from the last frame's poses, which are what the player saw. */
static void read_devices(Viewer* viewer)
{
    rtk_vec2 stick = devices_aiming_stick(&viewer->devices);
    viewer->stick_aim = vec_is_zero(stick) ? viewer->stick_aim : vec_unit(stick);
    controls_read(&viewer->controls, &viewer->devices, own_position(viewer), viewer_pointer(viewer));
    devices_end_frame(&viewer->devices);
}

static void name_window(const Viewer* viewer)
{
    char title[300];
    (void)snprintf(
        title, sizeof title, "%.64s: %s - retick", viewer->stage.game->name, session_headline(&viewer->session).text);
    text_make_printable(title);
    if (strcmp(title, SDL_GetWindowTitle(viewer->canvas.window)) != 0)
        SDL_SetWindowTitle(viewer->canvas.window, title);
}

static void follow_match(Viewer* viewer, float seconds)
{
    Stage* stage = &viewer->stage;
    stage_set(stage, session_game(&viewer->session), viewer->session.client);
    stage->seconds = (float)((viewer->now_us - viewer->opened_us) % 3600000000) / 1e6f;
    rtk_vec2 lean =
        is_aiming(viewer) ? vec_scale(vec_sub(viewer_pointer(viewer), own_position(viewer)), 0.12f) : vec(0, 0);
    if (stage->match)
        camera_follow(&viewer->camera, stage, &viewer->look->framing, lean, seconds);
    else
        viewer->camera.is_placed = false;

    effects_age(&viewer->effects, seconds);
    uint32_t count = 0;
    const rtk_news* news = rtk_client_news(stage->client, &count);
    for (uint32_t i = 0; i < count; i++)
        look_show_news(viewer->look, stage, &viewer->effects, &news[i]);
    rtk_client_stats stats = rtk_client_get_stats(stage->client);
    net_graph_sample(&viewer->net_graph, &stats, viewer->now_us);
}

void viewer_update(Viewer* viewer, uint64_t now_us)
{
    float seconds = (float)(now_us - viewer->now_us) / 1e6f;
    viewer->now_us = now_us;
    session_follow_builds(&viewer->session, now_us);
    follow_start(viewer);
    for (SDL_Event event; SDL_PollEvent(&event); follow_start(viewer)) {
        devices_handle(&viewer->devices, &event);
        commands_handle(viewer, &event);
    }
    canvas_measure(&viewer->canvas);
    read_devices(viewer);
    session_update(&viewer->session, now_us, viewer->controls.input);
    follow_start(viewer);
    follow_match(viewer, seconds);
    name_window(viewer);
}

/* ---- Drawing ---- */

static void draw_sight(Viewer* viewer)
{
    Canvas* canvas = &viewer->canvas;
    rtk_vec2 at = viewer_pointer(viewer);
    canvas_stroke(canvas, figure_disc(at, canvas_points(canvas, 9)), canvas_points(canvas, 1.5f), faded(WHITE, 0.9f));
    canvas_fill(canvas, figure_disc(at, canvas_points(canvas, 1.5f)), WHITE);
}

static void draw_match(Viewer* viewer)
{
    Stage* stage = &viewer->stage;
    viewer->canvas.lens = viewer->camera.lens;
    draw_world(stage, viewer->look);
    effects_draw_in_world(&viewer->effects, stage);
    if (viewer->shows_physics)
        draw_physics(stage);
    if (viewer->shows_ghosts)
        draw_ghosts(stage);
    viewer->canvas.lens = viewer->canvas.screen;
    if (viewer->look->draw_gauges)
        viewer->look->draw_gauges(stage);
    effects_draw_on_screen(&viewer->effects, stage, draw_scoreboard(stage));
}

static void draw_overlays(Viewer* viewer)
{
    Stage* stage = &viewer->stage;
    float top = MARGIN;
    draw_summary(stage, &viewer->session, &top);
    if (viewer->shows_network)
        net_graph_draw(&viewer->net_graph, stage, &top);
    if (viewer->shows_physics)
        draw_physics_legend(stage, &top);
    if (viewer->shows_ghosts)
        draw_ghosts_legend(stage, &top);
    if (viewer->hides_keys)
        return;
    viewer->hints.count = 0;
    hint_at_commands(&viewer->hints, viewer);
    float bottom = draw_hints(stage, &viewer->hints, viewer->canvas.size.y);
    viewer->hints.count = 0;
    if (stage->own != RTK_NOBODY)
        hint_at_controls(&viewer->hints, &viewer->controls, viewer->devices.is_pad_in_use);
    draw_hints(stage, &viewer->hints, bottom);
}

void viewer_draw(Viewer* viewer)
{
    Canvas* canvas = &viewer->canvas;
    canvas_begin(canvas);
    draw_sky(canvas, &viewer->look->palette);
    if (viewer->stage.match)
        draw_match(viewer);
    draw_status(&viewer->stage, &viewer->session);
    draw_overlays(viewer);
    bool has_sight = is_aiming(viewer) && viewer->session.state == RTK_PLAYING;
    SDL_ShowCursor(!has_sight);
    canvas->lens = viewer->camera.lens;
    if (has_sight)
        draw_sight(viewer);
    canvas_flush(canvas);
    lettering_end_frame(&viewer->lettering);
}
