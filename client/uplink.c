#include "client/uplink.h"

#include "box2d/base/bytes.h"
#include "box2d/base/error.h"

enum { WONDER_AFTER_US = 400000 };

bool uplink_open(Uplink* uplink, const rtk_client_desc* desc, const Token* token, rtk_error* error)
{
    rtk_address server = desc->transport_address;
    if (!desc->transport
        && !(udp_parse_address(desc->address, DEFAULT_PORT, false, &server, error)
            && udp_open_towards(&uplink->udp, &server, error)))
        return false;
    uplink->transport = desc->transport ? desc->transport : &uplink->udp.transport;
    return dialer_init(&uplink->dialer, uplink->transport, &server, token, error);
}

void uplink_close(Uplink* uplink)
{
    connection_close(&uplink->connection);
    udp_close(&uplink->udp);
}

static void drop_connection(Uplink* uplink)
{
    connection_abandon(&uplink->connection);
    uplink->earlier_bytes_sent += uplink->connection.bytes_sent;
    uplink->earlier_bytes_received += uplink->connection.bytes_received;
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
    if (uplink->transport != &uplink->udp.transport)
        return FAIL(
            error, RTK_ERROR_NETWORK, "the match has moved to %s; connect there with the resume token", address);
    uplink_redial(uplink);
    udp_close(&uplink->udp);
    return (udp_parse_address(address, DEFAULT_PORT, false, &uplink->dialer.server, error)
               && udp_open_towards(&uplink->udp, &uplink->dialer.server, error))
        || FAIL_AT(error, "the match has moved");
}

static UplinkResult take_answer(Uplink* uplink, uint64_t now_us, const uint8_t* datagram, size_t size, rtk_error* error)
{
    Connection fresh;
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

AddressText uplink_server_name(const Uplink* uplink)
{
    return uplink->transport == &uplink->udp.transport ? udp_format_address(&uplink->dialer.server)
                                                       : (AddressText) { "the server" };
}
