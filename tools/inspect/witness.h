/* What one machine says of a match: a recording, one side of an incident, or a hash log. */
#pragma once

#include "proto/record/replay.h"
#include "proto/record/still.h"
#include "server/scene/file.h"

enum { MAX_WITNESSES = 128 };

typedef struct {
    char text[32];
} SectionName;

typedef struct {
    const char* path;
    char name[96]; /* short, and unlike any other's */
    bool is_log, is_view;
    Facts about, build;
    ARRAY(SectionName) sections;
    Recording recording; /* a log has only its ticks' hashes */
    Text file; /* or a log's sections; empty if another witness holds the bytes */

    Still still; /* the last that was asked for */
    uint32_t still_epoch;
    Replay replay;
    bool is_astray; /* the replay has stopped at a tick that came out differently */
} Witness;

typedef ARRAY(Witness*) Witnesses;

/* Adds those that a file holds; "-" is standard input. What is odd but no error goes to standard error. */
bool witnesses_add_file(Witnesses* witnesses, const char* path, rtk_error* error);
void witnesses_free(Witnesses* witnesses);

Witness* witness_add(Witnesses* witnesses, const char* path);

static inline const StoredTick* witness_tick(const Witness* witness, uint32_t tick)
{
    return recording_find_tick(&witness->recording, tick);
}

static inline uint32_t witness_first_tick(const Witness* witness)
{
    return witness->recording.ticks.items[0].row.tick;
}

static inline uint32_t witness_last_tick(const Witness* witness)
{
    return witness->recording.ticks.items[witness->recording.ticks.count - 1].row.tick;
}

/* Whether that tick's state is there to read, with no replay. */
bool witness_stores(const Witness* witness, uint32_t tick);

/* The state that it had. That is replayed if it is not stored, which takes the rules; they may be NULL. It lasts until
 * the witness is next asked, and is cheapest in rising order. */
const Still* witness_state(Witness* witness, uint32_t tick, const Rules* rules, rtk_error* error);

/* What this build makes of that tick, from the state that the witness had before it. It may differ from the witness's.
 */
const Still* witness_replay(Witness* witness, uint32_t tick, const Rules* rules, rtk_error* error);

/* The tick that a replay is at. */
bool still_from_replay(Still* still, Replay* replay, rtk_error* error);
