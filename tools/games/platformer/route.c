/* How bots find their way round a map that has no paths drawn on it. Lifts and the places of coins are stepping stones,
 * and one leads to another if a jump would carry that far. A bot remembers nothing: on each tick it searches back from
 * what it wants until it comes to a stone within its reach. */
#include "rules.h"

#include <math.h>

/* By how much a jump may seem to fall short. A bot plans with care, and is hopeful once it is in the air, so that it
 * does not change its mind halfway. */
#define PLANNING_SLACK (-0.5f)
#define TAKE_OFF_SLACK (-0.1f)
#define FLYING_SLACK 0.4f

#define DEEPEST_DIVE 20.0f
#define FOOTHOLD 0.1f /* how far below a stone a hero may be, and still count as there */

enum { MAX_STONES = 128, GEM_DETOUR_HOPS = 5, NO_WAY = 32 };

typedef struct {
    rtk_vec2 from, velocity;
    float slack;
} Leap;

typedef struct {
    rtk_vec2 at;
    rtk_vec2 stops[3]; /* where it is sometimes: a lift's ends and middle */
    uint32_t stop_count;
    float rise; /* at which a hero can take off from it, if at all */
    uint32_t hops; /* from here to something worth having */
} Stone;

typedef struct {
    rtk_match* match;
    rtk_world* world;
    Leap hero;
    Stone stones[MAX_STONES];
    uint32_t stone_count;
} Search;

/* ---- What is within reach ---- */

static bool is_blocked(rtk_world* world, rtk_vec2 from, rtk_vec2 to)
{
    return rtk_world_cast_ray(world, &(rtk_ray) { from, to, .filter.mask = SOLIDS }, NULL);
}

/* By the leap's arc, and if nothing is in the way up and then across, or across and then down. */
static bool can_reach(rtk_world* world, Leap leap, rtk_vec2 to)
{
    rtk_vec2 way = rtk_sub(to, leap.from),
             corner = rtk_add(leap.from, way.y > 0 ? (rtk_vec2) { 0, way.y } : (rtk_vec2) { way.x, 0 });
    float landing_speed_squared = leap.velocity.y * leap.velocity.y - 2 * GRAVITY * (way.y - FOOTHOLD);
    float seconds = (leap.velocity.y + sqrtf(rtk_max(landing_speed_squared, 0))) / GRAVITY;
    float speed_to_gain = RUN_SPEED - (way.x < 0 ? -leap.velocity.x : leap.velocity.x);
    float range = RUN_SPEED * seconds - speed_to_gain * speed_to_gain / (2 * AIR_ACCELERATION);
    return landing_speed_squared > 0 && seconds > 0 && fabsf(way.x) < rtk_max(range, 0) + leap.slack
        && !is_blocked(world, leap.from, corner) && !is_blocked(world, corner, to);
}

bool route_can_fall_to(rtk_world* world, rtk_vec2 from, rtk_vec2 to)
{
    return can_reach(world, (Leap) { from, .slack = FLYING_SLACK }, to);
}

/* Under water, it is that of a jump which would get as high as a leap from the surface. */
static float rise_from(rtk_world* world, rtk_vec2 at, float if_dry)
{
    const float step = 0.5f;
    float depth = 0;
    while (depth < DEEPEST_DIVE && level_has_water_at(world, (rtk_vec2) { at.x, at.y + depth }))
        depth += step;
    return depth > 0 ? sqrtf(JUMP_SPEED * JUMP_SPEED + 2 * GRAVITY * (depth - step)) : if_dry;
}

static Leap leap_of(rtk_match* match, rtk_player who)
{
    rtk_world* world = rtk_match_world(match);
    rtk_character now = rtk_character_read(world, rtk_player_body(match, who));
    rtk_vec2 at = rtk_body_position(world, rtk_player_body(match, who));
    bool can_jump = now.on_floor || ((const PlatformerPlayer*)rtk_player_data(match, who))->is_swimming;
    return (Leap) { at, { now.velocity.x, rise_from(world, at, can_jump ? JUMP_SPEED : now.velocity.y) },
        can_jump ? TAKE_OFF_SLACK : FLYING_SLACK };
}

/* ---- The stones ---- */

