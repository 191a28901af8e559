/* Small things that every bundled game needs. Copy this along with the game that you start from. */
#pragma once

#include <retick/game.h>

#define FOR_EACH_PLAYER(who, match)                                                                                    \
    for (rtk_player who = rtk_player_next(match, RTK_NOBODY); who != RTK_NOBODY; who = rtk_player_next(match, who))

#define FOR_EACH_ENTITY(entity, match, kind)                                                                           \
    for (rtk_entity entity = { 0 }; (entity) = rtk_entity_next(match, kind, entity), !RTK_IS_NULL(entity);)

/* The server chooses the tick rate, so the rules are in seconds. */
static inline uint32_t ticks_in(const rtk_world* world, float seconds)
{
    return (uint32_t)(seconds * (float)rtk_world_describe(world).tick_rate + 0.5f);
}

static inline float tick_seconds(const rtk_world* world)
{
    return 1 / (float)rtk_world_describe(world).tick_rate;
}

/* Timers hold the tick at which they run out. One that counted down would be sent again on every tick. */
static inline uint32_t tick_after(const rtk_world* world, float seconds)
{
    return rtk_world_tick(world) + ticks_in(world, seconds);
}

/* fminf and fmaxf differ between platforms in the sign of a zero. */
static inline float smaller(float a, float b)
{
    return a < b ? a : b;
}

static inline float larger(float a, float b)
{
    return a > b ? a : b;
}

static inline float clamp(float value, float low, float high)
{
    return smaller(larger(value, low), high);
}

/* -1 or 1, or 0 within the dead zone. */
static inline float sign_beyond(float value, float dead_zone)
{
    return (float)((value > dead_zone) - (value < -dead_zone));
}

static inline rtk_vec2 plus(rtk_vec2 a, rtk_vec2 b)
{
    return (rtk_vec2) { a.x + b.x, a.y + b.y };
}

static inline rtk_vec2 minus(rtk_vec2 a, rtk_vec2 b)
{
    return (rtk_vec2) { a.x - b.x, a.y - b.y };
}

static inline rtk_vec2 times(rtk_vec2 v, float factor)
{
    return (rtk_vec2) { v.x * factor, v.y * factor };
}

static inline rtk_vec2 polar(float angle, float length)
{
    return rtk_rotate((rtk_vec2) { length, 0 }, angle);
}
