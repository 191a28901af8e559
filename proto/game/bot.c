#include "proto/game/bot.h"

#include "box2d/state/layout.h"

void press_at_random(const rtk_layout* layout, Random* random, void* record)
{
    for (const rtk_field* field = layout->fields; field && field < layout->fields + layout->field_count; field++)
        for (uint32_t at = 0; at < field->size && field->type != RTK_TEXT; at += field_scalar_size(field)) {
            double share = (double)random_between(random, 0, 1);
            double value = field_has_range(field)
                ? field->min + share * (field->max - field->min + !field_is_float(field))
                : field_is_float(field) ? 2 * share - 1
                                        : share < 0.3;
            field_write(field, (uint8_t*)record + field->offset + at, value);
        }
    input_sanitize(layout, record);
}

/* Bots change their minds at different ticks. */
static uint64_t spell_at(const rtk_match* match, rtk_player player, uint64_t seed, uint64_t tick)
{
    uint32_t tick_rate = match->world->settings->tick_rate;
    return (tick + scramble(seed + player) % tick_rate) / (tick_rate / 2);
}

uint64_t bot_spell(const rtk_match* match, rtk_player player, uint64_t seed)
{
    return spell_at(match, player, seed, match_tick_number(match));
}

bool bot_has_new_whim(const rtk_match* match, rtk_player player, uint64_t seed)
{
    return bot_spell(match, player, seed) != spell_at(match, player, seed, match_tick_number(match) - 1U);
}

static Random whims_of(const rtk_match* match, rtk_player player, uint64_t seed)
{
    return random_stream(seed, bot_spell(match, player, seed) * RTK_MAX_PLAYERS + player);
}

Input bot_input(rtk_match* match, rtk_player player, uint64_t seed)
{
    STANDARD_FLOAT_MODE;
    const rtk_game* game = match->rules->game;
    Random random = whims_of(match, player, seed);
    Input input = { 0 };
    if (!player_header(match, player))
        return input;
    const char* outer = match_note_callback(match, "bot");
    if (game->bot)
        game->bot(match, player, (uint32_t)random_next(&random), &input);
    else
        press_at_random(&game->input, &random, &input);
    match_note_callback(match, outer);
    input_sanitize(&game->input, &input);
    return input;
}

bool bot_command(rtk_match* match, rtk_player player, uint64_t seed, Input* command)
{
    STANDARD_FLOAT_MODE;
    const rtk_game* game = match->rules->game;
    if (!game->bot_command || !player_header(match, player))
        return false;
    Random random = whims_of(match, player, seed);
    *command = (Input) { 0 };
    const char* outer = match_note_callback(match, "bot_command");
    bool is_given = game->bot_command(match, player, (uint32_t)random_next(&random), command);
    match_note_callback(match, outer);
    input_sanitize(&game->command, command);
    return is_given;
}
