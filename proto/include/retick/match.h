/* What a game's callbacks can ask of their match.
 *
 * Calls fail as the world's do, and leave their reason in rtk_world_error. A pointer to data may be written through,
 * and lasts until the callback returns. Data starts as zeros. The pointer is NULL for a player who has left or an
 * entity that is gone. Asking for data that the rtk_game has no layout for fails, and gives zeros that are not kept. */
#ifndef RETICK_MATCH_H
#define RETICK_MATCH_H

#include <retick/world.h>

/* In one match. Bots count as players. */
#define RTK_MAX_PLAYERS 64
#define RTK_MAX_EVENTS_PER_TICK 1024

/* A world, and a game's data, players and entities. */
typedef struct rtk_match rtk_match;

/* A slot from 0 up, or RTK_NOBODY. */
typedef uint32_t rtk_player;
#define RTK_NOBODY UINT32_MAX

/* ---- The match ---- */

/* The match's own, which it steps, saves and destroys. */
RTK_API rtk_world* rtk_match_world(rtk_match* match);

/* The game's `match_data`. */
RTK_API void* rtk_match_data(rtk_match* match);

/* The game's `parameters`, as the backend gave them when it made the match. */
RTK_API const void* rtk_match_parameters(rtk_match* match);

/* The game's `result`, which the backend can read once the match is over. Thin clients see zeros. */
RTK_API void* rtk_match_result(rtk_match* match);

/* From `low` up to `high`, and the same whenever the tick is run again. A thin client can foresee what control and
 * update draw, but not what the other callbacks do. */
RTK_API float rtk_match_random(rtk_match* match, float low, float high);

/* Tells clients of something to show or play, once, however often the tick is run: see rtk_client_news. It reaches
 * the player whose callback or entity emits it, and those who see the body that it is about, or everyone if that is
 * null. If the game hides anything, nobody else has seen a body that came and went between two sendings. `data` is the
 * type's struct, or NULL for zeros.
 *
 * This and the three orders below need a tick: they fail in setup, and in the join that follows a later level's. */
RTK_API bool rtk_match_emit(rtk_match* match, uint32_t type, rtk_body about, const void* data);

/* What rtk_match_change_level was given, or "" in the first level. */
RTK_API const char* rtk_match_level(rtk_match* match);

/* The next three reach clients once no late input can undo their tick, so a few more ticks may run first. Each text has
 * up to RTK_MAX_NAME_BYTES. */

/* Starts again from the server's scene of that name, or for "" from the one that the match began with. Everyone stays
 * connected. The tick and the match's and players' data carry over, with every handle in them null.
 *
 * A name that has no scene gets the first one too. The server reports that as a failed call, unless it has no scenes at
 * all or the game `builds_levels`. */
RTK_API bool rtk_match_change_level(rtk_match* match, const char* name);

/* This tick is the game's last, and the result is what it is at the end of it. The physics goes on for a second, so
 * that the last events arrive, but of the callbacks that can change the match only join and leave are run. Clients then
 * close with RTK_ENDED and this text. */
RTK_API bool rtk_match_end(rtk_match* match, const char* outcome);

/* The client closes with RTK_ERROR_REFUSED and this text. From join, it refuses a player. */
RTK_API bool rtk_player_kick(rtk_match* match, rtk_player player, const char* reason);

/* Whether rtk_match_end has been called. */
RTK_API bool rtk_match_is_ending(rtk_match* match);

/* ---- Players ---- */

/* Whether someone has that slot. Never an error, whatever the number. */
RTK_API bool rtk_player_exists(rtk_match* match, rtk_player player);

/* Visits those who are present: start from RTK_NOBODY, and stop at it. */
RTK_API rtk_player rtk_player_next(rtk_match* match, rtk_player previous);

/* The head of a loop over them, which declares `player`. */
#define RTK_FOR_EACH_PLAYER(player, match)                                                                             \
    for (rtk_player player = RTK_NOBODY; ((player) = rtk_player_next(match, player)) != RTK_NOBODY;)

/* The game's `player_data`, or NULL if the slot is free, which is no error here. It is one in the calls below. */
RTK_API void* rtk_player_data(rtk_match* match, rtk_player player);

