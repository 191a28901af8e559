#include "client/destination.h"

#include <stdio.h>

static void send_to_all(void* context, const rtk_address* unused, const void* datagram, size_t size)
{
    (void)unused;
    Destination* destination = context;
    for (uint32_t i = destination->first; i < destination->end; i++)
        destination->sockets[i].transport.send(&destination->sockets[i], &destination->addresses[i], datagram, size);
}

static bool receive_from_any(void* context, rtk_address* from, void* buffer, size_t* size)
{
    Destination* destination = context;
    for (uint32_t i = destination->first; i < destination->end; i++)
        if (destination->sockets[i].transport.receive(&destination->sockets[i], from, buffer, size)) {
            destination->last_heard = i;
            return true;
        }
    return false;
}

bool destination_open(Destination* destination, const char* text, bool may_look_up, rtk_error* error)
{
    rtk_address found[MAX_SERVER_ADDRESSES];
    rtk_error last_failure;
    *destination = (Destination) { .transport = { destination, send_to_all, .receive = receive_from_any } };
    (void)snprintf(destination->name, sizeof destination->name, "%s", text);
    uint32_t count = udp_find_addresses(text, DEFAULT_PORT, may_look_up, found, MAX_SERVER_ADDRESSES, &last_failure);
    for (uint32_t i = 0; i < count; i++)
        if (udp_open_towards(&destination->sockets[destination->end], &found[i], &last_failure))
            destination->addresses[destination->end++] = found[i];
    if (destination->end == 0 && error)
        *error = last_failure;
    return destination->end > 0;
}

void destination_close(Destination* destination)
{
    for (; destination->first < destination->end; destination->first++)
        udp_close(&destination->sockets[destination->first]);
}

void destination_settle(Destination* destination)
{
    while (destination->first < destination->last_heard)
        udp_close(&destination->sockets[destination->first++]);
    while (destination->end > destination->last_heard + 1)
        udp_close(&destination->sockets[--destination->end]);
}
