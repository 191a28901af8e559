/* The gun: a ray that meets the other heroes where the shooter's screen showed them. */
#include "rules.h"

#define RELOAD_SECONDS 0.35f
#define SHOT_IMPULSE 4.0f

enum { SHOT_DAMAGE = 20 };

/* With no view, as when the server did not believe the client's clock, the shot is into the present. */
static bool trace(rtk_match* match, rtk_player shooter, rtk_ray ray, rtk_hit* hit)
{
    rtk_past view;
    if (rtk_player_view(match, shooter, &view))
        ray.filter.past = &view;
    return rtk_world_cast_ray(rtk_match_world(match), &ray, hit);
}

static void fire(rtk_match* match, rtk_player shooter, float aim)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body hero = rtk_player_body(match, shooter);
    rtk_ray ray = ray_from(world, hero, rtk_polar(aim, GUN_RANGE));
    ArenaShot shot = { ray.from, ray.to, RTK_NOBODY };
    rtk_hit hit;
    if (trace(match, shooter, ray, &hit)) {
        shot.to = hit.point;
        shot.struck = rtk_body_player(match, hit.body);
        /* Heroes are not pushed, since their clients could not foresee it and each hit would be a correction. And the
         * past may hold a body that is gone: the hero of a player who has just left. */
        if (shot.struck != RTK_NOBODY)
            wound(match, shot.struck, shooter, SHOT_DAMAGE);
        else if (rtk_body_exists(world, hit.body))
            rtk_body_apply_impulse_at(world, hit.body, rtk_polar(aim, SHOT_IMPULSE), hit.point);
    }
    rtk_match_emit(match, ARENA_SHOT, hero, &shot);
}

void gun_control(rtk_match* match, rtk_player who, const ArenaInput* input)
{
    rtk_world* world = rtk_match_world(match);
    ArenaPlayer* player = rtk_player_data(match, who);
    if (!input->fire || rtk_world_tick(world) < player->next_shot_tick)
        return;
    player->next_shot_tick = rtk_world_tick_after(world, RELOAD_SECONDS);
    fire(match, who, input->aim);
}