static float distance_to(const Search* search, rtk_vec2 at)
{
    return rtk_length(rtk_sub(at, search->hero.from));
}

static void add_stone(Search* search, Stone stone)
{
    if (search->stone_count < MAX_STONES)
        search->stones[search->stone_count++] = stone;
}

static void add_pickup(Search* search, rtk_entity entity, uint32_t hops)
{
    const PlatformerPickup* pickup = rtk_entity_data(search->match, entity);
    rtk_vec2 at = rtk_body_position(search->world, rtk_entity_body(search->match, entity));
    rtk_body floor = level_floor_under(search->world, at);
    float rise = RTK_IS_NULL(floor) ? 0 : rtk_max(JUMP_SPEED, level_bounce_of(search->world, floor));
    add_stone(
        search, (Stone) { at, { at }, 1, rise_from(search->world, at, rise), pickup->return_tick ? NO_WAY : hops });
}

/* The bot aims for where it will be by the end of the jump. */
static void add_lift(Search* search, rtk_entity entity)
{
    const PlatformerLift* lift = rtk_entity_data(search->match, entity);
    rtk_body body = rtk_entity_body(search->match, entity);
    rtk_vec2 deck = { 0, 0.65f * HERO_HEIGHT }, at = rtk_add(rtk_body_position(search->world, body), deck);
    float seconds_away = rtk_min(2 * distance_to(search, at) / RUN_SPEED, 2 * JUMP_SPEED / GRAVITY);
    at = rtk_add(at, rtk_scale(rtk_body_velocity(search->world, body), seconds_away));
    rtk_vec2 from = rtk_add(lift->from, deck), to = rtk_add(lift->to, deck);
    add_stone(search, (Stone) { at, { from, rtk_scale(rtk_add(from, to), 0.5f), to }, 3, JUMP_SPEED, NO_WAY });
}

/* Each bot has a taste for half of the coins, or they would all run as one. */
static void survey(Search* search, rtk_player who)
{
    RTK_FOR_EACH_ENTITY (gem, search->match, PLATFORMER_GEM)
        add_pickup(search, gem, 0);
    RTK_FOR_EACH_ENTITY (lift, search->match, PLATFORMER_LIFT)
        add_lift(search, lift);
    RTK_FOR_EACH_ENTITY (coin, search->match, PLATFORMER_COIN) {
        rtk_random taste = { (uint64_t)who << 32 | coin.id };
        add_pickup(search, coin, rtk_random_below(&taste, 2) ? GEM_DETOUR_HOPS : NO_WAY);
    }
}

/* ---- The search ---- */

static bool leads_to(rtk_world* world, const Stone* from, const Stone* to)
{
    for (uint32_t i = 0; i < from->stop_count && from->rise > 0; i++)
        for (uint32_t j = 0; j < to->stop_count; j++)
            if (can_reach(world, (Leap) { from->stops[i], { 0, from->rise }, PLANNING_SLACK }, to->stops[j]))
                return true;
    return false;
}

static const Stone* nearest_in_reach(const Search* search, uint32_t hops)
{
    const Stone* nearest = NULL;
    for (const Stone* stone = search->stones; stone < search->stones + search->stone_count; stone++)
        if (stone->hops == hops && (!nearest || distance_to(search, stone->at) < distance_to(search, nearest->at))
            && can_reach(search->world, search->hero, stone->at))
            nearest = stone;
    return nearest;
}

/* While a lift is away, the best stone in reach is one that leads to it, so the bot waits there. */
bool route_find(rtk_match* match, rtk_player who, rtk_vec2* next)
{
    Search search = { match, rtk_match_world(match), .hero = leap_of(match, who) };
    survey(&search, who);
    Stone* end = search.stones + search.stone_count;
    for (uint32_t hops = 0; hops < NO_WAY; hops++) {
        const Stone* nearest = nearest_in_reach(&search, hops);
        if (nearest) {
            *next = nearest->at;
            return true;
        }
        for (const Stone* to = search.stones; to < end; to++)
            for (Stone* from = search.stones; from < end && to->hops == hops; from++)
                if (from->hops > hops + 1 && leads_to(search.world, from, to))
                    from->hops = hops + 1;
    }
    return false;
}
