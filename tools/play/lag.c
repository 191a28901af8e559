#include "tools/play/lag.h"

/* So that a flood can neither hold up a frame nor fill the memory. */
enum { MAX_READS_AT_ONCE = 4096, MAX_IN_FLIGHT = 16384 };

bool lag_open(Lag* lag, const char* address, uint64_t now_us, rtk_error* error)
{
    if (!destination_open(&lag->server, address, true, error))
        return false;
    lag->network = (Network) { .now_us = now_us, .random = random_stream(now_us, 0) };
    lag->far = network_add_host(&lag->network);
    lag->near = network_add_host(&lag->network);
    return true;
}

void lag_close(Lag* lag)
{
    network_free(&lag->network);
    destination_close(&lag->server);
    *lag = (Lag) { 0 };
}

void lag_advance(Lag* lag, uint64_t now_us)
{
    const rtk_transport *far = &lag->far->transport, *udp = &lag->server.transport;
    Datagram datagram;
    lag->network.now_us = now_us;
    for (int reads = 0; reads < MAX_READS_AT_ONCE && datagram_receive(udp, &datagram); reads++) {
        destination_settle(&lag->server);
        if (lag->network.in_flight_count < MAX_IN_FLIGHT)
            datagram_send(far, &lag->near->address, &datagram);
    }
    while (datagram_receive(far, &datagram))
        datagram_send(udp, &lag->far->address, &datagram);
}
