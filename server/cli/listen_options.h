/* Where a program listens: on loopback, unless --open allows more. */
#pragma once

#include "proto/link/udp.h"

typedef struct {
    const char* host;
    uint32_t port;
    bool is_open;
    bool is_guarded; /* by tokens, so that it need not be open */
    const char* other_way; /* to guard it, for the error to suggest; or NULL */
} ListenOptions;

// clang-format off
#define LISTEN_OPTIONS(it)                                                                                             \
    { "port", "N", "The UDP port; 0 picks a free one", .whole = &(it).port, .max = UINT16_MAX },                       \
    { "listen", "ADDRESS", "The IPv4 or IPv6 address to listen on, with or without a port", .text = &(it).host },      \
    { "open", NULL, "Let anyone who can reach the address play; needed for any but loopback", .flag = &(it).is_open }
// clang-format on

bool listen_options_address(
    const ListenOptions* options, uint16_t default_port, rtk_address* address, rtk_error* error);
