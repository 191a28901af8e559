/* The rules. The server runs them, and so do clients, to predict. A tick may be run many times over, so all that the
 * game remembers is in the match: no static variables, no clock and no rand(). `make test` checks that. */
#include "game.h"

#include <math.h>

#define ROLL_FORCE 10.0f
#define JUMP_IMPULSE 5.0f
#define DASH_IMPULSE 9.0f
#define DASH_REST_SECONDS 1.5f

/* ---- Playing ---- */

static void drop_in(rtk_match* match, rtk_body ball)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.position = (rtk_vec2) { rtk_match_random(match, -4, 4), 6 };
    rtk_body_change(rtk_match_world(match), ball, &desc);
}

static void join(rtk_match* match, rtk_player player)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body_desc desc = rtk_body_defaults();
    rtk_shape_desc shape = rtk_circle(0.5f);
    shape.restitution = 0.5f;

    rtk_body ball = rtk_body_create(world, &desc);
    rtk_shape_create(world, ball, &shape);
    rtk_player_set_body(match, player, ball);
    drop_in(match, ball);
}

/* A player's own client runs this at once, without waiting for the server. */
static void control(rtk_match* match, rtk_player player, const void* raw)
{
    const Input* input = raw;
    rtk_world* world = rtk_match_world(match);
    rtk_body ball = rtk_player_body(match, player);
    Player* me = rtk_player_data(match, player);

    rtk_body_apply_force(world, ball, (rtk_vec2) { ROLL_FORCE * input->move, 0 });
    if (input->jump && rtk_body_is_grounded(world, ball))
        rtk_body_apply_impulse(world, ball, (rtk_vec2) { 0, JUMP_IMPULSE });
    if (input->dash && input->move != 0 && rtk_world_tick(world) >= me->next_dash_tick) {
        rtk_body_apply_impulse(world, ball, (rtk_vec2) { DASH_IMPULSE * input->move, 0 });
        me->next_dash_tick = rtk_world_tick_after(world, DASH_REST_SECONDS);
    }
}

/* ---- Scoring ---- */

/* NULL for a body that is nobody's. */
static Player* player_of(rtk_match* match, rtk_body body)
{
    rtk_player player = rtk_body_player(match, body);
    return player == RTK_NOBODY ? NULL : rtk_player_data(match, player);
}

static void after_step(rtk_match* match)
{
    uint32_t count;
    const rtk_event* events = rtk_world_events(rtk_match_world(match), &count);
    for (uint32_t i = 0; i < count; i++) {
        const rtk_event* event = &events[i];
        Player *a = player_of(match, event->body_a), *b = player_of(match, event->body_b);
        if (event->kind == RTK_TOUCH && a && b) {
            a->rival = event->body_b;
            b->rival = event->body_a;
        } else if (event->kind == RTK_OUT_OF_BOUNDS && a) { /* scene.json sets the bounds */
            Player* winner = player_of(match, a->rival);
            if (winner)
                winner->score++;
            a->rival = (rtk_body) { 0 };
            drop_in(match, event->body_a);
        }
    }
}

/* ---- A bot: it charges at whoever is nearest, unless it is about to roll off ---- */

static void bot(rtk_match* match, rtk_player player, uint32_t whim, void* raw)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body ball = rtk_player_body(match, player);
    float x = rtk_body_position(world, ball).x, gap = 100;
    RTK_FOR_EACH_PLAYER (other, match) {
        float to_other = rtk_body_position(world, rtk_player_body(match, other)).x - x;
        if (other != player && fabsf(to_other) < fabsf(gap))
            gap = to_other;
    }
    bool is_near_edge = fabsf(x + 0.2f * rtk_body_velocity(world, ball).x) > 5;
    float way = is_near_edge ? -x : gap;
    *(Input*)raw =
        (Input) { .move = way < 0 ? -1.0f : 1.0f, .jump = whim % 8 == 0, .dash = whim % 2 && fabsf(gap) < 2 };
}

/* ---- From these tables, retick saves, rolls back, hashes and sends the data ---- */

static const rtk_field INPUT_FIELDS[] = {
    { RTK_FIELD(Input, move, RTK_FLOAT), .precision = 1.0f / 64, .min = -1, .max = 1 },
    { RTK_FIELD(Input, jump, RTK_BOOL), .guess = RTK_GUESS_CLEAR },
    { RTK_FIELD(Input, dash, RTK_BOOL), .guess = RTK_GUESS_CLEAR },
};

static const rtk_field PLAYER_FIELDS[] = {
    { RTK_FIELD(Player, score, RTK_U32) },
    { RTK_FIELD(Player, next_dash_tick, RTK_U32) },
    { RTK_FIELD(Player, rival, RTK_HANDLE) },
};

const rtk_game GAME = {
    .name = "mygame",
    .version = 1,
    .max_players = 8,
    .allows_exact = true,
    .input = RTK_LAYOUT(Input, INPUT_FIELDS),
    .player_data = RTK_LAYOUT(Player, PLAYER_FIELDS),
    .join = join,
    .control = control,
    .after_step = after_step,
    .bot = bot,
};

RTK_EXPORT_GAME(GAME);
