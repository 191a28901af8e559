/* A game: its data, described by field tables, and a few callbacks. retick saves, restores, hashes and replicates it.
 *
 * A tick may be run many times, on the server and on clients. So a game keeps all that it remembers in its match,
 * player and entity data, and takes time and chance only from the match. `retick synctest` catches one that does not.
 *
 * A tick runs: leaves, joins and commands as they came, each player's control, each entity's update, before_step, the
 * physics, after_step. A thin client runs only its own player's control, and the updates of the entities that it
 * predicts. An exact client runs everything. */
#ifndef RETICK_GAME_H
#define RETICK_GAME_H

#include <retick/field.h>
#include <retick/match.h>

/* What a game may have. Its other structs have at most 4,096 bytes each. */
#define RTK_MAX_KINDS 48
#define RTK_MAX_EVENT_TYPES 256
#define RTK_MAX_SPECTATORS 1024
#define RTK_MAX_INPUT_BYTES 128 /* and of a command */
#define RTK_MAX_EVENT_BYTES 64
#define RTK_MAX_MESSAGE_BYTES 256
#define RTK_MAX_REWIND_MS 2000

/* A kind of entity: its data, and what runs for each one in each tick. All but the name is optional. */
typedef struct rtk_kind {
    const char* name;
    rtk_layout data;
    void (*update)(rtk_match* match, rtk_entity entity, void* data);
} rtk_kind;

/* A type of event for rtk_match_emit, and its struct. */
typedef struct rtk_event_type {
    const char* name;
    rtk_layout data;
} rtk_event_type;

/* All but the name is optional, but a callback needs the layout of the input or command that it is given. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one for each game, and it is ordered to be read
typedef struct rtk_game {
    const char* name;
    uint32_t version; /* raise it when the rules change: a server refuses clients of another version */
    const char* build; /* such as a commit, for recordings to name; it need not be the same at both ends */
    uint32_t max_players; /* 0 for RTK_MAX_PLAYERS */
    uint32_t max_spectators; /* 0 for none */
    bool allows_exact; /* exact clients are sent everything, whatever the game hides from thin ones */
    bool builds_levels; /* setup makes something of rtk_match_level, so a level's name needs no scene */
    uint32_t rewind_ms; /* how far back rtk_player_view reaches; 0 for 500 */

    rtk_layout input, command, match_data, player_data;
    /* These cross to and from a backend as JSON, by their fields' names. What it leaves out is the field's
     * `by_default`, or else zero or the nearest value in range. A ticket and a command have at most
     * RTK_MAX_INPUT_BYTES. */
    rtk_layout parameters, ticket, backend_command, result;
    const rtk_kind* kinds; /* an entity's kind is its index here; see RTK_KINDS */
    uint32_t kind_count;
    const rtk_event_type* events; /* and likewise an event's type */
    uint32_t event_count;

    /* On the server, at the start of each level, after its scene has been built. */
    void (*setup)(rtk_match* match);

    /* What join and control create belongs to that player, whose client predicts it. join is called again after each
     * later level's setup. After leave, the player's body is destroyed and its data cleared; its other entities stay,
     * and its slot may be taken in the same tick. */
    void (*join)(rtk_match* match, rtk_player player);
    void (*leave)(rtk_match* match, rtk_player player);
    void (*control)(rtk_match* match, rtk_player player, const void* input);

    /* Once for each rtk_client_command, in order, and checked against the field table as an input is. No client
     * predicts it. */
    void (*obey)(rtk_match* match, rtk_player player, const void* command);

    void (*obey_backend)(rtk_match* match, const void* command);

    void (*before_step)(rtk_match* match);
    void (*after_step)(rtk_match* match);

    /* ---- The rest may read the match, but not change it ---- */

    /* The world's contact hook, which clients run too. */
    bool (*contact)(rtk_match* match, rtk_contact* contact);

    /* Fills in a zeroed input for a bot, be it the server's or a tool's. `whim` is random bits that last half a second.
     * Without this, bots press at random. */
    void (*bot)(rtk_match* match, rtk_player player, uint32_t whim, void* input);

    /* Is asked with each new whim. If it fills in the zeroed command and returns true, the bot gives it. Without this,
     * only the bots of `retick sim` and `retick synctest` give commands, at random. */
    bool (*bot_command)(rtk_match* match, rtk_player player, uint32_t whim, void* command);

    /* A thin client is always sent the level (static bodies that have no entity), match and player data, and what its
     * player made and still owns. A body with no entity has no owner, and counts as made by whoever has its maker's
     * slot. Any other body is sent only if it passes both of these, and with it its shapes, joints and entity.
     *
     * The radius is from the player's body, or where that last was; 0 for no limit. What is jointed to a body within it
     * counts as within. `sees` is also asked about each entity that has no body. One of its handles may be null, and
     * the player is RTK_NOBODY for a spectator. */
    float sight_radius;
    bool (*sees)(rtk_match* match, rtk_player player, rtk_body body, rtk_entity entity);

    /* Whether a message from rtk_client_say goes to a client, the sender included. Spectators are RTK_NOBODY. Without
     * this the game has no messages. */
    bool (*route)(rtk_match* match, rtk_player from, rtk_player to, const void* message, uint32_t size);
} rtk_game;

/* In an rtk_game's initializer, each gives an array and its count. */
#define RTK_KINDS(array) .kinds = (array), .kind_count = sizeof(array) / sizeof((array)[0])
#define RTK_EVENTS(array) .events = (array), .event_count = sizeof(array) / sizeof((array)[0])

/* A shared object that says this once, at file scope, can be given to `retickd --game`. */
#define RTK_EXPORT_GAME(game)                                                                                          \
    RTK_REQUIRE_EXACT_FLOATS;                                                                                          \
    RTK_EXPORT const rtk_module rtk_game_module;                                                                       \
    const rtk_module rtk_game_module = { RTK_MODULE_VERSION, &(game) }

/* A module that was built for another is refused. */
#define RTK_MODULE_VERSION 1

/* What RTK_EXPORT_GAME defines, under the name rtk_game_module, for a program that loads the game to look up. */
typedef struct rtk_module {
    uint32_t version;
    const rtk_game* game;
} rtk_module;

#endif
