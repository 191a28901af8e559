/* The game as retick sees it: a field table for each struct, and the callbacks.
 *
 * Nothing that another player does can move a hero: heroes pass through each other, and lifts follow the clock. So a
 * client foresees its own hero exactly. All that it can get wrong is a coin that someone else reached first. */
#include "rules.h"

#define FALL_DEPTH 10.0f /* below the map's bottom edge */

/* A jump is held, so it is guessed as movement is, and the hero finds the press by comparing ticks. */
static const rtk_field INPUT_FIELDS[] = {
    { RTK_FIELD(PlatformerInput, move, RTK_FLOAT), .min = -1, .max = 1, .precision = 1.0f / 16 },
    { RTK_FIELD(PlatformerInput, jump, RTK_BOOL) },
    { RTK_FIELD(PlatformerInput, drop, RTK_BOOL) },
};

static const rtk_field MATCH_FIELDS[] = {
    { RTK_FIELD(PlatformerMatch, round, RTK_U32) },
    { RTK_FIELD(PlatformerMatch, deadline_tick, RTK_U32) },
    { RTK_FIELD(PlatformerMatch, is_break, RTK_BOOL) },
};

static const rtk_field PLAYER_FIELDS[] = {
    { RTK_FIELD(PlatformerPlayer, score, RTK_U32) },
    { RTK_FIELD(PlatformerPlayer, rounds_won, RTK_U32) },
    { RTK_FIELD(PlatformerPlayer, coyote_seconds, RTK_FLOAT), .owner_only = true },
    { RTK_FIELD(PlatformerPlayer, wish_seconds, RTK_FLOAT), .owner_only = true },
    { RTK_FIELD(PlatformerPlayer, holds_jump, RTK_BOOL), .owner_only = true },
    { RTK_FIELD(PlatformerPlayer, is_jumping, RTK_BOOL), .owner_only = true },
    { RTK_FIELD(PlatformerPlayer, is_swimming, RTK_BOOL) },
};

static const rtk_field PARAMETER_FIELDS[] = { { RTK_FIELD(PlatformerParameters, round_seconds, RTK_U16), .min = 1,
    .max = 3600, .by_default = 60 } };

static const rtk_field PICKUP_FIELDS[] = { { RTK_FIELD(PlatformerPickup, return_tick, RTK_U32) } };

static const rtk_field LIFT_FIELDS[] = {
    { RTK_FIELD(PlatformerLift, from, RTK_VEC2) },
    { RTK_FIELD(PlatformerLift, to, RTK_VEC2) },
    { RTK_FIELD(PlatformerLift, seconds, RTK_FLOAT) },
};

static const rtk_kind KINDS[] = {
    [PLATFORMER_COIN] = { "coin", .data = RTK_LAYOUT(PlatformerPickup, PICKUP_FIELDS) },
    [PLATFORMER_GEM] = { "gem", .data = RTK_LAYOUT(PlatformerPickup, PICKUP_FIELDS) },
    [PLATFORMER_LIFT] = { "lift", RTK_LAYOUT(PlatformerLift, LIFT_FIELDS), lift_update },
};

static const rtk_field PICKED_UP_FIELDS[] = {
    { RTK_FIELD(PlatformerPickedUp, at, RTK_VEC2), .precision = 0.01f },
    { RTK_FIELD(PlatformerPickedUp, player, RTK_U32) },
    { RTK_FIELD(PlatformerPickedUp, points, RTK_U32) },
};

static const rtk_field ROUND_OVER_FIELDS[] = {
    { RTK_FIELD(PlatformerRoundOver, round, RTK_U32) },
    { RTK_FIELD(PlatformerRoundOver, winner, RTK_U32) },
};

static const rtk_event_type EVENTS[] = {
    [PLATFORMER_JUMP] = { .name = "jump" },
    [PLATFORMER_BOUNCE] = { .name = "bounce" },
    [PLATFORMER_SPLASH] = { .name = "splash" },
    [PLATFORMER_PICKUP] = { "pickup", RTK_LAYOUT(PlatformerPickedUp, PICKED_UP_FIELDS) },
    [PLATFORMER_ROUND_OVER] = { "round over", RTK_LAYOUT(PlatformerRoundOver, ROUND_OVER_FIELDS) },
};

static void setup(rtk_match* match)
{
    level_set_up(match);
    round_begin(match);
}

static void after_step(rtk_match* match)
{
    RTK_FOR_EACH_PLAYER (who, match)
        if (rtk_body_position(rtk_match_world(match), rtk_player_body(match, who)).y < -FALL_DEPTH)
            hero_respawn(match, who);
    pickups_return(match, false);
    round_advance(match);
}

static const rtk_game PLATFORMER = {
    .name = "platformer",
    .version = 1,
    .max_players = 16,
    .max_spectators = 64,
    .allows_exact = true,
    .input = RTK_LAYOUT(PlatformerInput, INPUT_FIELDS),
    .match_data = RTK_LAYOUT(PlatformerMatch, MATCH_FIELDS),
    .player_data = RTK_LAYOUT(PlatformerPlayer, PLAYER_FIELDS),
    .parameters = RTK_LAYOUT(PlatformerParameters, PARAMETER_FIELDS),
    RTK_KINDS(KINDS),
    RTK_EVENTS(EVENTS),
    .setup = setup,
    .join = hero_create,
    .control = hero_control,
    .after_step = after_step,
    .bot = bot_play,
};

RTK_EXPORT_GAME(PLATFORMER);
