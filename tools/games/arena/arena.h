/* Arena: each player is a ball with a gun, grenades and a grappling hook. This is all that a client needs to know of
 * it. arena.c describes these structs to retick, and is the place to start reading. */
#pragma once

#include <retick/game.h>

#define ARENA_HERO_RADIUS 0.5f
#define ARENA_BLAST_RADIUS 4.0f

enum { ARENA_FULL_HEALTH = 100, ARENA_MAX_GRENADES = 3, ARENA_COLOURS = 8, ARENA_NAME_SIZE = 16 };

typedef struct {
    float move; /* from -1 for left to 1 for right */
    float aim; /* radians, from -pi to pi */
    bool jump, fire, throw_grenade;
    bool hook; /* the rope holds for as long as this does */
} ArenaInput;

/* How a player wants to be shown. */
typedef struct {
    char name[ARENA_NAME_SIZE]; /* "" keeps the name that it has */
    uint8_t colour;
} ArenaCommand;

typedef struct {
    rtk_vec2 lower, upper; /* around the level as it began */
    uint32_t round; /* from 1, and counted across levels */
    uint32_t deadline_tick; /* when the round ends, or the break after it */
    bool is_break;
} ArenaMatch;

typedef struct {
    char name[ARENA_NAME_SIZE];
    uint8_t colour;
    uint8_t extra_grenades; /* from its ticket, which its client is not sent */

    /* The server settles these after the step. No thin client predicts them, so it never has to take them back. */
    uint8_t health; /* at 0 the hero's body is disabled, and should not be drawn */
    uint32_t spawn_tick; /* of this life, or of the next while it is dead */
    uint32_t score; /* kills in this round */
    uint32_t kills, deaths, rounds_won; /* since it joined */

    /* Control changes these, so the player's own client predicts them. */
    float aim;
    rtk_joint rope; /* from the hero to what it has hooked, if rtk_joint_exists */
    uint32_t next_shot_tick, next_throw_tick, restock_tick;
    uint32_t grenades;

    uint8_t wounds[RTK_MAX_PLAYERS]; /* the damage that each player has done to it in this tick */
} ArenaPlayer;

/* ---- To and from a backend. All zeros is the usual game, which goes on for ever. ---- */

typedef struct {
    uint16_t rounds; /* after which the match ends */
    uint16_t winning_score, round_seconds;
} ArenaParameters;

typedef struct {
    char name[ARENA_NAME_SIZE];
    uint8_t extra_grenades; /* that it can carry */
} ArenaTicket;

typedef struct {
    bool new_round; /* at once, and nobody wins the one that it cuts short */
} ArenaBackendCommand;

/* As of the last round that was finished. */
typedef struct {
    uint32_t rounds;
    char winner[ARENA_NAME_SIZE]; /* who has won the most of them, or "" for a draw */
    char winner_account[RTK_MAX_NAME_BYTES + 1];
    uint32_t rounds_won, kills; /* the winner's */
} ArenaResult;

/* ---- Entities ---- */

enum { ARENA_GRENADE };

typedef struct {
    uint32_t burst_tick;
} ArenaGrenade;

/* ---- Events ---- */

enum { ARENA_SHOT, ARENA_EXPLOSION, ARENA_HIT, ARENA_KILL, ARENA_ROUND_OVER };

/* About the shooter, whose client predicts it. */
typedef struct {
    rtk_vec2 from, to;
    rtk_player struck; /* or RTK_NOBODY. Good for a spark; ARENA_HIT says whether it hurt. */
} ArenaShot;

/* About the grenade. */
typedef struct {
    rtk_vec2 at;
} ArenaExplosion;

/* About the victim. */
typedef struct {
    rtk_player attacker, victim;
    uint8_t damage;
} ArenaHit;

/* About the victim. */
typedef struct {
    rtk_player killer, victim; /* the same for a fall, or for one's own grenade */
} ArenaKill;

typedef struct {
    uint32_t round;
    rtk_player winner; /* RTK_NOBODY for a draw */
} ArenaRoundOver;
