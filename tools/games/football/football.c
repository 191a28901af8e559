/* The game as retick sees it: a field table for each struct, and the callbacks.
 *
 * Everyone shoves one ball and each other, and nothing is hidden. That is the case for exact mode, in which a client
 * runs the whole game and predicts other cars from their last input. */
#include "rules.h"

static const rtk_field INPUT_FIELDS[] = {
    { RTK_FIELD(FootballInput, move, RTK_FLOAT), .min = -1, .max = 1, .precision = 1.0f / 16 },
    { RTK_FIELD(FootballInput, jump, RTK_BOOL), .guess = RTK_GUESS_CLEAR },
    { RTK_FIELD(FootballInput, boost, RTK_BOOL) },
};

static const rtk_field MATCH_FIELDS[] = {
    { RTK_FIELD(FootballMatch, ball, RTK_HANDLE) },
    { RTK_FIELD(FootballMatch, last_touch, RTK_U32) },
    { RTK_FIELD(FootballMatch, team_score, RTK_U32) },
    { RTK_FIELD(FootballMatch, round, RTK_U32) },
    { RTK_FIELD(FootballMatch, deadline_tick, RTK_U32) },
    { RTK_FIELD(FootballMatch, pause_tick, RTK_U32) },
    { RTK_FIELD(FootballMatch, phase, RTK_U8) },
};

static const rtk_field PLAYER_FIELDS[] = {
    { RTK_FIELD(FootballPlayer, score, RTK_U32) },
    { RTK_FIELD(FootballPlayer, team, RTK_U8) },
    { RTK_FIELD(FootballPlayer, facing, RTK_I8) },
    { RTK_FIELD(FootballPlayer, can_flip, RTK_BOOL) },
    { RTK_FIELD(FootballPlayer, is_boosting, RTK_BOOL) },
    { RTK_FIELD(FootballPlayer, fuel, RTK_FLOAT), .owner_only = true },
    { RTK_FIELD(FootballPlayer, flip_end_tick, RTK_U32) },
    { RTK_FIELD(FootballPlayer, axles, RTK_HANDLE) },
};

static const rtk_field PARAMETER_FIELDS[] = {
    { RTK_FIELD(FootballParameters, rounds, RTK_U16) },
    { RTK_FIELD(FootballParameters, winning_score, RTK_U16), .min = 1, .max = UINT16_MAX, .by_default = 3 },
};

static const rtk_field TICKET_FIELDS[] = { { RTK_FIELD(FootballTicket, side, RTK_U8), .max = FOOTBALL_TEAMS } };

static const rtk_field RESULT_FIELDS[] = {
    { RTK_FIELD(FootballResult, rounds_won, RTK_U32) },
    { RTK_FIELD(FootballResult, goals, RTK_U32) },
};

static const rtk_kind KINDS[] = { [FOOTBALL_BALL] = { .name = "ball" }, [FOOTBALL_WHEEL] = { .name = "wheel" } };

static const rtk_field KICK_FIELDS[] = {
    { RTK_FIELD(FootballKick, at, RTK_VEC2), .precision = 0.01f },
    { RTK_FIELD(FootballKick, speed, RTK_FLOAT), .precision = 0.1f },
};

static const rtk_field GOAL_FIELDS[] = {
    { RTK_FIELD(FootballGoal, at, RTK_VEC2), .precision = 0.01f },
    { RTK_FIELD(FootballGoal, scorer, RTK_U32) },
    { RTK_FIELD(FootballGoal, team, RTK_U8) },
};

static const rtk_field ROUND_OVER_FIELDS[] = {
    { RTK_FIELD(FootballRoundOver, round, RTK_U32) },
    { RTK_FIELD(FootballRoundOver, team, RTK_U8) },
};

static const rtk_event_type EVENTS[] = {
    [FOOTBALL_JUMP] = { .name = "jump" },
    [FOOTBALL_FLIP] = { .name = "flip" },
    [FOOTBALL_KICK] = { "kick", RTK_LAYOUT(FootballKick, KICK_FIELDS) },
    [FOOTBALL_GOAL] = { "goal", RTK_LAYOUT(FootballGoal, GOAL_FIELDS) },
    [FOOTBALL_ROUND_OVER] = { "round over", RTK_LAYOUT(FootballRoundOver, ROUND_OVER_FIELDS) },
};

static void setup(rtk_match* match)
{
    pitch_build(match);
    round_begin(match);
}

static uint8_t smaller_team(rtk_match* match, rtk_player newcomer)
{
    uint32_t sizes[FOOTBALL_TEAMS] = { 0 };
    RTK_FOR_EACH_PLAYER (who, match)
        sizes[team_of(match, who)] += who != newcomer;
    return sizes[1] < sizes[0];
}

static void join(rtk_match* match, rtk_player who)
{
    const FootballTicket* ticket = rtk_player_ticket(match, who);
    FootballPlayer* player = rtk_player_data(match, who);
    player->team = ticket->side ? (uint8_t)(ticket->side - 1) : smaller_team(match, who);
    car_create(match, who);
}

/* Whoever takes the slot next should not be given this player's goal. */
static void leave(rtk_match* match, rtk_player who)
{
    rtk_player* last_touch = &((FootballMatch*)rtk_match_data(match))->last_touch[team_of(match, who)];
    if (*last_touch == who)
        *last_touch = RTK_NOBODY;
    car_remove_wheels(match, who);
}

static const rtk_game FOOTBALL = {
    .name = "football",
    .version = 1,
    .max_players = 8,
    .max_spectators = 64,
    .allows_exact = true,
    .input = RTK_LAYOUT(FootballInput, INPUT_FIELDS),
    .match_data = RTK_LAYOUT(FootballMatch, MATCH_FIELDS),
    .player_data = RTK_LAYOUT(FootballPlayer, PLAYER_FIELDS),
    .parameters = RTK_LAYOUT(FootballParameters, PARAMETER_FIELDS),
    .ticket = RTK_LAYOUT(FootballTicket, TICKET_FIELDS),
    .result = RTK_LAYOUT(FootballResult, RESULT_FIELDS),
    RTK_KINDS(KINDS),
    RTK_EVENTS(EVENTS),
    .setup = setup,
    .join = join,
    .leave = leave,
    .control = car_control,
    .after_step = referee_watch,
    .bot = bot_play,
};

RTK_EXPORT_GAME(FOOTBALL);
