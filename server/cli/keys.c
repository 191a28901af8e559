#include "server/cli/keys.h"

#include "box2d/base/error.h"
#include "server/scene/file.h"

#include <sodium.h>
#include <string.h>
#include <time.h>

enum { MAX_KEY_FILE_BYTES = 1 << 20 };

bool keys_read_file(const char* path, KeyRing* keys, rtk_error* error)
{
    if (sodium_init() < 0)
        return FAIL(error, RTK_ERROR_SYSTEM, "libsodium could not start");
    Text text = { 0 };
    bool is_read =
        file_read(path, MAX_KEY_FILE_BYTES, &text, error) && key_ring_parse(keys, text.items, text.count, error);
    if (text.items)
        sodium_memzero(text.items, text.count);
    ARRAY_FREE(text);
    return is_read || FAIL_AT(error, "%s", path);
}

static bool read_claims(const json_t* request, Claims* claims, rtk_error* error)
{
    const char *match = NULL, *account = NULL;
    json_int_t seconds = DEFAULT_TOKEN_SECONDS;
    int only_watches = false;
    json_t* data = NULL;
    if (!unpack_strictly(request, error, "{s:s, s:s, s?o, s?I, s?b}", "match", &match, "account", &account, "data",
            &data, "seconds", &seconds, "only_watches", &only_watches)
        || !match_name_check(match, error))
        return false;
    *claims = claims_of(match, account, NULL, (uint64_t)time(NULL) + (uint64_t)seconds);
    claims->only_watches = only_watches;
    if (!account[0] || strlen(account) >= sizeof claims->account || !text_make_printable(claims->account))
        return FAIL(error, RTK_ERROR_ARGUMENT, "an account is 1 to %d bytes of printable UTF-8", RTK_MAX_NAME_BYTES);
    if (seconds < 1 || seconds > MAX_TOKEN_SECONDS)
        return FAIL(error, RTK_ERROR_ARGUMENT, "a token lasts from 1 to %d seconds", MAX_TOKEN_SECONDS);
    return !data
        || (json_is_object(data)
            && json_dumpb(data, claims->ticket, MAX_TICKET_JSON_BYTES, JSON_COMPACT) <= MAX_TICKET_JSON_BYTES)
        || FAIL(error, RTK_ERROR_ARGUMENT, "the data must be an object of at most %d bytes", MAX_TICKET_JSON_BYTES);
}

json_t* token_from_request(const KeyRing* keys, const json_t* request, rtk_error* error)
{
    Claims claims;
    char text[TOKEN_TEXT_BYTES];
    if (!read_claims(request, &claims, error))
        return NULL;
    token_write(&keys->keys[0], &claims, text);
    return json_pack("{s:s, s:I}", "token", text, "expires", (json_int_t)claims.expires_utc);
}
