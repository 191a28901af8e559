/* Roll the others off the seesaw. This is what the rules and the client both know. */
#pragma once

#include <retick/game.h>

typedef struct {
    float move; /* from -1 for left to 1 for right */
    bool jump;
} Input;

typedef struct {
    uint32_t score;
    rtk_body rival; /* who touched this player last, and scores if it falls */
} Player;

extern const rtk_game GAME;
