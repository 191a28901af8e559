#include "proto/link/connection.h"

#include "box2d/base/bytes.h"
#include "box2d/base/error.h"
#include "box2d/base/memory.h"
#include "proto/link/enet_platform.h"

#include <enet/enet.h>
#include <sodium.h>

enum {
    /* A client sends at most one datagram a tick, and a burst can follow a stall. */
    CLIENT_DATAGRAMS_PER_SECOND = 600,
    CLIENT_DATAGRAM_BURST = 600,
    /* One datagram can hold hundreds of messages, each of which takes work or asks to be acknowledged. */
    CLIENT_MESSAGES_PER_SECOND = 2000,
    CLIENT_MESSAGE_BURST = 4000,
    /* Messages that ENet holds back, or that wait to be read. Honest ends stay far below these. */
    MAX_HELD_MESSAGES = 256,
    MAX_HELD_BYTES = 64 << 10,
    PROBE_INTERVAL_US = 100000,
    ENET_NEVER_TIMES_OUT_MS = 120000,
    MAX_RESEND_WAIT_MS = 300,
    /* Nobody waits to hear that it arrived, and if it is lost a seat is kept for a player who has left. */
    GOODBYE_COPIES = 3,
    /* It starts each piece of a control message that is too large to go whole. MessagePack never uses it. */
    PIECE_MARK = 0xC1,
};

bool transport_check(const rtk_transport* transport, rtk_error* error)
{
    if (!transport->send || !transport->receive)
        return FAIL(error, RTK_ERROR_ARGUMENT, "a transport needs both send and receive");
    return transport->mtu == 0 || transport->mtu >= RTK_MIN_DATAGRAM_BYTES
        || FAIL(error, RTK_ERROR_LIMIT, "the transport's mtu is %u, and the least is %d", transport->mtu,
            RTK_MIN_DATAGRAM_BYTES);
}

bool address_equals(const rtk_address* a, const rtk_address* b)
{
    return a->size == b->size && a->size <= sizeof a->bytes && memcmp(a->bytes, b->bytes, a->size) == 0;
}

static void send_sealed(
    Connection* connection, const rtk_address* to, SealedKind kind, uint8_t* buffer, size_t payload_size)
{
    size_t size = seal_datagram(&connection->seal, kind, buffer, payload_size);
    for (int copies = connection->is_closing ? GOODBYE_COPIES : 1; copies > 0; copies--) {
        connection->bytes_sent += size;
        connection->datagrams_sent++;
        connection->transport->send(connection->transport->context, to, buffer, size);
    }
}

static void send_for_enet(void* context, uint8_t* buffer, size_t payload_size)
{
    Connection* connection = context;
    /* ENet takes the other end's word for its MTU while it connects, and may pack a datagram before we put that right.
     */
    if (payload_size + SEAL_BYTES <= connection->mtu)
        send_sealed(connection, &connection->address, SEALED_ENET, buffer, payload_size);
}

static ENetPeer* enter_enet(Connection* connection)
{
    enet_call = (EnetCall) { .now_us = connection->now_us, .send = send_for_enet, .context = connection };
    /* The other end can change all of these, and ENet's throttle would drop ticks without a word. */
    ENetPeer* peer = connection->host->peers;
    peer->mtu = connection->mtu - SEAL_BYTES;
    peer->packetThrottle = peer->packetThrottleLimit = ENET_PEER_PACKET_THROTTLE_SCALE;
    peer->packetThrottleDeceleration = peer->incomingBandwidth = 0;
    enet_peer_timeout(peer, 0, ENET_NEVER_TIMES_OUT_MS, ENET_NEVER_TIMES_OUT_MS);
    return peer;
}

void connection_open(Connection* connection, const rtk_transport* transport, const rtk_address* address,
    const Seal* seal, bool is_server, uint32_t their_mtu, uint64_t now_us)
{
    *connection = (Connection) { .transport = transport,
        .address = *address,
        .seal = *seal,
        .is_server = is_server,
        .mtu = MIN(usable_mtu(transport->mtu), usable_mtu(their_mtu)),
        .now_us = now_us,
        .heard_at_us = now_us };
    connection->host = enet_host_create(NULL, 1, CHANNEL_COUNT, 0, 0);
    connection->host->maximumPacketSize = MAX_MESSAGE_BYTES;
    connection->host->maximumWaitingData = MAX_HELD_BYTES;
    enter_enet(connection);
    if (!is_server)
        enet_host_connect(connection->host, &(ENetAddress) { 0 }, CHANNEL_COUNT, 0);
}

