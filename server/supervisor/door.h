/* The one UDP port. Each process has a socket on it, and the kernel gives a datagram to the one that the top byte of
 * its connection id names. Hellos have zero there, so they come here, and those that pass go on to their match's
 * worker. */
#pragma once

#include "proto/link/gate.h"
#include "proto/link/udp.h"
#include "server/daemon/counts.h"
#include "server/daemon/intercom.h"

typedef struct Supervisor Supervisor;

enum { HOST_BUCKETS = 4096 };

typedef struct {
    rtk_address address;
    ARRAY(Udp) sockets; /* ours, and then each worker's, which stays open while that is restarted */
    uv_poll_t watch;
    Gate gate;
    Allowance hosts[HOST_BUCKETS];
    uint64_t host_seed;
    json_t* spent_tokens; /* when each expires, by its nonce */
    size_t spent_lines; /* in their file */
    Counts counts;
} Door;

/* On failure it leaves errno as the system had it. */
bool door_bind(Supervisor* supervisor, rtk_error* error);

void door_open(Supervisor* supervisor);
void door_free(Door* door);

/* A token stays spent across a restart. */
void door_note_spent(Supervisor* supervisor, const char* nonce, json_int_t expires_utc);
void door_sweep(Supervisor* supervisor);
