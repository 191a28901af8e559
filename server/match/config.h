/* What a server is told, and what it counts. */
#pragma once

#include "proto/link/drops.h"
#include "proto/link/token.h"
#include "proto/wire/schema.h"
#include "server/archive/archive.h"
#include "server/match/levels.h"
#include "server/match/timeline.h"

#include <retick/transport.h>

enum { MAX_WAIT_SECONDS = 86400 };

typedef struct Room Room;

/* What may be running a game's code. */
typedef enum { ACTIVITY_NONE, ACTIVITY_STARTING, ACTIVITY_TICK, ACTIVITY_MESSAGE } Activity;

typedef struct {
    const Schema* schema;
    Levels levels;
    const rtk_transport* transport;
    uint32_t tick_rate, late_window_ms, empty_seconds, reconnect_seconds;
    uint32_t send_rate; /* a second; the tick rate if that is lower */
    uint32_t client_kbits;
    uint32_t bots; /* fill each match up to this many players */
    uint32_t threads; /* that share a step, once the world is large enough */
    uint32_t max_matches, max_connections;
    const void* parameters; /* the game's, or NULL; they are read only when a match starts */
    const KeyRing* keys; /* NULL if it takes no tokens */
    bool needs_token,
        is_draining; /* the second ends a match as soon as it is empty, unless it awaits its first player */
    uint8_t route; /* as a Listener's, or 0 */
    const uint64_t* seed; /* NULL gives each match a random one */
    const uint8_t* match_id; /* likewise; it is read only when a match starts */

    Archive* archive; /* NULL to keep no recordings or incidents */
    const char* recording_name; /* for a server of one match; NULL to name each by its time and id */
    uint64_t game_hash; /* of the module, for recordings to name */
    int64_t utc_offset_us; /* what takes the server's clock to the time since 1970 */

    /* All are optional. A line is printable text. A match that has moved ends with RTK_OK. */
    void (*log)(void* context, const char* line);
    void (*on_final_tick)(void* context, const Room* room, uint32_t tick, uint64_t hash);
    void (*on_activity)(void* context, Activity activity, const char* match, Room* room);
    void (*on_start)(void* context, Room* room);
    void (*on_end)(void* context, Room* room, rtk_error_code code, const char* why);
    void (*on_token_spent)(void* context, const uint8_t* nonce, uint64_t expires_utc);
    void* context;
    void* tag; /* for the hooks to know a match by */
} ServerConfig;

typedef struct {
    uint64_t ticks, matches_started, matches_revived;
    uint64_t refusals; /* of clients that asked to join */
    uint64_t stalls; /* times that a match fell too far behind to catch up */
    uint64_t resyncs, reconnects, level_changes;
    uint64_t views_refused; /* inputs that claimed a view time which their connection could not explain */
    uint64_t messages_routed;
    uint64_t bytes_sent; /* with ticks, as UDP payload */
    uint64_t bytes_received;
    uint64_t client_ticks; /* one for each connected client and tick */
    uint64_t drops[DROP_REASON_COUNT];
    TimelineCounts timeline;
} ServerCounts;

ServerConfig server_defaults(void);

static inline uint32_t server_send_rate(const ServerConfig* config)
{
    return MIN(config->send_rate, config->tick_rate);
}

static inline uint64_t server_utc(const ServerConfig* config, uint64_t now_us)
{
    return (now_us + (uint64_t)config->utc_offset_us) / 1000000;
}

__attribute__((format(printf, 2, 3))) void server_log(const ServerConfig* config, const char* format, ...);