void connection_close(Connection* connection)
{
    connection->is_closing = true;
    if (connection->host)
        enet_peer_disconnect_now(enter_enet(connection), 0);
    connection_abandon(connection);
}

void connection_abandon(Connection* connection)
{
    if (!connection->host)
        return;
    enet_packet_destroy(connection->delivered);
    enet_host_destroy(connection->host);
    ARRAY_FREE(connection->pieces);
    sodium_memzero(&connection->seal, sizeof connection->seal);
    connection->delivered = NULL;
    connection->host = NULL;
    connection->state = CONNECTION_CLOSED;
}

/* ENet starts at half a second and doubles its wait on every loss, which makes a join on a lossy link take many
 * seconds. Our reliable messages are few and small, so there is no congestion to back away from. */
static void shorten_resend_waits(ENetPeer* peer)
{
    ENetList* sent = &peer->sentReliableCommands;
    for (ENetListIterator node = enet_list_begin(sent); node != enet_list_end(sent); node = enet_list_next(node)) {
        ENetOutgoingCommand* command = (ENetOutgoingCommand*)node;
        command->roundTripTimeout = MIN(command->roundTripTimeout, (enet_uint32)MAX_RESEND_WAIT_MS);
        peer->nextTimeout = enet_time_get();
    }
}

void connection_flush(Connection* connection, uint64_t now_us)
{
    connection->now_us = now_us;
    if (connection->state == CONNECTION_CLOSED)
        return;
    shorten_resend_waits(enter_enet(connection));
    enet_host_service(connection->host, NULL, 0);
}

/* ENet counts the bytes that it holds back, but not empty messages, nor the table that it makes for a message that
 * claims a million fragments. Honest ends never fragment. */
static bool holds_too_much(ENetPeer* peer)
{
    size_t held = 0;
    for (size_t i = 0; i < 2 * peer->channelCount; i++) {
        ENetChannel* channel = &peer->channels[i / 2];
        ENetList* list = i % 2 ? &channel->incomingReliableCommands : &channel->incomingUnreliableCommands;
        for (ENetListIterator node = enet_list_begin(list); node != enet_list_end(list); node = enet_list_next(node))
            if (++held > MAX_HELD_MESSAGES || ((ENetIncomingCommand*)node)->fragmentCount > 0)
                return true;
    }
    return false;
}

static void feed_enet(Connection* connection, const uint8_t* payload, size_t size)
{
    ENetPeer* peer = enter_enet(connection);
    uint64_t sent_before = connection->bytes_sent;
    enet_call.incoming = payload;
    enet_call.incoming_size = size;
    enet_host_service(connection->host, NULL, 0);
    enet_call.incoming = NULL;
    uint64_t messages = enet_list_size(&peer->dispatchedCommands)
        + (connection->bytes_sent - sent_before) / sizeof(ENetProtocolAcknowledge);
    if (holds_too_much(peer)
        || (connection->is_server
            && !allowance_spend(&connection->messages, connection->now_us, (double)messages, CLIENT_MESSAGES_PER_SECOND,
                CLIENT_MESSAGE_BURST)))
        connection->state = CONNECTION_CLOSED;
}

static void send_token(Connection* connection, const rtk_address* to, SealedKind kind, uint64_t token)
{
    uint8_t buffer[SEAL_BYTES + sizeof token];
    memcpy(buffer + SEAL_HEADER_BYTES, &token, sizeof token);
    send_sealed(connection, to, kind, buffer, sizeof token);
}

/* Following a client on its word would let it aim our traffic at any address that it can forge. */
static void probe_new_address(Connection* connection, const rtk_address* from)
{
    if (connection->probe && connection->now_us - connection->probed_at_us < PROBE_INTERVAL_US)
        return;
    if (!connection->probe || !address_equals(from, &connection->probed_address))
        randombytes_buf(&connection->probe, sizeof connection->probe);
    connection->probed_address = *from;
    connection->probed_at_us = connection->now_us;
    send_token(connection, from, SEALED_PROBE, connection->probe);
}

static Drop handle_token(Connection* connection, const rtk_address* from, SealedKind kind, uint64_t token)
{
    if (kind != (connection->is_server ? SEALED_ECHO : SEALED_PROBE))
        return DROP_BAD_MESSAGE;
    if (!connection->is_server)
        send_token(connection, &connection->address, SEALED_ECHO, token);
    else if (connection->probe && token == connection->probe && address_equals(from, &connection->probed_address))
        connection->address = *from, connection->probe = 0;
    return NOT_DROPPED;
}

