/* One tick of a recording: its hashes, and what entered it. */
#pragma once

#include "proto/game/input.h"
#include "proto/record/description.h"

enum {
    ROW_HAS_INPUTS = 1, /* a view's have none, nor has the tick that an epoch starts from */
    ROW_IS_FRESH = 2, /* its inputs are changes against zeros, and not against the last tick's */
    ROW_IS_COMPARABLE = 4, /* a view that was complete, and of a final tick */
    ROW_IS_UNFINISHED = 8, /* the game crashed in it or soon after, so it has no hashes */
};

/* Inputs are fresh at least this often, so that reading one tick's never has far to go back. */
enum { FRESH_EVERY_TICKS = 64 };

typedef struct {
    uint32_t tick, inputs_hash;
    uint64_t hash;
    uint8_t flags, section_count;
    const uint8_t* sections; /* 16 bits each */
    const uint8_t* changes;
    uint32_t changes_size;
} Row;

/* Appends the draft of a tick in the ring. `before` is NULL for a fresh one, and `input` for one with no inputs. */
void row_write(Bytes* drafts, const Ring* ring, uint32_t tick, uint8_t flags, const Rules* rules, const uint8_t* before,
    const TickInput* input);

/* It allocates nothing if the drafts have room, so that a signal handler may call it. */
void row_write_unfinished(Bytes* drafts, uint32_t tick, const Rules* rules, const TickInput* input);

bool row_read(Block block, Row* row);

static inline uint16_t row_section(const Row* row, uint32_t section)
{
    return (uint16_t)(row->sections[2 * section] | row->sections[2 * section + 1] << 8);
}

/* With room for the inputs of any description. */
void row_inputs_init(TickInput* input);

/* Turns the last tick's into this one's. Returns false if the changes are malformed. */
bool row_apply(const Row* row, const Description* description, TickInput* input);
