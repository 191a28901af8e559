#include "server/cli/game_watch.h"
#include "server/daemon/clock.h"
#include "tools/cli/link_options.h"
#include "tools/play/viewer.h"

/* For a window that does not wait for the screen, as when it is hidden. */
enum { SHORTEST_FRAME_US = 4000 };

enum { USUAL_BOTS = 5, NOT_GIVEN = RTK_MAX_PLAYERS + 1 };

static bool check_options(const SessionOptions* it, rtk_error* error)
{
    const char* for_hosts = it->bots != NOT_GIVEN ? "bots"
        : it->files.scene_path                    ? "scene"
        : it->files.levels_path                   ? "levels"
        : it->backend.parameters_json             ? "parameters"
        : it->backend.ticket_json                 ? "ticket"
        : it->seed                                ? "seed"
                                                  : NULL;
    const char* for_servers = it->match ? "match" : it->token ? "token" : NULL;
    if (it->address && for_hosts)
        return FAIL(error, RTK_ERROR_ARGUMENT, "--%s is for a match that is hosted here; give it to the retickd at %s",
            for_hosts, it->address);
    if (!it->address && for_servers)
        return FAIL(error, RTK_ERROR_ARGUMENT, "--%s is for a server, so HOST:PORT is needed", for_servers);
    return link_options_check(&it->link, error);
}

/* The window says it too, but this can be copied. */
static void print_trouble(const char* program, const rtk_error* trouble, rtk_error* printed)
{
    if (trouble->code != RTK_OK && strcmp(trouble->message, printed->message) != 0)
        report_error(program, trouble);
    *printed = *trouble;
}

static int play(const char* program, Viewer* viewer)
{
    rtk_error printed_error = { 0 }, printed_notice = { 0 };
    while (!viewer->wants_to_quit) {
        uint64_t began_us = monotonic_us();
        viewer_update(viewer, began_us);
        viewer_draw(viewer);
        SDL_RenderPresent(viewer->canvas.renderer);
        print_trouble(program, &viewer->session.error, &printed_error);
        print_trouble(program, &viewer->session.notice, &printed_notice);
        uint64_t took_us = monotonic_us() - began_us;
        if (took_us < SHORTEST_FRAME_US)
            SDL_Delay((Uint32)(SHORTEST_FRAME_US - took_us) / 1000);
    }
    rtk_error_code code = viewer->session.error.code;
    viewer_close(viewer);
    print_failures(program, game_watch_failures());
    return code == RTK_OK || code == RTK_ENDED ? 0 : EXIT_BAD_INPUT;
}

int main(int argc, char** argv)
{
    SessionOptions it = { .files.game_name = DEFAULT_GAME, .bots = NOT_GIVEN, .link = LINK_DEFAULTS };
    const Option options[] = {
        GAME_OPTION(it.files),
        SCENE_OPTIONS(it.files),
        PARAMETERS_OPTION(it.backend),
        TICKET_OPTION(it.backend),
        { "bots", "N", "How many bots share a match that is hosted here (default 5)", .whole = &it.bots,
            .max = RTK_MAX_PLAYERS },
        { "seed", "N", "Of a match that is hosted here, or 0 for any", .seed = &it.seed },
        { "mode", "MODE", "How to follow the match: thin or exact (default thin, but exact for football)",
            .text = &it.mode },
        { "match", "NAME", "The server's match to join", .text = &it.match },
        { "token", "T", "A connect token, for a server that has a key", .text = &it.token },
        { "spectate", NULL, "Watch, and do not play", .flag = &it.spectates },
        LINK_OPTIONS(it.link),
    };
    const CommandLine command = { "retick-play",
        "Plays any game module in a window, on a retickd or else against bots in this process. --rtt, --loss and the "
        "like make the link worse than it is.\vExample: retick-play --game football --rtt 100 --loss 2",
        "[HOST:PORT]", &it.address, options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    if (!check_options(&it, &error))
        return report_error(command.name, &error);
    it.bots = it.bots == NOT_GIVEN ? USUAL_BOTS : it.bots;
    game_watch_start(command.name);
    Viewer* viewer = viewer_open(&it, monotonic_us(), &error);
    return viewer ? play(command.name, viewer) : report_error(command.name, &error);
}
