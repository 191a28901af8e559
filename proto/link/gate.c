#include "proto/link/gate.h"

#include "box2d/base/error.h"

#include <sodium.h>

/* A cookie lasts for the rest of its period and the next. */
enum { COOKIE_PERIOD_US = 8000000 };

bool gate_init(Gate* gate, const rtk_transport* transport, const KeyRing* keys, bool needs_token, rtk_error* error)
{
    *gate = (Gate) { transport, keys && keys->count > 0 ? keys : NULL, needs_token, { 0 } };
    if (sodium_init() < 0)
        return FAIL(error, RTK_ERROR_SYSTEM, "libsodium could not start");
    randombytes_buf(gate->cookie_key, sizeof gate->cookie_key);
    return true;
}

static void bake_cookie(
    const Gate* gate, const rtk_address* from, const Handshake* hello, uint64_t period, uint8_t* cookie)
{
    struct {
        uint64_t period;
        rtk_address address;
        uint8_t client_key[KEY_BYTES];
    } dough = { .period = period, .address.size = from->size };
    memcpy(dough.address.bytes, from->bytes, MIN(from->size, sizeof from->bytes));
    memcpy(dough.client_key, hello->client_key, KEY_BYTES);
    crypto_generichash(
        cookie, COOKIE_BYTES, (const uint8_t*)&dough, sizeof dough, gate->cookie_key, sizeof gate->cookie_key);
}

static bool has_cookie_of(const Gate* gate, const rtk_address* from, const Handshake* hello, uint64_t period)
{
    uint8_t expected[COOKIE_BYTES];
    bake_cookie(gate, from, hello, period, expected);
    return crypto_verify_16(expected, hello->cookie) == 0;
}

void gate_refuse(const Gate* gate, const rtk_address* to, const Handshake* hello, Refusal refusal)
{
    Handshake reply = handshake_of(HANDSHAKE_REFUSE, hello->client_key);
    reply.refusal = refusal;
    gate->transport->send(
        gate->transport->context, to, &reply, refusal == REFUSAL_VERSION ? HANDSHAKE_LASTING_BYTES : sizeof reply);
}

static Refusal judge_token(const Gate* gate, const Handshake* hello)
{
    if (!handshake_has_token(hello))
        return gate->needs_token ? REFUSAL_NEEDS_TOKEN : NOT_REFUSED;
    return !gate->keys                          ? REFUSAL_TAKES_NO_TOKENS
        : handshake_find_key(hello, gate->keys) ? NOT_REFUSED
                                                : REFUSAL_OTHER_KEY;
}

Drop gate_receive(const Gate* gate, uint64_t now_us, const rtk_address* from, const uint8_t* datagram, size_t size,
    Handshake* hello, bool* has_passed)
{
    *has_passed = false;
    if (!handshake_read(datagram, size, hello) || hello->type != HANDSHAKE_HELLO)
        return DROP_MALFORMED;
    if (hello->protocol_version != PROTOCOL_VERSION) {
        gate_refuse(gate, from, hello, REFUSAL_VERSION);
        return DROP_OTHER_VERSION;
    }
    uint64_t period = now_us / COOKIE_PERIOD_US;
    if (!has_cookie_of(gate, from, hello, period) && !has_cookie_of(gate, from, hello, period - 1)) {
        Handshake reply = handshake_of(HANDSHAKE_COOKIE, hello->client_key);
        bake_cookie(gate, from, hello, period, reply.cookie);
        gate->transport->send(gate->transport->context, from, &reply, sizeof reply);
        return NOT_DROPPED;
    }
    Refusal refusal = judge_token(gate, hello);
    *has_passed = refusal == NOT_REFUSED;
    if (!*has_passed)
        gate_refuse(gate, from, hello, refusal);
    return *has_passed ? NOT_DROPPED : DROP_BAD_TOKEN;
}
