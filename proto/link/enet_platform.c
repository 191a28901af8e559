#include "proto/link/enet_platform.h"

#include "proto/link/connection.h"

#include <enet/enet.h>
#include <string.h>

_Thread_local EnetCall enet_call;
_Thread_local uint64_t enet_allocation_count;

void* enet_malloc(size_t size)
{
    enet_allocation_count++;
    return memory_allocate(size);
}

void enet_free(void* memory)
{
    memory_free(memory);
}

/* ENet takes a time of zero to mean "never". */
enet_uint32 enet_time_get(void)
{
    return (enet_uint32)(enet_call.now_us / 1000) + 1;
}

int enet_socket_send(ENetSocket socket, const ENetAddress* address, const ENetBuffer* buffers, size_t bufferCount)
{
    (void)socket, (void)address;
    uint8_t datagram[RTK_MAX_DATAGRAM_BYTES];
    size_t size = 0;
    for (const ENetBuffer* buffer = buffers; buffer < buffers + bufferCount; buffer++) {
        if (buffer->dataLength > ENET_MTU - size)
            return -1;
        if (buffer->dataLength > 0)
            memcpy(datagram + SEAL_HEADER_BYTES + size, buffer->data, buffer->dataLength);
        size += buffer->dataLength;
    }
    enet_call.send(enet_call.context, datagram, size);
    return (int)size;
}

/* A host has one peer, so ENet is always told the same address. Ours can change without it knowing. */
int enet_socket_receive(ENetSocket socket, ENetAddress* address, ENetBuffer* buffers, size_t bufferCount)
{
    (void)socket, (void)bufferCount;
    size_t size = enet_call.incoming_size;
    if (size > 0)
        memcpy(buffers->data, enet_call.incoming, size);
    *address = (ENetAddress) { 0 };
    enet_call.incoming_size = 0;
    return (int)size;
}

/* The rest has nothing to do without a socket. ENet's own ids need not be secret, since they travel encrypted. */

enet_uint32 enet_host_random_seed(void)
{
    return 0;
}

ENetSocket enet_socket_create(ENetSocketType type)
{
    (void)type;
    return 0;
}

void enet_socket_destroy(ENetSocket socket)
{
    (void)socket;
}

int enet_socket_bind(ENetSocket socket, const ENetAddress* address)
{
    (void)socket, (void)address;
    return 0;
}

int enet_socket_get_address(ENetSocket socket, ENetAddress* address)
{
    (void)socket, (void)address;
    return -1;
}

int enet_socket_set_option(ENetSocket socket, ENetSocketOption option, int value)
{
    (void)socket, (void)option, (void)value;
    return 0;
}

int enet_socket_wait(ENetSocket socket, enet_uint32* condition, enet_uint32 timeout)
{
    (void)socket, (void)timeout;
    *condition = ENET_SOCKET_WAIT_NONE;
    return 0;
}
