/* A game with the classic mistake: it counts in a static variable, which no rollback restores. */
#include <retick/game.h>

typedef struct {
    uint32_t laps;
} Race;

static const rtk_field RACE_FIELDS[] = { { RTK_FIELD(Race, laps, RTK_U32) } };

static void after_step(rtk_match* match)
{
    static uint32_t laps;
    if (rtk_world_tick(rtk_match_world(match)) == 25)
        ((Race*)rtk_match_data(match))->laps = ++laps;
}

static const rtk_game LEAKY = {
    .name = "leaky", .match_data = RTK_LAYOUT(Race, RACE_FIELDS), .after_step = after_step
};

RTK_EXPORT_GAME(LEAKY);
