/* A game for tests that uses all of the game API: players throw short-lived stones and hang from ropes, and the match
 * drops crates that no client can foresee. */
#pragma once

#include <retick/game.h>

typedef struct {
    float move, aim;
    bool fire, hook;
} WorkshopInput;

typedef struct {
    uint64_t seconds;
    int16_t tallies[200]; /* too wide for one unit */
    char motto[21];
    uint32_t secret;
} WorkshopMatch;

typedef struct {
    uint32_t shots;
    float travel, aim;
    rtk_joint rope;
} WorkshopPlayer;

enum { STONE, CRATE };

extern const rtk_game WORKSHOP;
