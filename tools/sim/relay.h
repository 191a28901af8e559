/* The virtual network between real sockets: clients talk to the relay as if it were their server. */
#pragma once

#include "proto/link/udp.h"
#include "server/host/network.h"

enum {
    MAX_RELAY_CLIENTS = 256,
    MAX_RELAY_DATAGRAMS = 65536, /* on their way at once */
    RELAY_IDLE_SECONDS = 60, /* of a client's silence, after which its place is free */
};

typedef struct {
    bool is_taken;
    rtk_address address;
    uint64_t heard_us;
    Udp upstream; /* its own, since the server tells clients apart by address */
    Host* host;
} RelayClient;

typedef struct {
    const Udp* front;
    rtk_address server;
    Network network;
    Host* server_host;
    RelayClient clients[MAX_RELAY_CLIENTS];
    uint64_t client_count, refused_datagrams;
} Relay;

/* `front` is the socket that clients send to, and stays the caller's. */
Relay* relay_create(const Udp* front, const rtk_address* server, Conditions conditions, uint64_t seed);
void relay_destroy(Relay* relay);

/* Takes in what has come, and passes on what is due. Returns when to call it again if no socket becomes readable. */
uint64_t relay_advance(Relay* relay, uint64_t now_us);
