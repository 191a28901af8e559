/* What the game lets one thin client see, and where it looks from. */
#pragma once

#include "server/stream/publisher.h"

/* In place of a player who has yet to join. It has no slot, and sees only what is never hidden. */
enum { NOT_YET_PLAYING = RTK_MAX_PLAYERS };

typedef struct {
    rtk_body body;
    uint32_t tick;
} Glimpse;

typedef struct {
    const Publisher* publisher;
    rtk_player player; /* RTK_NOBODY for a spectator */
    rtk_player followed; /* whose body it looks from */
    uint32_t own_body; /* that one's id, or NO_ID */
    bool has_eye;
    Spot eye;

    /* These are kept only if the game hides anything. */
    IdSet bodies;
    IdSet turned; /* the bodies that the last update showed or hid */
    ARRAY(Glimpse) glimpses; /* by id: when it was last seen */
    ARRAY(Glimpse) displaced; /* lately, by a new body with the same id */
    IdSet foreign; /* ids in its player's range that were, at some time, of an entity that the player did not own */
    IdSet within, before;
    IdList queue;
} Sight;

void sight_free(Sight* sight);

static inline bool game_hides(const rtk_game* game)
{
    return game->sight_radius > 0 || game->sees;
}

/* Both of these may ask the game, so they come between match_begin_asking and match_end_asking. */
void sight_update(Sight* sight, rtk_player player, rtk_player followed);
bool sight_allows(const Sight* sight, Unit unit);

/* Whether it has seen the body since that tick, or just before. */
bool sight_saw(const Sight* sight, rtk_body body, uint32_t tick);
