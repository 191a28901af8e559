/* What the game's files share. */
#pragma once

#include "arena.h"

#define GUN_RANGE 40.0f
#define THROW_SPEED 14.0f

/* Grenades have a layer to themselves, so that rays and blasts can leave them out. */
#define GRENADE_LAYER 31
#define ALL_BUT_GRENADES (~(1U << GRENADE_LAYER))

/* yards.c */
void yard_set_up(rtk_match* match);
const char* yard_next_name(rtk_match* match);
bool yard_has_lost(const ArenaMatch* arena, rtk_vec2 position);

/* spawn_points.c */
rtk_vec2 find_spawn_point(rtk_match* match);

/* hero.c */
void hero_create(rtk_match* match, rtk_player who);
void hero_respawn(rtk_match* match, rtk_player who);
void hero_retire(rtk_match* match, rtk_player who);
void hero_control(rtk_match* match, rtk_player who, const void* raw);

/* hook.c */
bool hook_finds_hold(rtk_match* match, rtk_body hero, float aim, rtk_hit* hold);
void hook_control(rtk_match* match, rtk_player who, const ArenaInput* input);
void hook_let_go(rtk_world* world, ArenaPlayer* player);

/* gun.c */
void gun_control(rtk_match* match, rtk_player who, const ArenaInput* input);

/* grenades.c */
void grenades_control(rtk_match* match, rtk_player who, const ArenaInput* input);
void grenade_update(rtk_match* match, rtk_entity grenade, void* data);
bool grenade_contact(rtk_match* match, rtk_contact* contact);

/* health.c */
void wound(rtk_match* match, rtk_player victim, rtk_player attacker, uint32_t damage);
void health_settle(rtk_match* match);

/* rounds.c */
void round_begin(rtk_match* match);
void round_begin_afresh(rtk_match* match);
void round_advance(rtk_match* match);

/* bot.c */
void bot_play(rtk_match* match, rtk_player who, uint32_t whim, void* raw);

static inline uint32_t grenade_capacity(const ArenaPlayer* player)
{
    return (uint32_t)ARENA_MAX_GRENADES + player->extra_grenades;
}

static inline rtk_ray ray_from(rtk_world* world, rtk_body hero, rtk_vec2 reach)
{
    rtk_vec2 at = rtk_body_position(world, hero);
    return (rtk_ray) { at, rtk_add(at, reach), .ignore = hero, .filter.mask = ALL_BUT_GRENADES };
}
