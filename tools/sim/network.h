/* A seeded bad network on a virtual clock. */
#pragma once

#include "box2d/base/memory.h"
#include "box2d/base/random.h"

#include <retick/transport.h>

/* Each applies to every datagram, in each direction. */
typedef struct {
    double rtt_ms;
    double jitter_ms; /* a trip takes half the round trip, give or take up to this; so datagrams overtake each other */
    double loss_percent;
} Conditions;

typedef struct {
    uint64_t arrives_us, order;
    rtk_address from, to;
    uint32_t size;
    uint8_t bytes[RTK_MAX_DATAGRAM_BYTES + 1];
} Datagram;

typedef struct Network Network;

typedef struct {
    Network* network;
    rtk_address address; /* datagrams to any other address are lost, so changing it is a move */
    rtk_transport transport;
    ARRAY(Datagram*) inbox; /* a heap, by time of arrival */
} Host;

struct Network {
    uint64_t now_us;
    Conditions conditions;
    Random random;
    uint64_t sent_count;
    ARRAY(Host*) hosts;

    /* Optional. It sees each datagram as it is sent, may change it, and returns whether it goes on. */
    bool (*tap)(void* context, Datagram* datagram);
    void* tap_context;
};

Host* network_add_host(Network* network);
void network_free(Network* network);

/* UINT64_MAX if nothing is on its way there. */
uint64_t host_next_arrival_us(const Host* host);
