#include "tools/cli/inspect.h"
#include "tools/inspect/report.h"
#include "tools/pages/diff_page.h"
#include "tools/pages/page_file.h"

static bool has_two_sides(const Witnesses* witnesses, rtk_error* error)
{
    const Witness* only = witnesses->items[0];
    return witnesses->count >= 2
        || FAIL(error, RTK_ERROR_ARGUMENT,
            only->recording.note[0] ? "%s has only the server's side: add the client's recording, report or log"
                                    : "%s has only one side: give two files or more, or an incident",
            only->path);
}

static bool write_page(const Inspection* inspection, const Finding* finding, const char* path, rtk_error* error)
{
    /* The words need not wait for the picture. */
    (void)fflush(stdout);
    WebPage page;
    page_of_finding(&page, finding, &inspection->witnesses, inspection->rules);
    bool is_written = page_file_write(&page, path, error);
    page_free(&page);
    return is_written;
}

int command_diff(int argc, char** argv)
{
    Inspection it = { 0 };
    bool as_json = false;
    const char* html_path = NULL;
    const Option options[] = {
        REPLAY_GAME_OPTION(it),
        { "html", "FILE", "Also write a web page that shows both worlds, and the difference spreading",
            .text = &html_path },
        JSON_OPTION(&as_json),
    };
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
    bool is_good = (!html_path || page_file_check(html_path, it.paths, it.files.game_name, &error))
        && inspection_open(&it, &error) && has_two_sides(&it.witnesses, &error)
        && find_divergence(&it.witnesses, it.rules, &finding, &error);
    if (is_good && as_json)
        print_json(json_of_finding(&finding, &it.witnesses));
    else if (is_good)
        finding_print(&finding, &it.witnesses);
    is_good = is_good && (!html_path || write_page(&it, &finding, html_path, &error));
    FOR_EACH (witness, it.witnesses)
        if (is_good && !it.rules && finding.cause == CAUSE_SIMULATION && !(*witness)->is_log
            && witness_tick(*witness, finding.first_tick)) {
            (void)fflush(stdout);
            inspection_suggest_module(&it, *witness, witness_tick(*witness, finding.first_tick)->epoch);
        }
    finding_free(&finding);
    inspection_close(&it);
    return !is_good ? report_error(command.name, &error) : finding.cause == CAUSE_NONE ? 0 : EXIT_DIFFERENCE;
}
