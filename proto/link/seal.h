/* Encrypts and authenticates whole datagrams, with ChaCha20-Poly1305 under keys from X25519, and refuses replays.
 * A sealed datagram is a connection id, a counter and kind, the ciphertext, and a tag. */
#pragma once

#include "proto/link/sizes.h"

enum { KEY_BYTES = 32, REPLAY_WINDOW = 1024 };

typedef enum { SEALED_ENET, SEALED_PROBE, SEALED_ECHO } SealedKind;

typedef struct {
    uint8_t public_key[KEY_BYTES], secret_key[KEY_BYTES];
} KeyPair;

typedef struct {
    uint32_t connection_id;
    uint8_t send_key[KEY_BYTES], receive_key[KEY_BYTES];
    uint64_t sent_count, newest_received;
    uint64_t received[REPLAY_WINDOW / 64]; /* a bit for each recent counter */
} Seal;

void key_pair_create(KeyPair* keys);

/* Fails for a key that would give a known secret. Wipes our secret key if it succeeds. The token's secret is
 * mixed in, so that nobody who lacks it can stand between the two ends. */
bool seal_init(Seal* seal, uint32_t connection_id, bool is_server, KeyPair* ours, const uint8_t* their_public_key,
    const uint8_t* token_secret);

/* The payload is in place, after room for the header and with room for the tag. Returns the datagram's size. */
size_t seal_datagram(Seal* seal, SealedKind kind, uint8_t* datagram, size_t payload_size);

typedef enum { OPENED, OPEN_REPLAYED, OPEN_FORGED } OpenResult;

/* The datagram has at least SEAL_BYTES, and the payload is that much shorter. */
OpenResult seal_open(Seal* seal, const uint8_t* datagram, size_t size, uint8_t* payload, SealedKind* kind);

/* Of the other end's recent datagrams, by the gaps in their counters. */
uint32_t seal_loss_per_mille(const Seal* seal);
