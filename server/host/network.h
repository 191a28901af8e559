/* A seeded bad network on a virtual clock. */
#pragma once

#include "box2d/base/memory.h"
#include "server/host/conditions.h"

#include <retick/transport.h>

typedef struct Network Network;
typedef struct Host Host;

typedef struct {
    uint64_t arrives_us, order;
    Host* sender; /* whatever `from` claims */
    rtk_address from, to;
    uint32_t size;
    uint8_t bytes[RTK_MAX_DATAGRAM_BYTES + 1];
} Datagram;

typedef struct {
    uint64_t datagrams, bytes; /* without UDP and IP headers */
} Traffic;

typedef struct {
    Traffic sent, queue_dropped;
    Traffic delivered; /* once it has been read; a duplicate counts again */
} Flow;

/* The first host is the server. Each of the others has a link to it, which all that it sends crosses. */
struct Host {
    Network* network;
    rtk_address address; /* datagrams to any other address are lost, so changing it is a move */
    rtk_transport transport;
    ARRAY(Datagram*) inbox; /* a heap, by time of arrival */
    const Conditions* conditions; /* of its link; NULL for the network's */
    Path up, down;
    Flow outgoing, incoming; /* what it sent, and what was sent to it */
};

struct Network {
    uint64_t now_us;
    Conditions conditions;
    Random random;
    uint64_t sent_count, in_flight_count;
    ARRAY(Host*) hosts;

    /* Optional. It sees each datagram as it is sent, may change it, and returns whether it goes on. */
    bool (*tap)(void* context, Datagram* datagram);
    void* tap_context;
};

Host* network_add_host(Network* network);
void network_free(Network* network);

/* The place in `hosts` that an address stands for. */
uint32_t host_number(const rtk_address* address);

/* As if its link had been opened just now. */
void host_reset_link(Host* host);
void host_empty_inbox(Host* host);

/* Nothing more reaches it. What it has sent still arrives. */
void host_unplug(Host* host);

/* UINT64_MAX if nothing is on its way there. */
uint64_t host_next_arrival_us(const Host* host);

/* For passing datagrams from one transport to another. */
bool datagram_receive(const rtk_transport* transport, Datagram* datagram);
void datagram_send(const rtk_transport* transport, const rtk_address* to, const Datagram* datagram);
