#include "server/host/setup.h"

#include "server/stream/budget.h"

#include <sodium.h>

static bool take_setting(
    uint32_t* setting, const char* name, uint32_t given, uint32_t least, uint32_t most, rtk_error* error)
{
    *setting = given ? given : *setting;
    return given == 0 || (given >= least && given <= most)
        || FAIL(error, RTK_ERROR_ARGUMENT, "%s is %u, and must be from %u to %u", name, given, least, most);
}

static bool take_settings(ServerConfig* config, const rtk_host_desc* desc, rtk_error* error)
{
#define TAKE(name, least, most) take_setting(&config->name, #name, desc->name, least, most, error)
    return TAKE(tick_rate, RTK_MIN_TICK_RATE, RTK_MAX_TICK_RATE) && TAKE(send_rate, MIN_SEND_RATE, RTK_MAX_TICK_RATE)
        && TAKE(late_window_ms, 1, MAX_LATE_WINDOW_MS) && TAKE(client_kbits, MIN_CLIENT_KBITS, MAX_CLIENT_KBITS)
        && TAKE(reconnect_seconds, 1, MAX_WAIT_SECONDS) && TAKE(threads, 1, RTK_MAX_THREADS)
        && TAKE(bots, 0, RTK_MAX_PLAYERS);
#undef TAKE
}

static bool take_levels(Levels* levels, const rtk_host_desc* desc, rtk_error* error)
{
    if (!levels_open(levels, desc->scene_text ? NULL : desc->scene, desc->levels, error))
        return false;
    if (desc->scene_text)
        levels->first = scene_from_text(desc->scene ? desc->scene : "scene_text", desc->scene_text, error);
    if (desc->scene_text && !levels->first)
        return false;
    for (uint32_t i = 0; i < desc->level_text_count; i++) {
        if (!desc->level_texts || !desc->level_texts[i].name || !desc->level_texts[i].text)
            return FAIL(error, RTK_ERROR_ARGUMENT, "level_texts[%u] needs a name and a text", i);
        if (!levels_add_text(levels, desc->level_texts[i].name, desc->level_texts[i].text, error))
            return FAIL_AT(error, "level_texts[%u]", i);
    }
    return true;
}

bool host_setup_read(HostSetup* setup, const rtk_host_desc* desc, rtk_error* error)
{
    ServerConfig* config = &setup->config;
    if (!desc)
        return FAIL(error, RTK_ERROR_ARGUMENT, "the description is NULL");
    *config = server_defaults();
    config->schema = setup->schema = schema_create(desc->game, error);
    config->parameters = desc->parameters;
    config->game_hash = desc->game_hash;
    config->log = desc->log;
    config->context = desc->log_context;
    config->keys = &setup->keys;
    return setup->schema && take_settings(config, desc, error) && take_levels(&config->levels, desc, error)
        && (!desc->keys || key_ring_parse(&setup->keys, desc->keys, strlen(desc->keys), error)
            || FAIL_AT(error, "keys"));
}

void host_setup_free(HostSetup* setup)
{
    levels_free(&setup->config.levels);
    schema_destroy(setup->schema);
    sodium_memzero(&setup->keys, sizeof setup->keys);
}
