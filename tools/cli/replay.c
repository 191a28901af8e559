#include "tools/cli/inspect.h"
#include "tools/pages/page_file.h"
#include "tools/pages/replay_page.h"

static bool write_page(
    Witness* witness, const Rules* rules, uint32_t from_tick, uint32_t to_tick, const char* path, rtk_error* error)
{
    WebPage page;
    page_init(&page, witness, NULL);
    if (witness->recording.note[0])
        json_object_set_new(page.data, "incident", json_string(witness->recording.note));
    bool is_good =
        page_add_recording(&page, witness, rules, from_tick, to_tick, error) || FAIL_AT(error, "%s", witness->path);
    page_finish(&page);
    is_good = is_good && page_file_write(&page, path, error);
    page_free(&page);
    return is_good;
}

int command_replay(int argc, char** argv)
{
    Inspection it = { 0 };
    const char* html_path = NULL;
    uint32_t from_tick = 0, to_tick = UINT32_MAX;
    const Option options[] = {
        { "html", "FILE", "The page to write", .text = &html_path },
        { "from", "TICK", "The first tick to show", .whole = &from_tick, .max = MAX_TICK },
        { "to", "TICK", "The last tick to show; by default the recording's", .whole = &to_tick, .max = MAX_TICK },
        REPLAY_GAME_OPTION(it),
        SIDE_OPTION(it),
    };
    const CommandLine command = { "retick replay",
        "Writes one web page that plays a recording, a report or an incident, and needs no network. Without the game "
        "that recorded it, the page shows its keyframes."
        "\vExample: retick sim --record run; retick replay run/server.rtk --html match.html",
        "RECORDING", it.paths, options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    bool is_good = (html_path || FAIL(&error, RTK_ERROR_ARGUMENT, "say where to write the page, with --html FILE"))
        && (from_tick <= to_tick || FAIL(&error, RTK_ERROR_ARGUMENT, "--from is after --to"))
        && page_file_check(html_path, it.paths, it.files.game_name, &error);
    Witness* witness = is_good ? inspection_open_one(&it, false, &error) : NULL;
    is_good = witness && write_page(witness, it.rules, from_tick, to_tick, html_path, &error);
    inspection_close(&it);
    return is_good ? 0 : report_error(command.name, &error);
}
