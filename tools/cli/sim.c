#include "tools/sim/sim.h"

#include "server/cli/game_files.h"
#include "tools/cli/commands.h"
#include "tools/cli/link_options.h"

#include <inttypes.h>
#include <math.h>

#define MATCH_NAME "sim"

typedef struct {
    GameFiles files;
    ServerConfig server;
    Conditions conditions;
    double drift_percent, fps, fps_jitter_percent;
    uint32_t clients, ticks;
    uint64_t seed;
    const char* mode;
    bool as_json;
} SimOptions;

typedef struct {
    uint64_t final_hash;
    uint32_t connected;
    rtk_client_stats clients; /* summed */
    ServerCounts server;
} SimReport;

static const rtk_error* first_client_error(const Sim* sim)
{
    FOR_EACH (client, sim->clients)
        if ((*client)->state == RTK_CLOSED)
            return rtk_client_error((*client)->client);
    return NULL;
}

/* Goes on a little past the last tick, until no input can change it. */
static bool play(Sim* sim, uint32_t ticks, uint64_t* final_hash, rtk_error* error)
{
    for (;;) {
        sim_run(sim, 1000000 / sim->server->config.tick_rate / 2);
        const Room* room = server_find_room(sim->server, MATCH_NAME);
        if (room && timeline_final_tick(&room->timeline) >= ticks) {
            *final_hash = ring_frame(&room->match->world->ring, ticks)->hash;
            return true;
        }
        uint32_t closed = 0;
        FOR_EACH (client, sim->clients)
            closed += (*client)->state == RTK_CLOSED;
        if (closed == sim->clients.count)
            return FAIL(
                error, RTK_ERROR_NETWORK, "no client could stay connected: %s", first_client_error(sim)->message);
    }
}

static void add_up(const Sim* sim, SimReport* report)
{
    report->server = sim->server->counts;
    FOR_EACH (client, sim->clients) {
        rtk_client_stats stats = rtk_client_get_stats((*client)->client);
        report->connected += (*client)->state == RTK_PLAYING;
        report->clients.hash_mismatches += stats.hash_mismatches;
        report->clients.rollbacks += stats.rollbacks;
        report->clients.corrections += stats.corrections;
        report->clients.bytes_sent += stats.bytes_sent;
    }
}

static void log_game_failure(void* context, const char* line)
{
    if (strstr(line, "a call by the game failed"))
        (void)fprintf(stderr, "%s: %s\n", (const char*)context, line);
}

static bool add_client(Sim* sim, const SimOptions* options, rtk_error* error)
{
    SimClient* client = sim_add_client(sim, NULL, MATCH_NAME, error);
    if (!client)
        return false;
    client->clock_rate = 1 + options->drift_percent / 100;
    client->frame_us = (uint64_t)lround(1e6 / options->fps);
    client->frame_jitter_percent = options->fps_jitter_percent;
    return true;
}

static bool simulate(SimOptions* options, SimReport* report, rtk_error* error)
{
    if (strcmp(options->mode, "thin") != 0)
        return FAIL(
            error, RTK_ERROR_ARGUMENT, "--mode is \"%s\", but this version has only thin clients", options->mode);
    if (!game_files_open(&options->files, error))
        return false;
    if (options->clients > options->files.schema->rules->max_players)
        return FAIL(error, RTK_ERROR_ARGUMENT, "--clients is %u, but the game takes at most %u players",
            options->clients, options->files.schema->rules->max_players);
    options->server.schema = options->files.schema;
    options->server.scene = options->files.scene;
    options->server.log = log_game_failure;
    options->server.log_context = "retick sim";
    Sim* sim = sim_create(options->server, options->conditions, options->seed, error);
    if (!sim)
        return false;
    bool is_good = true;
    for (uint32_t i = 0; is_good && i < options->clients; i++)
        is_good = add_client(sim, options, error);
    is_good = is_good && play(sim, options->ticks, &report->final_hash, error);
    add_up(sim, report);
    sim_destroy(sim);
    return is_good;
}

