#include "proto/link/token.h"

#include "box2d/base/error.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define KEY_PREFIX "rtk-key-1."
#define TOKEN_PREFIX "rtk1."
#define BASE64 sodium_base64_VARIANT_URLSAFE_NO_PADDING
#define SPACE " \t\r\n"

enum { FOR_SECRETS = 1, FOR_CLAIMS, FIXED_CLAIM_BYTES = 9, TAG_BYTES = crypto_aead_xchacha20poly1305_ietf_ABYTES };

_Static_assert(NONCE_BYTES == crypto_aead_xchacha20poly1305_ietf_NPUBBYTES
        && sizeof(Claims) + TAG_BYTES <= MAX_BLOB_BYTES
        && sodium_base64_ENCODED_LEN(
               NONCE_BYTES + KEY_BYTES + MAX_MATCH_NAME_BYTES + 1 + sizeof(Claims) + TAG_BYTES, BASE64)
                + sizeof TOKEN_PREFIX
            <= TOKEN_TEXT_BYTES,
    "the largest token must fit");

static void write_text(char* text, size_t capacity, const char* prefix, const uint8_t* bytes, size_t size)
{
    size_t used = (size_t)snprintf(text, capacity, "%s", prefix);
    sodium_bin2base64(text + used, capacity - used, bytes, size, BASE64);
}

/* Returns the size, or 0. */
static size_t read_text(const char* text, size_t length, const char* prefix, uint8_t* bytes, size_t capacity)
{
    size_t size = 0, skipped = strlen(prefix);
    bool is_read = length >= skipped && memcmp(text, prefix, skipped) == 0
        && sodium_base642bin(bytes, capacity, text + skipped, length - skipped, SPACE, &size, NULL, BASE64) == 0;
    return is_read ? size : 0;
}

void key_create_text(char text[KEY_TEXT_BYTES])
{
    Key key;
    randombytes_buf(&key, sizeof key);
    write_text(text, KEY_TEXT_BYTES, KEY_PREFIX, key.bytes, sizeof key);
    sodium_memzero(&key, sizeof key);
}

bool key_ring_parse(KeyRing* ring, const char* text, size_t size, rtk_error* error)
{
    const char* end = text + size;
    text += size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    ring->count = 0;
    for (uint32_t line = 1; text < end; line++) {
        const char* newline = memchr(text, '\n', (size_t)(end - text));
        const char* line_end = newline ? newline : end;
        while (text < line_end && *text && strchr(SPACE, *text))
            text++;
        if (text < line_end && *text != '#' && ring->count == MAX_KEYS)
            return FAIL(error, RTK_ERROR_LIMIT, "line %u: there can be at most %d keys", line, MAX_KEYS);
        if (text < line_end && *text != '#'
            && read_text(text, (size_t)(line_end - text), KEY_PREFIX, ring->keys[ring->count++].bytes, KEY_BYTES)
                != KEY_BYTES)
            return FAIL(error, RTK_ERROR_FORMAT, "line %u is not a whole key as `retick keygen` makes, in UTF-8", line);
        text = newline ? newline + 1 : end;
    }
    return ring->count > 0 || FAIL(error, RTK_ERROR_FORMAT, "it has no key; make one with `retick keygen`");
}

static Key subkey(const Key* key, uint64_t purpose)
{
    Key derived;
    crypto_kdf_derive_from_key(derived.bytes, sizeof derived, purpose, "rtktoken", key->bytes);
    return derived;
}

MatchKey match_key_of(const char* name)
{
    MatchKey key;
    crypto_generichash(key.bytes, sizeof key, (const uint8_t*)name, strlen(name), NULL, 0);
    return key;
}

Key token_secret(const Key* key, const uint8_t* nonce, MatchKey match)
{
    uint8_t message[NONCE_BYTES + sizeof match];
    memcpy(message, nonce, NONCE_BYTES);
    memcpy(message + NONCE_BYTES, &match, sizeof match);
    Key secret;
    crypto_generichash(secret.bytes, sizeof secret, message, sizeof message, subkey(key, FOR_SECRETS).bytes, KEY_BYTES);
    return secret;
}

