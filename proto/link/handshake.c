#include "proto/link/handshake.h"

#include <sodium.h>

/* Of all the rest but the cookie, which changes while the client waits. */
static void compute_proof(Handshake handshake, const Key* secret, uint8_t* proof)
{
    memset(handshake.cookie, 0, sizeof handshake.cookie);
    crypto_generichash(
        proof, PROOF_BYTES, (const uint8_t*)&handshake, offsetof(Handshake, proof), secret->bytes, sizeof *secret);
}

void handshake_prove(Handshake* handshake, const Key* secret)
{
    compute_proof(*handshake, secret, handshake->proof);
}

bool handshake_is_proven(const Handshake* handshake, const Key* secret)
{
    uint8_t expected[PROOF_BYTES];
    compute_proof(*handshake, secret, expected);
    return crypto_verify_16(expected, handshake->proof) == 0;
}

const Key* handshake_find_key(const Handshake* hello, const KeyRing* ring)
{
    for (uint32_t i = 0; ring && i < ring->count; i++) {
        Key secret = token_secret(&ring->keys[i], hello->token_nonce, hello->match_key);
        if (handshake_is_proven(hello, &secret))
            return &ring->keys[i];
    }
    return NULL;
}
