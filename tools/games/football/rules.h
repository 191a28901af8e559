/* What the game's files share. */
#pragma once

#include "football.h"

#define GRAVITY 14.0f
#define BALL_GRAVITY 8.0f /* it hangs in the air for long enough to be met */
#define BALL_RADIUS 0.9f
#define GOAL_LINE 20.0f /* either side of the centre */

/* A car is on this layer plus its team. The pitch and the ball are on layer 0. */
enum { TEAM_LAYER = 1 };

/* pitch.c */
void pitch_build(rtk_match* match);

/* car.c */
void car_create(rtk_match* match, rtk_player who);
void car_remove_wheels(rtk_match* match, rtk_player who);
void car_line_up(rtk_match* match, rtk_player who);
bool car_is_whole(rtk_match* match, rtk_player who);
bool car_is_grounded(rtk_match* match, rtk_player who);
void car_control(rtk_match* match, rtk_player who, const void* raw);

/* referee.c */
void round_begin(rtk_match* match);
void referee_watch(rtk_match* match);

/* bot.c */
void bot_play(rtk_match* match, rtk_player who, uint32_t whim, void* raw);

/* Along x. */
static inline float attack_direction(uint8_t team)
{
    return team == 0 ? 1 : -1;
}

static inline uint8_t team_of(rtk_match* match, rtk_player who)
{
    return ((const FootballPlayer*)rtk_player_data(match, who))->team;
}

static inline void place_at_rest(rtk_world* world, rtk_body body, rtk_vec2 position)
{
    rtk_body_teleport(world, body, position, 0);
    rtk_body_set_velocity(world, body, (rtk_vec2) { 0, 0 });
    rtk_body_set_spin(world, body, 0);
}
