#include "client/uplink.h"

#include "box2d/base/error.h"

bool uplink_open(Uplink* uplink, const rtk_client_desc* desc, rtk_error* error)
{
    rtk_address server = desc->transport_address;
    if (!desc->transport
        && !(udp_parse_address(desc->address, DEFAULT_PORT, false, &server, error)
            && udp_open_towards(&uplink->udp, &server, error)))
        return false;
    uplink->transport = desc->transport ? desc->transport : &uplink->udp.transport;
    return dialer_init(&uplink->dialer, uplink->transport, &server, error);
}

void uplink_close(Uplink* uplink)
{
    connection_close(&uplink->connection);
    udp_close(&uplink->udp);
}

bool uplink_redial(Uplink* uplink, rtk_error* error)
{
    rtk_address server = uplink->dialer.server;
    connection_abandon(&uplink->connection);
    uplink->earlier_bytes_sent += uplink->connection.bytes_sent;
    uplink->earlier_bytes_received += uplink->connection.bytes_received;
    uplink->connection = (Connection) { 0 };
    uplink->is_connected = false;
    return dialer_init(&uplink->dialer, uplink->transport, &server, error);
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
        if (uplink->is_connected) {
            connection_receive(&uplink->connection, now_us, &from, datagram, size);
            continue;
        }
        DialResult result = dialer_receive(&uplink->dialer, now_us, datagram, size, &uplink->connection, error);
        if (result == DIAL_REFUSED)
            return UPLINK_REFUSED;
        uplink->is_connected = result == DIAL_CONNECTED;
    }
    return UPLINK_MESSAGE;
}

void uplink_flush(Uplink* uplink, uint64_t now_us)
{
    if (uplink->is_connected)
        connection_flush(&uplink->connection, now_us);
    else
        dialer_update(&uplink->dialer, now_us);
}

AddressText uplink_server_name(const Uplink* uplink)
{
    return uplink->transport == &uplink->udp.transport ? udp_format_address(&uplink->dialer.server)
                                                       : (AddressText) { "the server" };
}
