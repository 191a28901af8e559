/* The head of every message that the server sends with its ticks. A thin client's goes on with units. */
#pragma once

#include "proto/wire/bits.h"
#include "proto/wire/feed.h"

enum { MAX_PARTS = 8, MAX_STATE_HEADER_BYTES = 40 };

typedef struct {
    uint8_t epoch;
    uint32_t sequence, tick;
    uint32_t part; /* among this tick's messages */
    uint32_t final_tick;
    uint32_t inputs_heard_until; /* the first tick for which the server has no input from this client */
    bool is_admitted; /* it has loaded this level, and may play */
    bool has_echo;
    uint16_t echo_stamp; /* of an input message */
    int32_t echo_age_us; /* how long before this tick was due that message arrived */
    uint32_t running_hash; /* for an exact client: of every final tick */
    FeedPiece feed;
} StateHeader;

void state_header_write(Bits* bits, const StateHeader* header, bool is_exact);

/* `header` holds a recent sequence, tick and feed offset on entry, by which those of the message are widened. */
bool state_header_read(Bits* bits, StateHeader* header, bool is_exact);
