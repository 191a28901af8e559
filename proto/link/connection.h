/* One end of an encrypted ENet connection. Time and datagrams are arguments.
 *
 * Each has an ENet host of its own, with a single peer. A shared host would scan every slot on each call, stop at
 * 4,095 peers, and let one client open more. */
#pragma once

#include "box2d/base/allowance.h"
#include "proto/link/drops.h"
#include "proto/link/seal.h"
#include "proto/link/sizes.h"
#include "proto/wire/control.h"

#include <retick/transport.h>

enum { SILENCE_LIMIT_US = 10000000 };

typedef enum {
    CHANNEL_CONTROL, /* reliable and ordered */
    CHANNEL_TICKS, /* neither, so that nothing waits behind a resend */
    CHANNEL_COUNT
} Channel;

typedef enum { CONNECTION_OPENING, CONNECTION_OPEN, CONNECTION_CLOSED } ConnectionState;

typedef struct {
    Channel channel;
    const void* bytes;
    size_t size;
} Message;

typedef struct Connection {
    ConnectionState state;
    const rtk_transport* transport;
    rtk_address address;
    Seal seal;
    bool is_server, is_closing;
    uint32_t mtu; /* the smaller of the two ends' */
    struct _ENetHost* host;
    struct _ENetPacket* delivered;
    Bytes pieces; /* of a control message that did not fit in a datagram */
    uint64_t now_us, heard_at_us;
    uint64_t bytes_sent, bytes_received, datagrams_sent, datagrams_received;
    Allowance arrivals, messages;

    /* An address that the client seems to have moved to, and must prove that it receives at. */
    rtk_address probed_address;
    uint64_t probe, probed_at_us;
} Connection;

void connection_open(Connection* connection, const rtk_transport* transport, const rtk_address* address,
    const Seal* seal, bool is_server, uint32_t their_mtu, uint64_t now_us);

/* Tells the other end at once, without waiting to be heard, and frees what the connection holds. */
void connection_close(Connection* connection);

/* Frees it without a word. */
void connection_abandon(Connection* connection);

Drop connection_receive(
    Connection* connection, uint64_t now_us, const rtk_address* from, const uint8_t* datagram, size_t size);

/* Returns whether there was a message. It lasts until the next call. */
bool connection_next_message(Connection* connection, Message* message);

static inline uint32_t connection_message_limit(const Connection* connection)
{
    return connection->mtu - MESSAGE_MARGIN_BYTES;
}

/* Queues a message that is within that limit. */
void connection_send(Connection* connection, Channel channel, const void* bytes, size_t size);

/* In pieces, if it has to be. */
void connection_send_control(Connection* connection, const Control* control);

/* Sends what is queued or due again. */
void connection_flush(Connection* connection, uint64_t now_us);

/* How many messages wait to be sent or, if they are reliable, acknowledged. */
size_t connection_backlog(const Connection* connection);

bool transport_check(const rtk_transport* transport, rtk_error* error);

bool address_equals(const rtk_address* a, const rtk_address* b);
