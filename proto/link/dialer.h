/* The client's side of the handshake. */
#pragma once

#include "proto/link/handshake.h"

typedef struct {
    const rtk_transport* transport;
    rtk_address server;
    Token token; /* with no connect token, all zeros but for the match */
    KeyPair keys;
    Handshake hello;
    uint8_t connected_key[KEY_BYTES]; /* ours, in the last handshake that succeeded */
    uint64_t next_hello_us;
} Dialer;

bool dialer_init(
    Dialer* dialer, const rtk_transport* transport, const rtk_address* server, const Token* token, rtk_error* error);

/* With new keys. If it `only_wonders`, the server accepts only if it no longer has the last connection. */
void dialer_restart(Dialer* dialer, bool only_wonders);

/* Says hello again if it is time to. */
void dialer_update(Dialer* dialer, uint64_t now_us);

/* Whether a datagram answers its hello, whatever it says. */
bool dialer_is_answered(const Dialer* dialer, const uint8_t* datagram, size_t size);

typedef enum { DIAL_WAITING, DIAL_CONNECTED, DIAL_REFUSED } DialResult;

/* Opens the connection once the server accepts. */
DialResult dialer_receive(
    Dialer* dialer, uint64_t now_us, const uint8_t* datagram, size_t size, Connection* connection, rtk_error* error);
