/* What a game tells clients, and what it asks of the server. */
#include "box2d/state/layout.h"
#include "proto/game/match.h"

static bool add_event(rtk_match* match, const GameEvent* event)
{
    Table* table = &match->world->tables[GAME_EVENTS];
    uint32_t count = table_page(table, 0)->count;
    if (!world_may_change(match->world))
        return false;
    /* An order must get through a storm of events, and a game needs few of them. */
    uint32_t limit = event->type < ORDER_KICK ? RTK_MAX_EVENTS_PER_TICK : 2 * RTK_MAX_EVENTS_PER_TICK;
    if (!match->is_in_tick || count >= limit)
        return FAIL(world_failure(match->world), match->is_in_tick ? RTK_ERROR_LIMIT : RTK_ERROR_STATE,
            "events and orders are for a tick's callbacks, up to %d a tick", RTK_MAX_EVENTS_PER_TICK);
    ((GameEvent*)table_resize_list(table, 0, count + 1))[count] = *event;
    return true;
}

bool rtk_match_emit(rtk_match* match, uint32_t type, rtk_body about, const void* data)
{
    PUBLIC_MATCH_CALL(match);
    if (!match)
        return false;
    const rtk_game* game = match->rules->game;
    if (type >= game->event_count)
        return FAIL(world_failure(match->world), RTK_ERROR_ARGUMENT, "there is no event type %u: the game has %u", type,
            game->event_count);
    if (data && game->events[type].data.size == 0)
        return FAIL(world_failure(match->world), RTK_ERROR_ARGUMENT,
            "it was given data, but the rtk_event_type \"%s\" has no .data", game->events[type].name);
    GameEvent event = { .type = type, .player = match->running.owner - 1U, .about = about };
    event.source = scramble(match->running.actor + body_persona(match, about, PRESENT).identity);
    if (data)
        memcpy(event.data, data, game->events[type].data.size);
    layout_clean_record(&game->events[type].data, event.data);
    return add_event(match, &event);
}

static bool order(rtk_match* match, uint32_t type, rtk_player player, const char* text)
{
    if (!match || !world_accepts_pointer(match->world, "the text", text))
        return false;
    if (strlen(text) > RTK_MAX_NAME_BYTES)
        return FAIL(world_failure(match->world), RTK_ERROR_LIMIT, "\"%.20s...\" is longer than %d bytes", text,
            RTK_MAX_NAME_BYTES);
    GameEvent event = { .type = type, .player = player };
    memcpy(event.data, text, strlen(text));
    return add_event(match, &event);
}

bool rtk_match_change_level(rtk_match* match, const char* name)
{
    PUBLIC_MATCH_CALL(match);
    return order(match, ORDER_CHANGE_LEVEL, RTK_NOBODY, name);
}

bool rtk_match_end(rtk_match* match, const char* outcome)
{
    PUBLIC_MATCH_CALL(match);
    if (!order(match, ORDER_END, RTK_NOBODY, outcome))
        return false;
    if (!rtk_match_is_ending(match))
        ((MatchHeader*)table_edit(&match->world->tables[MATCH], 0))->end_tick = match->input_tick;
    return true;
}

bool rtk_player_kick(rtk_match* match, rtk_player player, const char* reason)
{
    PUBLIC_MATCH_CALL(match);
    return match_accepts_player(match, player) && order(match, ORDER_KICK, player, reason);
}

const GameEvent* match_events(const rtk_match* match, uint32_t tick, uint32_t* count)
{
    const Chunk* chunk = page_at(table_page(&match->world->tables[GAME_EVENTS], 0), tick);
    *count = chunk->count;
    return (const GameEvent*)chunk->records;
}
