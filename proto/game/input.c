#include "proto/game/input.h"

#include "box2d/state/layout.h"

#include <math.h>

enum { BRIEF_HOLD_MS = 150 };

const rtk_layout* notice_layout(const Rules* rules, NoticeKind kind)
{
    static const rtk_layout empty;
    return kind == NOTICE_COMMAND        ? &rules->game->command
        : kind == NOTICE_TICKET          ? &rules->ticket
        : kind == NOTICE_BACKEND_COMMAND ? &rules->game->backend_command
                                         : &empty;
}

void tick_input_init(TickInput* tick, const Rules* rules)
{
    *tick = (TickInput) { .inputs = memory_zeroed(inputs_size(rules) + 1) };
}

void tick_input_free(TickInput* tick)
{
    memory_free(tick->inputs);
    ARRAY_FREE(tick->notices);
}

void tick_input_copy(TickInput* to, const TickInput* from, const Rules* rules)
{
    memcpy(to->inputs, from->inputs, inputs_size(rules));
    to->notices.count = 0;
    FOR_EACH (notice, from->notices)
        ARRAY_PUSH(to->notices) = *notice;
}

bool input_uses_view(const Rules* rules, const void* input)
{
    for (const rtk_field* field = rules->input.fields; field < rules->input.fields + rules->input.field_count; field++)
        if (field->rewinds && !memory_is_zero((const uint8_t*)input + field->offset, field->size))
            return true;
    return false;
}

static void sanitize_scalar(const rtk_field* field, uint8_t* scalar)
{
    double value = field_read(field, scalar), allowed = __builtin_isfinite(value) ? value : 0;
    if (field->type == RTK_BOOL)
        allowed = value != 0;
    else if (field_has_range(field) && field->type != RTK_TEXT && field->type != RTK_ROTATION)
        allowed = CLAMP(allowed, field->min, field->max);
    /* Zero is written too, to lose its sign. */
    if (allowed != value || value == 0)
        field_write(field, scalar, allowed + 0.0);
}

void input_sanitize(const rtk_layout* layout, void* input)
{
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const rtk_field* field = &layout->fields[i];
        for (uint32_t at = 0; at < field->size; at += field_scalar_size(field))
            sanitize_scalar(field, (uint8_t*)input + field->offset + at);
    }
    layout_clean_record(layout, input);
}

void input_fill_defaults(const rtk_layout* layout, void* record, bool is_filled_in)
{
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const rtk_field* field = &layout->fields[i];
        bool may_be_zero = !field_has_range(field) || (field->min <= 0 && field->max >= 0);
        for (uint32_t at = 0; field->by_default != 0 && at < field->size; at += field_scalar_size(field)) {
            uint8_t* scalar = (uint8_t*)record + field->offset + at;
            if (!is_filled_in || (!may_be_zero && field_read(field, scalar) == 0))
                field_write(field, scalar, field->by_default);
        }
    }
}

void input_guess(const rtk_layout* layout, void* input, uint32_t ticks_since, uint32_t tick_rate)
{
    bool is_recent = (uint64_t)ticks_since * 1000 <= (uint64_t)BRIEF_HOLD_MS * tick_rate;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const rtk_field* field = &layout->fields[i];
        if (field->guess == RTK_GUESS_CLEAR || (field->guess == RTK_GUESS_BRIEFLY && !is_recent))
            memset((uint8_t*)input + field->offset, 0, field->size);
    }
    /* Zero may lie outside a field's range. */
    input_sanitize(layout, input);
}

void input_keep_presses(const rtk_layout* layout, void* input, const void* unseen)
{
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const rtk_field* field = &layout->fields[i];
        uint32_t size = field->type == RTK_BOOL ? 1 : field->size;
        for (uint32_t at = field->offset; field->guess == RTK_GUESS_CLEAR && at < field->offset + field->size;
             at += size)
            if (memory_is_zero((uint8_t*)input + at, size))
                memcpy((uint8_t*)input + at, (const uint8_t*)unseen + at, size);
    }
}
