/* The units of a thin client's state message, as differences from what it has acknowledged. Each message can be used by
 * itself, and ends with a hash of the units as they should come out. docs/protocol.md has the format. */
#pragma once

#include "proto/wire/motion.h"
#include "proto/wire/tracks.h"

/* Ticks at which the client knows what the unit was, or 0. Only a motion uses the second, which is the earlier. */
typedef struct {
    uint32_t near, far;
} Baseline;

/* How a unit is told. It stays until it is changed. */
typedef struct {
    Baseline baseline;
    bool is_gone; /* it is all zeros, or hidden */
    bool has_speeds;
} Manner;

/* What the previous unit leaves for the next to be told from. */
typedef struct {
    uint32_t stream, next_id;
    Manner manner;
    bool is_asleep; /* of a motion */
    bool is_reborn; /* a motion is followed by the changes in its generation and its count of teleports */
    const uint32_t* words;
    MotionContext motion;
    uint32_t hash;
} DeltaContext;

typedef struct {
    Bits* bits;
    const Tracks* tracks;
    uint32_t tick;
    Baseline usual;
    DeltaContext context;
} DeltaWriter;

typedef struct {
    bool is_last_part;
    bool is_everything; /* whatever this tick's parts leave out, the client has acknowledged */
} DeltaEnd;

/* After a header, in a message that may grow to `size` bytes. `usual` is the baseline that costs least to name. */
void delta_begin(DeltaWriter* writer, Bits* bits, uint32_t size, const Tracks* tracks, uint32_t tick, Baseline usual);

/* A unit's newest version, and those that held at its baseline's ticks. Each is NULL if there is none to tell. */
typedef struct {
    const Version *newest, *near, *far;
} Versions;

/* Adds a unit, if it fits. After one that does not, the delta can only be finished. */
bool delta_add(DeltaWriter* writer, Unit unit, const Manner* manner, const Versions* versions, const uint32_t* speeds);

void delta_finish(DeltaWriter* writer, DeltaEnd end);

typedef struct {
    Unit unit;
    bool has_speeds;
    uint32_t first_word; /* any speeds follow the others */
} DecodedUnit;

typedef struct {
    ARRAY(DecodedUnit) units;
    IdList words;
    DeltaEnd end;
} Decoded;

typedef enum { DELTA_GOOD, DELTA_MALFORMED, DELTA_LACKS_BASELINE, DELTA_WRONG_HASH } DeltaResult;

/* Changes no track. */
DeltaResult delta_read(Bits* bits, const Tracks* tracks, uint32_t tick, Decoded* decoded);
