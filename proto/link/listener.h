/* The server's connections by id, and the second half of its handshake. */
#pragma once

#include "box2d/base/memory.h"
#include "proto/link/gate.h"

enum { MAX_CONNECTIONS = 1 << 16 };

typedef struct {
    Connection connection;
    Handshake hello, accept; /* the second is sent again if it was lost */
    const Key* key; /* that made its token; NULL if it has none */
    uint64_t accepted_at_us;
    void *user, *advice; /* the second is freed with it */
} Caller;

typedef struct {
    Gate gate;
    uint8_t route; /* the top byte of its connection ids, by which a datagram finds its process; never 0 */
    uint32_t limit;
    ARRAY(Caller*) callers; /* NULL where a slot is free */
    uint32_t caller_count;
    Allowance key_exchanges;
} Listener;

/* Closes every connection. */
void listener_free(Listener* listener);

/* Sets `caller` to the one that may now have messages or have closed, if any. */
Drop listener_receive(Listener* listener, uint64_t now_us, const rtk_address* from, const uint8_t* datagram,
    size_t size, Caller** caller);

/* For a hello that has passed a gate. Sets `caller` if it is a new one. */
Drop listener_accept(
    Listener* listener, uint64_t now_us, const rtk_address* from, const Handshake* hello, Caller** caller);

void listener_hang_up(Listener* listener, Caller* caller);
