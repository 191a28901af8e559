/* The server's side of the handshake, and its connections by id. */
#pragma once

#include "box2d/base/memory.h"
#include "proto/link/handshake.h"

enum { MAX_CONNECTIONS = 1 << 16 };

typedef struct {
    Connection connection;
    Handshake accept; /* to send again if it was lost */
    uint64_t accepted_at_us;
    void* user;
} Caller;

typedef struct {
    const rtk_transport* transport;
    uint32_t limit;
    uint8_t cookie_key[KEY_BYTES];
    ARRAY(Caller*) callers; /* NULL where a slot is free */
    uint32_t caller_count;
    Allowance key_exchanges;
} Listener;

bool listener_init(Listener* listener, const rtk_transport* transport, uint32_t limit, rtk_error* error);

/* Closes every connection. */
void listener_free(Listener* listener);

/* Sets `caller` to the one that may now have messages or have closed, if any. */
Drop listener_receive(Listener* listener, uint64_t now_us, const rtk_address* from, const uint8_t* datagram,
    size_t size, Caller** caller);

void listener_hang_up(Listener* listener, Caller* caller);
