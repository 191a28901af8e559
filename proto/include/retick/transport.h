/* How datagrams come and go. retick uses UDP unless it is given one of these. */
#ifndef RETICK_TRANSPORT_H
#define RETICK_TRANSPORT_H

#include <retick/base.h>

/* The range of a transport's `mtu`. UDP has the largest. */
#define RTK_MIN_DATAGRAM_BYTES 576
#define RTK_MAX_DATAGRAM_BYTES 1200

/* Whatever names the other end to your transport, such as a relay's user id. retick only copies and compares the first
 * `size` bytes, so one end must always have the same. */
typedef struct rtk_address {
    uint8_t size;
    uint8_t bytes[31];
} rtk_address;

/* Datagrams may be lost, repeated or reordered; retick encrypts them itself. Both functions are called from within
 * your calls to the client or host, and may neither block nor call it. One transport serves one client or host. */
typedef struct rtk_transport {
    void* context;
    void (*send)(void* context, const rtk_address* to, const void* datagram, size_t size);

    /* Returns whether one was waiting. `size` is the buffer's on entry and the datagram's on return; one that does not
     * fit is cut short. */
    bool (*receive)(void* context, rtk_address* from, void* buffer, size_t* size);

    /* The largest datagram that it carries, or 0 for RTK_MAX_DATAGRAM_BYTES. Less than RTK_MIN_DATAGRAM_BYTES is
     * refused. The two ends agree on the smaller of theirs, and no datagram either way exceeds that. */
    uint32_t mtu;
} rtk_transport;

#endif
