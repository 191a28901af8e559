#include "proto/wire/packer.h"

#include "box2d/base/vec.h"
#include "box2d/state/layout.h"

#define TURN (2 * 3.141592653589793)

const uint32_t ZERO_WORDS[MAX_WORDS];

static WordRule rule_for(const rtk_field* field, uint32_t remaining)
{
    if (field->precision > 0 && field->type == RTK_ROTATION)
        return (WordRule) {
            .kind = WORD_TURN, .size = sizeof(Rotation), .steps_per_unit = 1 / (TURN * (double)field->precision)
        };
    if (field->precision > 0)
        return (WordRule) { .kind = WORD_STEPS, .size = sizeof(float), .steps_per_unit = 1 / (double)field->precision };
    uint32_t size = field->type == RTK_TEXT ? remaining : field_scalar_size(field);
    return (WordRule) { .kind = field->type == RTK_BOOL ? WORD_BOOL : WORD_BYTES, .size = MIN(size, 4U) };
}

void word_rules_add(WordRules* rules, const rtk_layout* layout, Audience audience)
{
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const rtk_field* field = &layout->fields[i];
        bool is_sent = !field->server_only && field->owner_only == (audience == FOR_OWNER);
        for (uint32_t at = 0; is_sent && at < field->size;) {
            WordRule rule = rule_for(field, field->size - at);
            rule.offset = field->offset + at;
            ARRAY_PUSH(*rules) = rule;
            at += rule.size;
        }
    }
}

/* NaN becomes zero. */
static uint32_t round_to_word(double steps)
{
    const double round_to_integer = 6755399441055744.0;
    double limited = steps > 2e9 ? 2e9 : steps < -2e9 ? -2e9 : steps == steps ? steps : 0;
    return (uint32_t)(int32_t)((limited + round_to_integer) - round_to_integer);
}

/* Half a turn has two words, and each can unpack to an angle that packs as the other. So one stands for both. */
static uint32_t turn_to_word(float angle, double steps_per_unit)
{
    double half_turn = TURN / 2 * steps_per_unit, slack = half_turn * 1e-6;
    uint32_t word = round_to_word((double)angle * steps_per_unit);
    return MIN(word, 0U - word) > half_turn - 2 * slack ? (uint32_t)(half_turn + slack) : word;
}

void pack_words(Packer packer, const void* record, uint32_t* words)
{
    for (uint32_t i = 0; i < packer.count; i++) {
        const WordRule* rule = &packer.rules[i];
        const uint8_t* value = (const uint8_t*)record + rule->offset;
        if (rule->kind == WORD_STEPS) {
            words[i] = round_to_word((double)load_float(value) * rule->steps_per_unit);
        } else if (rule->kind == WORD_TURN) {
            words[i] =
                turn_to_word(angle_of(load_float(value), load_float(value + sizeof(float))), rule->steps_per_unit);
        } else if (rule->size == 4) {
            words[i] = load_u32(value);
        } else {
            words[i] = 0;
            for (uint32_t byte = 0; byte < rule->size; byte++)
                words[i] |= (uint32_t)value[byte] << 8 * byte;
        }
    }
}

void unpack_words(Packer packer, const uint32_t* words, void* record)
{
    for (uint32_t i = 0; i < packer.count; i++) {
        const WordRule* rule = &packer.rules[i];
        uint8_t* value = (uint8_t*)record + rule->offset;
        if (rule->kind == WORD_STEPS) {
            store_float(value, word_as_float(rule, words[i]));
        } else if (rule->kind == WORD_TURN) {
            Rotation rotation = rotation_from_angle(word_as_float(rule, words[i]));
            memcpy(value, &rotation, sizeof rotation);
        } else if (rule->kind == WORD_BOOL) {
            *value = words[i] != 0;
        } else {
            memcpy(value, &words[i], rule->size);
        }
    }
}

bool words_agree(Packer packer, const uint32_t* a, const uint32_t* b)
{
    for (uint32_t i = 0; i < packer.count; i++) {
        const WordRule* rule = &packer.rules[i];
        uint32_t gap = MIN(a[i] - b[i], b[i] - a[i]);
        bool is_rounded = rule->kind == WORD_STEPS || rule->kind == WORD_TURN;
        bool meets_at_half_turn = rule->kind == WORD_TURN && gap + 1.5 > TURN * rule->steps_per_unit;
        if (gap > is_rounded && !meets_at_half_turn)
            return false;
    }
    return true;
}

void put_changes(Bits* bits, const uint32_t* base, const uint32_t* words, uint32_t count)
{
    for (uint32_t i = 0, next = 0; i < count; i++) {
        uint32_t code = zigzag(words[i] - base[i]);
        if (code == 0)
            continue;
        put_number(bits, 1 + i - next);
        put_bits(bits, bit_length(code) - 1, 5);
        put_bits(bits, code, bit_length(code) - 1);
        next = i + 1;
    }
    put_number(bits, 0);
}

bool get_changes(Bits* bits, const uint32_t* base, uint32_t* words, uint32_t count)
{
    memmove(words, base, count * sizeof *words);
    for (uint32_t next = 0, step = get_number(bits); step != 0; step = get_number(bits)) {
        if (step > count - next)
            return false;
        next += step;
        uint32_t length = get_bits(bits, 5);
        words[next - 1] += unzigzag(1U << length | get_bits(bits, length));
    }
    return !bits_overran(bits);
}

void put_record(Bits* bits, Packer packer, const void* record)
{
    uint32_t words[MAX_WORDS];
    pack_words(packer, record, words);
    put_changes(bits, ZERO_WORDS, words, packer.count);
}

bool get_record(Bits* bits, Packer packer, void* record)
{
    uint32_t words[MAX_WORDS];
    if (!get_changes(bits, ZERO_WORDS, words, packer.count))
        return false;
    unpack_words(packer, words, record);
    return true;
}
