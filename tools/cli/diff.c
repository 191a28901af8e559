#include "tools/cli/inspect.h"
#include "tools/inspect/report.h"

static bool has_two_sides(const Witnesses* witnesses, rtk_error* error)
{
    const Witness* only = witnesses->items[0];
    return witnesses->count >= 2
        || FAIL(error, RTK_ERROR_ARGUMENT,
            only->recording.note[0] ? "%s has only the server's side: add the client's recording, report or log"
                                    : "%s has only one side: give two files or more, or an incident",
            only->path);
}

int command_diff(int argc, char** argv)
{
    Inspection it = { 0 };
    bool as_json = false;
    const Option options[] = { REPLAY_GAME_OPTION(it), JSON_OPTION(&as_json) };
    const CommandLine command = { "retick diff",
        "Finds the first tick at which two or more machines disagreed, who was the odd one out, and in which fields. A "
        "FILE is "
        "a recording, a client's report, a hash log, or an incident, which has both sides. The exit status is 1 if "
        "they differ."
        "\vExample: retick sim --mode exact --inject-desync 300 --record run; retick diff run/server.rtk "
        "run/client-0.rtk",
        "FILE...", it.paths, options, COUNT_OF(options), MAX_WITNESSES };
    options_parse(&command, argc, argv);

    rtk_error error;
    Finding finding = { .cause = CAUSE_NONE };
    bool is_good = inspection_open(&it, &error) && has_two_sides(&it.witnesses, &error)
        && find_divergence(&it.witnesses, it.rules, &finding, &error);
    if (is_good && as_json)
        print_json(json_of_finding(&finding, &it.witnesses));
    else if (is_good)
        finding_print(&finding, &it.witnesses);
    finding_free(&finding);
    inspection_close(&it);
    return !is_good ? report_error(command.name, &error) : finding.cause == CAUSE_NONE ? 0 : EXIT_DIFFERENCE;
}
