#include "proto/link/udp.h"
#include "server/cli/backend_options.h"
#include "server/cli/game_files.h"
#include "server/cli/game_watch.h"
#include "server/cli/keys.h"
#include "server/daemon/clock.h"
#include "tools/cli/client_options.h"
#include "tools/cli/commands.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/open_files.h"
#include "tools/sim/autopilot.h"

#include <inttypes.h>
#include <retick/client.h>
#include <time.h>
#include <unistd.h>

enum { FRAME_US = 8333, MAX_BOTS = 8192 };

typedef struct {
    GameFiles files;
    const char *address, *match, *key_path, *token;
    BackendOptions backend;
    ClientOptions client;
    uint32_t players, count, match_count; /* the count includes spectators */
    double seconds;
    bool as_json;
} BotOptions;

typedef struct {
    uint32_t connected, finished; /* the second saw their match end */
    uint64_t fewest_ticks, hash_mismatches, rollbacks;
    double rtt_ms;
    rtk_error first_error;
} BotReport;

/* As a backend would. Two runs must not take each other's seats, so accounts have the process's id in them. */
static void make_token(const KeyRing* keys, const char* match, const char* ticket, uint32_t number, char* token)
{
    char account[32];
    (void)snprintf(account, sizeof account, "bot-%d-%u", (int)getpid(), number);
    Claims claims = claims_of(match, account, ticket, (uint64_t)time(NULL) + DEFAULT_TOKEN_SECONDS);
    token_write(&keys->keys[0], &claims, token);
}

static bool check_entry(const BotOptions* options, KeyRing* keys, rtk_error* error)
{
    if (options->token && (options->key_path || options->count > 1))
        return FAIL(error, RTK_ERROR_ARGUMENT, "a --token lets in one bot; give --count 1, or --key alone");
    if (options->backend.ticket_json && !options->key_path)
        return FAIL(error, RTK_ERROR_ARGUMENT, "a --ticket travels in a token, so it needs the server's --key");
    return !options->key_path || keys_read_file(options->key_path, keys, error);
}

static bool open_bots(const BotOptions* options, rtk_client** bots, rtk_error* error)
{
    rtk_address address;
    KeyRing keys;
    if (!check_entry(options, &keys, error)
        || !udp_parse_address(options->address, DEFAULT_PORT, true, &address, error))
        return false;
    allow_many_files();
    AddressText numeric = udp_format_address(&address);
    uint32_t seats = options->files.schema->rules->max_players;
    uint32_t match_count = options->match_count ? options->match_count : (options->players + seats - 1) / seats;
    for (uint32_t i = 0; i < options->count; i++) {
        char match[256], token[TOKEN_TEXT_BYTES];
        (void)snprintf(
            match, sizeof match, match_count > 1 ? "%.200s-%u" : "%.200s", options->match, 1 + i % match_count);
        rtk_client_desc desc = client_options_desc(&options->client, i, options->players);
        desc.game = options->files.game;
        desc.address = numeric.text;
        desc.match = options->token ? NULL : match;
        desc.token = options->key_path ? token : options->token;
        if (options->key_path)
            make_token(&keys, match, options->backend.ticket_json, i, token);
        desc.game_hash = options->files.module_hash;
        bots[i] = rtk_client_open(&desc, error);
        if (!bots[i])
            return false;
    }
    return true;
}

static void play(const BotOptions* options, rtk_client** bots, BotReport* report)
{
    uint64_t end_us = options->seconds > 0 ? monotonic_us() + (uint64_t)(options->seconds * 1e6) : UINT64_MAX;
    Autopilot* autopilots = memory_zeroed(options->count * sizeof *autopilots);
    for (uint32_t i = 0; i < options->count; i++)
        autopilots[i].seed = i;
    for (uint32_t closed = 0; closed < options->count && !is_interrupted() && monotonic_us() < end_us;) {
        uint64_t next_us = monotonic_us() + FRAME_US;
        closed = report->connected = 0;
        for (uint32_t i = 0; i < options->count; i++) {
            Input input = autopilot_play(&autopilots[i], bots[i]);
            rtk_client_state state = rtk_client_update(bots[i], monotonic_us(), &input);
            closed += state == RTK_CLOSED;
            report->connected += state == RTK_PLAYING;
        }
        sleep_until(next_us);
    }
    memory_free(autopilots);
    report->fewest_ticks = UINT64_MAX;
    for (uint32_t i = 0; i < options->count; i++) {
        rtk_client_stats stats = rtk_client_get_stats(bots[i]);
        report->fewest_ticks = MIN(report->fewest_ticks, i < options->players ? stats.ticks_played : UINT64_MAX);
        report->hash_mismatches += stats.hash_mismatches;
        report->rollbacks += stats.rollbacks;
        report->rtt_ms += (double)stats.rtt_ms / options->count;
        report->finished += rtk_client_error(bots[i])->code == RTK_ENDED;
        if (report->first_error.code == RTK_OK && rtk_client_error(bots[i])->code != RTK_ENDED)
            report->first_error = *rtk_client_error(bots[i]);
    }
}

