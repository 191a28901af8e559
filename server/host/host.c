/* A host's life and its clock. */
#include "server/host/host.h"

#include <sodium.h>
#include <stdio.h>
#include <time.h>

enum { START_US = 1000000, MAX_CONNECTIONS_AT_ONCE = 2 * (RTK_MAX_PLAYERS + RTK_MAX_SPECTATORS) };

static void on_end(void* context, Room* room, rtk_error_code code, const char* why)
{
    (void)context;
    rtk_host* host = room->config->tag;
    table_read_at(&room->match->world->tables[RESULT], 0, room->timeline.final_tick, host->result);
    error_set(&host->ending, code, "%s", why);
    error_set(&host->server->no_new_matches, RTK_ERROR_REFUSED, "the host's match is over");
    host->room = NULL;
}

/* Tokens expire by the calendar, however long the match has been paused. */
static int64_t utc_offset_us(const rtk_host* host)
{
    return (int64_t)time(NULL) * 1000000 - (int64_t)host->network.now_us;
}

static bool add_gate(rtk_host* host, const rtk_transport* transport, bool is_local, rtk_error* error)
{
    const KeyRing* keys = is_local ? &host->local_keys : &host->setup.keys;
    return gate_init(&ARRAY_PUSH(host->gates), transport, keys, keys->count > 0 && !is_local, error);
}

static bool listen_on(rtk_host* host, const char* text, rtk_error* error)
{
    rtk_address address;
    if (!udp_parse_address(text, DEFAULT_PORT, false, &address, error) || !udp_listen(&host->udp, &address, error))
        return false;
    host->port = udp_port_of(&address);
    return add_gate(host, &host->udp.transport, false, error);
}

static bool open_gates(rtk_host* host, const rtk_host_desc* desc, rtk_error* error)
{
    host->local_keys = host->setup.keys.count > 0 ? host->setup.keys : (KeyRing) { .count = 1 };
    if (!add_gate(host, &network_add_host(&host->network)->transport, true, error))
        return false;
    if (host->setup.keys.count == 0)
        randombytes_buf(host->local_keys.keys, sizeof(Key));
    uint64_t seed = desc->seed;
    if (seed == 0)
        randombytes_buf(&seed, sizeof seed);
    host->network.random = random_stream(seed, 0);
    return (!desc->listen || listen_on(host, desc->listen, error))
        && (!desc->transport
            || (transport_check(desc->transport, error) && add_gate(host, desc->transport, false, error)));
}

static bool start_match(rtk_host* host, const rtk_host_desc* desc, rtk_error* error)
{
    ServerConfig* config = &host->setup.config;
    if (desc->recordings && !desc->recordings[0])
        return FAIL(error, RTK_ERROR_ARGUMENT, "recordings is an empty path; NULL keeps none");
    config->transport = host->gates.items[0].transport;
    config->seed = desc->seed ? &desc->seed : NULL;
    config->empty_seconds = UINT32_MAX;
    config->max_connections = MAX_CONNECTIONS_AT_ONCE;
    config->utc_offset_us = utc_offset_us(host);
    config->on_end = on_end;
    config->tag = host;
    config->archive = desc->recordings ? archive_open(desc->recordings, error) : NULL;
    host->server = config->archive || !desc->recordings ? server_create(config, error) : NULL;
    host->room =
        host->server ? server_start_room(host->server, host->match_name, config, host->network.now_us, error) : NULL;
    if (!host->room)
        return false;
    error_set(&host->server->no_new_matches, RTK_ERROR_REFUSED, "the host has only the match \"%s\"", host->match_name);
    const char* path = host->room->minutes.file ? archive_path(host->room->minutes.file) : "";
    bytes_append(&host->recording_path, path, strlen(path) + 1);
    return true;
}

static bool take_name(rtk_host* host, const char* name, rtk_error* error)
{
    (void)snprintf(host->match_name, sizeof host->match_name, "%s", name);
    return match_name_check(name, error);
}

rtk_host* rtk_host_open(const rtk_host_desc* desc, rtk_error* error)
{
    STANDARD_FLOAT_MODE;
    rtk_host* host = NEW(rtk_host);
    host->network.now_us = START_US;
    if (host_setup_read(&host->setup, desc, error) && take_name(host, desc->match ? desc->match : "default", error)
        && open_gates(host, desc, error) && start_match(host, desc, error))
        return host;
    rtk_host_close(host);
    return NULL;
}

static void stop_reading(rtk_host* host)
{
    if (!host->is_being_read)
        return;
    host->is_being_read = false;
    match_end_asking(host->room->match);
}

static void end_match(rtk_host* host, rtk_error_code code, const char* why)
{
    STANDARD_FLOAT_MODE;
    stop_reading(host);
    server_end_room(host->server, host->room, host->network.now_us, code, why);
}

void rtk_host_close(rtk_host* host)
{
    if (!host)
        return;
    if (host->room)
        end_match(host, RTK_ERROR_NETWORK, "the host has closed");
    host_cut_off_locals(host);
    server_destroy(host->server, host->network.now_us);
    archive_close(host->setup.config.archive);
    udp_close(&host->udp);
    network_free(&host->network);
    host_setup_free(&host->setup);
    sodium_memzero(&host->local_keys, sizeof host->local_keys);
    ARRAY_FREE(host->gates);
    ARRAY_FREE(host->recording_path);
    memory_free(host);
}

/* The server wakes as a daemon would have during the frame: for each tick, and for each local datagram as it arrives.
 * What came from outside is heard first, so that it is in time for all of those ticks. */
static void run_until(rtk_host* host, uint64_t end_us)
{
    Network* network = &host->network;
    for (;;) {
        FOR_EACH (gate, host->gates)
            server_receive_through(host->server, gate, network->now_us);
        uint64_t wakes_us = server_advance(host->server, network->now_us);
        uint64_t next_us = MIN(wakes_us, host_next_arrival_us(network->hosts.items[0]));
        network->now_us = CLAMP(next_us, network->now_us, end_us);
        if (next_us > end_us)
            return;
    }
}

bool rtk_host_update(rtk_host* host, uint64_t now_us)
{
    STANDARD_FLOAT_MODE;
    if (!host)
        return false;
    uint64_t elapsed_us = host->has_updated && now_us > host->callers_now_us ? now_us - host->callers_now_us : 0;
    host->has_updated = true;
    host->callers_now_us = now_us;
    host->server->config.utc_offset_us = utc_offset_us(host);
    stop_reading(host);
    run_until(host, host->network.now_us + MIN(elapsed_us, (uint64_t)RTK_MAX_HOST_STEP_MS * 1000));
    return host->room != NULL;
}

bool host_is_running(const rtk_host* host, rtk_error* error)
{
    if (!host)
        return FAIL(error, RTK_ERROR_ARGUMENT, "the host is NULL");
    return host->room || FAIL(error, RTK_ERROR_STATE, "the match has ended: %s", host->ending.message);
}

bool rtk_host_end(rtk_host* host, const char* outcome, rtk_error* error)
{
    if (!host_is_running(host, error) || !(outcome || FAIL(error, RTK_ERROR_ARGUMENT, "the outcome is NULL")))
        return false;
    end_match(host, RTK_ENDED, outcome);
    return true;
}
