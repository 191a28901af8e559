/* Bots find their own way round any map. Coins and lifts are their stepping stones, whether or not a coin is there just
 * now, and one leads to another if a jump would carry that far. So a map needs no paths drawn on it, and a bot
 * remembers nothing: on each tick it searches back from what it wants until it comes to a stone within its reach. */
#include "rules.h"

#include <math.h>

#define SAFE_SPEED (0.8f * RUN_SPEED) /* which leaves time to get going */
#define FOOTHOLD 0.05f /* how far below a stone a hero may be, and still count as there */
#define BRAKING_SECONDS 0.05f
#define STANDING_HEIGHT 0.5f /* of a hero's centre */
#define CLOSE_ENOUGH 0.25f

enum { MAX_STONES = 128, GEM_DETOUR_HOPS = 3, NO_WAY = 32 };

typedef struct {
    rtk_vec2 at;
    rtk_vec2 ends[2]; /* a lift's; for anything else, both are where it is */
    float rise; /* at which a hero can take off from it */
    uint32_t hops; /* from here to something worth having */
} Stone;

typedef struct {
    rtk_match* match;
    rtk_world* world;
    Stone hero;
    Stone stones[MAX_STONES];
    uint32_t stone_count;
} Bot;

static bool is_blocked(const Bot* bot, rtk_vec2 from, rtk_vec2 to)
{
    return rtk_world_cast_ray(bot->world, &(rtk_ray) { from, to, .filter.mask = SOLIDS }, NULL);
}

/* Null if a hero could not stand there. */
static rtk_body floor_under(const Bot* bot, rtk_vec2 at)
{
    rtk_ray down = { at, { at.x, at.y - 2 * STANDING_HEIGHT }, .filter.mask = FLOORS };
    rtk_hit hit;
    return rtk_world_cast_ray(bot->world, &down, &hit) ? hit.body : (rtk_body) { 0 };
}

/* How fast a hero would have to rise from dry land, to get as high as it can from here. */
static float rise_from(const Bot* bot, rtk_vec2 at, float otherwise)
{
    float depth = 0;
    while (level_has_water_at(bot->world, (rtk_vec2) { at.x, at.y + depth }))
        depth += 0.5f;
    return depth > 0 ? sqrtf(JUMP_SPEED * JUMP_SPEED + 2 * GRAVITY * (depth - 0.5f)) : otherwise;
}

/* ---- Finding the way ---- */

/* By a jump's arc, if nothing is in the way up and then across, or across and then down. */
static bool can_reach(const Bot* bot, rtk_vec2 from, float rise, rtk_vec2 to)
{
    float landing_speed_squared = rise * rise + 2 * GRAVITY * (from.y - to.y + FOOTHOLD);
    float seconds = (rise + sqrtf(larger(landing_speed_squared, 0))) / GRAVITY;
    rtk_vec2 corner = to.y > from.y ? (rtk_vec2) { from.x, to.y } : (rtk_vec2) { to.x, from.y };
    return landing_speed_squared > 0 && seconds > 0 && fabsf(to.x - from.x) < SAFE_SPEED * seconds + CLOSE_ENOUGH
        && !is_blocked(bot, from, corner) && !is_blocked(bot, corner, to);
}

static bool leads_to(const Bot* bot, const Stone* from, const Stone* to)
{
    for (int i = 0; i < 4; i++)
        if (can_reach(bot, from->ends[i / 2], from->rise, to->ends[i % 2]))
            return true;
    return false;
}

static void add_stone(Bot* bot, Stone stone)
{
    if (bot->stone_count < MAX_STONES)
        bot->stones[bot->stone_count++] = stone;
}

static void add_pickup(Bot* bot, rtk_entity entity, uint32_t hops)
{
    const PlatformerPickup* pickup = rtk_entity_data(bot->match, entity);
    rtk_vec2 at = rtk_body_position(bot->world, rtk_entity_body(bot->match, entity));
    rtk_body floor = floor_under(bot, at);
    float rise = RTK_IS_NULL(floor) ? 0 : larger(JUMP_SPEED, level_bounce_of(bot->world, floor));
    add_stone(bot, (Stone) { at, { at, at }, rise_from(bot, at, rise), pickup->return_tick ? NO_WAY : hops });
}

