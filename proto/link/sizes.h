/* What fits in a datagram. */
#pragma once

#include <retick/transport.h>

enum {
    SEAL_HEADER_BYTES = 8,
    SEAL_BYTES = SEAL_HEADER_BYTES + 16,
    ENET_MTU = RTK_MAX_DATAGRAM_BYTES - SEAL_BYTES,
    /* With less room than this around it, ENet would split a message and silently make it reliable. */
    MESSAGE_MARGIN_BYTES = SEAL_BYTES + 28,
    MAX_MESSAGE_BYTES = RTK_MAX_DATAGRAM_BYTES - MESSAGE_MARGIN_BYTES,
    /* What every transport has room for. */
    SURE_MESSAGE_BYTES = RTK_MIN_DATAGRAM_BYTES - MESSAGE_MARGIN_BYTES,
    UDP_HEADER_BYTES = 28, /* with IPv4's */
    /* All that goes around a message that has a datagram to itself. */
    MESSAGE_OVERHEAD_BYTES = UDP_HEADER_BYTES + SEAL_BYTES + 10,
};

/* What a transport's or a handshake's number comes to. */
static inline uint32_t usable_mtu(uint32_t claimed)
{
    if (claimed == 0 || claimed > RTK_MAX_DATAGRAM_BYTES)
        return RTK_MAX_DATAGRAM_BYTES;
    return claimed < RTK_MIN_DATAGRAM_BYTES ? RTK_MIN_DATAGRAM_BYTES : claimed;
}
