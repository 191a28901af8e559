#include "server/host/network.h"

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
    host->network->in_flight_count++;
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
    host->network->in_flight_count--;
    return first;
}

uint32_t host_number(const rtk_address* address)
{
    return load_u32(address->bytes);
}

static Host* find_host(const Network* network, const rtk_address* address)
{
    uint32_t number = host_number(address);
    return number < network->hosts.count && address_equals(&network->hosts.items[number]->address, address)
        ? network->hosts.items[number]
        : NULL;
}

static void count(Traffic* senders, Traffic* receivers, size_t size)
{
    *senders = (Traffic) { senders->datagrams + 1, senders->bytes + size };
    *receivers = (Traffic) { receivers->datagrams + 1, receivers->bytes + size };
}

static Fate cross_link(Host* sender, Host* receiver, size_t size)
{
    Network* network = sender->network;
    bool is_downward = receiver && sender == network->hosts.items[0];
    Host* client = is_downward ? receiver : sender;
    Fate fate = path_carry(is_downward ? &client->down : &client->up,
        client->conditions ? client->conditions : &network->conditions, &network->random, network->now_us, size);
    Flow nowhere = { 0 }, *incoming = receiver ? &receiver->incoming : &nowhere;
    count(&sender->outgoing.sent, &incoming->sent, size);
    if (fate.is_queue_full)
        count(&sender->outgoing.queue_dropped, &incoming->queue_dropped, size);
    return fate;
}

static void post_copy(Host* receiver, const Datagram* datagram, uint64_t arrives_us)
{
    Datagram* copy = memory_allocate(sizeof *copy);
    *copy = *datagram;
    copy->arrives_us = arrives_us;
    push(receiver, copy);
}

static void send_datagram(void* context, const rtk_address* to, const void* bytes, size_t size)
{
    Host* sender = context;
    Network* network = sender->network;
    Datagram datagram = { .order = network->sent_count++, .sender = sender, .from = sender->address, .to = *to };
    datagram.size = (uint32_t)MIN(size, sizeof datagram.bytes);
    memcpy(datagram.bytes, bytes, datagram.size);
    Fate fate = cross_link(sender, find_host(network, to), datagram.size);
    datagram.arrives_us = fate.arrives_us;

    bool goes_on = !network->tap || network->tap(network->tap_context, &datagram);
    Host* receiver = goes_on && !fate.is_lost ? find_host(network, &datagram.to) : NULL;
    if (receiver)
        post_copy(receiver, &datagram, datagram.arrives_us);
    if (receiver && fate.is_duplicated)
        post_copy(receiver, &datagram, fate.duplicate_arrives_us);
}

static bool receive_datagram(void* context, rtk_address* from, void* buffer, size_t* size)
{
    Host* host = context;
    if (host_next_arrival_us(host) > host->network->now_us)
        return false;
    Datagram* datagram = pop(host);
    count(&datagram->sender->outgoing.delivered, &host->incoming.delivered, datagram->size);
    *from = datagram->from;
    *size = MIN(*size, datagram->size);
    memcpy(buffer, datagram->bytes, *size);
    memory_free(datagram);
    return true;
}

bool datagram_receive(const rtk_transport* transport, Datagram* datagram)
{
    size_t size = sizeof datagram->bytes;
    bool has_come = transport->receive(transport->context, &datagram->from, datagram->bytes, &size);
    datagram->size = (uint32_t)size;
    return has_come;
}

void datagram_send(const rtk_transport* transport, const rtk_address* to, const Datagram* datagram)
{
    transport->send(transport->context, to, datagram->bytes, datagram->size);
}

uint64_t host_next_arrival_us(const Host* host)
{
    return host->inbox.count > 0 ? host->inbox.items[0]->arrives_us : UINT64_MAX;
}

void host_reset_link(Host* host)
{
    host->up = (Path) { .is_upward = true, .opened_us = host->network->now_us };
    host->down = (Path) { .opened_us = host->network->now_us };
}

void host_empty_inbox(Host* host)
{
    while (host->inbox.count > 0)
        memory_free(pop(host));
}

void host_unplug(Host* host)
{
    host_empty_inbox(host);
    ARRAY_FREE(host->inbox);
    host->address.size = 0;
    host->conditions = NULL;
}

Host* network_add_host(Network* network)
{
    Host* host = NEW(Host);
    *host = (Host) {
        .network = network, .address.size = 8, .transport = { host, send_datagram, .receive = receive_datagram }
    };
    store_u32(host->address.bytes, network->hosts.count);
    host_reset_link(host);
    ARRAY_PUSH(network->hosts) = host;
    return host;
}

void network_free(Network* network)
{
    FOR_EACH (host, network->hosts) {
        host_empty_inbox(*host);
        ARRAY_FREE((*host)->inbox);
        memory_free(*host);
    }
    ARRAY_FREE(network->hosts);
}
