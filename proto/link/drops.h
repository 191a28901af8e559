/* Why a datagram or message was thrown away. Each is counted. */
#pragma once

typedef enum {
    NOT_DROPPED,
    DROP_MALFORMED,
    DROP_OTHER_VERSION,
    DROP_UNKNOWN_CONNECTION,
    DROP_FORGED,
    DROP_REPLAYED,
    DROP_RATE_LIMITED,
    DROP_BAD_MESSAGE,
    DROP_OLD_EPOCH,
    DROP_BAD_TOKEN,
    DROP_REASON_COUNT
} Drop;

static inline const char* drop_name(Drop drop)
{
    static const char* const names[DROP_REASON_COUNT] = { "none", "malformed", "other_version", "unknown_connection",
        "forged", "replayed", "rate_limited", "bad_message", "old_epoch", "bad_token" };
    return names[drop];
}
