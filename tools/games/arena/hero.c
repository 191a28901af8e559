/* A player's ball: how it comes, goes and moves. */
#include "rules.h"

#define TOP_SPEED 9.0f
#define ACCELERATION 22.0f
#define JUMP_SPEED 7.5f

static void begin_life(rtk_world* world, ArenaPlayer* player)
{
    player->health = ARENA_FULL_HEALTH;
    player->grenades = grenade_capacity(player);
    player->spawn_tick = rtk_world_tick(world);
}

void hero_create(rtk_match* match, rtk_player who)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body_desc desc = rtk_body_defaults();
    desc.position = find_spawn_point(match);
    desc.angular_damping = 1.5f;
    desc.rewinds = true;
    rtk_shape_desc ball = rtk_circle(ARENA_HERO_RADIUS);
    ball.density = 4;
    rtk_body hero = rtk_body_create(world, &desc);
    rtk_shape_create(world, hero, &ball);
    rtk_player_set_body(match, who, hero);
    begin_life(world, rtk_player_data(match, who));
}

/* The body is kept for the next life, so that clients keep their sprite and their camera's subject. */
void hero_retire(rtk_match* match, rtk_player who)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body hero = rtk_player_body(match, who);
    hook_let_go(world, rtk_player_data(match, who));
    rtk_body_set_velocity(world, hero, (rtk_vec2) { 0, 0 });
    rtk_body_set_spin(world, hero, 0);
    rtk_body_set_enabled(world, hero, false);
}

/* After a teleport no client slides the hero across the level, and no rewound shot finds it on the way. */
void hero_respawn(rtk_match* match, rtk_player who)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body hero = rtk_player_body(match, who);
    hero_retire(match, who);
    rtk_body_teleport(world, hero, find_spawn_point(match), 0);
    rtk_body_set_enabled(world, hero, true);
    begin_life(world, rtk_player_data(match, who));
}

static void roll_and_jump(rtk_world* world, rtk_body hero, const ArenaInput* input)
{
    rtk_vec2 velocity = rtk_body_velocity(world, hero);
    float headroom = 1 - (input->move < 0 ? -velocity.x : velocity.x) / TOP_SPEED;
    float push = ACCELERATION * input->move * rtk_clamp(headroom, 0, 1);
    rtk_body_apply_force(world, hero, (rtk_vec2) { rtk_body_mass(world, hero) * push, 0 });
    if (input->jump && velocity.y < JUMP_SPEED && rtk_body_is_grounded(world, hero))
        rtk_body_set_velocity(world, hero, (rtk_vec2) { velocity.x, JUMP_SPEED });
}

void hero_control(rtk_match* match, rtk_player who, const void* raw)
{
    const ArenaInput* input = raw;
    ArenaPlayer* player = rtk_player_data(match, who);
    rtk_body hero = rtk_player_body(match, who);
    /* A thin client can hear of its player before it hears of the body. */
    if (player->health == 0 || RTK_IS_NULL(hero))
        return;
    player->aim = input->aim;
    roll_and_jump(rtk_match_world(match), hero, input);
    hook_control(match, who, input);
    gun_control(match, who, input);
    grenades_control(match, who, input);
}
