/* What fits in a datagram. */
#pragma once

#include <retick/transport.h>

enum {
    SEAL_HEADER_BYTES = 8,
    SEAL_BYTES = SEAL_HEADER_BYTES + 16,
    ENET_MTU = RTK_MAX_DATAGRAM_BYTES - SEAL_BYTES,
    /* ENet would split a larger message, and silently make it reliable. */
    MAX_MESSAGE_BYTES = ENET_MTU - 28,
    UDP_HEADER_BYTES = 28, /* with IPv4's */
    /* All that goes around a message that has a datagram to itself. */
    MESSAGE_OVERHEAD_BYTES = UDP_HEADER_BYTES + SEAL_BYTES + 10,
};
