/* Platformer: a race for coins, and for one gem that moves about. This is all that a client needs to know of it.
 * platformer.c describes these structs to retick, and is the place to start reading. */
#pragma once

#include <retick/game.h>

typedef struct {
    float move; /* from -1 for left to 1 for right */
    bool jump; /* held for a higher jump, and to swim up */
    bool drop; /* through a ledge */
} PlatformerInput;

typedef struct {
    uint32_t round; /* from 1 */
    uint32_t deadline_tick; /* when the round ends, or the break after it */
    bool is_break;
} PlatformerMatch;

typedef struct {
    uint32_t score; /* in this round */
    uint32_t rounds_won;
    float coyote_seconds; /* for which it can still jump, though it may have left the floor */
    float wish_seconds; /* for which its last press still counts, should it land */
    bool holds_jump, is_jumping, is_swimming;
} PlatformerPlayer;

typedef struct {
    uint16_t round_seconds;
} PlatformerParameters;

/* ---- Entities ---- */

enum { PLATFORMER_COIN, PLATFORMER_GEM, PLATFORMER_LIFT };

/* A coin or the gem. While it is taken its body is disabled, and should not be drawn. */
typedef struct {
    uint32_t return_tick; /* 0 unless it is taken */
} PlatformerPickup;

typedef struct {
    rtk_vec2 from, to;
    float seconds; /* there and back */
} PlatformerLift;

/* ---- Events ---- */

/* The first three are about the hero, and have no data. */
enum { PLATFORMER_JUMP, PLATFORMER_BOUNCE, PLATFORMER_SPLASH, PLATFORMER_PICKUP, PLATFORMER_ROUND_OVER };

/* About the coin or the gem. */
typedef struct {
    rtk_vec2 at;
    rtk_player player;
    uint32_t points;
} PlatformerPickedUp;

typedef struct {
    uint32_t round;
    rtk_player winner; /* RTK_NOBODY for a draw */
} PlatformerRoundOver;
