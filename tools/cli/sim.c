#include "tools/sim/sim.h"

#include "server/cli/backend_options.h"
#include "server/cli/game_files.h"
#include "server/cli/game_watch.h"
#include "server/cli/match_options.h"
#include "tools/cli/client_options.h"
#include "tools/cli/link_options.h"
#include "tools/cli/sim_report.h"
#include "tools/inspect/module_image.h"
#include "tools/sim/sabotage.h"

#include <limits.h>
#include <math.h>
#include <time.h>

#define MATCH_NAME "sim"

/* For tokens that never leave the process. */
static const KeyRing SIM_KEYS = { .count = 1 };

typedef struct {
    GameFiles files;
    ModuleImage image;
    BackendOptions backend;
    ServerConfig server;
    ClientOptions client;
    Conditions conditions;
    double drift_percent, fps, fps_jitter_percent;
    uint32_t players, ticks, desync_tick;
    const char* record_folder;
    uint64_t seed;
    bool as_json;
} SimOptions;

static void log_trouble(void* context, const char* line)
{
    SimReport* report = context;
    report->has_lost_recordings |= strstr(line, "cannot write ") == line;
    if (strstr(line, " diverged at tick ") || strstr(line, "cannot write ") == line)
        (void)fprintf(stderr, "retick sim: %s\n", line);
}

static void sabotage_and_note_frame(void* report, SimClient* client)
{
    sabotage_view(client);
    sim_report_note_frame(report, client);
}

static void note_final_tick(void* context, const Room* room, uint32_t tick, uint64_t hash)
{
    (void)room;
    SimReport* report = context;
    if (tick <= report->wanted_ticks) {
        report->ticks = tick;
        report->final_hash = hash;
    }
}

/* Goes on a little past the last tick, until no input can change it. A game may end its match before then. */
static bool play(Sim* sim, SimReport* report, rtk_error* error)
{
    while (report->ticks < report->wanted_ticks) {
        sim_run(sim, 1000000 / sim->server->config.tick_rate / 2);
        const Room* room = server_find_room(sim->server, MATCH_NAME);
        if (room && room->last_tick) {
            memcpy(report->outcome, room->outcome, sizeof report->outcome);
            return report->has_ended = true;
        }
        uint32_t closed = 0;
        FOR_EACH (client, sim->clients)
            closed += (*client)->state == RTK_CLOSED;
        if (closed == sim->clients.count)
            return FAIL(error, RTK_ERROR_NETWORK, "no client could stay connected: %s",
                rtk_client_error(sim->clients.items[0]->client)->message);
    }
    return true;
}

static bool is_under_repair(const Sim* sim)
{
    const Room* room = server_find_room(sim->server, MATCH_NAME);
    uint64_t found = 0;
    FOR_EACH (client, sim->clients)
        found += rtk_client_get_stats((*client)->client).hash_mismatches;
    for (uint32_t i = 0; room && i < room->seats.count; i++)
        if (room->seats.items[i]->incident.file)
            return true;
    return found > sim->server->counts.resyncs;
}

/* A desync in the last ticks has yet to be noticed, and its evidence to be handed over. */
static bool await_evidence(Sim* sim, const SimOptions* options, rtk_error* error)
{
    enum { STEP_US = 100000, MOST_STEPS = 600, STEPS_TO_NOTICE = 30 };
    for (int steps = 0; steps < MOST_STEPS
         && (is_under_repair(sim)
             || (options->desync_tick && sim->server->counts.resyncs == 0 && steps < STEPS_TO_NOTICE));
         steps++)
        sim_run(sim, STEP_US);
    return !options->desync_tick || has_sabotage_happened()
        || FAIL(error, RTK_ERROR_ARGUMENT,
            "--inject-desync is %u, but client 0 had not joined by then, or had no body to nudge",
            options->desync_tick);
}

static bool add_client(Sim* sim, const SimOptions* options, SimReport* report, rtk_error* error)
{
    rtk_client_desc desc = client_options_desc(&options->client, sim->clients.count, options->players);
    bool is_sabotaged = options->desync_tick && sim->clients.count == 0;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/client-%u.rtk", options->record_folder ? options->record_folder : "",
        sim->clients.count);
    desc.game = is_sabotaged ? sabotaged_game(options->files.game, options->desync_tick) : NULL;
    desc.match = MATCH_NAME;
    desc.record_path = options->record_folder ? path : NULL;
    desc.game_hash = options->files.module_hash;
    char account[32], token[TOKEN_TEXT_BYTES];
    if (options->backend.ticket_json) {
        (void)snprintf(account, sizeof account, "player-%u", sim->clients.count);
        Claims claims = claims_of(MATCH_NAME, account, options->backend.ticket_json,
            server_utc(&sim->server->config, sim->network.now_us) + MAX_TOKEN_SECONDS);
        token_write(SIM_KEYS.keys, &claims, token);
        desc.token = token;
    }
    SimClient* client = sim_add_client(sim, desc, error);
    if (!client)
        return false;
    client->autopilot.commands_at_random = true;
    client->clock_rate = 1 + options->drift_percent / 100;
    client->frame_us = (uint64_t)lround(1e6 / options->fps);
    client->frame_jitter_percent = options->fps_jitter_percent;
    client->after_frame = is_sabotaged ? sabotage_and_note_frame : sim_report_note_frame;
    client->hook_context = report;
    return true;
}

