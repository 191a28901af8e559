#include "tools/play/commands.h"

static const double RTT_STEPS[] = { 0, 25, 50, 100, 150, 200, 300, 500, 750, 1000 };
static const double LOSS_STEPS[] = { 0, 1, 2, 5, 10, 20, 30, 50, 100 };

/* The value may be between two steps, having come from the command line. */
static double step_from(double value, const double* steps, size_t count, bool is_up)
{
    for (size_t i = 0; i < count; i++) {
        double step = steps[is_up ? i : count - 1 - i];
        if (is_up ? step > value : step < value)
            return step;
    }
    return value;
}

/* After the last player comes the whole level. The server is told, since it sends what that player can see. */
static void watch_next_player(Viewer* viewer)
{
    Stage* stage = &viewer->stage;
    if (!stage->match || stage->own != RTK_NOBODY)
        return;
    rtk_player next = rtk_player_next(stage->match, stage->subject);
    if (rtk_client_spectate(stage->client, next, NULL))
        stage->subject = next;
}

static void toggle_full_screen(SDL_Window* window)
{
    SDL_SetWindowFullscreen(
        window, SDL_GetWindowFlags(window) & SDL_WINDOW_FULLSCREEN ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

static void obey(Viewer* viewer, SDL_Keycode key)
{
    Conditions* link = &viewer->session.options.link;
    viewer->hides_keys ^= key == SDLK_F1;
    viewer->shows_network ^= key == SDLK_F2;
    viewer->shows_physics ^= key == SDLK_F3;
    viewer->shows_ghosts ^= key == SDLK_F4;
    viewer->wants_to_quit |= key == SDLK_ESCAPE;
    if (key == SDLK_F5 || key == SDLK_F6)
        link->rtt_ms = step_from(link->rtt_ms, RTT_STEPS, COUNT_OF(RTT_STEPS), key == SDLK_F6);
    else if (key == SDLK_F7 || key == SDLK_F8)
        link->loss_percent = step_from(link->loss_percent, LOSS_STEPS, COUNT_OF(LOSS_STEPS), key == SDLK_F8);
    else if (key == SDLK_F11)
        toggle_full_screen(viewer->canvas.window);
    else if (key == SDLK_TAB)
        watch_next_player(viewer);
    else if (key == SDLK_RETURN && viewer->session.state == RTK_CLOSED)
        session_restart(&viewer->session);
}

void commands_handle(Viewer* viewer, const SDL_Event* event)
{
    if (event->type == SDL_KEYDOWN && !event->key.repeat)
        obey(viewer, event->key.keysym.sym);
    else if (event->type == SDL_CONTROLLERBUTTONDOWN && event->cbutton.button == SDL_CONTROLLER_BUTTON_START)
        obey(viewer, viewer->session.state == RTK_CLOSED ? SDLK_RETURN : SDLK_TAB);
    else if (event->type == SDL_CONTROLLERBUTTONDOWN && event->cbutton.button == SDL_CONTROLLER_BUTTON_BACK)
        obey(viewer, SDLK_F2);
    else if (event->type == SDL_MOUSEWHEEL)
        camera_zoom(&viewer->camera, event->wheel.preciseY);
    else if (event->type == SDL_QUIT)
        viewer->wants_to_quit = true;
}

void hint_at_commands(Hints* hints, const Viewer* viewer)
{
    const Conditions* link = &viewer->session.options.link;
    const Hint usual[] = { { "F1", "hide keys", false }, { "F2", "network", viewer->shows_network },
        { "F3", "physics", viewer->shows_physics }, { "F4", "ghosts", viewer->shows_ghosts },
        { "F5  F6", "latency − +", link->rtt_ms > 0 }, { "F7  F8", "loss − +", link->loss_percent > 0 },
        { "Wheel", "zoom", false }, { "Esc", "quit", false } };
    if (viewer->stage.match && viewer->stage.own == RTK_NOBODY)
        ARRAY_PUSH(*hints) = (Hint) { "Tab", "next player", false };
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        ARRAY_PUSH(*hints) = usual[i];
}
