#include "server/worker/pump.h"

#include "server/daemon/clock.h"

enum {
    /* An input is of no use before its tick, and to wake for each costs more than to read it. */
    NAP_US = 1000,
    SPELL_US = 4000,
};

void pump_flush(Pump* pump)
{
    /* One that cannot be sent is lost like any other, and the rest still go. */
    for (uint32_t sent = 0; sent < pump->out.count;) {
        int more = sendmmsg(pump->socket, pump->out.headers + sent, pump->out.count - sent, 0);
        sent += (uint32_t)MAX(more, 1);
    }
    pump->out.count = 0;
}

static void queue_datagram(void* context, const rtk_address* to, const void* datagram, size_t size)
{
    Pump* pump = context;
    DatagramBatch* out = &pump->out;
    out->addresses[out->count] = to_socket(to);
    out->headers[out->count].msg_hdr.msg_namelen = to->size;
    out->parts[out->count].iov_len = size;
    memcpy(out->bytes[out->count], datagram, size);
    if (++out->count == BATCH_DATAGRAMS)
        pump_flush(pump);
}

/* A batch that was not full shows that the socket was empty, with no call to be told so. */
static bool refill(Pump* pump)
{
    DatagramBatch* in = &pump->in;
    bool was_last = in->count > 0 && in->count < BATCH_DATAGRAMS;
    for (uint32_t i = 0; i < in->count; i++)
        in->headers[i].msg_hdr.msg_namelen = sizeof(SocketAddress);
    int count = was_last ? 0 : recvmmsg(pump->socket, in->headers, BATCH_DATAGRAMS, 0, NULL);
    in->count = (uint32_t)MAX(count, 0);
    in->taken = 0;
    return count > 0;
}

static bool take_datagram(void* context, rtk_address* from, void* buffer, size_t* size)
{
    DatagramBatch* in = &((Pump*)context)->in;
    if (in->taken == in->count && !refill(context))
        return false;
    uint32_t i = in->taken++;
    *from = from_socket(&in->addresses[i], in->headers[i].msg_hdr.msg_namelen);
    *size = MIN(*size, in->headers[i].msg_len);
    memcpy(buffer, in->bytes[i], *size);
    return true;
}

static void batch_init(DatagramBatch* batch)
{
    batch->count = batch->taken = 0;
    for (uint32_t i = 0; i < BATCH_DATAGRAMS; i++) {
        batch->parts[i] = (struct iovec) { batch->bytes[i], sizeof batch->bytes[i] };
        batch->headers[i].msg_hdr = (struct msghdr) { .msg_name = &batch->addresses[i],
            .msg_namelen = sizeof(SocketAddress),
            .msg_iov = &batch->parts[i],
            .msg_iovlen = 1 };
    }
}

void pump_init(Pump* pump, int socket)
{
    pump->socket = socket;
    pump->transport = (rtk_transport) { pump, queue_datagram, .receive = take_datagram };
    pump->busy_us = 0;
    batch_init(&pump->in);
    batch_init(&pump->out);
}

/* Inputs that have arrived go in before the tick that they are for. */
uint64_t pump_run(Pump* pump, Server* server)
{
    for (uint64_t woke_us = monotonic_us(), end_us = woke_us + SPELL_US;; woke_us = monotonic_us()) {
        server_receive(server, woke_us);
        uint64_t next_us = server_advance(server, monotonic_us());
        pump_flush(pump);
        uint64_t now_us = monotonic_us();
        pump->busy_us += now_us - woke_us;
        if (next_us > now_us + NAP_US || now_us > end_us)
            return next_us;
        if (next_us > now_us)
            sleep_until(next_us);
    }
}
