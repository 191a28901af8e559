#include "tests/fuzz/harness/wiretap.h"

#include <enet/enet.h>

void add_message_as_it_is(Wiretap* tap, Channel channel, Slice message)
{
    seed_add(&tap->seed, channel == CHANNEL_CONTROL ? VERB_CONTROL : VERB_TICKS, message.bytes, message.size);
}

static void add_wait(Wiretap* tap)
{
    enum { LONGEST_MS = 200 };
    while (tap->waited_until_us + 1000 <= tap->scenario.sim->network.now_us) {
        uint8_t wait_ms = (uint8_t)MIN((tap->scenario.sim->network.now_us - tap->waited_until_us) / 1000, LONGEST_MS);
        seed_add(&tap->seed, VERB_WAIT, &wait_ms, sizeof wait_ms);
        tap->waited_until_us += (uint64_t)1000 * wait_ms;
    }
}

static void add_messages(Wiretap* tap, Slice payload)
{
    ENetProtocolHeader header;
    take_bytes(&payload, &header, sizeof header.peerID);
    if (ENET_NET_TO_HOST_16(header.peerID) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME)
        take_bytes(&payload, &header.sentTime, sizeof header.sentTime);
    while (payload.size > 0) {
        ENetProtocol command;
        uint8_t kind = payload.bytes[0] & ENET_PROTOCOL_COMMAND_MASK, message[MAX_MESSAGE_BYTES];
        take_bytes(&payload, &command, enet_protocol_command_size(kind));
        bool is_reliable = kind == ENET_PROTOCOL_COMMAND_SEND_RELIABLE;
        if (!is_reliable && kind != ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED)
            continue;
        size_t size =
            ENET_NET_TO_HOST_16(is_reliable ? command.sendReliable.dataLength : command.sendUnsequenced.dataLength);
        take_bytes(&payload, message, size);
        tap->add_message(tap, (Channel)command.header.channelID, (Slice) { message, size });
    }
}

static bool listen_in(void* context, Datagram* datagram)
{
    Wiretap* tap = context;
    const SimClient* client = tap->scenario.client;
    const Seal* clients = &client->client->uplink.connection.seal;
    Seal seal = { 0 };
    SealedKind kind = SEALED_ENET;
    uint8_t payload[ENET_MTU];
    memcpy(seal.receive_key, tap->is_upward ? clients->send_key : clients->receive_key, KEY_BYTES);
    if ((datagram->sender == client->host) != tap->is_upward
        || seal_open(&seal, datagram->bytes, datagram->size, payload, &kind) != OPENED)
        return true;
    add_wait(tap);
    if (tap->add_message) {
        add_messages(tap, (Slice) { payload, datagram->size - SEAL_BYTES });
    } else {
        seed_add(&tap->seed, VERB_SEALED, &(uint8_t) { (uint8_t)kind }, 1);
        bytes_append(&tap->seed, payload, datagram->size - SEAL_BYTES);
    }
    return true;
}

void wiretap_record(Wiretap* tap, Scenario scenario)
{
    tap->scenario = scenario;
    tap->waited_until_us = scenario.sim->network.now_us;
    scenario.sim->network.tap = listen_in;
    scenario.sim->network.tap_context = tap;
    scenario_play(&tap->scenario);
}
