/* A bot gets between the ball and its own goal, and then drives through the ball. Of a team, the best placed attacks
 * and the others cover. It holds its controls full on or off, as a person does, which is what clients guess best. */
#include "rules.h"

#include <math.h>

#define RUN_UP 2.5f
#define COVER_DISTANCE 9.0f
#define CLOSE_ENOUGH 1.0f
#define STRIKING_HEIGHT 2.2f /* of a ball above the car, which it meets without jumping */
#define JUMPING_HEIGHT 4.5f

/* Along x, everything is turned so that the bot attacks to the right. */
typedef struct {
    rtk_vec2 at, velocity;
} Mover;

static Mover see(rtk_world* world, rtk_body body, float direction)
{
    rtk_vec2 at = rtk_body_position(world, body), velocity = rtk_body_velocity(world, body);
    return (Mover) { { at.x * direction, at.y }, { velocity.x * direction, velocity.y } };
}

/* From the car to the ball, after that long. */
static rtk_vec2 gap_after(Mover car, Mover ball, float seconds)
{
    rtk_vec2 gap = rtk_add(rtk_sub(ball.at, car.at), rtk_scale(rtk_sub(ball.velocity, car.velocity), seconds));
    return (rtk_vec2) { gap.x, gap.y - BALL_GRAVITY * seconds * seconds / 2 };
}

/* A car that is beyond the ball has to go round it first. */
static float way_to_ball(Mover car, Mover ball)
{
    return car.at.x < ball.at.x ? ball.at.x - car.at.x : car.at.x - ball.at.x + COVER_DISTANCE;
}

static bool is_best_placed(rtk_match* match, rtk_player who, Mover car, Mover ball)
{
    uint8_t team = team_of(match, who);
    RTK_FOR_EACH_PLAYER (other, match) {
        rtk_body body = rtk_player_body(match, other);
        if (team_of(match, other) == team && !RTK_IS_NULL(body) && !rtk_player_is_away(match, other)
            && way_to_ball(see(rtk_match_world(match), body, attack_direction(team)), ball)
                < way_to_ball(car, ball) - RUN_UP)
            return false;
    }
    return true;
}

/* Under a high ball, it waits a little short of where that will come down. */
static float choose_place(Mover ball, bool attacks)
{
    float drop = rtk_max(ball.at.y - JUMPING_HEIGHT, 0);
    float seconds = drop > 0
        ? (ball.velocity.y + sqrtf(ball.velocity.y * ball.velocity.y + 2 * BALL_GRAVITY * drop)) / BALL_GRAVITY
        : 0;
    float landing = rtk_clamp(ball.at.x + ball.velocity.x * seconds, -GOAL_LINE, GOAL_LINE);
    return rtk_max(landing - (attacks ? RUN_UP : COVER_DISTANCE), -GOAL_LINE - RUN_UP);
}

static bool is_rival_ahead(rtk_match* match, rtk_player who, float move)
{
    rtk_world* world = rtk_match_world(match);
    rtk_vec2 at = rtk_body_position(world, rtk_player_body(match, who));
    rtk_ray ahead = { at, { at.x + move * RUN_UP, at.y }, .filter.mask = 1U << (TEAM_LAYER + !team_of(match, who)) };
    return move != 0 && rtk_world_cast_ray(world, &ahead, NULL);
}

void bot_play(rtk_match* match, rtk_player who, uint32_t whim, void* raw)
{
    FootballInput* input = raw;
    rtk_world* world = rtk_match_world(match);
    const FootballMatch* game = rtk_match_data(match);
    const FootballPlayer* player = rtk_player_data(match, who);
    if (game->phase != FOOTBALL_PLAY || !car_is_whole(match, who) || !rtk_body_exists(world, game->ball))
        return;
    float direction = attack_direction(player->team);
    Mover car = see(world, rtk_player_body(match, who), direction), ball = see(world, game->ball, direction);
    bool attacks = is_best_placed(match, who, car, ball);
    bool charges = attacks && car.at.x < ball.at.x - BALL_RADIUS / 2 && ball.at.y < JUMPING_HEIGHT;
    float way = choose_place(ball, attacks) - (car.at.x + car.velocity.x / 4);
    float heading = charges ? 1 : rtk_sign(way, CLOSE_ENOUGH);
    input->move = heading * direction;

    /* It jumps to head the ball, to get back over it or to pass a rival, and flips into a ball that it has reached. */
    bool is_grounded = car_is_grounded(match, who), is_keen = whim % 4 != 0;
    rtk_vec2 soon = gap_after(car, ball, 0.35f), now = gap_after(car, ball, 0.1f);
    bool heads = charges && soon.x < RUN_UP && soon.y > STRIKING_HEIGHT - BALL_RADIUS;
    bool vaults = heading < 0 && ball.at.x < car.at.x && soon.x > -RUN_UP && soon.y < STRIKING_HEIGHT;
    input->jump = is_grounded ? heads || vaults || (is_keen && is_rival_ahead(match, who, input->move))
                              : charges && is_keen && player->can_flip && rtk_length(now) < RUN_UP;
    input->boost =
        is_grounded && whim % 3 != 0 && heading != 0 && player->fuel > 0 && (charges || fabsf(way) > COVER_DISTANCE);
}
