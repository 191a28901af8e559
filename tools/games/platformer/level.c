/* What the game makes of a Tiled map. The server has built its bodies and markers by the time that setup runs. */
#include "rules.h"

#include <string.h>

static void make_lift(rtk_match* match, rtk_body body)
{
    rtk_world* world = rtk_match_world(match);
    rtk_owner object = rtk_of_body(body);
    rtk_vec2 travel = { rtk_property_number(world, object, "right", 0), rtk_property_number(world, object, "up", 0) };
    PlatformerLift* lift = rtk_entity_data(match, rtk_entity_spawn(match, PLATFORMER_LIFT, body));
    if (!lift)
        return;
    lift->from = rtk_body_position(world, body);
    lift->to = plus(lift->from, travel);
    lift->seconds = clamp(rtk_property_number(world, object, "seconds", 6), 1, 600);
    /* A player who jumps for a lift must see it in the same time as the hero, from however far. */
    rtk_body_set_showing(match, body, RTK_SHOW_PREDICTED);
}

/* Its place follows from the tick alone, so it never drifts. It is given the velocity that takes it there, and not
 * teleported, so that it carries its riders. */
void lift_update(rtk_match* match, rtk_entity lift, void* data)
{
    const PlatformerLift* it = data;
    rtk_world* world = rtk_match_world(match);
    rtk_body body = rtk_entity_body(match, lift);
    uint32_t period = ticks_in(world, it->seconds);
    float phase = (float)((rtk_world_tick(world) + 1) % period) / (float)period;
    rtk_vec2 next = plus(it->from, times(minus(it->to, it->from), (1 - rtk_cos(2 * RTK_PI * phase)) / 2));
    rtk_body_set_velocity(world, body, times(minus(next, rtk_body_position(world, body)), 1 / tick_seconds(world)));
}

void level_set_up(rtk_match* match)
{
    rtk_world* world = rtk_match_world(match);
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);)
        if (strcmp(rtk_property_text(world, rtk_of_body(body), "class", ""), "lift") == 0)
            make_lift(match, body);
    for (rtk_marker marker = { 0 }; marker = rtk_marker_next(world, marker), !RTK_IS_NULL(marker);) {
        rtk_marker_desc desc = rtk_marker_describe(world, marker);
        if (strcmp(desc.class_name, "coin") == 0)
            pickup_create(match, PLATFORMER_COIN, desc.position);
    }
    rtk_vec2 position = { 0, 0 };
    if (level_choose_marker(match, "gem", &position))
        pickup_create(match, PLATFORMER_GEM, position);
}

/* Any marker of that class, each as likely as the others. */
bool level_choose_marker(rtk_match* match, const char* class_name, rtk_vec2* position)
{
    rtk_world* world = rtk_match_world(match);
    uint32_t count = 0;
    for (rtk_marker marker = { 0 }; marker = rtk_marker_next(world, marker), !RTK_IS_NULL(marker);) {
        rtk_marker_desc desc = rtk_marker_describe(world, marker);
        if (strcmp(desc.class_name, class_name) == 0 && rtk_match_random(match, 0, (float)++count) <= 1)
            *position = desc.position;
    }
    return count > 0;
}

bool level_has_water_at(rtk_world* world, rtk_vec2 point)
{
    return rtk_world_overlap_point(world, point, &(rtk_filter) { 1 << WATER_LAYER, .sensors = true }, NULL, 0) > 0;
}

/* Null if a hero could not stand there. */
rtk_body level_floor_under(rtk_world* world, rtk_vec2 point)
{
    rtk_ray down = { point, { point.x, point.y - HERO_HEIGHT }, .filter.mask = FLOORS };
    rtk_hit hit;
    return rtk_world_cast_ray(world, &down, &hit) ? hit.body : (rtk_body) { 0 };
}

/* The speed at which a spring throws whoever lands on it, and 0 for any other floor. */
float level_bounce_of(rtk_world* world, rtk_body floor)
{
    return rtk_body_exists(world, floor) ? rtk_property_number(world, rtk_of_body(floor), "bounce", 0) : 0;
}
