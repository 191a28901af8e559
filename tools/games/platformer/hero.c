/* A hero is a character: the game says what velocity it wants, and the world takes it as far as it can go. */
#include "rules.h"

#define FLOOR_ACCELERATION 80.0f
#define FALL_SPEED 22.0f
#define CUT_GRAVITY (3 * GRAVITY) /* on a jump that is let go while it rises */
#define GRACE_SECONDS 0.1f /* by which a press may come too late for an edge, or too early for a landing */
#define SWIM_SPEED 5.0f
#define SINK_SPEED 3.0f
#define WATER_ACCELERATION 40.0f

static rtk_shape_desc hero_shape(void)
{
    const float radius = 0.35f, half = HERO_HEIGHT / 2 - radius;
    rtk_shape_desc shape = rtk_capsule((rtk_vec2) { 0, -half }, (rtk_vec2) { 0, half }, radius);
    shape.layer = HERO_LAYER;
    return shape;
}

/* To drop through a ledge is to leave its layer out of the mask. */
static void walk_on(rtk_world* world, rtk_body hero, uint32_t mask)
{
    rtk_character_desc desc = rtk_character_defaults();
    desc.snap_length = 0.3f;
    desc.mask = mask;
    rtk_character_change(world, hero, &desc);
}

void hero_create(rtk_match* match, rtk_player who)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body_desc desc = rtk_body_defaults();
    desc.type = RTK_KINEMATIC;
    if (!level_choose_marker(match, "spawn", &desc.position))
        rtk_player_kick(match, who, "the level has no marker of the class \"spawn\"");
    rtk_shape_desc shape = hero_shape();
    rtk_body hero = rtk_body_create(world, &desc);
    rtk_shape_create(world, hero, &shape);
    walk_on(world, hero, FLOORS);
    rtk_player_set_body(match, who, hero);
}

void hero_respawn(rtk_match* match, rtk_player who)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body hero = rtk_player_body(match, who);
    rtk_vec2 position = { 0, 0 };
    level_choose_marker(match, "spawn", &position);
    rtk_body_teleport(world, hero, position, 0);
    rtk_character_set_velocity(world, hero, (rtk_vec2) { 0, 0 });
}

typedef struct {
    rtk_match* match;
    rtk_body body;
    rtk_character now;
    PlatformerPlayer* player;
    const PlatformerInput* input;
    float seconds; /* of a tick */
} Hero;

static float approach(float value, float wanted, float most_change)
{
    return rtk_clamp(wanted, value - most_change, value + most_change);
}

static rtk_vec2 swim(const Hero* hero)
{
    float change = WATER_ACCELERATION * hero->seconds;
    hero->player->is_jumping = false;
    return (rtk_vec2) { approach(hero->now.velocity.x, SWIM_SPEED * hero->input->move, change),
        approach(hero->now.velocity.y, hero->input->jump ? SWIM_SPEED : -SINK_SPEED, 2 * change) };
}

static float run(const Hero* hero)
{
    float acceleration = hero->now.on_floor ? FLOOR_ACCELERATION : AIR_ACCELERATION;
    return approach(hero->now.velocity.x, RUN_SPEED * hero->input->move, acceleration * hero->seconds);
}

static float take_off(const Hero* hero, uint32_t event, float speed)
{
    hero->player->coyote_seconds = hero->player->wish_seconds = 0;
    hero->player->is_jumping = event == PLATFORMER_JUMP;
    rtk_match_emit(hero->match, event, hero->body, NULL);
    return speed;
}

static float rise_or_fall(const Hero* hero)
{
    const PlatformerPlayer* player = hero->player;
    float bounce = level_bounce_of(rtk_match_world(hero->match), hero->now.floor);
    if (bounce > 0)
        return take_off(hero, PLATFORMER_BOUNCE, bounce);
    /* A swimmer who breaks the surface leaps out. */
    if ((player->coyote_seconds > 0 && player->wish_seconds > 0) || (player->is_swimming && hero->input->jump))
        return take_off(hero, PLATFORMER_JUMP, JUMP_SPEED);
    bool is_cut_short = player->is_jumping && !hero->input->jump && hero->now.velocity.y > 0;
    return rtk_max(hero->now.velocity.y - (is_cut_short ? CUT_GRAVITY : GRAVITY) * hero->seconds, -FALL_SPEED);
}

static void keep_grace(const Hero* hero)
{
    PlatformerPlayer* player = hero->player;
    bool has_pressed = hero->input->jump && !player->holds_jump;
    player->holds_jump = hero->input->jump;
    player->wish_seconds = has_pressed ? GRACE_SECONDS : rtk_max(player->wish_seconds - hero->seconds, 0);
    player->coyote_seconds = hero->now.on_floor ? GRACE_SECONDS : rtk_max(player->coyote_seconds - hero->seconds, 0);
}

void hero_control(rtk_match* match, rtk_player who, const void* raw)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body body = rtk_player_body(match, who);
    /* A thin client can hear of its player before it hears of the body. */
    if (RTK_IS_NULL(body))
        return;
    Hero hero = { match, body, rtk_character_read(world, body), rtk_player_data(match, who), raw,
        rtk_world_tick_seconds(world) };
    keep_grace(&hero);
    walk_on(world, body, hero.input->drop ? SOLIDS : FLOORS);

    bool is_in_water = level_has_water_at(world, rtk_body_position(world, body));
    if (is_in_water && !hero.player->is_swimming)
        rtk_match_emit(match, PLATFORMER_SPLASH, body, NULL);
    rtk_character_set_velocity(world, body, is_in_water ? swim(&hero) : (rtk_vec2) { run(&hero), rise_or_fall(&hero) });
    hero.player->is_swimming = is_in_water;

    rtk_shape_desc reach = hero_shape();
    pickups_collect(match, who, &reach);
}
