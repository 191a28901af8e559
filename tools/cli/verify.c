#include "proto/record/header.h"
#include "server/cli/game_watch.h"
#include "tools/cli/inspect.h"
#include "tools/inspect/progress.h"
#include "tools/inspect/report.h"

/* It has no inputs to replay, but each tick can be rebuilt and hashed. */
static bool verify_view(Witness* witness, Verdict* verdict, rtk_error* error)
{
    FOR_EACH (stored, witness->recording.ticks) {
        if (!witness_state(witness, stored->row.tick, NULL, error))
            return false;
        progress_show(++verdict->ticks, witness->recording.ticks.count);
    }
    return true;
}

/* As a recording made here would describe it. */
static void describe_this_build(Witness* replayer, const Inspection* inspection)
{
    BuildFacts facts;
    build_facts(&facts, inspection->rules, inspection->files.module_hash);
    for (size_t i = 0; i < BUILD_FACT_COUNT; i++)
        facts_add(&replayer->build, facts.pairs[i][0], facts.pairs[i][1]);
    (void)snprintf(replayer->name, sizeof replayer->name, "this replay");
}

static void report_failure(Inspection* inspection, Witness* witness, const Verdict* verdict, bool as_json)
{
    Witness* sides[2] = { witness, witness_add(&inspection->witnesses, "") };
    Witnesses both = { sides, 2, 2 };
    Finding finding;
    describe_this_build(sides[1], inspection);
    explain_replay(witness, sides[1], &finding);
    if (as_json) {
        json_t* json = json_pack("{s:b, s:I}", "ok", false, "ticks", (json_int_t)verdict->ticks);
        json_object_update_new(json, json_of_finding(&finding, &both));
        print_json(json);
    } else {
        puts("The recording does not replay as it was recorded.");
        finding_print(&finding, &both);
    }
    finding_free(&finding);
}

static void mention_skipped(const Inspection* inspection, Witness* witness, const Verdict* verdict)
{
    (void)fprintf(stderr,
        "%s: the game was reloaded, and %u more ticks were run by other builds and are not checked.\n", witness->path,
        verdict->skipped_ticks);
    inspection_suggest_module(inspection, witness, verdict->skipped_epoch);
}

static void report_success(const Inspection* inspection, Witness* witness, const Verdict* verdict, bool as_json)
{
    if (verdict->skipped_ticks > 0)
        mention_skipped(inspection, witness, verdict);
    if (as_json)
        print_json(json_pack("{s:b, s:I, s:I, s:I, s:o}", "ok", true, "ticks", (json_int_t)verdict->ticks,
            "skipped_ticks", (json_int_t)verdict->skipped_ticks, "last_tick", (json_int_t)witness_last_tick(witness),
            "hash", json_hash(witness_tick(witness, witness_last_tick(witness))->row.hash)));
    else
        printf(witness->is_view ? "ok: %u ticks of a thin client's view match their hashes, up to tick %u\n"
                                : "ok: %u ticks replay as they were recorded, up to tick %u\n",
            verdict->ticks, witness_last_tick(witness));
}

int command_verify(int argc, char** argv)
{
    Inspection it = { 0 };
    bool as_json = false;
    const Option options[] = { REPLAY_GAME_OPTION(it), SIDE_OPTION(it), JSON_OPTION(&as_json) };
    const CommandLine command = { "retick verify",
        "Replays a recording on this build, and checks every tick's hash. The exit status is 1 if one comes out "
        "differently.",
        "RECORDING", it.paths, options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    Verdict verdict = { 0 };
    game_watch_start(command.name);
    Witness* witness = inspection_open_one(&it, false, &error);
    if (witness)
        replay_init(&witness->replay, &witness->recording, it.rules);
    bool is_good = witness
        && ((witness->is_view ? verify_view(witness, &verdict, &error)
                              : replay_verify(&witness->replay, it.files.module_hash, &verdict, progress_show, &error))
            || FAIL_AT(&error, "%s", witness->path));
    progress_end();
    if (is_good && verdict.first_bad)
        report_failure(&it, witness, &verdict, as_json);
    else if (is_good)
        report_success(&it, witness, &verdict, as_json);
    int status = !is_good ? report_error(command.name, &error) : verdict.first_bad ? EXIT_DIFFERENCE : 0;
    if (witness && (verdict.first_bad || (!is_good && error.code == RTK_ERROR_VERSION)))
        inspection_suggest_module(&it, witness, verdict.first_bad ? verdict.first_bad->epoch : 0);
    inspection_close(&it);
    return status;
}
