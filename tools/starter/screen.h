/* Keys, a clock and a picture: what your engine will provide. Until then, screen.c makes do with the terminal. */
#pragma once

#include "game.h"

#include <retick/client.h>

void screen_open(void);
void screen_close(void);

/* Waits for the next frame. Returns false when the player quits. */
bool screen_read_input(Input* input);

uint64_t screen_now_us(void);

/* The match is NULL until the client has a level. */
void screen_draw(rtk_match* match, rtk_player me, const rtk_pose* poses, uint32_t count);
