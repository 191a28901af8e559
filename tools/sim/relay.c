#include "tools/sim/relay.h"

#include "proto/link/connection.h"

/* So that one busy socket cannot hold up the rest. */
enum { MAX_READS_AT_ONCE = 256 };

static const uint64_t IDLE_US = RELAY_IDLE_SECONDS * (uint64_t)1000000;

Relay* relay_create(const Udp* front, const rtk_address* server, Conditions conditions, uint64_t seed)
{
    Relay* relay = NEW(Relay);
    relay->front = front;
    relay->server = *server;
    relay->network = (Network) { .conditions = conditions, .random = random_stream(seed, 0) };
    relay->server_host = network_add_host(&relay->network);
    for (uint32_t i = 0; i < MAX_RELAY_CLIENTS; i++)
        relay->clients[i].host = network_add_host(&relay->network);
    return relay;
}

void relay_destroy(Relay* relay)
{
    for (uint32_t i = 0; i < MAX_RELAY_CLIENTS; i++)
        udp_close(&relay->clients[i].upstream);
    network_free(&relay->network);
    memory_free(relay);
}

/* NULL if it is new and there is no place or socket for it. */
static RelayClient* find_or_admit(Relay* relay, const rtk_address* address)
{
    RelayClient* vacant = NULL;
    for (RelayClient* client = relay->clients; client < relay->clients + MAX_RELAY_CLIENTS; client++) {
        if (client->is_taken && address_equals(&client->address, address))
            return client;
        if (!client->is_taken && !vacant)
            vacant = client;
    }
    if (!vacant || !udp_open_towards(&vacant->upstream, &relay->server, NULL))
        return NULL;
    vacant->is_taken = true;
    vacant->address = *address;
    host_reset_link(vacant->host);
    relay->client_count++;
    return vacant;
}

static void enter_network(Relay* relay, const Host* from, const Host* to, const Datagram* datagram)
{
    if (relay->network.in_flight_count < MAX_RELAY_DATAGRAMS)
        datagram_send(&from->transport, &to->address, datagram);
    else
        relay->refused_datagrams++;
}

static void hear_clients(Relay* relay)
{
    Datagram datagram;
    for (int reads = 0; reads < MAX_READS_AT_ONCE && datagram_receive(&relay->front->transport, &datagram); reads++) {
        RelayClient* client = find_or_admit(relay, &datagram.from);
        if (!client) {
            relay->refused_datagrams++;
            continue;
        }
        client->heard_us = relay->network.now_us;
        enter_network(relay, client->host, relay->server_host, &datagram);
    }
}

static void deliver_to_server(Relay* relay)
{
    for (Datagram datagram; datagram_receive(&relay->server_host->transport, &datagram);) {
        const RelayClient* client = &relay->clients[host_number(&datagram.from) - 1];
        if (client->is_taken)
            datagram_send(&client->upstream.transport, &relay->server, &datagram);
    }
}

/* Returns when it next needs attention. */
static uint64_t serve_client(Relay* relay, RelayClient* client)
{
    Datagram datagram;
    for (int reads = 0; reads < MAX_READS_AT_ONCE && datagram_receive(&client->upstream.transport, &datagram); reads++)
        if (address_equals(&datagram.from, &relay->server))
            enter_network(relay, relay->server_host, client->host, &datagram);
    while (datagram_receive(&client->host->transport, &datagram))
        datagram_send(&relay->front->transport, &client->address, &datagram);

    uint64_t expires_us = client->heard_us + IDLE_US;
    if (relay->network.now_us < expires_us)
        return MIN(expires_us, host_next_arrival_us(client->host));
    host_empty_inbox(client->host);
    udp_close(&client->upstream);
    client->is_taken = false;
    return UINT64_MAX;
}

uint64_t relay_advance(Relay* relay, uint64_t now_us)
{
    relay->network.now_us = now_us;
    hear_clients(relay);
    deliver_to_server(relay);
    uint64_t next_us = host_next_arrival_us(relay->server_host);
    for (uint32_t i = 0; i < MAX_RELAY_CLIENTS; i++) {
        uint64_t client_us = relay->clients[i].is_taken ? serve_client(relay, &relay->clients[i]) : UINT64_MAX;
        next_us = MIN(next_us, client_us);
    }
    return next_us;
}
