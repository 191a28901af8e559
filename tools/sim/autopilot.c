#include "tools/sim/autopilot.h"

#include "proto/game/bot.h"

enum { SPELLS_PER_RANDOM_COMMAND = 4 };

static bool choose_command(const Autopilot* autopilot, rtk_match* match, rtk_player player, Input* command)
{
    const rtk_game* game = match->rules->game;
    if (game->bot_command)
        return bot_command(match, player, autopilot->seed, command);
    Random random = random_stream(~autopilot->seed, autopilot->spell * RTK_MAX_PLAYERS + player);
    press_at_random(&game->command, &random, command);
    return autopilot->commands_at_random && random_below(&random, SPELLS_PER_RANDOM_COMMAND) == 0;
}

Input autopilot_play(Autopilot* autopilot, rtk_client* client)
{
    rtk_match* match = rtk_client_match(client);
    rtk_player player = rtk_client_player(client);
    if (!rtk_player_exists(match, player))
        return (Input) { 0 };
    uint64_t spell = bot_spell(match, player, autopilot->seed);
    if (spell > autopilot->spell && match->rules->game->obey) {
        Input command = { 0 };
        autopilot->spell = spell;
        autopilot->commands +=
            choose_command(autopilot, match, player, &command) && rtk_client_command(client, &command, NULL);
    }
    return bot_input(match, player, autopilot->seed);
}
