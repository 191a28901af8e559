/* The reliable messages. Each is a MessagePack array, of which the first item is its type. Players travel plus one, so
 * that nobody is 0. */
#pragma once

#include "box2d/base/memory.h"

#include <retick/game.h>

enum { MAX_MATCH_NAME_BYTES = 63, TOKEN_BYTES = 16, MAX_BLOB_BYTES = 768, MAX_HANDOVER_BYTES = 1 << 20 };

/* What a client may send. The server allows the same rates, and the burst that ten seconds' outage saves up. */
enum {
    COMMANDS_PER_SECOND = 20,
    COMMAND_BURST = 40,
    MESSAGES_PER_SECOND = 4,
    MESSAGE_BURST = 8,
    SEAT_REQUESTS_PER_SECOND = 2,
    SEAT_REQUEST_BURST = 8,
};

typedef enum {
    CONTROL_JOIN = 1,
    CONTROL_WELCOME,
    CONTROL_FAREWELL, /* a refusal, or the end of the match */
    CONTROL_RESYNC, /* from a client whose hash did not match, to ask for a new epoch */
    CONTROL_COMMAND,
    CONTROL_SAY,
    CONTROL_ASK_SEAT,
    /* These come in the feed, in order with its ticks and events. */
    CONTROL_EPOCH, /* a thin client forgets every baseline, and an exact one is sent a snapshot */
    CONTROL_HEARD,
    CONTROL_SEAT,
    CONTROL_HANDOVER, /* from a client: the next part of its side of an incident */
    CONTROL_MOVED, /* the match, to another server */
    CONTROL_LOSS, /* in the feed: how much of what the client sends is lost */
} ControlType;

typedef struct {
    uint64_t size;
    uint8_t bytes[MAX_BLOB_BYTES];
} Blob;

typedef struct {
    ControlType type;
    union {
        struct {
            uint64_t simulation_version, game_version, tables_hash;
            char game[RTK_MAX_NAME_BYTES + 1], match[MAX_MATCH_NAME_BYTES + 1];
            uint64_t is_exact, spectates, max_kbits;
            uint64_t game_hash, is_resuming; /* the second: it takes no seat but the one that it had */
            Blob token; /* of its own choosing, and the name of its seat from then on */
            Blob claims; /* from its connect token, if it has one */
        } join;
        struct {
            uint64_t player, tick, tick_rate, send_rate, late_window_ticks, reconnect_seconds, started_utc;
            Blob match_id;
        } welcome;
        struct {
            uint64_t code; /* an rtk_error_code */
            char reason[256];
        } farewell;
        struct {
            uint64_t epoch;
            uint64_t tick, sequence; /* of a thin client's message; or an exact one's first tick that may be bad */
            Blob hashes; /* an exact client's from that tick on, 16 bits each */
        } resync;
        struct {
            uint64_t total_size;
            Blob bytes;
        } handover;
        struct {
            char address[72];
        } moved;
        struct {
            uint64_t per_mille;
        } loss;
        struct {
            uint64_t tick;
            Blob words;
        } command;
        struct {
            uint64_t from; /* only when heard */
            Blob message;
        } say;
        struct {
            uint64_t spectates, followed;
        } ask_seat;
        struct {
            uint64_t epoch, is_new_level;
            char level[RTK_MAX_NAME_BYTES + 1];
            uint64_t tick, snapshot_size, running_hash;
            uint64_t first_bad_tick, kept_tick, wants_handover; /* of a repair */
        } epoch;
        struct {
            uint64_t player;
            char refusal[128];
        } seat;
    };
} Control;

/* Appends it. It fits in a message. */
void control_write(Bytes* to, const Control* control);
bool control_read(const void* message, size_t size, Control* control);

Blob blob_of(const void* bytes, size_t size);

bool match_name_check(const char* name, rtk_error* error);
