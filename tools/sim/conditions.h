/* What a bad link does to the datagrams that cross it. */
#pragma once

#include "box2d/base/random.h"

enum {
    UDP_IP_HEADER_BYTES = 28,
    DEFAULT_QUEUE_MS = 200,
    DEFAULT_SPIKE_LENGTH_MS = 200,
    REORDER_HOLD_MS = 70, /* more than a tick at the lowest rate */
};

/* Each applies to each direction by itself. Zero turns a fault off, or stands for the default where there is one. */
typedef struct {
    double rtt_ms;
    double jitter_ms; /* a trip takes half the round trip, give or take up to this; so datagrams overtake each other */
    double loss_percent;
    double loss_burst; /* the mean run of losses, in datagrams; runs are longer if loss_percent needs them to be */
    double duplicate_percent;
    double reorder_percent; /* these take REORDER_HOLD_MS longer than the slowest of the others */

    /* Thousands of bits a second, headers included. What would have to wait longer than queue_ms is dropped. */
    double down_kbits, up_kbits, queue_ms;

    /* These go by when a datagram is sent, and first come when the link is one period old. */
    double spike_ms, spike_length_ms, spike_every_ms;
    double outage_ms, outage_every_ms;
} Conditions;

/* One direction of one link. */
typedef struct {
    bool is_upward; /* towards the server */
    uint64_t opened_us;
    bool was_last_lost;
    double queue_empties_us;
} Path;

typedef struct {
    bool is_lost, is_queue_full, is_duplicated; /* a full queue is one cause of loss */
    uint64_t arrives_us, duplicate_arrives_us;
} Fate;

/* Decides what becomes of a datagram that is sent now. */
Fate path_carry(Path* path, const Conditions* conditions, Random* random, uint64_t now_us, size_t size);
