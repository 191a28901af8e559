#include "box2d/base/error.h"
#include "server/cli/game_files.h"
#include "server/cli/keys.h"
#include "tools/cli/commands.h"

typedef struct {
    const char *key_path, *match, *account, *data, *game_name;
    uint32_t seconds;
    bool only_watches, as_json;
} TokenOptions;

static bool check_ticket(const TokenOptions* it, rtk_error* error)
{
    GameFiles files = { it->game_name, .needs_no_scene = true };
    bool is_good = game_files_open(&files, error)
        && (record_from_text(&files.game->ticket, it->data, &(Input) { 0 }, error) || FAIL_AT(error, "--data"));
    game_files_close(&files);
    return is_good;
}

static bool check_options(const TokenOptions* it, json_t** data, rtk_error* error)
{
    json_error_t syntax;
    if (!it->key_path || !it->account)
        return FAIL(error, RTK_ERROR_ARGUMENT, "--%s is missing", it->key_path ? "account" : "key");
    if (it->game_name && !check_ticket(it, error))
        return false;
    *data = it->data ? json_loads(it->data, JSON_REJECT_DUPLICATES, &syntax) : NULL;
    return *data || !it->data
        || FAIL(error, RTK_ERROR_FORMAT, "--data is not JSON: column %d: %s", syntax.column, syntax.text);
}

static json_t* make_token(const TokenOptions* it, rtk_error* error)
{
    KeyRing keys;
    json_t* data = NULL;
    if (!check_options(it, &data, error))
        return NULL;
    json_t* request = json_pack("{s:o, s:o, s:o*, s:i, s:b}", "match", json_string_nocheck(it->match), "account",
        json_string_nocheck(it->account), "data", data, "seconds", (int)it->seconds, "only_watches", it->only_watches);
    json_t* answer = keys_read_file(it->key_path, &keys, error) ? token_from_request(&keys, request, error) : NULL;
    json_decref(request);
    return answer;
}

int command_token(int argc, char** argv)
{
    TokenOptions it = { .match = "default", .seconds = DEFAULT_TOKEN_SECONDS };
    const Option options[] = {
        { "key", "FILE", "From retick keygen; the first key in it is used", .text = &it.key_path },
        { "match", "NAME", "The match that it is for", .text = &it.match },
        { "account", "ID", "Who it is for; the game can read this", .text = &it.account },
        { "data", "JSON", "An object for the game's ticket, such as a loadout", .text = &it.data },
        { "game", "G", "Check the data against this game's ticket", .text = &it.game_name },
        { "seconds", "S", "How soon it must be used", .whole = &it.seconds, .min = 1, .max = MAX_TOKEN_SECONDS },
        { "only-watches", NULL, "It lets in only a spectator", .flag = &it.only_watches },
        JSON_OPTION(&it.as_json),
    };
    const CommandLine command = { "retick token",
        "Prints a connect token, which is good for one seat in one match on any server that has the key.\v"
        "Example: retick token --key game.key --match final --account 4711 --data '{\"team\": 1}'",
        .options = options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    json_t* answer = make_token(&it, &error);
    if (!answer)
        return report_error(command.name, &error);
    if (it.as_json)
        print_json(json_incref(answer));
    else
        puts(json_text_at(answer, "token"));
    json_decref(answer);
    return 0;
}