static void append_text(Bytes* bytes, const char* text)
{
    bytes_append(bytes, text, strlen(text) + 1);
}

Claims claims_of(const char* match, const char* account, const char* ticket, uint64_t expires_utc)
{
    Claims claims = { .expires_utc = expires_utc };
    memcpy(claims.match, match, strnlen(match, sizeof claims.match - 1));
    memcpy(claims.account, account, strnlen(account, sizeof claims.account - 1));
    if (ticket)
        memcpy(claims.ticket, ticket, strnlen(ticket, sizeof claims.ticket - 1));
    return claims;
}

void token_write(const Key* key, const Claims* claims, char text[TOKEN_TEXT_BYTES])
{
    uint8_t nonce[NONCE_BYTES];
    Bytes plain = { 0 }, token = { 0 };
    randombytes_buf(nonce, sizeof nonce);
    bytes_append(&plain, &claims->expires_utc, sizeof claims->expires_utc);
    ARRAY_PUSH(plain) = claims->only_watches;
    append_text(&plain, claims->account);
    append_text(&plain, claims->ticket);
    bytes_append(&token, nonce, sizeof nonce);
    bytes_append(&token, token_secret(key, nonce, match_key_of(claims->match)).bytes, KEY_BYTES);
    append_text(&token, claims->match);
    crypto_aead_xchacha20poly1305_ietf_encrypt(bytes_append(&token, NULL, plain.count + TAG_BYTES), NULL, plain.items,
        plain.count, NULL, 0, NULL, nonce, subkey(key, FOR_CLAIMS).bytes);
    write_text(text, TOKEN_TEXT_BYTES, TOKEN_PREFIX, token.items, token.count);
    ARRAY_FREE(plain);
    ARRAY_FREE(token);
}

static bool take_text(const uint8_t* bytes, size_t size, size_t* at, char* text, size_t capacity)
{
    const uint8_t* end = *at < size ? memchr(bytes + *at, 0, MIN(size - *at, capacity)) : NULL;
    if (!end)
        return false;
    memcpy(text, bytes + *at, (size_t)(end - bytes) + 1 - *at);
    *at = (size_t)(end - bytes) + 1;
    return true;
}

bool token_parse(const char* text, Token* token, rtk_error* error)
{
    uint8_t bytes[TOKEN_TEXT_BYTES];
    text += strspn(text, SPACE);
    size_t size = read_text(text, strlen(text), TOKEN_PREFIX, bytes, sizeof bytes), at = NONCE_BYTES + KEY_BYTES;
    if (!take_text(bytes, size, &at, token->match, sizeof token->match) || size - at > MAX_BLOB_BYTES
        || size - at < TAG_BYTES)
        return FAIL(
            error, RTK_ERROR_FORMAT, "the token is not whole, or is no connect token: one starts with " TOKEN_PREFIX);
    memcpy(token->nonce, bytes, NONCE_BYTES);
    memcpy(token->secret.bytes, bytes + NONCE_BYTES, KEY_BYTES);
    token->sealed_claims = blob_of(bytes + at, size - at);
    return true;
}

bool token_open_claims(const Key* key, const uint8_t* nonce, const Blob* sealed, Claims* claims)
{
    uint8_t plain[MAX_BLOB_BYTES];
    unsigned long long size = 0;
    size_t at = FIXED_CLAIM_BYTES;
    *claims = (Claims) { 0 };
    if (crypto_aead_xchacha20poly1305_ietf_decrypt(
            plain, &size, NULL, sealed->bytes, sealed->size, NULL, 0, nonce, subkey(key, FOR_CLAIMS).bytes)
            != 0
        || !take_text(plain, (size_t)size, &at, claims->account, sizeof claims->account)
        || !take_text(plain, (size_t)size, &at, claims->ticket, sizeof claims->ticket))
        return false;
    memcpy(&claims->expires_utc, plain, sizeof claims->expires_utc);
    claims->only_watches = plain[sizeof claims->expires_utc];
    return true;
}
