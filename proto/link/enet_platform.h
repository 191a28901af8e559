/* ENet's platform layer, in place of its sockets, its wall clock and its allocator. ENet's hooks take no context, so
 * each call into ENet is made with this set. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t now_us;
    const uint8_t* incoming; /* for ENet to receive, once */
    size_t incoming_size;

    /* The payload starts SEAL_HEADER_BYTES into a buffer of RTK_MAX_DATAGRAM_BYTES. */
    void (*send)(void* context, uint8_t* buffer, size_t payload_size);
    void* context;
} EnetCall;

extern _Thread_local EnetCall enet_call;

/* For telling ENet's allocations from ours. */
extern _Thread_local uint64_t enet_allocation_count;
