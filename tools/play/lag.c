#include "tools/play/lag.h"

#include "proto/link/connection.h"

/* So that a flood can neither hold up a frame nor fill the memory. */
enum { MAX_READS_AT_ONCE = 4096, MAX_IN_FLIGHT = 16384 };

void lag_open(Lag* lag, const rtk_transport* inner, const rtk_address* server, Conditions conditions, uint64_t now_us)
{
    *lag = (Lag) { .network = { .now_us = now_us, .conditions = conditions, .random = random_stream(now_us, 0) },
        .inner = inner,
        .server = *server };
    lag->far = network_add_host(&lag->network);
    lag->near = network_add_host(&lag->network);
}

void lag_close(Lag* lag)
{
    network_free(&lag->network);
    *lag = (Lag) { 0 };
}

void lag_advance(Lag* lag, uint64_t now_us)
{
    const rtk_transport* far = &lag->far->transport;
    Datagram datagram;
    lag->network.now_us = now_us;
    for (int reads = 0; reads < MAX_READS_AT_ONCE && datagram_receive(lag->inner, &datagram); reads++)
        if (address_equals(&datagram.from, &lag->server) && lag->network.in_flight_count < MAX_IN_FLIGHT)
            datagram_send(far, &lag->near->address, &datagram);
    while (datagram_receive(far, &datagram))
        datagram_send(lag->inner, &lag->server, &datagram);
}
