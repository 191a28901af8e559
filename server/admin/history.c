#include "server/admin/history.h"

#include "server/daemon/clock.h"

/* More often than a worker reports, so that no match's worst tick is missed. */
enum { LOOKS_PER_SECOND = 4 };

static void end_second(History* history)
{
    const Supervisor* supervisor = history->supervisor;
    const Counts now = supervisor_counts(supervisor), then = history->counts;
    double total_load = 0, worst_load = 0;
    FOR_EACH (worker, supervisor->pool.workers) {
        total_load += worker->load;
        worst_load = MAX(worst_load, worker->load);
    }
    uint64_t ticks = now.server.ticks - then.server.ticks;
    history->seconds[history->second_count++ % HISTORY_SECONDS] = (Second) {
        .matches = ledger_running_count(&supervisor->ledger),
        .clients = ledger_client_count(&supervisor->ledger),
        .mean_load_permille = (uint64_t)(1000 * total_load / MAX(supervisor->pool.workers.count, 1U)),
        .worst_load_permille = (uint64_t)(1000 * worst_load),
        .mean_tick_us = (now.tick_time.total_us - then.tick_time.total_us) / MAX(ticks, 1U),
        .worst_tick_us = history->worst_tick_us,
        .ticks = ticks,
        .sent_bytes = now.server.bytes_sent - then.server.bytes_sent,
        .received_bytes = now.server.bytes_received - then.server.bytes_received,
        .inputs = now.server.timeline.inputs - then.server.timeline.inputs,
        .late_inputs = now.server.timeline.late_inputs - then.server.timeline.late_inputs,
        .lost_inputs = now.server.timeline.lost_inputs - then.server.timeline.lost_inputs,
        .rollbacks = now.server.timeline.rollbacks - then.server.timeline.rollbacks,
        .desyncs = now.server.resyncs - then.server.resyncs,
        .crashes = supervisor->ledger.crashes - history->crashes,
    };
    history->counts = now;
    history->crashes = supervisor->ledger.crashes;
    history->worst_tick_us = 0;
}

static void look(uv_timer_t* timer)
{
    History* history = timer->data;
    FOR_EACH (listing, history->supervisor->ledger.listings)
        if ((*listing)->about)
            history->worst_tick_us = MAX(history->worst_tick_us, (*listing)->worst_tick_us);
    /* By the clock, since on a busy machine the timer comes late, and rates would seem higher than they are. */
    while (history->second_count < (monotonic_us() - history->supervisor->started_us) / 1000000)
        end_second(history);
}

void history_start(History* history, Supervisor* supervisor)
{
    history->supervisor = supervisor;
    uv_timer_init(&supervisor->loop, &history->timer);
    history->timer.data = history;
    uv_timer_start(&history->timer, look, 1000 / LOOKS_PER_SECOND, 1000 / LOOKS_PER_SECOND);
}

#define COLUMN(member)                                                                                                 \
    {                                                                                                                  \
#member, offsetof(Second, member) / sizeof(uint64_t)                                                           \
    }

json_t* json_of_history(const History* history)
{
    static const struct {
        const char* name;
        size_t place;
    } columns[] = { COLUMN(matches), COLUMN(clients), COLUMN(mean_load_permille), COLUMN(worst_load_permille),
        COLUMN(mean_tick_us), COLUMN(worst_tick_us), COLUMN(ticks), COLUMN(sent_bytes), COLUMN(received_bytes),
        COLUMN(inputs), COLUMN(late_inputs), COLUMN(lost_inputs), COLUMN(rollbacks), COLUMN(desyncs), COLUMN(crashes) };
    uint64_t end = history->second_count, first = end - MIN(end, (uint64_t)HISTORY_SECONDS);
    json_t* json = json_object();
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        json_t* values = json_array();
        for (uint64_t second = first; second < end; second++) {
            const uint64_t* members = (const uint64_t*)&history->seconds[second % HISTORY_SECONDS];
            json_array_append_new(values, json_integer((json_int_t)members[columns[i].place]));
        }
        json_object_set_new(json, columns[i].name, values);
    }
    return json;
}
