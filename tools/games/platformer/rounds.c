/* The best score wins when the time is up. After a short break, everyone starts again. */
#include "rules.h"

#define BREAK_SECONDS 3.0f

void round_begin(rtk_match* match)
{
    const PlatformerParameters* parameters = rtk_match_parameters(match);
    PlatformerMatch* race = rtk_match_data(match);
    *race = (PlatformerMatch) { race->round + 1,
        rtk_world_tick_after(rtk_match_world(match), parameters->round_seconds), .is_break = false };
    pickups_return(match, true);
    RTK_FOR_EACH_PLAYER (who, match) {
        ((PlatformerPlayer*)rtk_player_data(match, who))->score = 0;
        hero_respawn(match, who);
    }
}

/* RTK_NOBODY if the best score is shared, or is 0. */
static rtk_player find_leader(rtk_match* match)
{
    rtk_player leader = RTK_NOBODY;
    uint32_t best = 0;
    RTK_FOR_EACH_PLAYER (who, match) {
        uint32_t score = ((const PlatformerPlayer*)rtk_player_data(match, who))->score;
        if (score >= best) {
            leader = score > best ? who : RTK_NOBODY;
            best = score;
        }
    }
    return leader;
}

static void round_end(rtk_match* match, PlatformerMatch* race)
{
    rtk_player winner = find_leader(match);
    if (winner != RTK_NOBODY)
        ((PlatformerPlayer*)rtk_player_data(match, winner))->rounds_won++;
    race->is_break = true;
    race->deadline_tick = rtk_world_tick_after(rtk_match_world(match), BREAK_SECONDS);
    rtk_match_emit(match, PLATFORMER_ROUND_OVER, (rtk_body) { 0 }, &(PlatformerRoundOver) { race->round, winner });
}

void round_advance(rtk_match* match)
{
    PlatformerMatch* race = rtk_match_data(match);
    if (rtk_world_tick(rtk_match_world(match)) < race->deadline_tick)
        return;
    if (race->is_break)
        round_begin(match);
    else
        round_end(match, race);
}
