/* A game: its data, described by field tables, and a few callbacks. retick saves, restores, hashes and replicates it.
 *
 * A tick may be run many times, on the server and on clients. So a game keeps all that it remembers in its match,
 * player and entity data, and takes time and chance only from the match. `retick synctest` catches one that does not.
 *
 * A tick runs: leave, join, each player's control, each entity's update, before_step, the physics, after_step.
 * A client runs only its own player's control, and the updates of the entities that it predicts. */
#ifndef RETICK_GAME_H
#define RETICK_GAME_H

#include <retick/field.h>
#include <retick/world.h>

#define RTK_MAX_PLAYERS 64
#define RTK_MAX_KINDS 48
#define RTK_MAX_INPUT_BYTES 128

typedef struct rtk_match rtk_match;

/* A slot from 0 up, or RTK_NOBODY. */
typedef uint32_t rtk_player;
#define RTK_NOBODY UINT32_MAX

/* A handle, like rtk_body. */
typedef struct rtk_entity {
    uint32_t id, generation;
} rtk_entity;

typedef struct rtk_kind {
    const char* name;
    rtk_layout data;
    void (*update)(rtk_match* match, rtk_entity entity, void* data);
} rtk_kind;

/* All but the name is optional. */
typedef struct rtk_game {
    const char* name;
    uint32_t version; /* raise it when the rules change: a server refuses clients of another version */
    uint32_t max_players; /* 0 for RTK_MAX_PLAYERS */

    rtk_layout input, match_data, player_data;
    const rtk_kind* kinds; /* an entity's kind is its index here */
    uint32_t kind_count;

    /* Once, on the server, after the scene has been built. */
    void (*setup)(rtk_match* match);

    /* What join and control create belongs to that player, whose client predicts it. After leave, the player's
     * body is destroyed and its data cleared; its other entities stay, and its slot may be taken in the same tick. */
    void (*join)(rtk_match* match, rtk_player player);
    void (*leave)(rtk_match* match, rtk_player player);
    void (*control)(rtk_match* match, rtk_player player, const void* input);

    void (*before_step)(rtk_match* match);
    void (*after_step)(rtk_match* match);

    /* The world's contact hook, which clients run too. It may read the match, but not change it. */
    bool (*contact)(rtk_match* match, rtk_contact* contact);

    /* Fills in a zeroed input for `retick bots`, `sim` and `synctest`, and changes nothing. `whim` is random bits
     * that last half a second. Without this, bots press at random. */
    void (*bot)(rtk_match* match, rtk_player player, uint32_t whim, void* input);
} rtk_game;

/* A shared object that says this once, at file scope, can be given to `retickd --game`. */
#define RTK_EXPORT_GAME(game)                                                                                          \
    RTK_API const rtk_module rtk_game_module;                                                                          \
    const rtk_module rtk_game_module = { RTK_MODULE_VERSION, &(game) }

#define RTK_MODULE_VERSION 1

typedef struct rtk_module {
    uint32_t version;
    const rtk_game* game;
} rtk_module;

/* Calls fail as the world's do, and leave their reason in rtk_world_error. A pointer to data may be written through,
 * and lasts until the callback returns. Data starts as zeros. The pointer is NULL for a player who has left or an
 * entity that is gone. */

/* ---- The match ---- */

RTK_API rtk_world* rtk_match_world(rtk_match* match);
RTK_API void* rtk_match_data(rtk_match* match);

/* From `low` up to `high`, and the same whenever the tick is run again. A client can foresee what control and update
 * draw, but not what the other callbacks do. */
RTK_API float rtk_match_random(rtk_match* match, float low, float high);

/* ---- Players ---- */

/* Visits those who are present: start from RTK_NOBODY, and stop at it. */
RTK_API rtk_player rtk_player_next(rtk_match* match, rtk_player previous);

RTK_API void* rtk_player_data(rtk_match* match, rtk_player player);

/* The body that stands for a player. Its client predicts it and what is near it. Null if there is none. */
RTK_API rtk_body rtk_player_body(rtk_match* match, rtk_player player);
RTK_API bool rtk_player_set_body(rtk_match* match, rtk_player player, rtk_body body);

/* Whose body it is, or RTK_NOBODY. */
RTK_API rtk_player rtk_body_player(rtk_match* match, rtk_body body);

/* ---- Entities ---- */

/* The body may be null, and belongs to one entity at most. An entity that an update spawns is first updated in the
 * next tick. */
RTK_API rtk_entity rtk_entity_spawn(rtk_match* match, uint32_t kind, rtk_body body);

/* Destroys its body too. */
RTK_API bool rtk_entity_destroy(rtk_match* match, rtk_entity entity);

RTK_API bool rtk_entity_exists(rtk_match* match, rtk_entity entity);

/* Visits the entities of a kind as rtk_body_next visits bodies. */
RTK_API rtk_entity rtk_entity_next(rtk_match* match, uint32_t kind, rtk_entity previous);

/* Of any handle but the null one, even after the entity is gone. */
RTK_API uint32_t rtk_entity_kind(rtk_entity entity);

RTK_API void* rtk_entity_data(rtk_match* match, rtk_entity entity);
RTK_API rtk_body rtk_entity_body(rtk_match* match, rtk_entity entity);

/* Null if the body has none. Never an error. */
RTK_API rtk_entity rtk_body_entity(rtk_match* match, rtk_body body);

#endif
