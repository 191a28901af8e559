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

Input bot_input(rtk_match* match, rtk_player player, uint64_t seed)
{
    STANDARD_FLOAT_MODE;
    const rtk_game* game = match->rules->game;
    const Settings* settings = match->world->settings;
    uint64_t spell = (settings->tick + scramble(seed + player) % settings->tick_rate) / (settings->tick_rate / 2);
    Random random = random_stream(seed, spell * RTK_MAX_PLAYERS + player);
    Input input = { 0 };
    if (!player_header(match, player))
        return input;
    if (game->bot)
        game->bot(match, player, (uint32_t)random_next(&random), &input);
    else
        press_at_random(&game->input, &random, &input);
    input_sanitize(&game->input, &input);
    return input;
}