/* From its connect token: who the backend says it is, and the game's `ticket`. With no token, and on thin clients, they
 * are "" and zeros, so copy into the player's data whatever its client should know. */
RTK_API const char* rtk_player_account(rtk_match* match, rtk_player player);
RTK_API const void* rtk_player_ticket(rtk_match* match, rtk_player player);

/* The body that stands for a player. Its client predicts it and what is near it. Null if there is none. */
RTK_API rtk_body rtk_player_body(rtk_match* match, rtk_player player);
RTK_API bool rtk_player_set_body(rtk_match* match, rtk_player player, rtk_body body);

/* Whose body it is, or RTK_NOBODY. */
RTK_API rtk_player rtk_body_player(rtk_match* match, rtk_body body);

/* Whether the server plays it, by the game's `bot`. */
RTK_API bool rtk_player_is_bot(rtk_match* match, rtk_player player);

/* Whether its client has lost the connection or is loading a level. It keeps its slot and body, and gives no input. */
RTK_API bool rtk_player_is_away(rtk_match* match, rtk_player player);

/* What the player's screen showed when it gave this tick's input, for a query's `filter.past`. Returns false, which is
 * not an error, unless an input field that `rewinds` is set and the server believed the time and still remembers it.
 * A bot sees the present. */
RTK_API bool rtk_player_view(rtk_match* match, rtk_player player, rtk_past* past);

/* ---- Entities ---- */

/* The body may be null, and belongs to one entity at most. An entity that an update spawns is first updated in the
 * next tick. */
RTK_API rtk_entity rtk_entity_spawn(rtk_match* match, uint32_t kind, rtk_body body);

/* Destroys its body too. */
RTK_API bool rtk_entity_destroy(rtk_match* match, rtk_entity entity);

/* Never an error. */
RTK_API bool rtk_entity_exists(rtk_match* match, rtk_entity entity);

/* Visits the entities of a kind as rtk_body_next visits bodies. */
RTK_API rtk_entity rtk_entity_next(rtk_match* match, uint32_t kind, rtk_entity previous);

/* The head of a loop over them, which declares `entity`. The loop may destroy it. */
#define RTK_FOR_EACH_ENTITY(entity, match, kind)                                                                       \
    for (rtk_entity entity = { 0, 0 }; (entity) = rtk_entity_next(match, kind, entity), !RTK_IS_NULL(entity);)

/* Of any handle but the null one, even after the entity is gone. */
RTK_API uint32_t rtk_entity_kind(rtk_entity entity);

/* Its kind's struct, or NULL if it is gone. */
RTK_API void* rtk_entity_data(rtk_match* match, rtk_entity entity);

/* The one that it was spawned with, which may be null. */
RTK_API rtk_body rtk_entity_body(rtk_match* match, rtk_entity entity);

/* Null if the body has none. Never an error. */
RTK_API rtk_entity rtk_body_entity(rtk_match* match, rtk_body body);

/* Who is sent its owner_only fields. At first that is the player whose callback spawned it, or the owner of the
 * entity that did, and it becomes RTK_NOBODY when they leave. */
RTK_API rtk_player rtk_entity_owner(rtk_match* match, rtk_entity entity);
RTK_API bool rtk_entity_set_owner(rtk_match* match, rtk_entity entity, rtk_player owner);

/* Follows from what spawned it and when, so a predicted entity keeps it even if the server gives it another handle. */
RTK_API uint64_t rtk_entity_identity(rtk_match* match, rtk_entity entity);

/* ---- How clients show a body ---- */

/* Whether a client draws a body at its predicted time, or behind the server. */
typedef enum rtk_showing {
    RTK_SHOW_BY_REACH, /* predicted if it is the player's own, or loose and within its reach */
    RTK_SHOW_PREDICTED, /* by everyone: a shared ball */
    RTK_SHOW_INTERPOLATED /* by everyone, even the player who made it */
} rtk_showing;

/* It holds for as long as the body lasts. Each starts as RTK_SHOW_BY_REACH. */
RTK_API bool rtk_body_set_showing(rtk_match* match, rtk_body body, rtk_showing showing);

#endif
