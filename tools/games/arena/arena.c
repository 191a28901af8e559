/* The game as retick sees it: a field table for each struct, and the callbacks.
 *
 * The rules are split by who can foresee them. What a player does to itself and the scenery happens in control and in
 * its grenades' updates, which its client predicts. What players do to each other is settled in after_step, which a
 * thin client leaves to the server. */
#include "rules.h"

#include <stdio.h>

#define AIM_STEP (1.0f / 1024) /* 4 cm at the gun's range */
#define CENTIMETRE 0.01f

static const rtk_field INPUT_FIELDS[] = {
    { RTK_FIELD(ArenaInput, move, RTK_FLOAT), .min = -1, .max = 1, .precision = 1.0f / 64 },
    /* The range leaves room around pi, so that rounding never meets its ends. */
    { RTK_FIELD(ArenaInput, aim, RTK_FLOAT), .min = -4, .max = 4, .precision = AIM_STEP, .guess = RTK_GUESS_HOLD },
    { RTK_FIELD(ArenaInput, jump, RTK_BOOL), .guess = RTK_GUESS_CLEAR },
    { RTK_FIELD(ArenaInput, fire, RTK_BOOL), .guess = RTK_GUESS_CLEAR, .rewinds = true },
    { RTK_FIELD(ArenaInput, throw_grenade, RTK_BOOL), .guess = RTK_GUESS_CLEAR },
    /* A gap in the input should not drop a player from its rope. */
    { RTK_FIELD(ArenaInput, hook, RTK_BOOL), .guess = RTK_GUESS_HOLD },
};

static const rtk_field COMMAND_FIELDS[] = {
    { RTK_FIELD(ArenaCommand, name, RTK_TEXT) },
    { RTK_FIELD(ArenaCommand, colour, RTK_U8), .max = ARENA_COLOURS - 1 },
};

static const rtk_field MATCH_FIELDS[] = {
    { RTK_FIELD(ArenaMatch, lower, RTK_VEC2) },
    { RTK_FIELD(ArenaMatch, upper, RTK_VEC2) },
    { RTK_FIELD(ArenaMatch, round, RTK_U32) },
    { RTK_FIELD(ArenaMatch, deadline_tick, RTK_U32) },
    { RTK_FIELD(ArenaMatch, is_break, RTK_BOOL) },
};

static const rtk_field PLAYER_FIELDS[] = {
    { RTK_FIELD(ArenaPlayer, name, RTK_TEXT) },
    { RTK_FIELD(ArenaPlayer, colour, RTK_U8) },
    { RTK_FIELD(ArenaPlayer, extra_grenades, RTK_U8), .owner_only = true },
    { RTK_FIELD(ArenaPlayer, health, RTK_U8) },
    { RTK_FIELD(ArenaPlayer, spawn_tick, RTK_U32) },
    { RTK_FIELD(ArenaPlayer, score, RTK_U32) },
    { RTK_FIELD(ArenaPlayer, kills, RTK_U32) },
    { RTK_FIELD(ArenaPlayer, deaths, RTK_U32) },
    { RTK_FIELD(ArenaPlayer, rounds_won, RTK_U32) },
    { RTK_FIELD(ArenaPlayer, aim, RTK_FLOAT), .precision = AIM_STEP },
    { RTK_FIELD(ArenaPlayer, rope, RTK_HANDLE) },
    { RTK_FIELD(ArenaPlayer, next_shot_tick, RTK_U32), .owner_only = true },
    { RTK_FIELD(ArenaPlayer, next_throw_tick, RTK_U32), .owner_only = true },
    { RTK_FIELD(ArenaPlayer, restock_tick, RTK_U32), .owner_only = true },
    { RTK_FIELD(ArenaPlayer, grenades, RTK_U32), .owner_only = true },
    { RTK_FIELD(ArenaPlayer, wounds, RTK_U8), .server_only = true },
};

static const rtk_field PARAMETER_FIELDS[] = {
    { RTK_FIELD(ArenaParameters, rounds, RTK_U16) },
    { RTK_FIELD(ArenaParameters, winning_score, RTK_U16), .min = 1, .max = UINT16_MAX, .by_default = 10 },
    { RTK_FIELD(ArenaParameters, round_seconds, RTK_U16), .min = 1, .max = 3600, .by_default = 45 },
};

static const rtk_field TICKET_FIELDS[] = {
    { RTK_FIELD(ArenaTicket, name, RTK_TEXT) },
    { RTK_FIELD(ArenaTicket, extra_grenades, RTK_U8), .max = ARENA_MAX_GRENADES },
};

static const rtk_field BACKEND_COMMAND_FIELDS[] = { { RTK_FIELD(ArenaBackendCommand, new_round, RTK_BOOL) } };

static const rtk_field RESULT_FIELDS[] = {
    { RTK_FIELD(ArenaResult, rounds, RTK_U32) },
    { RTK_FIELD(ArenaResult, winner, RTK_TEXT) },
    { RTK_FIELD(ArenaResult, winner_account, RTK_TEXT) },
    { RTK_FIELD(ArenaResult, rounds_won, RTK_U32) },
    { RTK_FIELD(ArenaResult, kills, RTK_U32) },
};

static const rtk_field GRENADE_FIELDS[] = { { RTK_FIELD(ArenaGrenade, burst_tick, RTK_U32) } };

