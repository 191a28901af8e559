#include "proto/link/dialer.h"

#include "box2d/base/error.h"

#include <sodium.h>

enum { HELLO_INTERVAL_US = 200000 };

bool dialer_init(
    Dialer* dialer, const rtk_transport* transport, const rtk_address* server, const Token* token, rtk_error* error)
{
    if (sodium_init() < 0)
        return FAIL(error, RTK_ERROR_SYSTEM, "libsodium could not start");
    *dialer = (Dialer) { .transport = transport, .server = *server, .token = *token };
    dialer_restart(dialer, false);
    return true;
}

void dialer_restart(Dialer* dialer, bool only_wonders)
{
    Handshake* hello = &dialer->hello;
    key_pair_create(&dialer->keys);
    *hello = handshake_of(HANDSHAKE_HELLO, dialer->keys.public_key);
    hello->mtu = dialer->transport->mtu;
    hello->match_key = match_key_of(dialer->token.match);
    memcpy(hello->token_nonce, dialer->token.nonce, NONCE_BYTES);
    memcpy(hello->last_client_key, dialer->connected_key, only_wonders ? sizeof hello->last_client_key : 0);
    handshake_prove(hello, &dialer->token.secret);
    dialer->next_hello_us = 0;
}

static const char* reason_for(uint32_t refusal)
{
    static const char* const reasons[] = { [REFUSAL_FULL] = "the server has no room for another connection",
        [REFUSAL_NEEDS_TOKEN] = "the server lets in only those who have a connect token",
        [REFUSAL_TAKES_NO_TOKENS] = "the server has no key, so it cannot be the one that the token is for",
        [REFUSAL_OTHER_KEY] = "the token was not made with this server's key for this match, or has been altered" };
    return refusal < COUNT_OF(reasons) && reasons[refusal] ? reasons[refusal] : "the server refused the connection";
}

void dialer_update(Dialer* dialer, uint64_t now_us)
{
    if (now_us < dialer->next_hello_us)
        return;
    dialer->next_hello_us = now_us + HELLO_INTERVAL_US;
    dialer->transport->send(dialer->transport->context, &dialer->server, &dialer->hello, sizeof dialer->hello);
}

static bool read_answer(const Dialer* dialer, const uint8_t* datagram, size_t size, Handshake* answer)
{
    return handshake_read(datagram, size, answer)
        && memcmp(answer->client_key, dialer->keys.public_key, KEY_BYTES) == 0;
}

bool dialer_is_answered(const Dialer* dialer, const uint8_t* datagram, size_t size)
{
    return read_answer(dialer, datagram, size, &(Handshake) { 0 });
}

DialResult dialer_receive(
    Dialer* dialer, uint64_t now_us, const uint8_t* datagram, size_t size, Connection* connection, rtk_error* error)
{
    Handshake answer;
    Seal seal;
    if (!read_answer(dialer, datagram, size, &answer))
        return DIAL_WAITING;
    if (answer.protocol_version != PROTOCOL_VERSION) {
        error_set(error, RTK_ERROR_VERSION, "the server speaks protocol version %u, and this client %d",
            answer.protocol_version, PROTOCOL_VERSION);
        return DIAL_REFUSED;
    }
    if (answer.type == HANDSHAKE_REFUSE) {
        error_set(error, RTK_ERROR_REFUSED, "%s", reason_for(answer.refusal));
        return DIAL_REFUSED;
    }
    if (answer.type == HANDSHAKE_COOKIE && memcmp(dialer->hello.cookie, answer.cookie, COOKIE_BYTES) != 0) {
        memcpy(dialer->hello.cookie, answer.cookie, COOKIE_BYTES);
        dialer->next_hello_us = now_us;
    }
    /* Only a server with the key can have the token's secret, so whoever else answers is ignored. */
    if (answer.type != HANDSHAKE_ACCEPT || !handshake_is_proven(&answer, &dialer->token.secret)
        || !seal_init(&seal, answer.connection_id, false, &dialer->keys, answer.server_key, dialer->token.secret.bytes))
        return DIAL_WAITING;
    memcpy(dialer->connected_key, dialer->keys.public_key, KEY_BYTES);
    connection_open(connection, dialer->transport, &dialer->server, &seal, false, answer.mtu, now_us);
    return DIAL_CONNECTED;
}
