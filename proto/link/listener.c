#include "proto/link/listener.h"

#include "box2d/base/bytes.h"
#include "box2d/base/error.h"

#include <sodium.h>

enum {
    COOKIE_PERIOD_US = 8000000, /* a cookie lasts for the rest of its period and the next */
    /* A key exchange takes about as long as a tick, so a crowd has to wait its turn. */
    KEY_EXCHANGES_PER_SECOND = 500,
    KEY_EXCHANGE_BURST = 64,
};

bool listener_init(Listener* listener, const rtk_transport* transport, uint32_t limit, rtk_error* error)
{
    *listener = (Listener) { .transport = transport, .limit = MIN(limit, (uint32_t)MAX_CONNECTIONS) };
    if (sodium_init() < 0)
        return FAIL(error, RTK_ERROR_SYSTEM, "libsodium could not start");
    randombytes_buf(listener->cookie_key, sizeof listener->cookie_key);
    return true;
}

void listener_hang_up(Listener* listener, Caller* caller)
{
    listener->callers.items[caller->accept.connection_id % MAX_CONNECTIONS] = NULL;
    listener->caller_count--;
    connection_close(&caller->connection);
    memory_free(caller);
}

void listener_free(Listener* listener)
{
    FOR_EACH (caller, listener->callers)
        if (*caller)
            listener_hang_up(listener, *caller);
    ARRAY_FREE(listener->callers);
}

static void bake_cookie(
    const Listener* listener, const rtk_address* from, const Handshake* hello, uint64_t period, uint8_t* cookie)
{
    struct {
        uint64_t period;
        rtk_address address;
        uint8_t client_key[KEY_BYTES];
    } dough = { .period = period, .address.size = from->size };
    memcpy(dough.address.bytes, from->bytes, MIN(from->size, sizeof from->bytes));
    memcpy(dough.client_key, hello->client_key, KEY_BYTES);
    crypto_generichash(
        cookie, COOKIE_BYTES, (const uint8_t*)&dough, sizeof dough, listener->cookie_key, sizeof listener->cookie_key);
}

static bool has_cookie_of(const Listener* listener, const rtk_address* from, const Handshake* hello, uint64_t period)
{
    uint8_t expected[COOKIE_BYTES];
    bake_cookie(listener, from, hello, period, expected);
    return crypto_verify_16(expected, hello->cookie) == 0;
}

static Drop answer(const Listener* listener, const rtk_address* to, const Handshake* handshake)
{
    listener->transport->send(listener->transport->context, to, handshake, sizeof *handshake);
    return NOT_DROPPED;
}

static Drop accept_caller(Listener* listener, uint64_t now_us, const rtk_address* from, const Handshake* hello)
{
    uint32_t slot = listener->callers.count;
    for (uint32_t i = slot; i-- > 0;) {
        const Caller* known = listener->callers.items[i];
        if (known && memcmp(known->accept.client_key, hello->client_key, KEY_BYTES) == 0)
            return answer(listener, from, &known->accept);
        slot = known ? slot : i;
    }
    Handshake reply = handshake_of(slot < listener->limit ? HANDSHAKE_ACCEPT : HANDSHAKE_REFUSE, hello->client_key);
    if (reply.type == HANDSHAKE_REFUSE)
        return answer(listener, from, &reply);
    if (!allowance_spend(&listener->key_exchanges, now_us, 1, KEY_EXCHANGES_PER_SECOND, KEY_EXCHANGE_BURST))
        return DROP_RATE_LIMITED;

    KeyPair keys;
    Seal seal;
    key_pair_create(&keys);
    memcpy(reply.server_key, keys.public_key, KEY_BYTES);
    reply.connection_id = (1 + randombytes_uniform(UINT16_MAX)) * MAX_CONNECTIONS + slot;
    if (!seal_init(&seal, reply.connection_id, true, &keys, hello->client_key))
        return DROP_MALFORMED;
    Caller* caller = NEW(Caller);
    caller->accept = reply;
    caller->accepted_at_us = now_us;
    connection_open(&caller->connection, listener->transport, from, &seal, true, now_us);
    if (slot == listener->callers.count)
        ARRAY_RESIZE(listener->callers, slot + 1);
    listener->callers.items[slot] = caller;
    listener->caller_count++;
    return answer(listener, from, &reply);
}

static Drop handle_handshake(
    Listener* listener, uint64_t now_us, const rtk_address* from, const uint8_t* datagram, size_t size)
{
    Handshake hello;
    if (!handshake_read(datagram, size, &hello) || hello.type != HANDSHAKE_HELLO)
        return DROP_MALFORMED;
    if (hello.protocol_version != PROTOCOL_VERSION) {
        Handshake refusal = handshake_of(HANDSHAKE_REFUSE, hello.client_key);
        listener->transport->send(listener->transport->context, from, &refusal, HANDSHAKE_LASTING_BYTES);
        return DROP_OTHER_VERSION;
    }
    uint64_t period = now_us / COOKIE_PERIOD_US;
    if (has_cookie_of(listener, from, &hello, period) || has_cookie_of(listener, from, &hello, period - 1))
        return accept_caller(listener, now_us, from, &hello);
    Handshake reply = handshake_of(HANDSHAKE_COOKIE, hello.client_key);
    bake_cookie(listener, from, &hello, period, reply.cookie);
    return answer(listener, from, &reply);
}

Drop listener_receive(
    Listener* listener, uint64_t now_us, const rtk_address* from, const uint8_t* datagram, size_t size, Caller** caller)
{
    *caller = NULL;
    if (size <= SEAL_BYTES || size > RTK_MAX_DATAGRAM_BYTES)
        return DROP_MALFORMED;
    uint32_t id = load_u32(datagram), slot = id % MAX_CONNECTIONS;
    if (id == 0)
        return handle_handshake(listener, now_us, from, datagram, size);
    if (slot >= listener->callers.count || !listener->callers.items[slot])
        return DROP_UNKNOWN_CONNECTION;
    Drop drop = connection_receive(&listener->callers.items[slot]->connection, now_us, from, datagram, size);
    *caller = drop == NOT_DROPPED ? listener->callers.items[slot] : NULL;
    return drop;
}