static const rtk_kind KINDS[] = {
    [ARENA_GRENADE] = { "grenade", RTK_LAYOUT(ArenaGrenade, GRENADE_FIELDS), grenade_update },
};

static const rtk_field SHOT_FIELDS[] = {
    { RTK_FIELD(ArenaShot, from, RTK_VEC2), .precision = CENTIMETRE },
    { RTK_FIELD(ArenaShot, to, RTK_VEC2), .precision = CENTIMETRE },
    { RTK_FIELD(ArenaShot, struck, RTK_U32) },
};

static const rtk_field EXPLOSION_FIELDS[] = { { RTK_FIELD(ArenaExplosion, at, RTK_VEC2), .precision = CENTIMETRE } };

static const rtk_field HIT_FIELDS[] = {
    { RTK_FIELD(ArenaHit, attacker, RTK_U32) },
    { RTK_FIELD(ArenaHit, victim, RTK_U32) },
    { RTK_FIELD(ArenaHit, damage, RTK_U8) },
};

static const rtk_field KILL_FIELDS[] = {
    { RTK_FIELD(ArenaKill, killer, RTK_U32) },
    { RTK_FIELD(ArenaKill, victim, RTK_U32) },
};

static const rtk_field ROUND_OVER_FIELDS[] = {
    { RTK_FIELD(ArenaRoundOver, round, RTK_U32) },
    { RTK_FIELD(ArenaRoundOver, winner, RTK_U32) },
};

static const rtk_event_type EVENTS[] = {
    [ARENA_SHOT] = { "shot", RTK_LAYOUT(ArenaShot, SHOT_FIELDS) },
    [ARENA_EXPLOSION] = { "explosion", RTK_LAYOUT(ArenaExplosion, EXPLOSION_FIELDS) },
    [ARENA_HIT] = { "hit", RTK_LAYOUT(ArenaHit, HIT_FIELDS) },
    [ARENA_KILL] = { "kill", RTK_LAYOUT(ArenaKill, KILL_FIELDS) },
    [ARENA_ROUND_OVER] = { "round over", RTK_LAYOUT(ArenaRoundOver, ROUND_OVER_FIELDS) },
};

static void setup(rtk_match* match)
{
    yard_set_up(match);
    round_begin(match);
}

/* The field table has ended the name. Other players will print it, so it is kept plain. */
static void take_name(ArenaPlayer* player, const char* name)
{
    for (int i = 0; i < ARENA_NAME_SIZE && name[0]; i++)
        player->name[i] = (char)(name[i] == 0 || (name[i] >= ' ' && name[i] <= '~') ? name[i] : '?');
}

/* This runs again in each new level, where a player already has its name and totals. */
static void join(rtk_match* match, rtk_player who)
{
    ArenaPlayer* player = rtk_player_data(match, who);
    const ArenaTicket* ticket = rtk_player_ticket(match, who);
    if (!player->name[0]) {
        (void)snprintf(
            player->name, sizeof player->name, rtk_player_is_bot(match, who) ? "Bot %u" : "Player %u", who + 1);
        take_name(player, ticket->name);
        player->colour = (uint8_t)(who % ARENA_COLOURS);
        player->extra_grenades = ticket->extra_grenades;
    }
    hero_create(match, who);
}

static void obey(rtk_match* match, rtk_player who, const void* raw)
{
    const ArenaCommand* command = raw;
    ArenaPlayer* player = rtk_player_data(match, who);
    take_name(player, command->name);
    player->colour = command->colour;
}

static void obey_backend(rtk_match* match, const void* raw)
{
    const ArenaBackendCommand* command = raw;
    if (command->new_round)
        round_begin_afresh(match);
}

static void after_step(rtk_match* match)
{
    health_settle(match);
    round_advance(match);
}

/* Players reach everyone. Spectators reach only each other, so that they cannot coach. */
static bool route(rtk_match* match, rtk_player from, rtk_player to, const void* message, uint32_t size)
{
    (void)match, (void)message, (void)size;
    return from != RTK_NOBODY || to == RTK_NOBODY;
}

static const rtk_game ARENA = {
    .name = "arena",
    .version = 1,
    .max_spectators = 64,
    .allows_exact = true,
    .builds_levels = true,
    .input = RTK_LAYOUT(ArenaInput, INPUT_FIELDS),
    .command = RTK_LAYOUT(ArenaCommand, COMMAND_FIELDS),
    .match_data = RTK_LAYOUT(ArenaMatch, MATCH_FIELDS),
    .player_data = RTK_LAYOUT(ArenaPlayer, PLAYER_FIELDS),
    .parameters = RTK_LAYOUT(ArenaParameters, PARAMETER_FIELDS),
    .ticket = RTK_LAYOUT(ArenaTicket, TICKET_FIELDS),
    .backend_command = RTK_LAYOUT(ArenaBackendCommand, BACKEND_COMMAND_FIELDS),
    .result = RTK_LAYOUT(ArenaResult, RESULT_FIELDS),
    RTK_KINDS(KINDS),
    RTK_EVENTS(EVENTS),
    .setup = setup,
    .join = join,
    .control = hero_control,
    .obey = obey,
    .obey_backend = obey_backend,
    .after_step = after_step,
    .contact = grenade_contact,
    .bot = bot_play,
    .route = route,
};

RTK_EXPORT_GAME(ARENA);
