/* What a server is told, and what it counts. */
#pragma once

#include "proto/link/drops.h"
#include "proto/wire/schema.h"
#include "server/match/timeline.h"
#include "server/scene/scene.h"

#include <retick/transport.h>

typedef struct {
    const Schema* schema;
    const Scene* scene; /* optional */
    const rtk_transport* transport;
    uint32_t tick_rate, late_window_ms, empty_seconds;
    uint32_t max_matches, max_connections;
    const uint64_t* seed; /* NULL gives each match a random one */

    /* Optional. A line is printable text. */
    void (*log)(void* context, const char* line);
    void* log_context;
} ServerConfig;

typedef struct {
    uint64_t ticks, matches_started;
    uint64_t stalls; /* times that a match fell too far behind to catch up */
    uint64_t resyncs;
    uint64_t bytes_sent; /* with ticks, as UDP payload */
    uint64_t states_sent; /* one for each client and tick */
    uint64_t drops[DROP_REASON_COUNT];
    TimelineCounts timeline;
} ServerCounts;

ServerConfig server_defaults(void);

__attribute__((format(printf, 2, 3))) void server_log(const ServerConfig* config, const char* format, ...);