static void add_lift(Bot* bot, rtk_entity entity)
{
    const PlatformerLift* lift = rtk_entity_data(bot->match, entity);
    rtk_vec2 deck = { 0, STANDING_HEIGHT + 0.15f };
    rtk_vec2 at = rtk_body_position(bot->world, rtk_entity_body(bot->match, entity));
    add_stone(bot, (Stone) { plus(at, deck), { plus(lift->from, deck), plus(lift->to, deck) }, JUMP_SPEED, NO_WAY });
}

/* Each bot overlooks coins of its own, or they would all run as one. */
static void survey(Bot* bot, rtk_player who)
{
    FOR_EACH_ENTITY (gem, bot->match, PLATFORMER_GEM)
        add_pickup(bot, gem, 0);
    FOR_EACH_ENTITY (lift, bot->match, PLATFORMER_LIFT)
        add_lift(bot, lift);
    FOR_EACH_ENTITY (coin, bot->match, PLATFORMER_COIN) {
        rtk_random taste = { (uint64_t)who << 32 | coin.id };
        add_pickup(bot, coin, rtk_random_below(&taste, 2) ? GEM_DETOUR_HOPS : NO_WAY);
    }
}

static float distance_to(const Bot* bot, const Stone* stone)
{
    return rtk_length(minus(stone->at, bot->hero.at));
}

static const Stone* nearest_in_reach(const Bot* bot, uint32_t hops)
{
    const Stone* nearest = NULL;
    for (const Stone* stone = bot->stones; stone < bot->stones + bot->stone_count; stone++)
        if (stone->hops == hops && (!nearest || distance_to(bot, stone) < distance_to(bot, nearest))
            && can_reach(bot, bot->hero.at, bot->hero.rise, stone->at))
            nearest = stone;
    return nearest;
}

/* While a lift is away, the best stone in reach is one that leads to it, so the bot waits there. */
static const Stone* choose_stone(Bot* bot)
{
    Stone* end = bot->stones + bot->stone_count;
    for (uint32_t hops = 0; hops < NO_WAY; hops++) {
        const Stone* nearest = nearest_in_reach(bot, hops);
        if (nearest)
            return nearest;
        for (const Stone* to = bot->stones; to < end; to++)
            for (Stone* from = bot->stones; from < end && to->hops == hops; from++)
                if (from->hops > hops + 1 && from->rise > 0 && leads_to(bot, from, to))
                    from->hops = hops + 1;
    }
    return NULL;
}

/* ---- Getting there ---- */

static bool needs_jump(const Bot* bot, rtk_vec2 way, const rtk_character* now)
{
    rtk_vec2 ahead = plus(bot->hero.at, (rtk_vec2) { way.x < 0 ? -CLOSE_ENOUGH : CLOSE_ENOUGH, 0 });
    bool is_at_gap = fabsf(way.x) > 1 && RTK_IS_NULL(floor_under(bot, ahead));
    return way.y > STANDING_HEIGHT || now->on_wall
        || (is_at_gap && !can_reach(bot, bot->hero.at, 0, plus(bot->hero.at, way)));
}

void bot_play(rtk_match* match, rtk_player who, uint32_t whim, void* raw)
{
    PlatformerInput* input = raw;
    const PlatformerPlayer* player = rtk_player_data(match, who);
    rtk_body body = rtk_player_body(match, who);
    if (RTK_IS_NULL(body))
        return;
    Bot bot = { match, .world = rtk_match_world(match) };
    rtk_character now = rtk_character_read(bot.world, body);
    /* It stops to think now and then, which gives a person a chance. */
    if (now.on_floor && whim % 5 == 0)
        return;
    bot.hero.at = rtk_body_position(bot.world, body);
    bot.hero.rise = rise_from(&bot, bot.hero.at, now.on_floor ? JUMP_SPEED : now.velocity.y);
    survey(&bot, who);
    const Stone* stone = choose_stone(&bot);
    /* With nothing in reach it wanders. */
    rtk_vec2 way = stone ? minus(stone->at, bot.hero.at) : (rtk_vec2) { whim & 16 ? 2 : -2, 0 };

    float left_after_braking = way.x - now.velocity.x * BRAKING_SECONDS;
    input->move = fabsf(left_after_braking) < CLOSE_ENOUGH ? 0 : left_after_braking < 0 ? -1 : 1;
    input->drop = way.y < -2 * STANDING_HEIGHT && can_reach(&bot, bot.hero.at, 0, plus(bot.hero.at, way));
    input->jump = player->is_swimming ? way.y > 0
        : now.on_floor                ? !player->holds_jump && needs_jump(&bot, way, &now)
                                      : player->holds_jump && now.velocity.y > 0;
}
