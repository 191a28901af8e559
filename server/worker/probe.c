#include "server/worker/probe.h"

#include "proto/game/migration.h"
#include "server/cli/game_files.h"
#include "server/cli/game_watch.h"
#include "server/daemon/intercom.h"

#include <sys/prctl.h>

enum { TRIAL_TICKS = 10, TRIAL_BOTS = 2 };

static void play_briefly(rtk_match* match)
{
    TickInput input;
    tick_input_init(&input, match->rules);
    for (rtk_player player = 0; player < MIN(match->rules->max_players, (uint32_t)TRIAL_BOTS); player++)
        ARRAY_PUSH(input.notices) = (Notice) { .kind = NOTICE_JOIN_BOT, .player = player };
    for (int tick = 0; tick < TRIAL_TICKS; tick++, input.notices.count = 0)
        match_tick(match, &input);
    tick_input_free(&input);
}

static bool try_out(GameFiles* files, GameFiles* previous, rtk_error* error)
{
    if (!game_files_open(files, error)
        || (previous->game_name
            && !(game_files_open(previous, error)
                && migration_is_possible(previous->schema->rules, files->schema->rules, error))))
        return false;
    rtk_match* match = levels_build(&files->levels, "", files->schema->rules, rtk_world_defaults().tick_rate, error);
    if (!match)
        return false;
    match_begin(match, 1, 2, NULL);
    play_briefly(match);
    match_destroy(match);
    return true;
}

int probe_main(const char* request_text)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    game_watch_start("retickd");
    json_t* request = json_loads(request_text, 0, NULL);
    GameFiles files = { json_text_at(request, "module"), json_string_value(json_object_get(request, "scene")),
        .levels_path = json_string_value(json_object_get(request, "levels")) };
    GameFiles previous = { .game_name = json_string_value(json_object_get(request, "previous")) };
    rtk_error error;
    json_t* answer = try_out(&files, &previous, &error)
        ? json_pack("{s:o, s:I, s:o}", "game", json_of_text(files.game->name), "version",
            (json_int_t)files.game->version, "build", json_of_text(files.game->build ? files.game->build : ""))
        : json_of_error(&error);
    int status = json_dumpfd(answer, INTERCOM_DESCRIPTOR, 0);
    json_decref(answer);
    game_files_close(&files);
    game_files_close(&previous);
    json_decref(request);
    return status != 0;
}