static bool check_limits(const SimOptions* options, const Rules* rules, rtk_error* error)
{
    if (options->desync_tick > options->ticks)
        return FAIL(error, RTK_ERROR_ARGUMENT, "--inject-desync is %u, but --ticks is only %u", options->desync_tick,
            options->ticks);
    if (options->players > rules->max_players)
        return FAIL(error, RTK_ERROR_ARGUMENT, "--clients is %u, but the game takes at most %u players",
            options->players, rules->max_players);
    return options->client.spectators <= rules->game->max_spectators
        || FAIL(error, RTK_ERROR_ARGUMENT, "--spectators is %u, but the game's max_spectators is %u",
            options->client.spectators, rules->game->max_spectators);
}

static bool simulate(SimOptions* options, SimReport* report, rtk_error* error)
{
    GameFiles* files = &options->files;
    if (!game_files_open(files, error) || !client_options_check(&options->client, files->game, error)
        || !check_limits(options, files->schema->rules, error)
        || !backend_options_read(&options->backend, files->game, error)
        || !module_image_open(&options->image, files->module, error))
        return false;
    options->server.parameters = options->backend.parameters;
    options->server.keys = &SIM_KEYS;
    options->server.schema = files->schema;
    options->server.levels = files->levels;
    options->server.archive = options->record_folder ? archive_open(options->record_folder, error) : NULL;
    if (options->record_folder && !options->server.archive)
        return FAIL_AT(error, "--record");
    options->server.recording_name = "server.rtk";
    options->server.game_hash = files->module_hash;
    options->server.utc_offset_us = (int64_t)time(NULL) * 1000000;
    options->server.log = log_trouble;
    options->server.on_final_tick = note_final_tick;
    options->server.context = report;
    Sim* sim = sim_create(options->server, options->conditions, options->seed, error);
    if (!sim)
        return false;
    bool is_good = true;
    while (is_good && sim->clients.count < options->players + options->client.spectators)
        is_good = add_client(sim, options, report, error);
    is_good = is_good && play(sim, report, error) && await_evidence(sim, options, error);
    sim_report_add_up(report, sim);
    sim_destroy(sim);
    const char* statics = module_changed_variables(&options->image);
    if (statics)
        (void)fprintf(stderr,
            "retick sim: warning: the game wrote to static variables, which a real server and its clients would not "
            "share: %s\n",
            statics);
    return is_good
        && (!report->has_lost_recordings
            || FAIL(error, RTK_ERROR_SYSTEM, "--record: not all could be written in %s", options->record_folder));
}

int command_sim(int argc, char** argv)
{
    SimOptions it = { .files.game_name = DEFAULT_GAME,
        .server = server_defaults(),
        .conditions = LINK_DEFAULTS,
        .fps = 60,
        .client.mode = "thin",
        .players = 4,
        .ticks = 600,
        .seed = 1 };
    const Option options[] = {
        GAME_OPTION(it.files),
        SCENE_OPTIONS(it.files),
        PARAMETERS_OPTION(it.backend),
        TICKET_OPTION(it.backend),
        { "clients", "N", "How many clients play", .whole = &it.players, .min = 1, .max = RTK_MAX_PLAYERS },
        { "ticks", "N", "How long the match lasts", .whole = &it.ticks, .min = 1, .max = 1e8 },
        CLIENT_OPTIONS(it.client),
        MATCH_OPTIONS(it.server),
        LINK_OPTIONS(it.conditions),
        { "drift", "PERCENT", "How much faster the clients' clocks run than the server's; negative for slower",
            .number = &it.drift_percent, .min = -10, .max = 10 },
        { "fps", "N", "The frames that a client draws in a second", .number = &it.fps, .min = 5, .max = 1000 },
        { "fps-jitter", "PERCENT", "A frame's length wanders by up to this much either way",
            .number = &it.fps_jitter_percent, .max = 90 },
        { "record", "DIR", "Write DIR/server.rtk, DIR/client-0.rtk onward, and any incidents",
            .text = &it.record_folder },
        { "inject-desync", "TICK", "Nudge a body on client 0 whenever it simulates this tick", .whole = &it.desync_tick,
            .min = 1, .max = 1e8 },
        { "seed", "N", "For the network, the bots and the match", .seed = &it.seed },
        JSON_OPTION(&it.as_json),
    };
    const CommandLine command = { "retick sim",
        "Runs a server and its clients in one process, on a simulated network and faster than real time. The same "
        "options always give the same result. The exit status is 1 if a client found a hash mismatch, or a call by the "
        "game failed."
        "\vExample: retick sim --clients 8 --rtt 150 --jitter 20 --loss 5",
        .options = options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    SimReport report = { .wanted_ticks = it.ticks, .failures = game_watch_failures() };
    game_watch_start(command.name);
    bool has_run = link_options_check(&it.conditions, &error) && simulate(&it, &report, &error);
    archive_close(it.server.archive);
    module_image_close(&it.image);
    game_files_close(&it.files);
    print_failures(command.name, report.failures);
    if (!has_run)
        return report_error(command.name, &error);
    sim_report_print(&report, it.as_json);
    return report.clients.hash_mismatches > 0 || report.failures->count > 0 ? EXIT_DIFFERENCE : 0;
}