static int print_report(const BotOptions* options, BotReport* report)
{
    if (options->as_json)
        print_json(json_pack("{s:I, s:I, s:I, s:I, s:f}", "connected", (json_int_t)report->connected, "ticks",
            (json_int_t)report->fewest_ticks, "hash_mismatches", (json_int_t)report->hash_mismatches, "rollbacks",
            (json_int_t)report->rollbacks, "rtt_ms", report->rtt_ms));
    else
        printf("%u of %u bots connected at the end; each played at least %" PRIu64 " ticks; %" PRIu64
               " hash mismatches\n",
            report->connected, options->count, report->fewest_ticks, report->hash_mismatches);
    print_failures("retick bots", game_watch_failures());
    if (report->finished > 0)
        (void)fprintf(stderr, "retick bots: %u played until their match ended\n", report->finished);
    if (report->hash_mismatches > 0)
        return EXIT_DIFFERENCE;
    if (report->connected + report->finished == options->count || is_interrupted())
        return 0;
    if (report->first_error.code == RTK_OK)
        error_set(&report->first_error, RTK_ERROR_NETWORK,
            "time ran out before they had joined; is retickd running at %s?", options->address);
    error_locate(&report->first_error, "%u of %u bots are not playing",
        options->count - report->connected - report->finished, options->count);
    return report_error("retick bots", &report->first_error);
}

int command_bots(int argc, char** argv)
{
    BotOptions it = { .files = { DEFAULT_GAME, .needs_no_scene = true },
        .match = "default",
        .client.mode = "thin",
        .players = 4,
        .seconds = 10 };
    const Option options[] = {
        GAME_OPTION(it.files),
        { "count", "N", "How many bots play", .whole = &it.players, .min = 1, .max = MAX_BOTS },
        CLIENT_OPTIONS(it.client),
        { "seconds", "S", "How long they play; 0 for until Ctrl-C", .number = &it.seconds, .max = 1e7 },
        { "match", "NAME", "The match to join", .text = &it.match },
        { "matches", "N", "Spread them over NAME-1 to NAME-N; by default over as few matches as will hold them",
            .whole = &it.match_count, .min = 1, .max = MAX_BOTS },
        { "key", "FILE", "The server's, to make each a connect token with", .text = &it.key_path },
        { "token", "TOKEN", "A connect token for one bot, which names its match", .text = &it.token },
        TICKET_OPTION(it.backend),
        JSON_OPTION(&it.as_json),
    };
    const CommandLine command = { "retick bots",
        "Plays on a running retickd over UDP, through the same library that games use. The exit status is 1 if a bot "
        "found "
        "a hash mismatch, and 2 if one could not join or stay. For a match with parameters, make it first with retick "
        "ctl create.\vExample: retick bots 127.0.0.1:7777 --count 16 "
        "--matches 2",
        "HOST:PORT", &it.address, options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    BotReport report = { 0 };
    it.count = it.players + it.client.spectators;
    rtk_client** bots = memory_zeroed(it.count * sizeof(rtk_client*));
    bool is_ready = game_files_open(&it.files, &error) && client_options_check(&it.client, it.files.game, &error)
        && backend_options_read(&it.backend, it.files.game, &error) && open_bots(&it, bots, &error);
    catch_interrupts();
    game_watch_start(command.name);
    if (is_ready)
        play(&it, bots, &report);
    for (uint32_t i = 0; i < it.count; i++)
        rtk_client_close(bots[i]);
    memory_free(bots);
    game_files_close(&it.files);
    return is_ready ? print_report(&it, &report) : report_error(command.name, &error);
}
