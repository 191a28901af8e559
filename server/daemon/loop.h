/* Gives a server its socket, its clock and its signals. */
#pragma once

#include "proto/link/udp.h"
#include "server/daemon/console.h"

uint64_t monotonic_us(void);

/* Returns after SIGINT or SIGTERM. `ready_line` is logged once those would be caught. A status interval of 0 shows
 * none. */
bool daemon_run(Server* server, const Udp* udp, Console* console, uint32_t status_seconds, const char* ready_line,
    rtk_error* error);
