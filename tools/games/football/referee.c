/* Goals, kick-offs and rounds. A round goes to the first team with the winning score, or to the one that leads once the
 * time is up. */
#include "rules.h"

#include <math.h>

#define ROUND_SECONDS 90.0f
#define KICK_SPEED 3.0f /* a softer touch makes no sound */

static const float PAUSE_SECONDS[] = { [FOOTBALL_KICK_OFF] = 1, [FOOTBALL_AFTER_GOAL] = 1.5f, [FOOTBALL_BREAK] = 3 };

static void enter_phase(rtk_match* match, FootballPhase phase)
{
    FootballMatch* game = rtk_match_data(match);
    game->phase = (uint8_t)phase;
    game->pause_tick = rtk_world_tick_after(rtk_match_world(match), PAUSE_SECONDS[phase]);
}

static void kick_off(rtk_match* match)
{
    FootballMatch* game = rtk_match_data(match);
    game->last_touch[0] = game->last_touch[1] = RTK_NOBODY;
    place_at_rest(rtk_match_world(match), game->ball, (rtk_vec2) { 0, 7 });
    RTK_FOR_EACH_PLAYER (who, match)
        car_line_up(match, who);
    enter_phase(match, FOOTBALL_KICK_OFF);
}

void round_begin(rtk_match* match)
{
    FootballMatch* game = rtk_match_data(match);
    game->round++;
    game->deadline_tick = rtk_world_tick_after(rtk_match_world(match), ROUND_SECONDS);
    game->team_score[0] = game->team_score[1] = 0;
    RTK_FOR_EACH_PLAYER (who, match)
        ((FootballPlayer*)rtk_player_data(match, who))->score = 0;
    kick_off(match);
}

/* A wheel's touch is its owner's. */
static rtk_player driver_of(rtk_match* match, rtk_body part)
{
    rtk_entity wheel = rtk_body_entity(match, part);
    return RTK_IS_NULL(wheel) ? rtk_body_player(match, part) : rtk_entity_owner(match, wheel);
}

static void note_touches(rtk_match* match, FootballMatch* game)
{
    uint32_t count = 0;
    const rtk_event* events = rtk_world_events(rtk_match_world(match), &count);
    for (const rtk_event* event = events; event < events + count; event++) {
        bool is_ball_a = RTK_SAME(event->body_a, game->ball);
        if ((event->kind != RTK_TOUCH && event->kind != RTK_HIT) || !(is_ball_a || RTK_SAME(event->body_b, game->ball)))
            continue;
        rtk_player driver = driver_of(match, is_ball_a ? event->body_b : event->body_a);
        if (driver == RTK_NOBODY)
            continue;
        game->last_touch[team_of(match, driver)] = driver;
        if (event->kind == RTK_HIT && event->speed > KICK_SPEED)
            rtk_match_emit(match, FOOTBALL_KICK, game->ball, &(FootballKick) { event->point, event->speed });
    }
}

/* The whole ball must be over the line. */
static void look_for_goal(rtk_match* match, FootballMatch* game)
{
    rtk_vec2 ball = rtk_body_position(rtk_match_world(match), game->ball);
    if (fabsf(ball.x) < GOAL_LINE + BALL_RADIUS)
        return;
    uint8_t team = ball.x < 0;
    rtk_player scorer = game->last_touch[team];
    if (scorer != RTK_NOBODY)
        ((FootballPlayer*)rtk_player_data(match, scorer))->score++;
    game->team_score[team]++;
    ((FootballResult*)rtk_match_result(match))->goals[team]++;
    rtk_match_emit(match, FOOTBALL_GOAL, (rtk_body) { 0 }, &(FootballGoal) { ball, scorer, team });
    enter_phase(match, FOOTBALL_AFTER_GOAL);
}

static void end_round_if_decided(rtk_match* match, const FootballMatch* game)
{
    uint32_t winning_score = ((const FootballParameters*)rtk_match_parameters(match))->winning_score;
    uint8_t leader = game->team_score[1] > game->team_score[0];
    bool is_time_up = rtk_world_tick(rtk_match_world(match)) >= game->deadline_tick;
    if (game->team_score[leader] < winning_score && !(is_time_up && game->team_score[0] != game->team_score[1]))
        return;
    ((FootballResult*)rtk_match_result(match))->rounds_won[leader]++;
    rtk_match_emit(match, FOOTBALL_ROUND_OVER, (rtk_body) { 0 }, &(FootballRoundOver) { game->round, leader });
    enter_phase(match, FOOTBALL_BREAK);
}

static void end_break(rtk_match* match, const FootballMatch* game)
{
    const uint32_t* won = ((const FootballResult*)rtk_match_result(match))->rounds_won;
    if (game->round != ((const FootballParameters*)rtk_match_parameters(match))->rounds)
        round_begin(match);
    else
        rtk_match_end(match, won[0] > won[1] ? "the left wins" : won[1] > won[0] ? "the right wins" : "a draw");
}

void referee_watch(rtk_match* match)
{
    FootballMatch* game = rtk_match_data(match);
    note_touches(match, game);
    if (game->phase == FOOTBALL_PLAY) {
        look_for_goal(match, game);
        end_round_if_decided(match, game);
    } else if (rtk_world_tick(rtk_match_world(match)) == game->pause_tick) {
        if (game->phase == FOOTBALL_KICK_OFF)
            enter_phase(match, FOOTBALL_PLAY);
        else if (game->phase == FOOTBALL_AFTER_GOAL)
            kick_off(match);
        else
            end_break(match, game);
    }
}
