#include "proto/link/listener.h"

#include "box2d/base/bytes.h"

#include <sodium.h>

/* A key exchange takes about as long as a tick, so a crowd has to wait its turn. */
enum { KEY_EXCHANGES_PER_SECOND = 500, KEY_EXCHANGE_BURST = 64 };

/* A spent token still opens connections, for its holder to get back to its seat. It must not open them all. */
enum { CONNECTIONS_PER_TOKEN = 8 };

void listener_hang_up(Listener* listener, Caller* caller)
{
    listener->callers.items[caller->accept.connection_id % MAX_CONNECTIONS] = NULL;
    listener->caller_count--;
    connection_close(&caller->connection);
    memory_free(caller->advice);
    memory_free(caller);
}

void listener_free(Listener* listener)
{
    FOR_EACH (caller, listener->callers)
        if (*caller)
            listener_hang_up(listener, *caller);
    ARRAY_FREE(listener->callers);
}

static Drop answer(const Listener* listener, const rtk_address* to, const Handshake* handshake)
{
    listener->gate.transport->send(listener->gate.transport->context, to, handshake, sizeof *handshake);
    return NOT_DROPPED;
}

static Caller* agree_keys(
    const Listener* listener, uint64_t now_us, const rtk_address* from, const Handshake* hello, uint32_t slot)
{
    KeyPair keys;
    Seal seal;
    Handshake accept = handshake_of(HANDSHAKE_ACCEPT, hello->client_key);
    const Key* key = handshake_has_token(hello) ? handshake_find_key(hello, listener->gate.keys) : NULL;
    Key secret = key ? token_secret(key, hello->token_nonce, hello->match_key) : (Key) { { 0 } };
    key_pair_create(&keys);
    memcpy(accept.server_key, keys.public_key, KEY_BYTES);
    accept.connection_id = (uint32_t)listener->route << 24 | randombytes_uniform(256) << 16 | slot;
    accept.mtu = listener->gate.transport->mtu;
    handshake_prove(&accept, &secret);
    if (!seal_init(&seal, accept.connection_id, true, &keys, hello->client_key, secret.bytes))
        return NULL;
    Caller* caller = NEW(Caller);
    *caller = (Caller) { .hello = *hello, .accept = accept, .key = key, .accepted_at_us = now_us };
    connection_open(&caller->connection, listener->gate.transport, from, &seal, true, hello->mtu, now_us);
    return caller;
}

Drop listener_accept(
    Listener* listener, uint64_t now_us, const rtk_address* from, const Handshake* hello, Caller** caller)
{
    uint32_t slot = listener->callers.count, with_this_token = 0;
    bool only_wonders = !memory_is_zero(hello->last_client_key, sizeof hello->last_client_key);
    *caller = NULL;
    for (uint32_t i = slot; i-- > 0;) {
        const Caller* known = listener->callers.items[i];
        if (known && memcmp(known->hello.client_key, hello->client_key, KEY_BYTES) == 0)
            return answer(listener, from, &known->accept);
        /* The connection that it wonders about is still here. */
        if (known && only_wonders
            && memcmp(known->hello.client_key, hello->last_client_key, sizeof hello->last_client_key) == 0)
            return NOT_DROPPED;
        slot = known ? slot : i;
        with_this_token +=
            known && known->key && memcmp(known->hello.token_nonce, hello->token_nonce, NONCE_BYTES) == 0;
    }
    if (with_this_token >= CONNECTIONS_PER_TOKEN)
        return DROP_RATE_LIMITED;
    if (slot >= MIN(listener->limit, (uint32_t)MAX_CONNECTIONS)) {
        gate_refuse(&listener->gate, from, hello, REFUSAL_FULL);
        return NOT_DROPPED;
    }
    if (!allowance_spend(&listener->key_exchanges, now_us, 1, KEY_EXCHANGES_PER_SECOND, KEY_EXCHANGE_BURST))
        return DROP_RATE_LIMITED;
    *caller = agree_keys(listener, now_us, from, hello, slot);
    if (!*caller)
        return DROP_MALFORMED;
    if (slot == listener->callers.count)
        ARRAY_RESIZE(listener->callers, slot + 1);
    listener->callers.items[slot] = *caller;
    listener->caller_count++;
    return answer(listener, from, &(*caller)->accept);
}

Drop listener_receive(
    Listener* listener, uint64_t now_us, const rtk_address* from, const uint8_t* datagram, size_t size, Caller** caller)
{
    *caller = NULL;
    if (size <= SEAL_BYTES || size > RTK_MAX_DATAGRAM_BYTES)
        return DROP_MALFORMED;
    uint32_t id = load_u32(datagram), slot = id % MAX_CONNECTIONS;
    if (id == 0) {
        Handshake hello;
        bool has_passed = false;
        Drop drop = gate_receive(&listener->gate, now_us, from, datagram, size, &hello, &has_passed);
        return has_passed ? listener_accept(listener, now_us, from, &hello, caller) : drop;
    }
    if (slot >= listener->callers.count || !listener->callers.items[slot]
        || listener->callers.items[slot]->connection.transport != listener->gate.transport)
        return DROP_UNKNOWN_CONNECTION;
    Drop drop = connection_receive(&listener->callers.items[slot]->connection, now_us, from, datagram, size);
    *caller = drop == NOT_DROPPED ? listener->callers.items[slot] : NULL;
    return drop;
}
