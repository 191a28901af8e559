#include "proto/link/seal.h"

#include "box2d/base/bytes.h"

#include <sodium.h>

_Static_assert(SEAL_BYTES - SEAL_HEADER_BYTES == crypto_aead_chacha20poly1305_ietf_ABYTES, "libsodium's tag");
_Static_assert(KEY_BYTES == crypto_kx_PUBLICKEYBYTES, "libsodium's keys");

/* Only the counter's low 30 bits travel, above the kind. */
enum { KIND_BITS = 2 };

typedef struct {
    uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
} Nonce;

static Nonce nonce_for(uint64_t counter)
{
    Nonce nonce = { { 0 } };
    memcpy(nonce.bytes, &counter, sizeof counter);
    return nonce;
}

void key_pair_create(KeyPair* keys)
{
    crypto_kx_keypair(keys->public_key, keys->secret_key);
}

bool seal_init(Seal* seal, uint32_t connection_id, bool is_server, KeyPair* ours, const uint8_t* their_public_key,
    const uint8_t* token_secret)
{
    *seal = (Seal) { .connection_id = connection_id };
    if ((is_server ? crypto_kx_server_session_keys : crypto_kx_client_session_keys)(
            seal->receive_key, seal->send_key, ours->public_key, ours->secret_key, their_public_key)
        != 0)
        return false;
    crypto_generichash(seal->receive_key, KEY_BYTES, seal->receive_key, KEY_BYTES, token_secret, KEY_BYTES);
    crypto_generichash(seal->send_key, KEY_BYTES, seal->send_key, KEY_BYTES, token_secret, KEY_BYTES);
    sodium_memzero(ours->secret_key, sizeof ours->secret_key);
    return true;
}

size_t seal_datagram(Seal* seal, SealedKind kind, uint8_t* datagram, size_t payload_size)
{
    uint64_t counter = ++seal->sent_count;
    uint8_t* payload = datagram + SEAL_HEADER_BYTES;
    store_u32(datagram, seal->connection_id);
    store_u32(datagram + 4, (uint32_t)counter << KIND_BITS | kind);
    crypto_aead_chacha20poly1305_ietf_encrypt(payload, NULL, payload, payload_size, datagram, SEAL_HEADER_BYTES, NULL,
        nonce_for(counter).bytes, seal->send_key);
    return payload_size + SEAL_BYTES;
}

static uint64_t* window_word(Seal* seal, uint64_t counter)
{
    return &seal->received[counter % REPLAY_WINDOW / 64];
}

static bool was_received(const Seal* seal, uint64_t counter)
{
    return counter <= seal->newest_received
        && (seal->newest_received - counter >= REPLAY_WINDOW
            || seal->received[counter % REPLAY_WINDOW / 64] >> counter % 64 & 1);
}

static void mark_received(Seal* seal, uint64_t counter)
{
    for (uint64_t skipped = counter; skipped > seal->newest_received && counter - skipped < REPLAY_WINDOW; skipped--)
        *window_word(seal, skipped) &= ~((uint64_t)1 << skipped % 64);
    *window_word(seal, counter) |= (uint64_t)1 << counter % 64;
    seal->newest_received = counter > seal->newest_received ? counter : seal->newest_received;
}

OpenResult seal_open(Seal* seal, const uint8_t* datagram, size_t size, uint8_t* payload, SealedKind* kind)
{
    uint32_t word = load_u32(datagram + 4);
    int32_t ahead = (int32_t)(word - ((uint32_t)seal->newest_received << KIND_BITS)) >> KIND_BITS;
    uint64_t counter = seal->newest_received + (uint64_t)(int64_t)ahead;
    if (crypto_aead_chacha20poly1305_ietf_decrypt(payload, NULL, NULL, datagram + SEAL_HEADER_BYTES,
            size - SEAL_HEADER_BYTES, datagram, SEAL_HEADER_BYTES, nonce_for(counter).bytes, seal->receive_key)
        != 0)
        return OPEN_FORGED;
    if (was_received(seal, counter))
        return OPEN_REPLAYED;
    mark_received(seal, counter);
    *kind = (SealedKind)(word & ((1U << KIND_BITS) - 1));
    return OPENED;
}

uint32_t seal_loss_per_mille(const Seal* seal)
{
    /* The very latest may only have been overtaken. */
    enum { UNSETTLED = 16, SAMPLE = 128 };
    uint32_t checked = 0, missing = 0;
    for (; checked < SAMPLE && UNSETTLED + checked < seal->newest_received; checked++)
        missing += !was_received(seal, seal->newest_received - UNSETTLED - checked);
    return checked > 0 ? 1000 * missing / checked : 0;
}
