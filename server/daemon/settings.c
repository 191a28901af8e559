#include "server/daemon/settings.h"

#include "proto/link/listener.h"
#include "server/cli/config_file.h"
#include "server/cli/game_files.h"
#include "server/cli/keys.h"
#include "server/cli/listen_options.h"
#include "server/cli/match_options.h"

#include <unistd.h>
#include <uv.h>

/* What the options point into, before it has been checked. */
typedef struct {
    DaemonSettings* settings;
    GameFiles first_game;
    ListenOptions listen;
    const char *config_path, *key_path, *admin, *log_format;
    bool has_no_admin, is_admin_open;
    char section[64];
} Given;

static size_t list_options(Given* given, Option* options)
{
    DaemonSettings* it = given->settings;
    const Option listed[] = {
        { "config", "FILE", "Read options from this file too; flags take precedence", .text = &given->config_path },
        { "check", NULL, "Check the options, games and scenes, and exit", .flag = &it->only_checks },
        GAME_OPTION(given->first_game),
        SCENE_OPTIONS(given->first_game),
        { "watch", NULL, "Reload a game into its running matches whenever its module is rebuilt",
            .flag = &it->watches },
        LISTEN_OPTIONS(given->listen),
        { "key", "FILE", "Let in only those with a connect token made with a key in this file; see retick keygen",
            .text = &given->key_path },
        { "advertise", "HOST:PORT",
            "Where players reach this server, for matches that move here, if not where it listens",
            .text = &it->advertised },
        { "data", "DIR", "The folder for recordings and all else that it keeps, in place of ~/.local/state/retick/PORT",
            .text = &it->data_folder },
        { "no-record", NULL, "Keep no recordings or incidents; matches then do not survive a crash",
            .flag = &it->is_unrecorded },
        { "keep-mb", "N",
            "Delete the oldest recordings, incidents and results when they come to more than this; by default none is "
            "deleted",
            .whole = &it->keep_megabytes, .min = 1, .max = 1e9 },
        MATCH_OPTIONS(it->server),
        { "reconnect-timeout", "SECONDS", "How long a player who lost the connection keeps its slot and body",
            .whole = &it->server.reconnect_seconds, .max = MAX_WAIT_SECONDS },
        { "empty-timeout", "SECONDS", "How long a match outlasts its last player", .whole = &it->server.empty_seconds,
            .max = MAX_WAIT_SECONDS },
        { "workers", "N", "How many processes run matches; one for each core is the default", .whole = &it->workers,
            .min = 1, .max = MAX_WORKERS },
        { "max-load", "PERCENT", "Start no match on a worker that would be busier than this",
            .whole = &it->max_load_percent, .min = 1, .max = 100 },
        { "max-matches", "N", "Refuse to start more matches than this", .whole = &it->server.max_matches, .min = 1,
            .max = MAX_CONNECTIONS },
        { "max-connections", "N", "Refuse more clients than this on one worker", .whole = &it->server.max_connections,
            .min = 1, .max = MAX_CONNECTIONS },
        { "hang-timeout", "MS",
            "Put down a game that spends longer than this in one tick; 0 for never, as under a debugger",
            .whole = &it->hang_ms, .max = 3600000 },
        { "drain-timeout", "SECONDS", "How long matches may go on after SIGTERM", .whole = &it->drain_seconds,
            .max = MAX_WAIT_SECONDS },
        { "admin", "HOST:PORT",
            "Where the admin API and the dashboard listen, in place of the same port number on 127.0.0.1",
            .text = &given->admin },
        { "admin-open", NULL, "Allow an --admin that is not loopback, though it is plain HTTP",
            .flag = &given->is_admin_open },
        { "admin-token-file", "FILE", "Has its bearer token, in place of one that is made in the data folder",
            .text = &it->admin_token_path },
        { "no-admin", NULL, "Serve no admin API", .flag = &given->has_no_admin },
        { "agones", NULL, "Run as an Agones GameServer, whose counter \"rooms\" follows the matches",
            .flag = &it->has_agones },
        { "agones-hold", "SECONDS", "How long an allocated room waits for its match", .whole = &it->agones_hold_seconds,
            .min = 1, .max = MAX_WAIT_SECONDS },
        { "agones-idle", "SECONDS", "Go back from Allocated to Ready after being empty for this long; 0 for never",
            .whole = &it->agones_idle_seconds, .max = MAX_WAIT_SECONDS },
        { "log", "FORMAT", "text or json", .text = &given->log_format },
        { "status", "SECONDS", "How often to show the status line; 0 for never", .whole = &it->status_seconds,
            .max = MAX_WAIT_SECONDS },
    };
    _Static_assert(COUNT_OF(listed) <= MAX_OPTIONS, "they must all be parsed");
    memcpy(options, listed, sizeof listed);
    return COUNT_OF(listed);
}

static Given defaults(DaemonSettings* settings)
{
    *settings = (DaemonSettings) { .server = server_defaults(),
        .workers = MIN(uv_available_parallelism(), (uint32_t)MAX_WORKERS),
        .max_load_percent = 70,
        .hang_ms = 1000,
        .drain_seconds = 600,
        .agones_hold_seconds = 30,
        .agones_idle_seconds = 300,
        .status_seconds = isatty(STDERR_FILENO) ? 1 : 60 };
    return (Given) { settings, .listen = { .host = "127.0.0.1", .port = DEFAULT_PORT }, .log_format = "text" };
}

