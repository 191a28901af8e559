/* A client's UDP transport. A name may have several addresses, so it speaks to them all until one has answered. */
#pragma once

#include "proto/link/udp.h"

enum { MAX_SERVER_ADDRESSES = 8 };

typedef struct {
    char name[280]; /* as it was given */
    rtk_address addresses[MAX_SERVER_ADDRESSES];
    Udp sockets[MAX_SERVER_ADDRESSES]; /* one each, since an answer may come from another address than was asked */
    uint32_t first, end; /* of those that are open */
    uint32_t last_heard;
    rtk_transport transport; /* points back here, so this must not move; it ignores the address that it is given */
} Destination;

/* The text is as for udp_find_addresses. It fails only if none of the addresses can have a socket. */
bool destination_open(Destination* destination, const char* text, bool may_look_up, rtk_error* error);
void destination_close(Destination* destination);

/* Keeps only the address that the last datagram was an answer from. */
void destination_settle(Destination* destination);
