#include "tests/fuzz/harness/puppet.h"

void puppet_send_raw(const Puppet* puppet, Slice datagram)
{
    puppet->host->transport.send(puppet->host, &puppet->peer, datagram.bytes, datagram.size);
}

void puppet_send_sealed(const Puppet* puppet, Slice flags_and_payload)
{
    if (!puppet->connection)
        return;
    Seal* seal = &puppet->connection->seal;
    uint8_t datagram[RTK_MAX_DATAGRAM_BYTES], flags = take_byte(&flags_and_payload);
    size_t size = MIN(flags_and_payload.size, (size_t)ENET_MTU);
    memcpy(datagram + SEAL_HEADER_BYTES, flags_and_payload.bytes, size);
    seal->sent_count += flags & SEAL_FAR_AHEAD ? REPLAY_WINDOW + 1 : 0;
    seal->sent_count -= flags & SEAL_FAR_BEHIND ? REPLAY_WINDOW - 1 : 0;
    size = seal_datagram(seal, (SealedKind)(flags & SEAL_KIND_BITS), datagram, size);
    datagram[size - 1] ^= flags & SEAL_DAMAGED;
    for (int copies = flags & SEAL_TWICE ? 2 : 1; copies > 0; copies--)
        puppet_send_raw(puppet, (Slice) { datagram, size });
}

void puppet_send_message(const Puppet* puppet, Channel channel, Slice message)
{
    if (puppet->connection)
        connection_send(puppet->connection, channel, message.bytes, MIN(message.size, (size_t)MAX_MESSAGE_BYTES));
    puppet_flush(puppet);
}

void puppet_hear(const Puppet* puppet, const rtk_address* from, Slice datagram)
{
    if (!puppet->connection || puppet->is_mute)
        return;
    connection_receive(puppet->connection, puppet->host->network->now_us, from, datagram.bytes, datagram.size);
    for (Message ignored; connection_next_message(puppet->connection, &ignored);)
        continue;
}

void puppet_flush(const Puppet* puppet)
{
    if (puppet->connection && !puppet->is_mute)
        connection_flush(puppet->connection, puppet->host->network->now_us);
}

uint64_t take_wait_us(Slice* rest, Network* network)
{
    enum { FIRST_LEAP = 248 };
    uint32_t amount = take_byte(rest);
    network->now_us += amount >= FIRST_LEAP ? (uint64_t)1000000 << (amount - FIRST_LEAP) : 0;
    return amount >= FIRST_LEAP ? 0 : 1000 * amount;
}
