/* What a bad link does to the datagrams that cross it. */
#pragma once

#include "box2d/base/random.h"

#include <retick/host.h>

enum {
    UDP_IP_HEADER_BYTES = 28,
    DEFAULT_QUEUE_MS = 200,
    DEFAULT_SPIKE_LENGTH_MS = 200,
    REORDER_HOLD_MS = 70, /* more than a tick at the lowest rate */
};

typedef rtk_link_conditions Conditions;

bool conditions_check(const Conditions* conditions, rtk_error* error);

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