Drop connection_receive(
    Connection* connection, uint64_t now_us, const rtk_address* from, const uint8_t* datagram, size_t size)
{
    if (size <= SEAL_BYTES || size > RTK_MAX_DATAGRAM_BYTES)
        return DROP_MALFORMED;
    if (connection->state == CONNECTION_CLOSED || load_u32(datagram) != connection->seal.connection_id)
        return DROP_UNKNOWN_CONNECTION;
    uint8_t payload[ENET_MTU];
    SealedKind kind = SEALED_ENET;
    OpenResult result = seal_open(&connection->seal, datagram, size, payload, &kind);
    if (result != OPENED)
        return result == OPEN_FORGED ? DROP_FORGED : DROP_REPLAYED;
    if (connection->is_server
        && !allowance_spend(&connection->arrivals, now_us, 1, CLIENT_DATAGRAMS_PER_SECOND, CLIENT_DATAGRAM_BURST))
        return DROP_RATE_LIMITED;
    connection->now_us = connection->heard_at_us = now_us;
    connection->bytes_received += size;
    connection->datagrams_received++;
    if (kind != SEALED_ENET)
        return size - SEAL_BYTES == sizeof(uint64_t) ? handle_token(connection, from, kind, load_u64(payload))
                                                     : DROP_BAD_MESSAGE;
    if (connection->is_server && size - SEAL_BYTES >= sizeof(uint64_t) && !address_equals(from, &connection->address))
        probe_new_address(connection, from);
    feed_enet(connection, payload, size - SEAL_BYTES);
    return NOT_DROPPED;
}

static bool next_packet(Connection* connection, Message* message)
{
    enet_packet_destroy(connection->delivered);
    connection->delivered = NULL;
    ENetEvent event;
    while (connection->state != CONNECTION_CLOSED && enet_host_check_events(connection->host, &event) > 0) {
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            connection->delivered = event.packet;
            *message = (Message) { (Channel)event.channelID, event.packet->data ? (const void*)event.packet->data : "",
                event.packet->dataLength };
            return true;
        }
        connection->state = event.type == ENET_EVENT_TYPE_CONNECT && event.peer->channelCount == CHANNEL_COUNT
            ? CONNECTION_OPEN
            : CONNECTION_CLOSED;
    }
    return false;
}

bool connection_next_message(Connection* connection, Message* message)
{
    Bytes* pieces = &connection->pieces;
    while (next_packet(connection, message)) {
        const uint8_t* bytes = message->bytes;
        if (message->channel != CHANNEL_CONTROL || message->size == 0 || bytes[0] != PIECE_MARK)
            return true;
        bytes_append(pieces, bytes + 1, message->size - 1);
        if (pieces->count > MAX_MESSAGE_BYTES) {
            pieces->count = 0;
        } else if (message->size < SURE_MESSAGE_BYTES && pieces->count > 0) {
            *message = (Message) { CHANNEL_CONTROL, pieces->items, pieces->count };
            pieces->count = 0;
            return true;
        }
    }
    return false;
}

void connection_send(Connection* connection, Channel channel, const void* bytes, size_t size)
{
    if (connection->state != CONNECTION_OPEN)
        return;
    ENetPacket* packet = enet_packet_create(
        bytes, size, channel == CHANNEL_CONTROL ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
    if (enet_peer_send(enter_enet(connection), (enet_uint8)channel, packet) != 0)
        enet_packet_destroy(packet);
}

/* Every piece is full but the last, which may be empty. */
static void send_in_pieces(Connection* connection, const Bytes* message)
{
    uint8_t piece[SURE_MESSAGE_BYTES] = { PIECE_MARK };
    for (size_t at = 0; at <= message->count; at += sizeof piece - 1) {
        size_t size = MIN(message->count - at, sizeof piece - 1);
        memcpy(piece + 1, message->items + at, size);
        connection_send(connection, CHANNEL_CONTROL, piece, 1 + size);
    }
}

void connection_send_control(Connection* connection, const Control* control)
{
    Bytes message = { 0 };
    control_write(&message, control);
    if (message.count <= connection_message_limit(connection))
        connection_send(connection, CHANNEL_CONTROL, message.items, message.count);
    else
        send_in_pieces(connection, &message);
    ARRAY_FREE(message);
}

size_t connection_backlog(const Connection* connection)
{
    ENetPeer* peer = connection->host->peers;
    return enet_list_size(&peer->sentReliableCommands) + enet_list_size(&peer->outgoingCommands);
}
