#include "proto/link/dialer.h"

#include "box2d/base/error.h"

#include <sodium.h>

enum { HELLO_INTERVAL_US = 200000 };

bool dialer_init(Dialer* dialer, const rtk_transport* transport, const rtk_address* server, rtk_error* error)
{
    if (sodium_init() < 0)
        return FAIL(error, RTK_ERROR_SYSTEM, "libsodium could not start");
    *dialer = (Dialer) { .transport = transport, .server = *server };
    key_pair_create(&dialer->keys);
    dialer->hello = handshake_of(HANDSHAKE_HELLO, dialer->keys.public_key);
    return true;
}

void dialer_update(Dialer* dialer, uint64_t now_us)
{
    if (now_us < dialer->next_hello_us)
        return;
    dialer->next_hello_us = now_us + HELLO_INTERVAL_US;
    dialer->transport->send(dialer->transport->context, &dialer->server, &dialer->hello, sizeof dialer->hello);
}

DialResult dialer_receive(
    Dialer* dialer, uint64_t now_us, const uint8_t* datagram, size_t size, Connection* connection, rtk_error* error)
{
    Handshake answer;
    Seal seal;
    if (!handshake_read(datagram, size, &answer) || memcmp(answer.client_key, dialer->keys.public_key, KEY_BYTES) != 0)
        return DIAL_WAITING;
    if (answer.protocol_version != PROTOCOL_VERSION) {
        error_set(error, RTK_ERROR_VERSION, "the server speaks protocol version %u, and this client %d",
            answer.protocol_version, PROTOCOL_VERSION);
        return DIAL_REFUSED;
    }
    if (answer.type == HANDSHAKE_REFUSE) {
        error_set(error, RTK_ERROR_REFUSED, "the server has no room for another connection");
        return DIAL_REFUSED;
    }
    if (answer.type == HANDSHAKE_COOKIE && memcmp(dialer->hello.cookie, answer.cookie, COOKIE_BYTES) != 0) {
        memcpy(dialer->hello.cookie, answer.cookie, COOKIE_BYTES);
        dialer->next_hello_us = now_us;
    }
    if (answer.type != HANDSHAKE_ACCEPT
        || !seal_init(&seal, answer.connection_id, false, &dialer->keys, answer.server_key))
        return DIAL_WAITING;
    connection_open(connection, dialer->transport, &dialer->server, &seal, false, now_us);
    return DIAL_CONNECTED;
}
