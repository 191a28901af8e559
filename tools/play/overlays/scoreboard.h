/* Who is playing, from the `name`, `team` and `score` in the players' data. */
#pragma once

#include "tools/play/stage.h"

typedef struct {
    rtk_player player;
    float team, score; /* 0 if the game has none */
} Standing;

/* By team, and then with the best first. Returns how many there are. */
uint32_t list_standings(const Stage* stage, Standing standings[RTK_MAX_PLAYERS]);

/* At the top right. Returns how far down it reaches. */
float draw_scoreboard(Stage* stage);
