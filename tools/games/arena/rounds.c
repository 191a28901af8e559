/* A round ends on a score or a time. After a short break comes the next, and after every few a new level. The match
 * ends only if the backend gave it a number of rounds. */
#include "rules.h"

#include <stdio.h>

#define BREAK_SECONDS 3.0f

enum { ROUNDS_PER_LEVEL = 3 };

static ArenaParameters parameters_of(rtk_match* match)
{
    return *(const ArenaParameters*)rtk_match_parameters(match);
}

void round_begin(rtk_match* match)
{
    ArenaMatch* arena = rtk_match_data(match);
    arena->round++;
    arena->is_break = false;
    arena->deadline_tick = rtk_world_tick_after(rtk_match_world(match), parameters_of(match).round_seconds);
    RTK_FOR_EACH_PLAYER (who, match)
        ((ArenaPlayer*)rtk_player_data(match, who))->score = 0;
}

void round_begin_afresh(rtk_match* match)
{
    round_begin(match);
    RTK_FOR_EACH_PLAYER (who, match)
        hero_respawn(match, who);
}

static uint32_t score_of(const ArenaPlayer* player)
{
    return player->score;
}

static uint32_t rounds_won_by(const ArenaPlayer* player)
{
    return player->rounds_won;
}

/* The leader is RTK_NOBODY if the best is shared, or is 0. */
static uint32_t find_best(rtk_match* match, uint32_t (*measure)(const ArenaPlayer*), rtk_player* leader)
{
    uint32_t best = 0;
    *leader = RTK_NOBODY;
    RTK_FOR_EACH_PLAYER (who, match) {
        uint32_t value = measure(rtk_player_data(match, who));
        if (value >= best) {
            *leader = value > best ? who : RTK_NOBODY;
            best = value;
        }
    }
    return best;
}

/* After every round, since the backend may end the match at any time. */
static void write_result(rtk_match* match)
{
    ArenaResult* result = rtk_match_result(match);
    *result = (ArenaResult) { .rounds = result->rounds + 1 };
    rtk_player winner;
    find_best(match, rounds_won_by, &winner);
    if (winner == RTK_NOBODY)
        return;
    const ArenaPlayer* player = rtk_player_data(match, winner);
    (void)snprintf(result->winner, sizeof result->winner, "%s", player->name);
    (void)snprintf(result->winner_account, sizeof result->winner_account, "%s", rtk_player_account(match, winner));
    result->rounds_won = player->rounds_won;
    result->kills = player->kills;
}

static void end_round_if_decided(rtk_match* match, ArenaMatch* arena)
{
    rtk_world* world = rtk_match_world(match);
    rtk_player winner;
    if (find_best(match, score_of, &winner) < parameters_of(match).winning_score
        && rtk_world_tick(world) < arena->deadline_tick)
        return;
    if (winner != RTK_NOBODY)
        ((ArenaPlayer*)rtk_player_data(match, winner))->rounds_won++;
    write_result(match);
    arena->is_break = true;
    arena->deadline_tick = rtk_world_tick_after(world, BREAK_SECONDS);
    rtk_match_emit(match, ARENA_ROUND_OVER, (rtk_body) { 0 }, &(ArenaRoundOver) { arena->round, winner });
}

static void end_match(rtk_match* match, const ArenaResult* result)
{
    char outcome[RTK_MAX_NAME_BYTES + 1] = "a draw";
    if (result->winner[0])
        (void)snprintf(outcome, sizeof outcome, "%s wins", result->winner);
    rtk_match_end(match, outcome);
}

/* The level changes a few ticks after it is asked to. The break goes on until then, and a new
 * level's setup begins the round. */
static void end_break(rtk_match* match, const ArenaMatch* arena)
{
    const ArenaResult* result = rtk_match_result(match);
    uint32_t rounds = parameters_of(match).rounds;
    if (rounds > 0 && result->rounds >= rounds)
        end_match(match, result);
    else if (arena->round % ROUNDS_PER_LEVEL == 0)
        rtk_match_change_level(match, yard_next_name(match));
    else
        round_begin_afresh(match);
}

void round_advance(rtk_match* match)
{
    ArenaMatch* arena = rtk_match_data(match);
    if (!arena->is_break)
        end_round_if_decided(match, arena);
    else if (rtk_world_tick(rtk_match_world(match)) == arena->deadline_tick)
        end_break(match, arena);
}
