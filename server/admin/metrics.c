/* Prometheus's text format. No label is anyone's text, so there are as many series whatever is played. */
#include "server/admin/admin.h"

#include <inttypes.h>

static void describe(FILE* to, const char* name, const char* type, const char* help)
{
    (void)fprintf(to, "# HELP retick_%s %s\n# TYPE retick_%s %s\n", name, help, name, type);
}

static void write_histogram(FILE* to, const char* name, const char* help, const uint64_t* classes, uint32_t class_count,
    double least, double sum)
{
    uint64_t count = 0;
    describe(to, name, "histogram", help);
    for (uint32_t i = 0; i < class_count; i++) {
        count += classes[i];
        if (i + 1 < class_count)
            (void)fprintf(to, "retick_%s_bucket{le=\"%g\"} %" PRIu64 "\n", name, least * (1 << i), count);
    }
    (void)fprintf(to, "retick_%s_bucket{le=\"+Inf\"} %" PRIu64 "\nretick_%s_sum %.6f\nretick_%s_count %" PRIu64 "\n",
        name, count, name, sum, name, count);
}

static void write_counters(FILE* to, const Supervisor* supervisor, const ServerCounts* counts)
{
    const struct {
        const char *name, *help;
        uint64_t value;
    } counters[] = {
        { "ticks_total", "Ticks run, not counting replays.", counts->ticks },
        { "stalls_total", "Times that a match fell too far behind to catch up.", counts->stalls },
        { "matches_started_total", "Matches started.", counts->matches_started },
        { "matches_taken_up_total", "Matches taken up after a crash or from another daemon.", counts->matches_revived },
        { "matches_closed_total", "Matches that could not go on after a crash.", supervisor->ledger.closures },
        { "game_crashes_total", "Crashes and hangs in a game's code.", supervisor->ledger.crashes },
        { "worker_restarts_total", "Workers that had to be started again.", supervisor->pool.restarts },
        { "inputs_total", "Inputs that players should have given.", counts->timeline.inputs },
        { "inputs_late_total", "Inputs that came after their tick and still counted.", counts->timeline.late_inputs },
        { "inputs_lost_total", "Inputs that came too late or never.", counts->timeline.lost_inputs },
        { "views_refused_total", "View times that a connection's delay could not explain.", counts->views_refused },
        { "desyncs_total", "Hash mismatches that clients reported.", counts->resyncs },
        { "reconnects_total", "Clients that came back to their seats.", counts->reconnects },
        { "refusals_total", "Clients that asked to join and were refused.", counts->refusals },
        { "sent_bytes_total", "UDP payload sent with ticks.", counts->bytes_sent },
        { "received_bytes_total", "UDP payload received.", counts->bytes_received },
    };
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        describe(to, counters[i].name, "counter", counters[i].help);
        (void)fprintf(to, "retick_%s %" PRIu64 "\n", counters[i].name, counters[i].value);
    }
    describe(to, "drops_total", "counter", "Datagrams and messages thrown away.");
    for (Drop drop = DROP_MALFORMED; drop < DROP_REASON_COUNT; drop++)
        (void)fprintf(to, "retick_drops_total{reason=\"%s\"} %" PRIu64 "\n", drop_name(drop), counts->drops[drop]);
}

void answer_with_metrics(Call* call)
{
    const Supervisor* supervisor = call->supervisor;
    Counts counts = supervisor_counts(supervisor);
    char* text = NULL;
    size_t size = 0;
    FILE* to = open_memstream(&text, &size);
    describe(to, "matches", "gauge", "Matches running.");
    (void)fprintf(to, "retick_matches %u\n", ledger_running_count(&supervisor->ledger));
    describe(to, "clients", "gauge", "Players and spectators with a seat.");
    (void)fprintf(to, "retick_clients %u\n", ledger_client_count(&supervisor->ledger));
    describe(to, "worker_load_ratio", "gauge", "The share of a worker's time that its matches take.");
    FOR_EACH (worker, supervisor->pool.workers)
        (void)fprintf(to, "retick_worker_load_ratio{worker=\"%u\"} %.4f\n", worker->number, worker->load);
    write_counters(to, supervisor, &counts.server);
    write_histogram(to, "tick_seconds", "How long a match's tick took, with rollback and sending.",
        counts.tick_time.classes, TIME_CLASSES, LEAST_TIME_CLASS_US / 1e6, (double)counts.tick_time.total_us / 1e6);
    write_histogram(to, "tick_lateness_seconds", "How long after it was due a tick started.", counts.lateness.classes,
        TIME_CLASSES, LEAST_TIME_CLASS_US / 1e6, (double)counts.lateness.total_us / 1e6);
    write_histogram(to, "rollback_depth_ticks", "How many ticks a rollback ran again.", counts.server.timeline.depths,
        DEPTH_CLASSES, 1, (double)counts.server.timeline.replayed_ticks);
    (void)fclose(to);
    call_answer_text(call, 200, "text/plain; version=0.0.4; charset=utf-8", text, size);
    free(text);
}
