/* The state message, which carries units as differences from versions that the client has acknowledged. Each can be
 * used by itself, and ends with a hash of the units as they should come out. docs/protocol.md has the format. */
#pragma once

#include "proto/wire/tracks.h"

enum { MAX_PARTS = 8 };

/* Counts travel as their low 16 bits. */
typedef struct {
    uint8_t epoch;
    uint32_t sequence, tick;
    uint32_t part; /* among this tick's messages */
    uint32_t inputs_heard_until; /* the first tick for which the server has no input from this client */
    bool has_echo;
    uint16_t echo_stamp; /* of the latest input message */
    int32_t echo_age_us; /* how long before this tick was due that message arrived */

    bool is_last_part;
    bool is_everything; /* whatever this tick's parts leave out, the client has acknowledged */
} StateHeader;

/* What the previous unit leaves for the next to be told from. */
typedef struct {
    uint32_t stream, next_id, version_tick, baseline_tick;
    const uint32_t* words;
    uint32_t hash;
} DeltaContext;

typedef struct {
    Bits bits;
    const Tracks* tracks;
    uint32_t tick;
    DeltaContext context;
} DeltaWriter;

void delta_begin(DeltaWriter* writer, const Tracks* tracks, const StateHeader* header);

/* Adds a unit's newest version, if it fits. `acknowledged_tick` is that of the latest message with this unit that
 * the client has acknowledged, or 0. */
bool delta_add(DeltaWriter* writer, uint32_t stream, uint32_t id, uint32_t acknowledged_tick);

void delta_finish(DeltaWriter* writer, const StateHeader* header);

/* `header` holds recent counts on entry, by which those of the message are widened. */
bool delta_read_header(Bits* bits, StateHeader* header);

typedef struct {
    uint32_t stream, id, tick, hash;
    uint32_t first_word;
} DecodedUnit;

typedef struct {
    ARRAY(DecodedUnit) units;
    IdList words;
} Decoded;

typedef enum { DELTA_GOOD, DELTA_MALFORMED, DELTA_LACKS_BASELINE, DELTA_WRONG_HASH } DeltaResult;

/* Completes the header, and changes no track. */
DeltaResult delta_read_units(Bits* bits, const Tracks* tracks, StateHeader* header, Decoded* decoded);
