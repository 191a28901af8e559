#include "tools/bench/large_world.h"

#include "client/client.h"

enum { SECOND_US = 1000000 };

typedef struct {
    uint64_t sent_us;
    uint32_t size;
} Sending;

/* What one client has been sent, and how much of it in the last second. */
typedef struct {
    ARRAY(Sending) sendings;
    uint32_t first, bytes;
} Meter;

typedef struct {
    BenchMatch match;
    Meter meters[1 + RTK_MAX_PLAYERS]; /* by host */
    uint32_t peak_bytes, worst_stale_ticks, worst_entering_stale_ticks;
    uint64_t frames, near_bodies, stale_ticks;
} Watch;

static bool meter_datagram(void* context, Datagram* datagram)
{
    Watch* watch = context;
    const Sim* sim = watch->match.sim;
    if (datagram->sender != sim->server_host)
        return true;
    Meter* meter = &watch->meters[host_number(&datagram->to)];
    ARRAY_PUSH(meter->sendings) = (Sending) { sim->network.now_us, datagram->size + UDP_IP_HEADER_BYTES };
    meter->bytes += datagram->size + UDP_IP_HEADER_BYTES;
    while (meter->sendings.items[meter->first].sent_us + SECOND_US <= sim->network.now_us)
        meter->bytes -= meter->sendings.items[meter->first++].size;
    watch->peak_bytes = MAX(watch->peak_bytes, meter->bytes);
    return true;
}

/* The last tick at which what the client has of a body was true. 0 if it lacks the body. */
static uint32_t true_until(const Publisher* publisher, const View* view, uint32_t id)
{
    if (RTK_IS_NULL(view_body(view, id)))
        return 0;
    uint32_t heard = tracks_find(&view->tracks, MOTION_STREAM, id)->heard.latest;
    const Track* sent = tracks_find(&publisher->tracks, MOTION_STREAM, id);
    uint32_t back = track_search(sent, heard);
    return back == sent->count ? heard : back == 0 ? publisher->tick : track_version(sent, back - 1)->tick - 1;
}

static void note_staleness(void* context, SimClient* client)
{
    Watch* watch = context;
    if (client->state != RTK_PLAYING)
        return;
    const Network* network = &watch->match.sim->network;
    const Room* room = watch->match.room;
    const Publisher* publisher = &room->publisher;
    const Seat* seat = room->players[rtk_client_player(client->client)];
    const View* view = &client->client->play->predictor->view;
    uint64_t sent_by_us = network->now_us - (uint64_t)(network->conditions.rtt_ms * 500);
    uint32_t due = (uint32_t)((sent_by_us - room->start_us) * room->config->tick_rate / SECOND_US);
    rtk_vec2 eye = seat->sender.holdings.sight.eye.position;
    bool is_entering = due < seat->joined_tick + room->config->tick_rate / 2;
    uint32_t* worst = is_entering ? &watch->worst_entering_stale_ticks : &watch->worst_stale_ticks;
    watch->frames++;
    for (uint32_t id = 0; id < publisher->spots.count; id++) {
        if (vec_length_squared(vec_sub(publisher->spots.items[id].position, eye)) > square(NEAR_METRES)
            || !id_set_has(&publisher->moving, id))
            continue;
        /* Nothing was near the player before it joined. */
        uint32_t until = true_until(publisher, view, id), stale_ticks = due - CLAMP(until, seat->joined_tick, due);
        watch->near_bodies++;
        watch->stale_ticks += stale_ticks;
        *worst = MAX(*worst, stale_ticks);
    }
}

static void sum_up(const Watch* watch, const LargeWorld* world, LargeWorldResult* result)
{
    const Room* room = watch->match.room;
    double tick_ms = 1000.0 / room->config->tick_rate;
    uint32_t moving = 0;
    FOR_EACH_ID (id, &room->publisher.moving)
        moving++;
    result->peak_kbits = watch->peak_bytes * 8 / 1000.0;
    result->worst_stale_ms = watch->worst_stale_ticks * tick_ms;
    result->worst_entering_stale_ms = watch->worst_entering_stale_ticks * tick_ms;
    result->mean_stale_ms = (double)watch->stale_ticks * tick_ms / (double)MAX(watch->near_bodies, 1U);
    result->near_bodies = (double)watch->near_bodies / (double)watch->frames;
    result->moving_percent = 100.0 * moving / (world->body_count + world->player_count);
}

static bool play(Watch* watch, const LargeWorld* world, LargeWorldResult* result, rtk_error* error)
{
    Sim* sim = watch->match.sim;
    sim->network.tap = meter_datagram;
    sim->network.tap_context = watch;
    FOR_EACH (client, sim->clients) {
        (*client)->after_frame = note_staleness;
        (*client)->hook_context = watch;
    }
    uint64_t began_us = sim->network.now_us;
    if (!bench_match_join(&watch->match, error))
        return false;
    result->join_seconds = (double)(sim->network.now_us - began_us) / SECOND_US;
    for (uint32_t tick = 0; tick < world->ticks; tick++)
        if (!bench_match_tick(&watch->match, error))
            return false;
    sum_up(watch, world, result);
    return true;
}

bool bench_large_world(const LargeWorld* world, LargeWorldResult* result, rtk_error* error)
{
    BenchGame game = large_world_game(world->body_count, world->player_count);
    game.game.sight_radius = world->sight_radius;
    BenchMatchDesc desc = { &game, NULL, world->link, world->client_kbits, world->player_count, RTK_THIN, NULL };
    Watch watch = { 0 };
    bool is_good = bench_match_open(&watch.match, &desc, error) && play(&watch, world, result, error);
    bench_match_close(&watch.match);
    for (size_t i = 0; i < COUNT_OF(watch.meters); i++)
        ARRAY_FREE(watch.meters[i].sendings);
    return is_good;
}
