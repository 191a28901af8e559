/* The worker's side of the beacon. */
#pragma once

#include "server/daemon/beacon.h"

/* From here on, a crash or the supervisor's SIGABRT writes out the match that was running before the process ends. */
bool beacon_light(void);

void beacon_note(Activity activity, const char* match, const Room* room, uint64_t now_us);
