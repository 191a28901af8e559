#include "tools/sim/network.h"

#include "box2d/base/bytes.h"
#include "proto/link/connection.h"

static bool is_earlier(const Datagram* a, const Datagram* b)
{
    return a->arrives_us != b->arrives_us ? a->arrives_us < b->arrives_us : a->order < b->order;
}

static void push(Host* host, Datagram* datagram)
{
    uint32_t at = host->inbox.count;
    ARRAY_PUSH(host->inbox) = datagram;
    Datagram** heap = host->inbox.items;
    for (; at > 0 && is_earlier(datagram, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = datagram;
}

static Datagram* pop(Host* host)
{
    Datagram **heap = host->inbox.items, *first = heap[0], *last = heap[--host->inbox.count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < host->inbox.count; at = child, child = 2 * at + 1) {
        child += child + 1 < host->inbox.count && is_earlier(heap[child + 1], heap[child]);
        if (!is_earlier(heap[child], last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

/* An address starts with its host's number. */
static Host* find_host(const Network* network, const rtk_address* address)
{
    uint32_t number = load_u32(address->bytes);
    return number < network->hosts.count && address_equals(&network->hosts.items[number]->address, address)
        ? network->hosts.items[number]
        : NULL;
}

static void send_datagram(void* context, const rtk_address* to, const void* bytes, size_t size)
{
    const Host* sender = context;
    Network* network = sender->network;
    const Conditions* conditions = &network->conditions;
    double delay_ms = conditions->rtt_ms / 2 + conditions->jitter_ms * (double)random_between(&network->random, -1, 1);
    bool is_lost = (double)random_between(&network->random, 0, 100) < conditions->loss_percent;

    Datagram* datagram = memory_allocate(sizeof *datagram);
    datagram->arrives_us = network->now_us + (uint64_t)(MAX(delay_ms, 0) * 1000);
    datagram->order = network->sent_count++;
    datagram->from = sender->address;
    datagram->to = *to;
    datagram->size = (uint32_t)MIN(size, sizeof datagram->bytes);
    memcpy(datagram->bytes, bytes, datagram->size);
    bool goes_on = !network->tap || network->tap(network->tap_context, datagram);
    Host* receiver = goes_on && !is_lost ? find_host(network, &datagram->to) : NULL;
    if (receiver)
        push(receiver, datagram);
    else
        memory_free(datagram);
}

static bool receive_datagram(void* context, rtk_address* from, void* buffer, size_t* size)
{
    Host* host = context;
    if (host_next_arrival_us(host) > host->network->now_us)
        return false;
    Datagram* datagram = pop(host);
    *from = datagram->from;
    *size = MIN(*size, datagram->size);
    memcpy(buffer, datagram->bytes, *size);
    memory_free(datagram);
    return true;
}

uint64_t host_next_arrival_us(const Host* host)
{
    return host->inbox.count > 0 ? host->inbox.items[0]->arrives_us : UINT64_MAX;
}

Host* network_add_host(Network* network)
{
    Host* host = NEW(Host);
    *host = (Host) { .network = network, .address.size = 8, .transport = { host, send_datagram, receive_datagram } };
    store_u32(host->address.bytes, network->hosts.count);
    ARRAY_PUSH(network->hosts) = host;
    return host;
}

void network_free(Network* network)
{
    FOR_EACH (host, network->hosts) {
        FOR_EACH (datagram, (*host)->inbox)
            memory_free(*datagram);
        ARRAY_FREE((*host)->inbox);
        memory_free(*host);
    }
    ARRAY_FREE(network->hosts);
}
