#include "tools/cli/sim_report.h"

#include "server/cli/game_watch.h"

#include <inttypes.h>

void sim_report_note_frame(void* context, SimClient* client)
{
    SimReport* report = context;
    uint32_t count = 0;
    const rtk_news* news = rtk_client_news(client->client, &count);
    for (uint32_t i = 0; i < count; i++)
        report->news[news[i].kind]++;
    if (client->state != RTK_PLAYING || rtk_client_player(client->client) == RTK_NOBODY)
        return;
    report->player_frames++;
    report->interpolation_ms += (double)rtk_client_get_stats(client->client).interpolation_ms;
}

void sim_report_add_up(SimReport* report, const Sim* sim)
{
    report->server = sim->server->counts;
    report->tick_rate = sim->server->config.tick_rate;
    report->client_count = sim->clients.count;
    FOR_EACH (client, sim->clients) {
        rtk_client_stats stats = rtk_client_get_stats((*client)->client);
        report->connected += (*client)->state == RTK_PLAYING;
        report->clients.hash_mismatches += stats.hash_mismatches;
        report->has_lost_recordings |= stats.has_recording_failed;
        report->commands += (*client)->autopilot.commands;
        report->clients.rollbacks += stats.rollbacks;
        report->clients.replayed_ticks += stats.replayed_ticks;
        report->clients.corrections += stats.corrections;
        report->clients.ticks_played += stats.ticks_played;
        report->clients.reconnects += stats.reconnects;
        report->clients.bytes_sent += stats.bytes_sent;
        if (report->first_error.code == RTK_OK)
            report->first_error = *rtk_client_error((*client)->client);
    }
}

static double ratio(double part, uint64_t whole)
{
    return whole ? part / (double)whole : 0;
}

typedef struct {
    double lost_percent, late_percent, down_bytes, up_bytes, interpolation_ms;
} Rates;

static Rates rates_of(const SimReport* report)
{
    const TimelineCounts* timeline = &report->server.timeline;
    return (Rates) { ratio(100 * (double)timeline->lost_inputs, timeline->inputs),
        ratio(100 * (double)timeline->late_inputs, timeline->inputs),
        ratio((double)report->server.bytes_sent, report->server.client_ticks),
        ratio((double)report->clients.bytes_sent, report->server.client_ticks),
        ratio(report->interpolation_ms, report->player_frames) };
}

static void print_as_json(const SimReport* report, Rates rates)
{
    const struct {
        const char* name;
        uint64_t value;
    } counts[] = { { "ticks", report->ticks }, { "connected", report->connected },
        { "hash_mismatches", report->clients.hash_mismatches }, { "reconnects", report->clients.reconnects },
        { "server_rollbacks", report->server.timeline.rollbacks },
        { "server_replayed_ticks", report->server.timeline.replayed_ticks },
        { "client_rollbacks", report->clients.rollbacks }, { "client_replayed_ticks", report->clients.replayed_ticks },
        { "client_corrections", report->clients.corrections }, { "views_refused", report->server.views_refused },
        { "commands", report->commands }, { "level_changes", report->server.level_changes },
        { "events_unforeseen", report->news[RTK_NEWS_HAPPENED] },
        { "events_confirmed", report->news[RTK_NEWS_CONFIRMED] },
        { "events_cancelled", report->news[RTK_NEWS_CANCELLED] } };
    json_t* object = json_pack("{s:o, s:f, s:f, s:f, s:f, s:f, s:s*}", "final_hash", json_hash(report->final_hash),
        "inputs_lost_percent", rates.lost_percent, "inputs_late_percent", rates.late_percent, "down_bytes_per_tick",
        rates.down_bytes, "up_bytes_per_tick", rates.up_bytes, "interpolation_ms", rates.interpolation_ms, "outcome",
        report->has_ended ? report->outcome : NULL);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        json_object_set_new(object, counts[i].name, json_integer((json_int_t)counts[i].value));
    json_object_set_new(object, "failed_calls", json_of_failures(report->failures));
    print_json(object);
}

static void print_as_text(const SimReport* report, Rates rates)
{
    const rtk_client_stats* clients = &report->clients;
    const TimelineCounts* timeline = &report->server.timeline;
    double kbits_per_byte = report->tick_rate * 8 / 1000.0;
    printf("clients          %u of %u playing at the end, after %" PRIu64 " reconnects\n", report->connected,
        report->client_count, clients->reconnects);
    if (report->first_error.code != RTK_OK)
        printf("first to close   %s\n", report->first_error.message);
    if (report->has_ended)
        printf("the game ended   %s\n", report->outcome);
    printf("final hash       %016" PRIx64 " at tick %u, after %" PRIu64 " changes of level\n", report->final_hash,
        report->ticks, report->server.level_changes);
    printf("hash mismatches  %" PRIu64 "\n", clients->hash_mismatches);
    printf("inputs           %.3f%% late but in time, %.3f%% lost; %" PRIu64 " view times refused\n",
        rates.late_percent, rates.lost_percent, report->server.views_refused);
    if (report->commands > 0)
        printf("commands         %" PRIu64 " given\n", report->commands);
    printf("for each client  %.0f bytes a tick down (%.0f kbit/s) and %.0f up (%.0f kbit/s), as UDP payload\n",
        rates.down_bytes, rates.down_bytes * kbits_per_byte, rates.up_bytes, rates.up_bytes * kbits_per_byte);
    printf("server rollbacks %" PRIu64 ", of %.1f ticks on average\n", timeline->rollbacks,
        ratio((double)timeline->replayed_ticks, timeline->rollbacks));
    printf("client rollbacks %" PRIu64 ", of %.1f ticks on average\n", clients->rollbacks,
        ratio((double)clients->replayed_ticks, clients->rollbacks));
    printf("corrections      %" PRIu64 " moved a player over 2 cm, which is %.2f a second for each\n",
        clients->corrections, ratio((double)clients->corrections * report->tick_rate, clients->ticks_played));
    printf("others are shown %.0f ms behind a player's own body\n", rates.interpolation_ms);
    printf("events           %" PRIu64 " predicted and confirmed, %" PRIu64 " cancelled, %" PRIu64 " unforeseen\n",
        report->news[RTK_NEWS_CONFIRMED], report->news[RTK_NEWS_CANCELLED], report->news[RTK_NEWS_HAPPENED]);
}

void sim_report_print(const SimReport* report, bool as_json)
{
    (as_json ? print_as_json : print_as_text)(report, rates_of(report));
}
