/* A round ends on a score or a time. After a short break comes the next, and after every few a new level. */
#include "rules.h"

#define ROUND_SECONDS 45.0f
#define BREAK_SECONDS 3.0f

enum { WINNING_SCORE = 10, ROUNDS_PER_LEVEL = 3 };

void round_begin(rtk_match* match)
{
    ArenaMatch* arena = rtk_match_data(match);
    arena->round++;
    arena->is_break = false;
    arena->deadline_tick = tick_after(rtk_match_world(match), ROUND_SECONDS);
    FOR_EACH_PLAYER (who, match)
        ((ArenaPlayer*)rtk_player_data(match, who))->score = 0;
}

/* The leader is RTK_NOBODY if the best score is shared, or is 0. */
static uint32_t best_score(rtk_match* match, rtk_player* leader)
{
    uint32_t best = 0;
    *leader = RTK_NOBODY;
    FOR_EACH_PLAYER (who, match) {
        uint32_t score = ((const ArenaPlayer*)rtk_player_data(match, who))->score;
        if (score >= best) {
            *leader = score > best ? who : RTK_NOBODY;
            best = score;
        }
    }
    return best;
}

static void end_round_if_decided(rtk_match* match, ArenaMatch* arena)
{
    rtk_world* world = rtk_match_world(match);
    rtk_player winner;
    if (best_score(match, &winner) < WINNING_SCORE && rtk_world_tick(world) < arena->deadline_tick)
        return;
    if (winner != RTK_NOBODY)
        ((ArenaPlayer*)rtk_player_data(match, winner))->rounds_won++;
    arena->is_break = true;
    arena->deadline_tick = tick_after(world, BREAK_SECONDS);
    rtk_match_emit(match, ARENA_ROUND_OVER, (rtk_body) { 0 }, &(ArenaRoundOver) { arena->round, winner });
}

/* The level changes a few ticks after it is asked to. The break goes on until then, and setup begins the round. */
static void end_break(rtk_match* match, const ArenaMatch* arena)
{
    if (arena->round % ROUNDS_PER_LEVEL == 0) {
        rtk_match_change_level(match, yard_next_name(match));
        return;
    }
    round_begin(match);
    FOR_EACH_PLAYER (who, match)
        hero_respawn(match, who);
}

void round_advance(rtk_match* match)
{
    ArenaMatch* arena = rtk_match_data(match);
    if (!arena->is_break)
        end_round_if_decided(match, arena);
    else if (rtk_world_tick(rtk_match_world(match)) == arena->deadline_tick)
        end_break(match, arena);
}
