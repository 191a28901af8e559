/* The input message. It repeats every input that the server has not yet heard, so a loss costs one tick of delay and
 * never a round trip. It also acknowledges state. */
#pragma once

#include "proto/game/match.h"
#include "proto/wire/schema.h"

enum { MAX_INPUTS_PER_MESSAGE = 63 };

/* The latest state message that was applied, and a bit for it and for each of the 31 before it. */
typedef struct {
    uint32_t sequence, bits;
} Acks;

typedef struct {
    uint8_t epoch;
    uint16_t stamp; /* the client's clock, in milliseconds */
    Acks acks;
    uint32_t first_tick, count;
    Input inputs[MAX_INPUTS_PER_MESSAGE];
} InputMessage;

/* If not all the inputs fit, the oldest are left out. */
void input_message_write(Bits* bits, const Schema* schema, const InputMessage* message);

/* `message` holds a recent sequence and tick on entry, by which its own are widened. Inputs come out sanitized. */
bool input_message_read(Bits* bits, const Schema* schema, InputMessage* message);
