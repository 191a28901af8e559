/* The first half of the server's handshake, which keeps nothing for a caller. It lets through the hellos that come from
 * a real address, and have a token if one is needed. */
#pragma once

#include "proto/link/handshake.h"

typedef struct {
    const rtk_transport* transport;
    const KeyRing* keys; /* NULL if it takes no tokens */
    bool needs_token;
    uint8_t cookie_key[KEY_BYTES];
} Gate;

bool gate_init(Gate* gate, const rtk_transport* transport, const KeyRing* keys, bool needs_token, rtk_error* error);

/* Answers it, or else fills in the hello and sets `has_passed`. */
Drop gate_receive(const Gate* gate, uint64_t now_us, const rtk_address* from, const uint8_t* datagram, size_t size,
    Handshake* hello, bool* has_passed);

void gate_refuse(const Gate* gate, const rtk_address* to, const Handshake* hello, Refusal refusal);
