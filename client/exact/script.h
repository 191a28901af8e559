/* What the server has told an exact client: a snapshot, the inputs of each final tick since, and their running hash. */
#pragma once

#include "proto/game/match.h"
#include "proto/wire/control.h"
#include "proto/wire/entries.h"

typedef struct {
    const Schema* schema;
    Bytes snapshot;
    uint32_t snapshot_size; /* 0 unless one is on its way or has yet to be loaded */
    uint32_t snapshot_tick;

    Bytes entries; /* of ticks that have yet to be read */
    uint32_t read;
    TickInput last; /* that was read */

    uint64_t running_hash;
    uint32_t check_tick, check_hash; /* the server's, to compare on getting there */
    uint32_t good_tick; /* the latest that is known to have agreed */
    bool has_diverged;
} Script;

void script_init(Script* script, const Schema* schema);
void script_free(Script* script);

/* Drops whatever is unread. Both fail if what the server sent is invalid. */
bool script_begin_epoch(Script* script, const Control* epoch, rtk_error* error);
bool script_add(Script* script, Entry entry, rtk_error* error);

static inline bool script_awaits_snapshot(const Script* script)
{
    return script->snapshot.count < script->snapshot_size;
}

/* Loads the snapshot, which is whole. */
bool script_load(Script* script, rtk_world* world, rtk_error* error);

typedef enum { SCRIPT_TICK, SCRIPT_WAITING, SCRIPT_BAD } ScriptResult;

/* Reads the next tick into `last`. */
ScriptResult script_next(Script* script);

/* The server's running hash at a tick, and the state hash of each tick as it is confirmed. */
void script_expect(Script* script, uint32_t confirmed_tick, uint32_t tick, uint32_t running_hash);
void script_check(Script* script, uint32_t tick, uint64_t state_hash);
