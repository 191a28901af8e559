#include "server/host/synctest.h"

#include "server/cli/backend_options.h"
#include "server/cli/game_files.h"
#include "server/cli/game_watch.h"
#include "server/cli/match_options.h"
#include "tools/cli/commands.h"
#include "tools/inspect/module_image.h"

#include <inttypes.h>

#define PROGRAM "retick synctest"

typedef struct {
    GameFiles files;
    BackendOptions backend;
    SyncTest test;
    bool allows_statics, as_json;
} SyncOptions;

static json_t* json_of_result(const SyncResult* result)
{
    json_t* json = result->difference[0]
        ? json_pack(
            "{s:b, s:I, s:s}", "ok", false, "first_tick", (json_int_t)result->ticks, "difference", result->difference)
        : json_pack("{s:b, s:I, s:o, s:I, s:I}", "ok", result->is_ok, "ticks", (json_int_t)result->ticks, "hash",
            json_hash(result->hash), "level_changes", (json_int_t)result->level_changes, "endings",
            (json_int_t)result->endings);
    json_object_set_new(json, "failed_calls", json_of_failures(&result->failures));
    return json;
}

static void print_result(const SyncResult* result)
{
    if (result->is_only_statics)
        printf("by tick %u, %s\nClients and recovered matches do not get them, and matches in one process share them. "
               "Keep "
               "them in the game's data, or pass --allow-statics if no tick depends on what they held before it.\n",
            result->ticks, result->difference);
    else if (result->difference[0])
        printf("tick %u came out differently: %s\nLook for state outside the game's data, such as a static variable, "
               "rand() or a clock.\n",
            result->ticks, result->difference);
    else if (result->is_ok)
        printf("ok: %u ticks, each rolled back and run again, with %u changes of level and %u endings; hash %016" PRIx64
               "\n",
            result->ticks, result->level_changes, result->endings, result->hash);
    else
        printf("not ok: all %u ticks came out the same, but calls by the game failed\n", result->ticks);
}

static const char* changed_statics(void* image)
{
    return module_changed_variables(image);
}

static bool run(SyncOptions* it, ModuleImage* image, SyncResult* result, rtk_error* error)
{
    if (!game_files_open(&it->files, error) || !backend_options_read(&it->backend, it->files.game, error)
        || !module_image_open(image, it->files.module, error))
        return false;
    const char* imports = module_inexact_imports(image);
    if (imports)
        (void)fprintf(stderr,
            PROGRAM ": warning: the module calls %s, which another machine may answer differently, and a test on one "
                    "cannot tell. Rules should use <retick/maths.h>, rtk_match_random and rtk_world_tick.\n",
            imports);
    SyncTest test = it->test;
    test.rules = it->files.schema->rules;
    test.levels = it->files.levels;
    test.players = MIN(test.players, test.rules->max_players);
    test.parameters = it->backend.parameters;
    test.ticket = it->backend.ticket_json ? it->backend.ticket : NULL;
    test.changed_statics = it->allows_statics ? NULL : changed_statics;
    test.context = image;
    game_watch_start(PROGRAM);
    return synctest_run(&test, result, error);
}

int command_synctest(int argc, char** argv)
{
    SyncOptions it = { .files.game_name = DEFAULT_GAME,
        .test = { .tick_rate = 60,
            .ticks = 600,
            .players = DEFAULT_SYNCTEST_PLAYERS,
            .depth = DEFAULT_SYNCTEST_DEPTH,
            .seed = 1 } };
    const Option options[] = {
        GAME_OPTION(it.files),
        SCENE_OPTIONS(it.files),
        PARAMETERS_OPTION(it.backend),
        TICKET_OPTION(it.backend),
        TICK_RATE_OPTION(it.test.tick_rate),
        { "ticks", "N", "How many ticks to play", .whole = &it.test.ticks, .min = 1, .max = 1e8 },
        { "players", "N", "How many bots play, if the game takes so many", .whole = &it.test.players,
            .max = RTK_MAX_PLAYERS },
        { "depth", "N", "The most ticks to roll back", .whole = &it.test.depth, .min = 1, .max = MAX_SYNCTEST_DEPTH },
        { "allow-statics", NULL, "Let the game write to static variables, such as scratch space or coverage counters",
            .flag = &it.allows_statics },
        { "seed", "N", "For the bots and the match", .seed = &it.test.seed },
        JSON_OPTION(&it.as_json),
    };
    const CommandLine command = { PROGRAM,
        "Plays a game with bots, rolling back on every tick and running the same ticks again. If one comes out "
        "differently, it names the tick and the field, and the exit status is 1. So it is if the game writes to a "
        "static "
        "variable, or makes a call that fails.",
        .options = options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    SyncResult result = { 0 };
    ModuleImage image = { 0 };
    bool has_run = run(&it, &image, &result, &error);
    module_image_close(&image);
    game_files_close(&it.files);
    if (!has_run)
        return report_error(command.name, &error);
    print_failures(command.name, &result.failures);
    if (it.as_json)
        print_json(json_of_result(&result));
    else
        print_result(&result);
    ARRAY_FREE(result.failures);
    return result.is_ok ? 0 : EXIT_DIFFERENCE;
}