static void parse_flags(Given* given, int argc, char** argv)
{
    Option options[MAX_OPTIONS];
    const CommandLine command = { "retickd",
        "Serves matches over UDP. A match starts when the admin API makes it, or the first client asks for it by name. "
        "Without --game "
        "it serves " DEFAULT_GAME ". SIGTERM lets matches finish, SIGINT stops at once, and SIGHUP reloads the games."
        "\vTo see it work, run this beside it: retick bots 127.0.0.1:7777 --count 8",
        .options = options, .option_count = list_options(given, options) };
    options_parse(&command, argc, argv);
}

static bool is_one_of(const char* name, const char* const* names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

/* A section [game LABEL] adds a game, and has the keys game, scene and levels. */
static bool take_setting(void* context, const ConfigLine* line, rtk_error* error)
{
    static const char* const paths[] = { "scene", "levels", "key", "data", "admin-token-file", NULL };
    Given* given = context;
    DaemonSettings* settings = given->settings;
    bool is_path = is_one_of(line->name, paths) || (strcmp(line->name, "game") == 0 && names_a_file(line->value));
    const char* value = ARRAY_PUSH(settings->texts) = config_keep_value(line, is_path);
    Option options[MAX_OPTIONS];
    if (!line->section[0])
        return config_set_option(options + 2, list_options(given, options) - 2, line->name, value, error);
    if (strncmp(line->section, "game ", 5) != 0)
        return FAIL(error, RTK_ERROR_ARGUMENT,
            "[%s] is no section; the only kind is [game LABEL], and other options come before any", line->section);
    if (strncmp(given->section, line->section, sizeof given->section - 1) != 0)
        ARRAY_PUSH(settings->games) = (GameSettings) { 0 };
    (void)snprintf(given->section, sizeof given->section, "%s", line->section);
    GameSettings* game = &settings->games.items[settings->games.count - 1];
    const Option keys[] = { { "game", .text = &game->module }, { "scene", .text = &game->scene },
        { "levels", .text = &game->levels } };
    return config_set_option(keys, COUNT_OF(keys), line->name, value, error);
}

static bool settle_games(const Given* given, rtk_error* error)
{
    DaemonSettings* it = given->settings;
    const GameFiles* first = &given->first_game;
    if (first->game_name || first->scene_path || first->levels_path || it->games.count == 0) {
        ARRAY_RESIZE(it->games, it->games.count + 1);
        memmove(it->games.items + 1, it->games.items, (it->games.count - 1) * sizeof *it->games.items);
        it->games.items[0] = (GameSettings) { first->game_name ? first->game_name : DEFAULT_GAME, first->scene_path,
            first->levels_path };
    }
    FOR_EACH (game, it->games)
        if (!game->module)
            return FAIL(error, RTK_ERROR_ARGUMENT, "%s: a [game] section lacks its line game = NAME-OR-PATH",
                given->config_path);
    return it->games.count <= MAX_GAMES || FAIL(error, RTK_ERROR_LIMIT, "a daemon hosts at most %d games", MAX_GAMES);
}

static bool settle_addresses(Given* given, rtk_error* error)
{
    DaemonSettings* it = given->settings;
    rtk_address advertised;
    it->is_open = given->listen.is_open;
    it->has_admin = !given->has_no_admin;
    given->listen.is_guarded = given->key_path != NULL;
    given->listen.other_way = "--key to need tokens, or ";
    if (!listen_options_address(&given->listen, DEFAULT_PORT, &it->address, error))
        return false;
    if (it->advertised && !udp_parse_address(it->advertised, DEFAULT_PORT, false, &advertised, error))
        return FAIL_AT(error, "--advertise");
    if (given->admin && !udp_parse_address(given->admin, DEFAULT_PORT, false, &it->admin_address, error))
        return FAIL_AT(error, "--admin");
    return !given->admin || udp_is_loopback(&it->admin_address) || given->is_admin_open
        || FAIL(error, RTK_ERROR_ARGUMENT,
            "the admin token would cross the network in the clear to %s; add --admin-open if that network is private",
            given->admin);
}

/* --check is run outside the cluster too. */
static bool settle_agones(DaemonSettings* it, rtk_error* error)
{
    const char* text = getenv("AGONES_SDK_HTTP_PORT");
    uint32_t port = 0;
    if (!it->has_agones || it->only_checks)
        return true;
    if (!text)
        return FAIL(error, RTK_ERROR_ARGUMENT, "--agones needs AGONES_SDK_HTTP_PORT, which Agones sets in its pods");
    if (!option_set(&(Option) { "agones", .whole = &port, .min = 1, .max = UINT16_MAX }, text, NULL))
        return FAIL(error, RTK_ERROR_ARGUMENT, "AGONES_SDK_HTTP_PORT is \"%.40s\", which is not a port", text);
    it->agones_port = (uint16_t)port;
    return true;
}

bool settings_read(DaemonSettings* settings, int argc, char** argv, rtk_error* error)
{
    Given given = defaults(settings);
    parse_flags(&given, argc, argv);
    const char* config_path = given.config_path;
    if (config_path) {
        given = defaults(settings);
        if (!config_read(config_path, take_setting, &given, error))
            return false;
        parse_flags(&given, argc, argv);
    }
    settings->logs_json = strcmp(given.log_format, "json") == 0;
    if (!settings->logs_json && strcmp(given.log_format, "text") != 0)
        return FAIL(error, RTK_ERROR_ARGUMENT, "--log is \"%s\", and must be text or json", given.log_format);
    return settle_games(&given, error) && settle_addresses(&given, error) && settle_agones(settings, error)
        && (!given.key_path || keys_read_file(given.key_path, &settings->keys, error));
}

void settings_free(DaemonSettings* settings)
{
    FOR_EACH (text, settings->texts)
        memory_free(*text);
    ARRAY_FREE(settings->texts);
    ARRAY_FREE(settings->games);
}
