/* A bot works the same three controls as a person, towards the next place on its route. */
#include "rules.h"

#include <math.h>

#define CLOSE_ENOUGH 0.25f
#define BRAKING_SECONDS 0.05f

static bool needs_jump(rtk_world* world, rtk_vec2 at, rtk_vec2 next)
{
    rtk_vec2 ahead = { at.x + (next.x < at.x ? -CLOSE_ENOUGH : CLOSE_ENOUGH), at.y };
    bool is_at_edge = fabsf(next.x - at.x) > 1 && RTK_IS_NULL(level_floor_under(world, ahead));
    return next.y > at.y + HERO_HEIGHT / 2 || (is_at_edge && !route_can_fall_to(world, at, next));
}

void bot_play(rtk_match* match, rtk_player who, uint32_t whim, void* raw)
{
    PlatformerInput* input = raw;
    rtk_world* world = rtk_match_world(match);
    const PlatformerPlayer* player = rtk_player_data(match, who);
    rtk_body hero = rtk_player_body(match, who);
    if (RTK_IS_NULL(hero))
        return;
    /* It stops to think now and then, which gives a person a chance. */
    rtk_character now = rtk_character_read(world, hero);
    if (now.on_floor && whim % 5 == 0)
        return;
    rtk_vec2 at = rtk_body_position(world, hero), next;
    if (!route_find(match, who, &next))
        next = (rtk_vec2) { at.x + (whim % 2 ? 2.0f : -2.0f), at.y };

    float across = next.x - (at.x + now.velocity.x * BRAKING_SECONDS);
    input->move = rtk_sign(across, CLOSE_ENOUGH);
    input->drop = next.y < at.y - HERO_HEIGHT && route_can_fall_to(world, at, next);
    if (player->is_swimming)
        input->jump = next.y > at.y;
    else if (now.on_floor)
        input->jump = !player->holds_jump && (now.on_wall || needs_jump(world, at, next));
    else
        input->jump = player->holds_jump && now.velocity.y > 0;
}
