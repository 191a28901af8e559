#include "tools/sim/sabotage.h"

#include "client/client.h"

#include <math.h>

/* A game's callbacks have no context to keep these in. */
static struct {
    rtk_game game;
    void (*after_step)(rtk_match* match);
    uint32_t tick;
    bool has_happened;
} plot;

/* One that moves, so that the difference spreads. */
static BodyCache* choose_victim(const rtk_world* world)
{
    BodyCache* victim = NULL;
    int best = -1;
    FOR_EACH_LIVE (id, &world->tables[BODIES]) {
        BodyCache* body = body_cache(world, id);
        int merit = body->built.type != RTK_DYNAMIC || body->built.disabled ? 0 : body->motion->next_asleep ? 1 : 2;
        victim = merit > best ? body : victim;
        best = MAX(best, merit);
    }
    return victim;
}

static void nudge_after_step(rtk_match* match)
{
    if (plot.after_step)
        plot.after_step(match);
    BodyCache* victim = match_tick_number(match) == plot.tick ? choose_victim(match->world) : NULL;
    if (!victim)
        return;
    Pose pose = victim->motion->pose;
    pose.position.x += max_float(0.001f, fabsf(pose.position.x) * 0x1p-22f);
    body_move(match->world, victim, pose);
    plot.has_happened = true;
}

const rtk_game* sabotaged_game(const rtk_game* game, uint32_t tick)
{
    plot.game = *game;
    plot.game.after_step = nudge_after_step;
    plot.after_step = game->after_step;
    plot.tick = tick;
    plot.has_happened = false;
    return &plot.game;
}

void sabotage_view(const SimClient* client)
{
    const Play* play = client->client->play;
    if (plot.has_happened || client->client->follower.is_exact || client->state != RTK_PLAYING
        || play->predictor->view.tick + 1 < plot.tick)
        return;
    const View* view = &play->predictor->view;
    FOR_EACH_LIVE (id, &play->predictor->match->world->tables[BODIES]) {
        const Track* track = tracks_find(&view->tracks, MOTION_STREAM, id);
        if (plot.has_happened || !track || track_version(track, 0)->tick != view->tick)
            continue;
        for (uint32_t back = 0; back < track->count; back++)
            track_version(track, back)->words[WORD_X] += 8;
        plot.has_happened = true;
    }
}

bool has_sabotage_happened(void)
{
    return plot.has_happened;
}
