/* A game that has been checked, with the tables that hold its state. Every match of the game shares one. */
#pragma once

#include "box2d/world/world.h"

#include <retick/game.h>

/* These follow the world's tables, and are followed by one for each kind of entity. */
enum {
    MATCH = WORLD_TABLE_COUNT,
    PLAYERS,
    BODY_ENTITIES,
    SHOWINGS,
    GAME_EVENTS,
    PARAMETERS,
    RESULT,
    TICKETS,
    FIRST_KIND
};

/* The game's data follows a header in each record. */
typedef struct {
    uint64_t secret_seed, shared_seed;
    char level[RTK_MAX_NAME_BYTES + 1];
    uint32_t end_tick; /* in which the game ended the match, or 0 */
} MatchHeader;

/* Of a player or an entity. */
typedef struct {
    uint32_t generation;
    rtk_body body;
    uint8_t owner; /* the player plus one */
    bool is_bot, is_away;
    uint8_t spare;
    uint64_t identity;
} ObjectHeader;

/* The game's ticket follows it. */
typedef struct {
    char account[RTK_MAX_NAME_BYTES + 1];
} TicketHeader;

/* Before the parameters or the result, which may be empty where a record may not. */
typedef struct {
    uint64_t spare;
} PlainHeader;

/* By body. It outlasts the body, and then has the wrong generation. */
typedef struct {
    uint32_t generation, showing;
} Showing;

/* What a game asks of the server is listed among its events, so that a rollback takes it back too. */
enum { ORDER_KICK = RTK_MAX_EVENT_TYPES, ORDER_CHANGE_LEVEL, ORDER_END };

/* One list, of the last tick. */
typedef struct {
    uint32_t type;
    rtk_player player; /* whose callback or entity emitted it, or who is kicked */
    uint64_t source; /* from the identities of what emitted it and of what it is about */
    rtk_body about;
    uint8_t data[RTK_MAX_EVENT_BYTES];
} GameEvent;

enum { VIEW_STEPS_PER_TICK = 256 };

/* What a player's screen showed. It follows the game's own input, if any field of that rewinds. */
typedef struct {
    uint32_t age; /* in view steps before the input's tick; 0 for none */
    uint32_t predicted[RTK_MAX_CURRENT_BODIES]; /* ids plus one, of bodies that were not shown at that time */
} Viewpoint;

typedef struct {
    const rtk_game* game;
    uint32_t max_players;
    rtk_layout input; /* with the viewpoint */
    rtk_layout ticket; /* with its header, as a notice has it */
    bool has_viewpoint;
    uint32_t table_count;
    TableDesc tables[MAX_TABLES]; /* the world's included */
    uint64_t tables_hash; /* of every field table, those of the input, the command and the events too */
} Rules;

/* The game must outlive them. */
Rules* rules_create(const rtk_game* game, rtk_error* error);
void rules_destroy(Rules* rules);

/* A scene's settings, completed for a match of this game. */
rtk_world_desc rules_world_desc(const Rules* rules, rtk_world_desc desc, uint32_t tick_rate, uint32_t history_ticks);

/* Rounded up. */
static inline uint32_t ticks_in_ms(uint32_t milliseconds, uint32_t tick_rate)
{
    return (milliseconds * tick_rate + 999) / 1000;
}
