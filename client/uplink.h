/* A client's way to the server: the socket, the handshake, and the connection that comes of it. */
#pragma once

#include "client/destination.h"
#include "proto/link/dialer.h"

#include <retick/client.h>

typedef struct {
    uint64_t bytes_sent, bytes_received, datagrams_sent, datagrams_received;
} Totals;

typedef struct {
    Destination destination; /* unless the game has a transport of its own */
    const rtk_transport* transport;
    Dialer dialer;
    Connection connection;
    bool is_connected;
    bool is_wondering; /* the server is silent, so it also asks for a new connection, in case that has restarted */
    Totals earlier; /* of the connections before this one */
    AddressText moved_to; /* where a caller's transport could not follow */
} Uplink;

/* It must not move afterwards. Whether or not it succeeds, close it. */
bool uplink_open(Uplink* uplink, const rtk_client_desc* desc, const Token* token, rtk_error* error);
void uplink_close(Uplink* uplink);

/* Both drop the connection without a goodbye, which would give up the seat, and start another. */
void uplink_redial(Uplink* uplink);
bool uplink_move(Uplink* uplink, const char* address, rtk_error* error);

typedef enum { UPLINK_MESSAGE, UPLINK_CONNECTED, UPLINK_IDLE, UPLINK_REFUSED } UplinkResult;

/* Takes datagrams, but no more than `datagrams_left`, until one brings a message or a new connection. */
UplinkResult uplink_receive(
    Uplink* uplink, uint64_t now_us, uint32_t* datagrams_left, Message* message, rtk_error* error);

void uplink_flush(Uplink* uplink, uint64_t now_us);

Totals uplink_totals(const Uplink* uplink);

/* For errors. */
const char* uplink_server_name(const Uplink* uplink);
