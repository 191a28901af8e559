/* What a client tells the game's log: whatever has changed since it last looked. */
#pragma once

#include "box2d/base/error.h"

#include <retick/client.h>

typedef struct {
    rtk_log_function* write; /* NULL for no log */
    void* context;
    rtk_client_state state;
    uint64_t hash_mismatches;
    bool has_recording_failed;
} ClientLog;

__attribute__((format(C_PRINTF, 2, 3))) void client_log(const ClientLog* log, const char* format, ...);

/* After each update. */
void client_log_changes(rtk_client* client);
