#include "server/host/synctest.h"

#include "server/cli/game_files.h"
#include "server/cli/match_options.h"
#include "tools/cli/commands.h"

#include <inttypes.h>

static void print_result(const SyncResult* result, bool as_json)
{
    if (as_json && result->is_ok)
        print_json(json_pack(
            "{s:b, s:I, s:o}", "ok", true, "ticks", (json_int_t)result->ticks, "hash", json_hash(result->hash)));
    else if (as_json)
        print_json(json_pack(
            "{s:b, s:I, s:s}", "ok", false, "first_tick", (json_int_t)result->ticks, "difference", result->difference));
    else if (result->is_ok)
        printf("ok: %u ticks, each rolled back and run again; hash %016" PRIx64 "\n", result->ticks, result->hash);
    else
        printf("tick %u came out differently: %s\nLook for state outside the game's data, such as a static variable, "
               "rand() or a clock.\n",
            result->ticks, result->difference);
}

int command_synctest(int argc, char** argv)
{
    GameFiles files = { .game_name = DEFAULT_GAME };
    SyncTest test = {
        .tick_rate = 60, .ticks = 600, .players = DEFAULT_SYNCTEST_PLAYERS, .depth = DEFAULT_SYNCTEST_DEPTH, .seed = 1
    };
    bool as_json = false;
    const Option options[] = {
        GAME_OPTION(files),
        SCENE_OPTIONS(files),
        TICK_RATE_OPTION(test.tick_rate),
        { "ticks", "N", "How many ticks to play", .whole = &test.ticks, .min = 1, .max = 1e8 },
        { "players", "N", "How many bots play, if the game takes so many", .whole = &test.players,
            .max = RTK_MAX_PLAYERS },
        { "depth", "N", "The most ticks to roll back", .whole = &test.depth, .min = 1, .max = MAX_SYNCTEST_DEPTH },
        { "seed", "N", "For the bots and the match", .seed = &test.seed },
        JSON_OPTION(&as_json),
    };
    const CommandLine command = { "retick synctest",
        "Plays a game with bots, rolling back on every tick and running the same ticks again. If one comes out "
        "differently, "
        "it names the tick and the field, and the exit status is 1.",
        .options = options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    SyncResult result = { 0 };
    bool has_run = game_files_open(&files, &error);
    if (has_run) {
        test.rules = files.schema->rules;
        test.levels = files.levels;
        test.players = MIN(test.players, test.rules->max_players);
        has_run = synctest_run(&test, &result, &error);
    }
    game_files_close(&files);
    if (!has_run)
        return report_error(command.name, &error);
    if (result.last_failed_call.code != RTK_OK)
        (void)fprintf(stderr, "%s: a call by the game failed: %s\n", command.name, result.last_failed_call.message);
    print_result(&result, as_json);
    return result.is_ok ? 0 : EXIT_DIFFERENCE;
}
