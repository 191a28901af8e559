/* What the server does when a client's hash has not matched: it finds the first bad tick, and keeps both sides of it.
 */
#pragma once

#include "proto/link/drops.h"
#include "proto/wire/control.h"
#include "server/archive/archive.h"

typedef struct Seat Seat;

/* A zeroed one is none. Its file has the server's side, and waits for the client's. */
typedef struct {
    ArchiveFile* file;
    Bytes handover;
} Incident;

typedef struct {
    uint32_t first_bad_tick;
    uint32_t kept_tick; /* that one, or else the earliest since whose state the server still had */
    bool wants_handover;
} Divergence;

/* Logs one line, and starts the seat's incident unless the match has had too many. It comes before the repair. */
Divergence incident_begin(Seat* seat, uint64_t now_us, const Control* resync);

Drop incident_take_handover(Incident* incident, const Control* part);

/* With whatever has been handed over. */
void incident_finish(Incident* incident);
