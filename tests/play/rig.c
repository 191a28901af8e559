#include "tests/play/rig.h"

#include "server/daemon/clock.h"
#include "tests/support/programs.h"
#include "tests/support/scratch.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

Viewer* open_viewer(SessionOptions options)
{
    rtk_error error = { 0 };
    options.seed = 1;
    Viewer* viewer = viewer_open(&options, monotonic_us(), &error);
    assert_string_equal(error.message, "");
    AWAIT(viewer, viewer->session.state == RTK_PLAYING);
    /* There is no window manager to give it the keyboard. */
    xdotool("search --sync --onlyvisible --name retick windowfocus --sync mousemove --window %%1 20 300");
    run_frames(viewer, 10);
    return viewer;
}

const char* bundled_game(const char* name)
{
    char path[64];
    (void)snprintf(path, sizeof path, "lib/retick/%s.so", name);
    return built(path);
}

const char* install_game(const char* name)
{
    static char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "tests/games/%s.so", name);
    Text module = read_whole(built(path));
    (void)snprintf(path, sizeof path, "%s", write_scratch("game.so", module.items, module.count));
    ARRAY_FREE(module);
    return path;
}

void run_frames(Viewer* viewer, uint32_t count)
{
    for (; count > 0; count--) {
        if (viewer->session.options.address)
            usleep(8000);
        viewer_update(viewer, viewer->session.options.address ? monotonic_us() : viewer->now_us + 16667);
    }
}

static void run_xdotool(const char* format, va_list arguments)
{
    char line[512], *words[48] = { "xdotool" };
    (void)vsnprintf(line, sizeof line, format, arguments);
    for (size_t i = 1; i < COUNT_OF(words) - 1; i++)
        words[i] = strtok(i == 1 ? line : NULL, " ");
    pid_t child = 0;
    int status = 0;
    assert_int_equal(posix_spawnp(&child, words[0], NULL, NULL, words, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

void xdotool(const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    run_xdotool(format, arguments);
    va_end(arguments);
}

/* Events come in order, so a key that nothing uses marks the end of them. */
void act(Viewer* viewer, const char* format, ...)
{

    va_list arguments;
    va_start(arguments, format);
    run_xdotool(format, arguments);
    va_end(arguments);
    for (int is_down = 1; is_down >= 0; is_down--) {
        xdotool("%s Home", is_down ? "keydown" : "keyup");
        for (int waits = 0; SDL_GetKeyboardState(NULL)[SDL_SCANCODE_HOME] != is_down; waits++) {
            assert_true(waits < 20000);
            usleep(1000);
            SDL_PumpEvents();
        }
    }
    run_frames(viewer, 1);
}

uint32_t count_pixels(Viewer* viewer, Bounds pixels, Colour colour)
{
    enum { TOLERANCE = 24 };
    viewer_draw(viewer);
    rtk_vec2 lower = vec_max(pixels.lower, vec(0, 0)),
             size = vec_sub(vec_min(pixels.upper, viewer->canvas.pixels), lower);
    SDL_Rect part = { (int)lower.x, (int)lower.y, (int)size.x, (int)size.y };
    assert_true(part.w > 0 && part.h > 0);
    Colour* seen = memory_zeroed((size_t)part.w * (size_t)part.h * sizeof *seen);
    assert_int_equal(
        SDL_RenderReadPixels(viewer->canvas.renderer, &part, SDL_PIXELFORMAT_RGBA8888, seen, 4 * part.w), 0);
    SDL_RenderPresent(viewer->canvas.renderer);
    uint32_t count = 0;
    for (int i = 0; i < part.w * part.h; i++) {
        bool is_near = true;
        for (int shift = 8; shift < 32; shift += 8)
            is_near &= abs((int)(seen[i] >> shift & 0xFF) - (int)(colour >> shift & 0xFF)) <= TOLERANCE;
        count += is_near;
    }
    memory_free(seen);
    return count;
}

Bounds whole_window(const Viewer* viewer)
{
    return (Bounds) { .upper = viewer->canvas.pixels };
}

Bounds pixels_around(const Viewer* viewer, rtk_vec2 point, float metres)
{
    return bounds_around(lens_to_pixels(viewer->camera.lens, point), metres * viewer->camera.lens.scale);
}

const PucksPlayer* own_puck(Viewer* viewer)
{
    rtk_match* match = viewer->session.host ? rtk_host_match(viewer->session.host) : viewer->stage.match;
    const PucksPlayer* puck = rtk_player_data(match, viewer->stage.own);
    assert_non_null(puck);
    return puck;
}
