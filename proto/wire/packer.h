/* Records as the wire sees them: a row of 32-bit words, one for each value, with floats rounded to their precision. */
#pragma once

#include "box2d/base/memory.h"
#include "proto/wire/bits.h"

#include <retick/field.h>

/* The most words of an input, a notice or an event; and of a unit, which must fit in the smallest datagram. */
enum { MAX_WORDS = 144, MAX_UNIT_WORDS = 88 };

extern const uint32_t ZERO_WORDS[MAX_WORDS];

typedef enum { WORD_BYTES, WORD_BOOL, WORD_STEPS, WORD_TURN } WordKind;

typedef struct {
    WordKind kind;
    uint32_t offset, size;
    double steps_per_unit;
} WordRule;

typedef ARRAY(WordRule) WordRules;

typedef enum { FOR_ALL, FOR_OWNER } Audience;

/* Adds the fields that are sent to these and no others. */
void word_rules_add(WordRules* rules, const rtk_layout* layout, Audience audience);

typedef struct {
    const WordRule* rules;
    uint32_t count;
} Packer;

void pack_words(Packer packer, const void* record, uint32_t* words);

/* Of a float or a turn. */
static inline float word_as_float(const WordRule* rule, uint32_t word)
{
    return (float)((int32_t)word / rule->steps_per_unit);
}

/* Leaves the rest of the record alone. */
void unpack_words(Packer packer, const uint32_t* words, void* record);

/* Equal, or one step apart where floats were rounded. */
bool words_agree(Packer packer, const uint32_t* a, const uint32_t* b);

/* A whole record, as changes against zeros. */
void put_record(Bits* bits, Packer packer, const void* record);
bool get_record(Bits* bits, Packer packer, void* record);

/* The words that differ from a base, in one bit if none does. */
void put_changes(Bits* bits, const uint32_t* base, const uint32_t* words, uint32_t count);
bool get_changes(Bits* bits, const uint32_t* base, uint32_t* words, uint32_t count);
