/* What the game's files share. */
#pragma once

#include "platformer.h"

/* A full jump is 3.3 m high and lasts 0.85 s, in which a hero runs 6.8 m. */
#define GRAVITY 36.0f
#define JUMP_SPEED 15.2f
#define RUN_SPEED 8.0f
#define AIR_ACCELERATION 55.0f

#define HERO_HEIGHT 1.0f

/* The map puts things on the first three, by their `collisionLayer`. */
enum { SOLID_LAYER, LEDGE_LAYER, WATER_LAYER, PICKUP_LAYER, HERO_LAYER };
enum { SOLIDS = 1 << SOLID_LAYER, FLOORS = SOLIDS | 1 << LEDGE_LAYER };

/* level.c */
void level_set_up(rtk_match* match);
bool level_choose_marker(rtk_match* match, const char* class_name, rtk_vec2* position);
bool level_has_water_at(rtk_world* world, rtk_vec2 point);
rtk_body level_floor_under(rtk_world* world, rtk_vec2 point);
float level_bounce_of(rtk_world* world, rtk_body floor);
void lift_update(rtk_match* match, rtk_entity lift, void* data);

/* hero.c */
void hero_create(rtk_match* match, rtk_player who);
void hero_respawn(rtk_match* match, rtk_player who);
void hero_control(rtk_match* match, rtk_player who, const void* raw);

/* pickups.c */
void pickup_create(rtk_match* match, uint32_t kind, rtk_vec2 position);
void pickups_collect(rtk_match* match, rtk_player who, const rtk_shape_desc* reach);
void pickups_return(rtk_match* match, bool is_new_round);

/* rounds.c */
void round_begin(rtk_match* match);
void round_advance(rtk_match* match);

/* route.c */
bool route_find(rtk_match* match, rtk_player who, rtk_vec2* next);
bool route_can_fall_to(rtk_world* world, rtk_vec2 from, rtk_vec2 to);

/* bot.c */
void bot_play(rtk_match* match, rtk_player who, uint32_t whim, void* raw);
