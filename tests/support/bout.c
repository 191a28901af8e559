#include "tests/support/bout.h"

#include "tests/support/programs.h"

GameFiles open_bundled_game(const char* name)
{
    char module[64];
    (void)snprintf(module, sizeof module, "lib/retick/%s.so", name);
    GameFiles files = { .game_name = built(module) };
    rtk_error error;
    if (!game_files_open(&files, &error))
        fail_msg("%s", error.message);
    return files;
}

Sim* start_sim_on(const rtk_game* game, Levels levels, Conditions conditions)
{
    ServerConfig config = server_defaults();
    config.schema = schema_create(game, NULL);
    config.levels = levels;
    return start_sim_with(config, conditions, 1);
}

Bout* bout_start(BoutDesc desc)
{
    Bout* bout = NEW(Bout);
    bout->files = open_bundled_game(desc.game);
    const Rules* rules = bout->files.schema->rules;
    bout->match = levels_build(&bout->files.levels, "", rules, desc.tick_rate ? desc.tick_rate : 60, NULL);
    bout->world = bout->match->world;
    match_begin(bout->match, desc.seed, ~desc.seed, desc.parameters);
    tick_input_init(&bout->input, rules);
    for (rtk_player player = 0; player < desc.people + desc.bots; player++)
        bout_notify(bout, player < desc.people ? NOTICE_JOIN : NOTICE_JOIN_BOT, player);
    bout_run(bout, 1);
    return bout;
}

void bout_stop(Bout* bout)
{
    tick_input_free(&bout->input);
    match_destroy(bout->match);
    game_files_close(&bout->files);
    memory_free(bout);
}

void* bout_input(Bout* bout, rtk_player player)
{
    return input_of(&bout->input, bout->match->rules, player);
}

void bout_notify(Bout* bout, NoticeKind kind, rtk_player player)
{
    ARRAY_PUSH(bout->input.notices) = (Notice) { .kind = kind, .player = player };
}

void bout_run(Bout* bout, uint32_t ticks)
{
    for (uint32_t tick = 0; tick < ticks; tick++) {
        match_tick(bout->match, &bout->input);
        bout->input.notices.count = 0;
        if (rtk_world_error(bout->world)->code != RTK_OK)
            fail_msg("a call by the game failed: %s", rtk_world_error(bout->world)->message);
        uint32_t count = 0;
        const GameEvent* events = match_events(bout->match, rtk_world_tick(bout->world), &count);
        for (uint32_t i = 0; i < count; i++)
            if (events[i].type < RTK_MAX_EVENT_TYPES)
                bout->event_counts[events[i].type]++;
            else if (events[i].type == ORDER_END)
                memcpy(bout->outcome, events[i].data, sizeof bout->outcome);
    }
}

rtk_vec2 bout_position(Bout* bout, rtk_player player)
{
    return rtk_body_position(bout->world, rtk_player_body(bout->match, player));
}
