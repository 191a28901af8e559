/* The grappling hook: a joint that control makes and destroys, so that the player's client predicts the whole swing. */
#include "rules.h"

#define LONGEST_ROPE 16.0f
#define SHORTEST_ROPE 1.5f
#define REEL_SPEED 3.0f
#define REEL_ACCELERATION 30.0f

/* It does not catch on heroes: no client can foresee where another player will drag it. */
bool hook_finds_hold(rtk_match* match, rtk_body hero, float aim, rtk_hit* hold)
{
    rtk_world* world = rtk_match_world(match);
    rtk_ray ray = ray_from(world, hero, rtk_polar(aim, LONGEST_ROPE));
    return rtk_world_cast_ray(world, &ray, hold) && hold->fraction * LONGEST_ROPE > SHORTEST_ROPE
        && rtk_body_player(match, hold->body) == RTK_NOBODY;
}

static rtk_joint tie_rope(rtk_world* world, rtk_body hero, const rtk_hit* hold)
{
    rtk_joint_desc rope = rtk_distance(hero, hold->body, rtk_body_position(world, hero), hold->point);
    rope.collide = true;
    rope.limit = true;
    rope.lower = SHORTEST_ROPE;
    rope.upper = hold->fraction * LONGEST_ROPE;
    rope.motor_speed = -REEL_SPEED;
    rope.max_motor = REEL_ACCELERATION * rtk_body_mass(world, hero);
    return rtk_joint_create(world, &rope);
}

/* A joint goes with either of its bodies, so the handle may be stale. */
void hook_let_go(rtk_world* world, ArenaPlayer* player)
{
    if (rtk_joint_exists(world, player->rope))
        rtk_joint_destroy(world, player->rope);
    player->rope = (rtk_joint) { 0 };
}

void hook_control(rtk_match* match, rtk_player who, const ArenaInput* input)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body hero = rtk_player_body(match, who);
    ArenaPlayer* player = rtk_player_data(match, who);
    rtk_hit hold;
    if (!input->hook)
        hook_let_go(world, player);
    else if (!rtk_joint_exists(world, player->rope) && hook_finds_hold(match, hero, input->aim, &hold))
        player->rope = tie_rope(world, hero, &hold);
}
