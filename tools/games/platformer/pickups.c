/* Coins and the gem. Control takes them, so one vanishes as the player touches it and not a round trip later. If
 * someone else was there first, the client takes back the points and cancels the event. */
#include "rules.h"

static const struct {
    uint32_t points;
    float return_seconds;
} WORTH[] = { [PLATFORMER_COIN] = { 1, 12 }, [PLATFORMER_GEM] = { 10, 3 } };

void pickup_create(rtk_match* match, uint32_t kind, rtk_vec2 position)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body_desc desc = rtk_body_defaults();
    desc.type = RTK_STATIC;
    desc.position = position;
    rtk_shape_desc shape =
        kind == PLATFORMER_GEM ? rtk_offset(rtk_box(0.7f, 0.7f), (rtk_vec2) { 0, 0 }, RTK_PI / 4) : rtk_circle(0.25f);
    shape.sensor = true;
    shape.layer = PICKUP_LAYER;
    rtk_body body = rtk_body_create(world, &desc);
    rtk_shape_create(world, body, &shape);
    rtk_entity_spawn(match, kind, body);
}

static void take(rtk_match* match, rtk_player who, rtk_body body)
{
    rtk_world* world = rtk_match_world(match);
    rtk_entity entity = rtk_body_entity(match, body);
    /* A map may put anything on this layer. */
    if (RTK_IS_NULL(entity) || rtk_entity_kind(entity) == PLATFORMER_LIFT)
        return;
    uint32_t kind = rtk_entity_kind(entity);
    ((PlatformerPickup*)rtk_entity_data(match, entity))->return_tick =
        rtk_world_tick_after(world, WORTH[kind].return_seconds);
    ((PlatformerPlayer*)rtk_player_data(match, who))->score += WORTH[kind].points;
    rtk_body_set_enabled(world, body, false);
    rtk_match_emit(match, PLATFORMER_PICKUP, body,
        &(PlatformerPickedUp) { rtk_body_position(world, body), who, WORTH[kind].points });
}

void pickups_collect(rtk_match* match, rtk_player who, const rtk_shape_desc* reach)
{
    if (((const PlatformerMatch*)rtk_match_data(match))->is_break)
        return;
    rtk_world* world = rtk_match_world(match);
    rtk_vec2 position = rtk_body_position(world, rtk_player_body(match, who));
    rtk_filter filter = { 1 << PICKUP_LAYER, .sensors = true };
    rtk_overlap found;
    if (rtk_world_overlap_shape(world, reach, position, 0, &filter, &found, 1) > 0)
        take(match, who, found.body);
}

/* The gem comes back at any of its markers. */
void pickups_return(rtk_match* match, bool is_new_round)
{
    rtk_world* world = rtk_match_world(match);
    for (uint32_t kind = PLATFORMER_COIN; kind <= PLATFORMER_GEM; kind++)
        RTK_FOR_EACH_ENTITY (entity, match, kind) {
            PlatformerPickup* pickup = rtk_entity_data(match, entity);
            if (pickup->return_tick == 0 || (rtk_world_tick(world) < pickup->return_tick && !is_new_round))
                continue;
            pickup->return_tick = 0;
            rtk_body body = rtk_entity_body(match, entity);
            rtk_vec2 position;
            if (kind == PLATFORMER_GEM && level_choose_marker(match, "gem", &position))
                rtk_body_teleport(world, body, position, 0);
            rtk_body_set_enabled(world, body, true);
        }
}
