/* The four datagrams that are not sealed. They have one size, so that no answer is larger than its question.
 *
 *   client                 server
 *   HELLO            ->                 keeps nothing
 *                    <-    COOKIE       shows that the client receives at its address
 *   HELLO + cookie   ->                 takes a slot, and agrees keys
 *                    <-    ACCEPT, or REFUSE */
#pragma once

#include "proto/link/connection.h"
#include "proto/link/token.h"

#include <string.h>

enum { PROTOCOL_VERSION = 1, COOKIE_BYTES = 16, PROOF_BYTES = 16 };

typedef enum {
    NOT_REFUSED,
    REFUSAL_FULL,
    REFUSAL_NEEDS_TOKEN,
    REFUSAL_TAKES_NO_TOKENS,
    REFUSAL_OTHER_KEY,
    REFUSAL_VERSION
} Refusal;

typedef enum { HANDSHAKE_HELLO = 1, HANDSHAKE_COOKIE, HANDSHAKE_ACCEPT, HANDSHAKE_REFUSE } HandshakeType;

typedef struct {
    /* Up to the cookie, the format never changes. A REFUSE of just that much tells any client our version. */
    uint32_t zero; /* where a sealed datagram has its connection id */
    char magic[3];
    uint8_t type;
    uint32_t protocol_version;
    uint8_t client_key[KEY_BYTES]; /* answers repeat it, which an attacker off the path cannot */

    uint8_t cookie[COOKIE_BYTES];
    uint8_t server_key[KEY_BYTES];
    uint32_t connection_id;
    union {
        uint32_t refusal;
        uint32_t mtu; /* in a hello or an accept: that of its sender's transport, or 0 */
    };
    MatchKey match_key;
    uint8_t token_nonce[NONCE_BYTES]; /* zeros for no token */
    uint8_t last_client_key[16]; /* the start of it, from a client that only wonders whether it is still connected */
    uint8_t proof[PROOF_BYTES]; /* of a hello or an accept: that its sender has the token's secret */
} Handshake;

enum { HANDSHAKE_LASTING_BYTES = offsetof(Handshake, cookie) };

static inline Handshake handshake_of(HandshakeType type, const uint8_t* client_key)
{
    Handshake handshake = { .magic = { 'R', 'T', 'K' }, .type = (uint8_t)type, .protocol_version = PROTOCOL_VERSION };
    memcpy(handshake.client_key, client_key, KEY_BYTES);
    return handshake;
}

/* One of another version need only have the lasting part. */
static inline bool handshake_read(const uint8_t* datagram, size_t size, Handshake* handshake)
{
    *handshake = (Handshake) { 0 };
    memcpy(handshake, datagram, size < sizeof *handshake ? size : sizeof *handshake);
    return size >= HANDSHAKE_LASTING_BYTES && handshake->zero == 0 && memcmp(handshake->magic, "RTK", 3) == 0
        && (handshake->protocol_version != PROTOCOL_VERSION || size == sizeof *handshake);
}

static inline bool handshake_has_token(const Handshake* hello)
{
    return !memory_is_zero(hello->token_nonce, NONCE_BYTES);
}

/* With no token, the secret is zeros. */
void handshake_prove(Handshake* handshake, const Key* secret);
bool handshake_is_proven(const Handshake* handshake, const Key* secret);

/* The one that made a hello's token, or NULL. The ring may be NULL. */
const Key* handshake_find_key(const Handshake* hello, const KeyRing* ring);
