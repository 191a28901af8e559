#include "tools/bench/timed_match.h"

enum { RTT_MS = 100, JOIN_LIMIT_TICKS = 36000 };

typedef struct {
    Stopwatch watch;
    double server_us; /* in this tick so far */
    uint64_t replayed_ticks;
    Samples ticks, updates, calm_updates, replaying_updates, poses;
} Timer;

static void before_server(void* context)
{
    ((Timer*)context)->watch = stopwatch_start();
}

static void after_server(void* context)
{
    Timer* timer = context;
    timer->server_us += lap_us(timer->watch);
}

static void before_frame(void* context, SimClient* client, Input* input)
{
    (void)input;
    Timer* timer = context;
    timer->replayed_ticks = rtk_client_get_stats(client->client).replayed_ticks;
    timer->watch = stopwatch_start();
}

static void after_frame(void* context, SimClient* client)
{
    Timer* timer = context;
    double update_us = lap_us(timer->watch);
    TIME_INTO(timer->poses, rtk_client_poses(client->client, NULL));
    bool has_replayed = rtk_client_get_stats(client->client).replayed_ticks > timer->replayed_ticks;
    Samples* kind = has_replayed ? &timer->replaying_updates : &timer->calm_updates;
    ARRAY_PUSH(*kind) = update_us;
    ARRAY_PUSH(timer->updates) = update_us;
}

/* NULL takes it off again. */
static void attach(Timer* timer, Sim* sim, SimClient* client)
{
    sim->hook_context = client->hook_context = timer;
    sim->before_server = timer ? before_server : NULL;
    sim->after_server = timer ? after_server : NULL;
    client->before_frame = timer ? before_frame : NULL;
    client->after_frame = timer ? after_frame : NULL;
}

static bool run(
    BenchMatch* match, SimClient* client, uint32_t count, bool ends_on_playing, MatchTimes* times, rtk_error* error)
{
    Timer timer = { 0 };
    bool is_good = true;
    attach(&timer, match->sim, client);
    while (is_good && timer.ticks.count < count && !(ends_on_playing && client->state == RTK_PLAYING)) {
        timer.server_us = 0;
        is_good = bench_match_tick(match, error);
        ARRAY_PUSH(timer.ticks) = timer.server_us;
    }
    attach(NULL, match->sim, client);
    *times = (MatchTimes) { summarise(&timer.ticks), summarise(&timer.updates), summarise(&timer.calm_updates),
        summarise(&timer.replaying_updates), summarise(&timer.poses) };
    return is_good;
}

bool time_ticks(BenchMatch* match, uint32_t count, MatchTimes* times, rtk_error* error)
{
    return run(match, match->sim->clients.items[0], count, false, times, error);
}

bool time_joining(BenchMatch* match, SimClient* client, MatchTimes* times, rtk_error* error)
{
    return run(match, client, JOIN_LIMIT_TICKS, true, times, error)
        && (client->state == RTK_PLAYING
            || FAIL(error, RTK_ERROR_NETWORK, "a client had not joined after %d ticks", JOIN_LIMIT_TICKS));
}

BenchMatchDesc timed_match_desc(const BenchGame* game, uint32_t client_count, rtk_mode mode)
{
    return (BenchMatchDesc) { game, .link.rtt_ms = RTT_MS, .client_kbits = MAX_CLIENT_KBITS,
        .client_count = client_count, .mode = mode };
}

bool start_match(BenchMatch* match, BenchMatchDesc desc, uint32_t settle_ticks, rtk_error* error)
{
    bool is_good = bench_match_open(match, &desc, error) && bench_match_join(match, error);
    for (uint32_t tick = 0; is_good && tick < settle_ticks; tick++)
        is_good = bench_match_tick(match, error);
    return is_good;
}

bool time_match(BenchMatchDesc desc, uint32_t settle_ticks, uint32_t ticks, MatchTimes* times, rtk_error* error)
{
    BenchMatch match;
    bool is_good = start_match(&match, desc, settle_ticks, error) && time_ticks(&match, ticks, times, error);
    bench_match_close(&match);
    return is_good;
}
