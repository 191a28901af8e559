/* The client's side of the handshake. */
#pragma once

#include "proto/link/handshake.h"

typedef struct {
    const rtk_transport* transport;
    rtk_address server;
    KeyPair keys;
    Handshake hello;
    uint64_t next_hello_us;
} Dialer;

bool dialer_init(Dialer* dialer, const rtk_transport* transport, const rtk_address* server, rtk_error* error);

/* Says hello again if it is time to. */
void dialer_update(Dialer* dialer, uint64_t now_us);

typedef enum { DIAL_WAITING, DIAL_CONNECTED, DIAL_REFUSED } DialResult;

/* Opens the connection once the server accepts. */
DialResult dialer_receive(
    Dialer* dialer, uint64_t now_us, const uint8_t* datagram, size_t size, Connection* connection, rtk_error* error);
