/* A game that retick-play has no look for, seen from above, with an input of most kinds. Each player's data echoes
 * its input, so that tests can see what arrived. */
#include "tests/games/pucks.h"

#ifndef VERSION
#define VERSION 1
#endif

static const rtk_field INPUT_FIELDS[] = {
    { RTK_FIELD(PucksInput, move, RTK_VEC2), .min = -1, .max = 1 },
    { RTK_FIELD(PucksInput, aim, RTK_VEC2), .guess = RTK_GUESS_HOLD },
    { RTK_FIELD(PucksInput, target, RTK_VEC2), .guess = RTK_GUESS_HOLD },
    { RTK_FIELD(PucksInput, jump, RTK_BOOL), .guess = RTK_GUESS_CLEAR },
    { RTK_FIELD(PucksInput, honk, RTK_BOOL) },
    { RTK_FIELD(PucksInput, gear, RTK_I8), .min = -2, .max = 5 },
    { RTK_FIELD(PucksInput, motto, RTK_TEXT) },
};

static const rtk_field PLAYER_FIELDS[] = {
    { RTK_FIELD(PucksPlayer, move, RTK_VEC2) },
    { RTK_FIELD(PucksPlayer, aim, RTK_VEC2) },
    { RTK_FIELD(PucksPlayer, target, RTK_VEC2) },
    { RTK_FIELD(PucksPlayer, score, RTK_I32) },
    { RTK_FIELD(PucksPlayer, team, RTK_U8) },
    { RTK_FIELD(PucksPlayer, gear, RTK_I8) },
    { RTK_FIELD(PucksPlayer, honk, RTK_BOOL) },
};

static const rtk_event_type EVENTS[] = { { .name = "hop" } };

static void setup(rtk_match* match)
{
    static const rtk_vec2 corners[] = { { -12, -7 }, { -12, 7 }, { 12, 7 }, { 12, -7 } };
    rtk_world* world = rtk_match_world(match);
    rtk_world_set_gravity(world, (rtk_vec2) { 0, 0 });
    rtk_chain_create(world, rtk_body_create(world, &(rtk_body_desc) { .type = RTK_STATIC }), corners, 4, true, NULL);
}

static void join(rtk_match* match, rtk_player who)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body_desc desc = rtk_body_defaults();
    desc.position = (rtk_vec2) { 2 * (float)who - 7, 0 };
    desc.linear_damping = 2;
    rtk_shape_desc disc = rtk_circle(0.6f);
    rtk_body puck = rtk_body_create(world, &desc);
    rtk_shape_create(world, puck, &disc);
    rtk_player_set_body(match, who, puck);
    ((PucksPlayer*)rtk_player_data(match, who))->team = (uint8_t)(who % 2);
}

static void control(rtk_match* match, rtk_player who, const void* raw)
{
    const PucksInput* input = raw;
    PucksPlayer* player = rtk_player_data(match, who);
    rtk_body puck = rtk_player_body(match, who);
    *player = (PucksPlayer) { input->move, input->aim, input->target, player->score + input->jump, player->team,
        input->gear, input->honk };
    rtk_body_apply_force(rtk_match_world(match), puck, (rtk_vec2) { 12 * input->move.x, 12 * input->move.y });
    if (input->jump)
        rtk_match_emit(match, 0, puck, NULL);
}

static const rtk_game PUCKS = { .name = "pucks",
    .version = VERSION,
    .max_players = 8,
    .max_spectators = 1,
    .input = RTK_LAYOUT(PucksInput, INPUT_FIELDS),
    .player_data = RTK_LAYOUT(PucksPlayer, PLAYER_FIELDS),
    RTK_EVENTS(EVENTS),
    .setup = setup,
    .join = join,
    .control = control };

RTK_EXPORT_GAME(PUCKS);
