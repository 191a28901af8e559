/* The input message. It repeats every input that the server has not yet heard, so a loss costs one tick of delay and
 * never a round trip. It also acknowledges state. */
#pragma once

#include "proto/wire/recent.h"
#include "proto/wire/schema.h"

enum { MAX_INPUTS_PER_MESSAGE = 63 };

typedef struct {
    uint8_t epoch; /* the latest that the client knows of */
    bool is_ready; /* to play in it */
    uint16_t stamp; /* the client's clock, in milliseconds */
    Recent acks; /* the state messages that were applied; only their feed, if the epoch is not the server's */
    uint32_t first_tick, count;
    Input inputs[MAX_INPUTS_PER_MESSAGE];
} InputMessage;

/* If not all the inputs fit, the oldest are left out. */
void input_message_write(Bits* bits, const Schema* schema, const InputMessage* message, uint32_t max_bytes);

/* `message` holds a recent sequence and tick on entry, by which its own are widened. Inputs for ticks before
 * `wanted_from` are left out, and the rest come out settled. */
bool input_message_read(Bits* bits, const Schema* schema, uint32_t wanted_from, InputMessage* message);