static double ratio(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static void print_report(const SimOptions* options, const SimReport* report)
{
    const TimelineCounts* timeline = &report->server.timeline;
    double lost = 100 * ratio(timeline->lost_inputs, timeline->inputs),
           late = 100 * ratio(timeline->late_inputs, timeline->inputs);
    double down = ratio(report->server.bytes_sent, report->server.states_sent),
           up = ratio(report->clients.bytes_sent, report->server.states_sent);
    if (options->as_json) {
        print_json(json_pack("{s:I, s:I, s:o, s:I, s:f, s:f, s:f, s:f, s:I, s:I, s:I}", "ticks",
            (json_int_t)options->ticks, "connected", (json_int_t)report->connected, "final_hash",
            json_hash(report->final_hash), "hash_mismatches", (json_int_t)report->clients.hash_mismatches,
            "inputs_lost_percent", lost, "inputs_late_percent", late, "down_bytes_per_tick", down, "up_bytes_per_tick",
            up, "server_rollbacks", (json_int_t)timeline->rollbacks, "client_rollbacks",
            (json_int_t)report->clients.rollbacks, "client_corrections", (json_int_t)report->clients.corrections));
        return;
    }
    printf("clients          %u of %u playing at the end\n", report->connected, options->clients);
    printf("final hash       %016" PRIx64 " at tick %u\n", report->final_hash, options->ticks);
    printf("hash mismatches  %" PRIu64 "\n", report->clients.hash_mismatches);
    printf("inputs           %.3f%% late but in time, %.3f%% lost\n", late, lost);
    printf("bytes a tick     %.0f down, %.0f up, for each client\n", down, up);
    printf("rollbacks        %" PRIu64 " on the server; %" PRIu64 " on the clients, of which %" PRIu64
           " moved the player over 2 cm\n",
        timeline->rollbacks, report->clients.rollbacks, report->clients.corrections);
}

int command_sim(int argc, char** argv)
{
    SimOptions it = { .files.game_name = DEFAULT_GAME,
        .server = server_defaults(),
        .conditions = LINK_DEFAULTS,
        .fps = 60,
        .clients = 4,
        .ticks = 600,
        .seed = 1,
        .mode = "thin" };
    const Option options[] = {
        GAME_OPTION(it.files),
        SCENE_OPTION(it.files),
        { "clients", "N", "How many bots play", .whole = &it.clients, .min = 1, .max = RTK_MAX_PLAYERS },
        { "ticks", "N", "How long the match lasts", .whole = &it.ticks, .min = 1, .max = 1e8 },
        { "tick-rate", "HZ", "Ticks a second", .whole = &it.server.tick_rate, .min = RTK_MIN_TICK_RATE,
            .max = RTK_MAX_TICK_RATE },
        { "mode", "MODE", "How clients follow the match; thin is the only one so far", .text = &it.mode },
        LINK_OPTIONS(it.conditions),
        { "drift", "PERCENT", "How much faster the clients' clocks run than the server's; negative for slower",
            .number = &it.drift_percent, .min = -10, .max = 10 },
        { "fps", "N", "The frames that a client draws in a second", .number = &it.fps, .min = 5, .max = 1000 },
        { "fps-jitter", "PERCENT", "A frame's length wanders by up to this much either way",
            .number = &it.fps_jitter_percent, .max = 90 },
        { "seed", "N", "For the network, the bots and the match", .seed = &it.seed },
        JSON_OPTION(&it.as_json),
    };
    const CommandLine command = { "retick sim",
        "Runs a server and its clients in one process, on a simulated network and faster than real time. The same "
        "options "
        "always give the same result. The exit status is 1 if a client found a hash mismatch."
        "\vExample: retick sim --clients 8 --rtt 150 --jitter 20 --loss 5",
        .options = options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    SimReport report = { 0 };
    bool has_run = link_options_check(&it.conditions, &error) && simulate(&it, &report, &error);
    game_files_close(&it.files);
    if (!has_run)
        return report_error(command.name, &error);
    print_report(&it, &report);
    return report.clients.hash_mismatches > 0 ? EXIT_DIFFERENCE : 0;
}
