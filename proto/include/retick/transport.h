/* How datagrams come and go. retick uses UDP unless it is given one of these. */
#ifndef RETICK_TRANSPORT_H
#define RETICK_TRANSPORT_H

#include <retick/base.h>

#define RTK_MAX_DATAGRAM_BYTES 1200

/* Opaque to retick, which only compares them. */
typedef struct rtk_address {
    uint8_t size;
    uint8_t bytes[31];
} rtk_address;

/* Neither function may block. Datagrams may be lost, repeated or reordered. */
typedef struct rtk_transport {
    void* context;
    void (*send)(void* context, const rtk_address* to, const void* datagram, size_t size);

    /* Returns whether one was waiting. `size` is the buffer's on entry and the datagram's on return; one that does not
     * fit is cut short. */
    bool (*receive)(void* context, rtk_address* from, void* buffer, size_t* size);
} rtk_transport;

#endif
