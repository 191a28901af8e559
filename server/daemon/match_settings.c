#include "server/daemon/match_settings.h"

#include "server/stream/budget.h"

#define SETTING(member, least, most)                                                                                   \
    {                                                                                                                  \
        RTK_FIELD(ServerConfig, member, RTK_U32), .min = (least), .max = (most)                                        \
    }

static const rtk_field FIELDS[] = {
    SETTING(tick_rate, RTK_MIN_TICK_RATE, RTK_MAX_TICK_RATE),
    SETTING(send_rate, MIN_SEND_RATE, RTK_MAX_TICK_RATE),
    SETTING(late_window_ms, 0, MAX_LATE_WINDOW_MS),
    SETTING(client_kbits, MIN_CLIENT_KBITS, MAX_CLIENT_KBITS),
    SETTING(bots, 0, RTK_MAX_PLAYERS),
    SETTING(threads, 1, RTK_MAX_THREADS),
    SETTING(empty_seconds, 0, MAX_WAIT_SECONDS),
    SETTING(reconnect_seconds, 0, MAX_WAIT_SECONDS),
};

static const rtk_layout LAYOUT = RTK_LAYOUT(ServerConfig, FIELDS);

json_t* json_of_settings(const ServerConfig* config)
{
    return json_with_record(json_object(), &LAYOUT, (const uint8_t*)config, false);
}

bool settings_from_json(const json_t* object, ServerConfig* config, rtk_error* error)
{
    return fields_from_json(&LAYOUT, object, config, error);
}
