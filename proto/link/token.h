/* Connect tokens. A backend that holds a key makes one for a player; a server that holds the key can read it; and the
 * player can only prove that it has it. docs/protocol.md has the format. */
#pragma once

#include "proto/link/seal.h"
#include "proto/wire/control.h"

enum {
    NONCE_BYTES = 24,
    MAX_KEYS = 4,
    MAX_TICKET_JSON_BYTES = 512,
    MAX_TOKEN_SECONDS = 86400,
    TOKEN_TEXT_BYTES = 1200,
    KEY_TEXT_BYTES = 64,
};

typedef struct {
    uint8_t bytes[KEY_BYTES];
} Key;

/* The first makes tokens, and any of them reads one, so that a key can be replaced while tokens are out. */
typedef struct {
    Key keys[MAX_KEYS];
    uint32_t count;
} KeyRing;

/* A hash of a match's name, by which a hello finds the process that has it. */
typedef struct {
    uint8_t bytes[16];
} MatchKey;

MatchKey match_key_of(const char* name);

/* What the backend says. The player cannot read or change it. */
typedef struct {
    uint64_t expires_utc;
    bool only_watches;
    char match[MAX_MATCH_NAME_BYTES + 1], account[RTK_MAX_NAME_BYTES + 1];
    char ticket[MAX_TICKET_JSON_BYTES + 1]; /* JSON for the game's `ticket`, or "" */
} Claims;

/* What a client has. */
typedef struct {
    uint8_t nonce[NONCE_BYTES];
    Key secret; /* follows from the key, nonce and match, and so is shared with the right server alone */
    char match[MAX_MATCH_NAME_BYTES + 1];
    Blob sealed_claims;
} Token;

void key_create_text(char text[KEY_TEXT_BYTES]);

/* A key on each line. Blank lines and those that start with # are skipped. */
bool key_ring_parse(KeyRing* ring, const char* text, size_t size, rtk_error* error);

/* Each text is cut to fit. The ticket may be NULL. */
Claims claims_of(const char* match, const char* account, const char* ticket, uint64_t expires_utc);

void token_write(const Key* key, const Claims* claims, char text[TOKEN_TEXT_BYTES]);
bool token_parse(const char* text, Token* token, rtk_error* error);

Key token_secret(const Key* key, const uint8_t* nonce, MatchKey match);

/* All but the match, which the secret vouches for. */
bool token_open_claims(const Key* key, const uint8_t* nonce, const Blob* sealed, Claims* claims);
