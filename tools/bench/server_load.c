#include "tools/bench/server_load.h"

#include "proto/link/udp.h"
#include "server/daemon/clock.h"
#include "server/worker/pump.h"
#include "tools/bench/bench_game.h"
#include "tools/bench/stand_in.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum {
    PLAYERS_EACH = 8,
    FIRST_MATCHES = 16,
    MAX_MATCHES = 1000,
    TICK_US = 1000000 / 60,
    SLICES = 16,
    SETTLE_US = 2000000,
    JOIN_LIMIT_US = 30000000
};

typedef struct {
    rtk_mode mode;
    Schema* schema;
    Udp udp;
    AddressText address;
    Pump pump;
    Server* server;
    uint64_t late_ticks;

    /* The clients' thread. */
    StandIn* clients;
    _Atomic uint32_t wanted_clients, playing_clients;
    atomic_bool is_over;
    rtk_error failure;
} Load;

/* ---- The clients ---- */

static bool add_client(Load* load, uint32_t number)
{
    char match[16];
    (void)snprintf(match, sizeof match, "%u", number / PLAYERS_EACH);
    return stand_in_open(&load->clients[number], load->schema,
        &(rtk_client_desc) { .address = load->address.text, .match = match, .mode = load->mode }, &load->failure);
}

/* Their frames are spread over the tick, as those of real players are. */
static void* run_clients(void* context)
{
    Load* load = context;
    uint32_t count = 0, playing = 0;
    bool is_good = true;
    for (uint64_t start_us = monotonic_us(), slice = 0; is_good && !load->is_over; slice++) {
        if (count < load->wanted_clients && slice % 3 == 0)
            is_good = add_client(load, count++);
        for (uint32_t i = slice % SLICES; is_good && i < count; i += SLICES)
            is_good = stand_in_update(&load->clients[i], monotonic_us(), &load->failure);
        while (playing < count && load->clients[playing].latest.is_admitted)
            load->playing_clients = ++playing;
        sleep_until(start_us + (slice + 1) * TICK_US / SLICES);
    }
    load->is_over = true;
    for (uint32_t i = 0; i < count; i++)
        uplink_close(&load->clients[i].uplink);
    return NULL;
}

/* ---- The server ---- */

static void note_lateness(void* context, Activity activity, const char* match, Room* room)
{
    (void)match;
    ((Load*)context)->late_ticks +=
        activity == ACTIVITY_TICK && monotonic_us() > room_next_tick_us(room) + LATENESS_LIMIT_US;
}

static void serve_for(Load* load, uint64_t duration_us)
{
    for (uint64_t end_us = monotonic_us() + duration_us; !load->is_over && monotonic_us() < end_us;) {
        uint64_t next_us = pump_run(&load->pump, load->server), wait_us = next_us - MIN(next_us, monotonic_us());
        ppoll(
            &(struct pollfd) { load->udp.socket, POLLIN, 0 }, 1, &(struct timespec) { 0, (long)wait_us * 1000 }, NULL);
    }
}

typedef struct {
    double match_tick_us;
    bool keeps_up;
} Trial;

static Trial try_matches(Load* load, uint32_t count, double seconds)
{
    const ServerCounts* counts = &load->server->counts;
    load->wanted_clients = count * PLAYERS_EACH;
    for (uint64_t end_us = monotonic_us() + JOIN_LIMIT_US;
         !load->is_over && load->playing_clients < load->wanted_clients && monotonic_us() < end_us;)
        serve_for(load, TICK_US);
    serve_for(load, SETTLE_US);
    const ServerCounts before = *counts;
    uint64_t start_us = thread_time_us();
    load->late_ticks = 0;
    serve_for(load, (uint64_t)(seconds * 1e6));
    uint64_t ticks = MAX(counts->ticks - before.ticks, 1U),
             lost = counts->timeline.lost_inputs - before.timeline.lost_inputs;
    return (Trial) { (double)(thread_time_us() - start_us) / (double)ticks,
        !load->is_over && load->playing_clients == load->wanted_clients && load->late_ticks * 1000 <= ticks
            && lost * 1000 <= ticks * PLAYERS_EACH };
}

/* A tick costs less on a busy core than on one that has idled, so the time is taken anew with each count. One bad spell
 * may be the machine's, so a count gets a second try. */
static void find_capacity(Load* load, double seconds, ServerLoad* result)
{
    *result = (ServerLoad) { 0 };
    for (uint32_t count = FIRST_MATCHES; count <= MAX_MATCHES && !load->is_over;) {
        Trial trial = try_matches(load, count, seconds);
        trial = trial.keeps_up ? trial : try_matches(load, count, seconds);
        if (trial.keeps_up || count == FIRST_MATCHES)
            *result = (ServerLoad) { trial.match_tick_us, trial.keeps_up ? count : 0 };
        if (!trial.keeps_up)
            return;
        count = MAX(count + count / 12 + 1, (uint32_t)(0.75 * TICK_US / trial.match_tick_us));
    }
}

static bool open_server(Load* load, const rtk_game* game, rtk_error* error)
{
    rtk_address address;
    load->schema = schema_create(game, error);
    if (!load->schema || !udp_parse_address("127.0.0.1", 0, false, &address, error)
        || !udp_listen(&load->udp, &address, error))
        return false;
    load->address = udp_format_address(&address);
    pump_init(&load->pump, load->udp.socket);
    ServerConfig config = server_defaults();
    config.schema = load->schema;
    config.transport = &load->pump.transport;
    config.on_activity = note_lateness;
    config.context = load;
    load->server = server_create(&config, error);
    return load->server != NULL;
}

bool bench_server(rtk_mode mode, double seconds, ServerLoad* result, rtk_error* error)
{
    BenchGame game = bench_game(&REFERENCE_SCENES[SCENE_BRAWL], PLAYERS_EACH);
    Load* load = NEW(Load);
    pthread_t thread;
    load->mode = mode;
    load->clients = memory_zeroed((size_t)MAX_MATCHES * PLAYERS_EACH * sizeof(StandIn));
    bool is_good = open_server(load, &game.game, error)
        && (pthread_create(&thread, NULL, run_clients, load) == 0
            || FAIL(error, RTK_ERROR_SYSTEM, "cannot start a thread for the clients"));
    if (is_good) {
        find_capacity(load, seconds, result);
        load->is_over = true;
        pthread_join(thread, NULL);
        is_good = load->failure.code == RTK_OK || FAIL(error, load->failure.code, "%s", load->failure.message);
    }
    server_destroy(load->server, monotonic_us());
    udp_close(&load->udp);
    schema_destroy(load->schema);
    memory_free(load->clients);
    memory_free(load);
    return is_good;
}
