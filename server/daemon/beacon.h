/* A file in memory, where a worker notes what it is running, so that the supervisor can tell a hang and knows whose
 * fault a crash was. A worker's last words follow it: drafts of a recording that leads to the crash. */
#pragma once

#include "server/match/config.h"

#include <stdatomic.h>

enum { LAST_WORDS_OFFSET = 4096 };

typedef struct {
    _Atomic uint64_t since_us; /* when the activity began, or when the worker last woke */
    _Atomic Activity activity;
    uint64_t game_hash; /* of the module that is running, or 0 if its match has yet to begin */
    char match[MAX_MATCH_NAME_BYTES + 1];
} Beacon;
