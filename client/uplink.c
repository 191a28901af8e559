#include "client/uplink.h"

#include "box2d/base/bytes.h"
#include "box2d/base/error.h"

#include <stdio.h>

enum { WONDER_AFTER_US = 400000 };

bool uplink_open(Uplink* uplink, const rtk_client_desc* desc, const Token* token, rtk_error* error)
{
    if (!desc->transport && !destination_open(&uplink->destination, desc->address, true, error))
        return false;
    uplink->transport = desc->transport ? desc->transport : &uplink->destination.transport;
    return dialer_init(&uplink->dialer, uplink->transport, &desc->transport_address, token, error);
}

static bool uses_udp(const Uplink* uplink)
{
    return uplink->transport == &uplink->destination.transport;
}

Totals uplink_totals(const Uplink* uplink)
{
    const Totals* earlier = &uplink->earlier;
    const Connection* now = &uplink->connection;
    return (Totals) { earlier->bytes_sent + now->bytes_sent, earlier->bytes_received + now->bytes_received,
        earlier->datagrams_sent + now->datagrams_sent, earlier->datagrams_received + now->datagrams_received };
}

void uplink_close(Uplink* uplink)
{
    connection_close(&uplink->connection);
    destination_close(&uplink->destination);
}

static void drop_connection(Uplink* uplink)
{
    connection_abandon(&uplink->connection);
    uplink->earlier = uplink_totals(uplink);
    uplink->connection = (Connection) { 0 };
    uplink->is_connected = uplink->is_wondering = false;
}

void uplink_redial(Uplink* uplink)
{
    drop_connection(uplink);
    dialer_restart(&uplink->dialer, false);
}

bool uplink_move(Uplink* uplink, const char* address, rtk_error* error)
{
    if (!uses_udp(uplink)) {
        (void)snprintf(uplink->moved_to.text, sizeof uplink->moved_to.text, "%s", address);
        return FAIL(
            error, RTK_ERROR_NETWORK, "the match has moved to %s; connect there with the resume token", address);
    }
    uplink_redial(uplink);
    destination_close(&uplink->destination);
    return destination_open(&uplink->destination, address, false, error) || FAIL_AT(error, "the match has moved");
}

static UplinkResult take_answer(Uplink* uplink, uint64_t now_us, const uint8_t* datagram, size_t size, rtk_error* error)
{
    Connection fresh;
    if (uses_udp(uplink) && dialer_is_answered(&uplink->dialer, datagram, size))
        destination_settle(&uplink->destination);
    DialResult result =
        dialer_receive(&uplink->dialer, now_us, datagram, size, &fresh, uplink->is_wondering ? NULL : error);
    if (result != DIAL_CONNECTED)
        return result == DIAL_REFUSED && !uplink->is_wondering ? UPLINK_REFUSED : UPLINK_IDLE;
    drop_connection(uplink);
    uplink->connection = fresh;
    uplink->is_connected = true;
    return UPLINK_CONNECTED;
}

UplinkResult uplink_receive(
    Uplink* uplink, uint64_t now_us, uint32_t* datagrams_left, Message* message, rtk_error* error)
{
    for (; !(uplink->is_connected && connection_next_message(&uplink->connection, message)); --*datagrams_left) {
        uint8_t datagram[RTK_MAX_DATAGRAM_BYTES + 1];
        size_t size = sizeof datagram;
        rtk_address from = { 0 };
        if (*datagrams_left == 0 || !uplink->transport->receive(uplink->transport->context, &from, datagram, &size))
            return UPLINK_IDLE;
        size = MIN(size, sizeof datagram);
        bool is_answer =
            !uplink->is_connected || (uplink->is_wondering && size >= sizeof(uint32_t) && load_u32(datagram) == 0);
        UplinkResult result = is_answer ? take_answer(uplink, now_us, datagram, size, error) : UPLINK_IDLE;
        if (result != UPLINK_IDLE)
            return result;
        if (!is_answer)
            connection_receive(&uplink->connection, now_us, &from, datagram, size);
    }
    return UPLINK_MESSAGE;
}

void uplink_flush(Uplink* uplink, uint64_t now_us)
{
    bool was_wondering = uplink->is_wondering;
    uplink->is_wondering = uplink->is_connected && now_us > uplink->connection.heard_at_us + WONDER_AFTER_US;
    if (uplink->is_wondering && !was_wondering)
        dialer_restart(&uplink->dialer, true);
    if (uplink->is_connected)
        connection_flush(&uplink->connection, now_us);
    if (uplink->is_wondering || !uplink->is_connected)
        dialer_update(&uplink->dialer, now_us);
}

const char* uplink_server_name(const Uplink* uplink)
{
    return uses_udp(uplink) ? uplink->destination.name : "the server";
}
