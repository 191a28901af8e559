/* The REST API of Agones' SDK server, which runs beside the daemon in its pod. Everything here blocks. */
#pragma once

#include "proto/link/udp.h"

#include <stdatomic.h>

/* Agones has more. The first three are those that the daemon tells apart from them. */
typedef enum { AGONES_STARTING, AGONES_READY, AGONES_ALLOCATED, AGONES_OTHER } AgonesState;

typedef struct {
    AgonesState state;
    char last_allocated[48]; /* it changes with each allocation */
    AddressText address; /* for players; "" until it has a numeric one */
    uint32_t health_period_seconds;
    bool has_rooms;
    int32_t rooms, capacity;
} GameServer;

/* What to tell it, in this order, before the GameServer is read. */
typedef struct {
    bool is_healthy;
    bool sets_capacity; /* which cuts the count down to that */
    int32_t capacity;
    int32_t rooms_change; /* never a new count, which would overwrite an allocation that was made meanwhile */
    const char* state_path; /* "/ready", "/allocate" or NULL */
} Errand;

typedef struct {
    uint16_t port;
    Errand errand;
    atomic_bool is_called_off;

    rtk_error error; /* the first, unless its code is RTK_OK */
    rtk_error_code counter_outcome; /* after RTK_ERROR_NETWORK, nobody knows whether the change was made */
    bool has_asked_for_state, has_read;
    GameServer found;
} Visit;

/* The caller fills in the first part, and zeroes the rest. A call that fails does not prevent the next. */
void sidecar_visit(Visit* visit);

bool sidecar_shut_down(uint16_t port, rtk_error* error);
