/* Bots, for the server and for tools that play as clients.
 *
 * A bot remembers nothing. Its choices come from the whim, which lasts half a second, and from what the match already
 * holds. So its input changes about as seldom as a person's, and is as cheap to send and as easy to guess. */
#include "rules.h"

#define TOO_NEAR 5.0f
#define TOO_FAR 12.0f
#define SIGHT 16.0f /* about to the edge of a screen: nobody likes to be shot from beyond it */
#define LOOK_AHEAD 1.6f
#define SAFE_DROP 20.0f
#define SWING_ANGLE 1.0f
#define AIM_ERROR 0.06f
#define AIM_SLACK 0.4f

typedef struct {
    float strafe, aim_error;
    bool shoots, throws, hops, swings, holds_on;
} Mood;

typedef struct {
    rtk_match* match;
    rtk_world* world;
    rtk_body hero;
    const ArenaPlayer* player;
    Mood mood;
    rtk_body prey; /* null if it is alone */
    rtk_vec2 to_prey;
} Bot;

static Mood mood_of(uint32_t whim)
{
    rtk_random dice = { whim };
    Mood mood;
    /* One statement each: C leaves the order of an initializer's calls to the compiler. */
    mood.strafe = (float)rtk_random_below(&dice, 3) - 1;
    mood.aim_error = rtk_random_between(&dice, -AIM_ERROR, AIM_ERROR);
    mood.shoots = rtk_random_below(&dice, 3) > 0;
    mood.throws = rtk_random_below(&dice, 8) == 0;
    mood.hops = rtk_random_below(&dice, 8) == 0;
    mood.holds_on = rtk_random_below(&dice, 3) > 0;
    mood.swings = mood.holds_on && rtk_random_below(&dice, 4) == 0;
    return mood;
}

static void choose_nearest_prey(Bot* bot)
{
    RTK_FOR_EACH_PLAYER (other, bot->match) {
        rtk_body body = rtk_player_body(bot->match, other);
        const ArenaPlayer* player = rtk_player_data(bot->match, other);
        if (RTK_IS_NULL(body) || RTK_SAME(body, bot->hero) || player->health == 0)
            continue;
        rtk_vec2 offset = rtk_sub(rtk_body_position(bot->world, body), rtk_body_position(bot->world, bot->hero));
        if (RTK_IS_NULL(bot->prey) || rtk_length(offset) < rtk_length(bot->to_prey)) {
            bot->prey = body;
            bot->to_prey = offset;
        }
    }
}

/* The null handle if nothing is in the way. */
static rtk_body first_body_along(const Bot* bot, rtk_vec2 reach)
{
    rtk_ray ray = ray_from(bot->world, bot->hero, reach);
    rtk_hit hit;
    return rtk_world_cast_ray(bot->world, &ray, &hit) ? hit.body : (rtk_body) { 0 };
}

static bool sees_prey(const Bot* bot)
{
    rtk_body first = first_body_along(bot, bot->to_prey);
    return RTK_SAME(first, bot->prey) && rtk_length(bot->to_prey) < SIGHT;
}

static bool has_ground_ahead(const Bot* bot, float heading)
{
    rtk_vec2 ahead = rtk_add(rtk_body_position(bot->world, bot->hero), (rtk_vec2) { heading * 2 * LOOK_AHEAD, 0 });
    return rtk_world_cast_ray(bot->world, &(rtk_ray) { .from = ahead, .to = { ahead.x, ahead.y - SAFE_DROP } }, NULL);
}

/* It closes in to a good range, and dodges about there. */
static float choose_heading(const Bot* bot)
{
    float towards = bot->to_prey.x < 0 ? -1 : 1, distance = rtk_length(bot->to_prey);
    if (RTK_IS_NULL(bot->prey))
        return bot->mood.strafe;
    return distance > TOO_FAR ? towards : distance < TOO_NEAR ? -towards : bot->mood.strafe;
}

static void run(const Bot* bot, ArenaInput* input)
{
    float heading = choose_heading(bot);
    bool is_blocked = heading != 0 && !RTK_IS_NULL(first_body_along(bot, (rtk_vec2) { heading * LOOK_AHEAD, 0 }));
    bool is_at_edge = !has_ground_ahead(bot, heading);
    const ArenaMatch* arena = rtk_match_data(bot->match);
    bool is_heading_out =
        heading * (rtk_body_position(bot->world, bot->hero).x - (arena->lower.x + arena->upper.x) / 2) > 0;
    bool is_chasing = heading * bot->to_prey.x > 0;
    input->move = is_at_edge && is_heading_out && !is_chasing ? -heading : heading;
    input->jump = (is_blocked || is_at_edge || bot->mood.hops) && rtk_body_is_grounded(bot->world, bot->hero);
}

/* Returns whether it needs the aim for that. Over a drop it always reaches for a hold, and keeps it. */
static bool swing(const Bot* bot, ArenaInput* input)
{
    bool is_over_drop = !has_ground_ahead(bot, 0);
    if (rtk_joint_exists(bot->world, bot->player->rope)) {
        input->hook = bot->mood.holds_on || is_over_drop;
        return false;
    }
    float aim = input->move < 0 ? RTK_PI - SWING_ANGLE : SWING_ANGLE;
    rtk_hit hold;
    input->hook = (bot->mood.swings || is_over_drop) && hook_finds_hold(bot->match, bot->hero, aim, &hold);
    if (input->hook)
        input->aim = aim;
    return input->hook;
}

/* Above the prey by about as much as the grenade will drop on the way. */
static float lob_angle(const Bot* bot)
{
    float seconds = rtk_length(bot->to_prey) / THROW_SPEED;
    float drop = -rtk_world_describe(bot->world).gravity.y * seconds * seconds / 2;
    return rtk_atan2(bot->to_prey.y + drop, bot->to_prey.x);
}

/* Between shots it turns only when the prey has moved well off its aim. */
static void fight(const Bot* bot, ArenaInput* input)
{
    const ArenaPlayer* player = bot->player;
    uint32_t tick = rtk_world_tick(bot->world);
    float distance = rtk_length(bot->to_prey), bearing = rtk_atan2(bot->to_prey.y, bot->to_prey.x);
    input->throw_grenade = bot->mood.throws && player->grenades > 0 && tick >= player->next_throw_tick
        && distance > TOO_NEAR && distance < SIGHT;
    input->fire = !input->throw_grenade && bot->mood.shoots && tick >= player->next_shot_tick && sees_prey(bot);
    if (input->throw_grenade)
        input->aim = lob_angle(bot);
    else if (input->fire || rtk_cos(bearing - player->aim) < rtk_cos(AIM_SLACK))
        input->aim = bearing + bot->mood.aim_error;
}

void bot_play(rtk_match* match, rtk_player who, uint32_t whim, void* raw)
{
    ArenaInput* input = raw;
    Bot bot = { match, rtk_match_world(match), rtk_player_body(match, who), rtk_player_data(match, who),
        .mood = mood_of(whim) };
    input->aim = bot.player->aim;
    if (RTK_IS_NULL(bot.hero) || bot.player->health == 0)
        return;
    choose_nearest_prey(&bot);
    run(&bot, input);
    if (!swing(&bot, input) && !RTK_IS_NULL(bot.prey))
        fight(&bot, input);
}
