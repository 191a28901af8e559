/* Keeps an Agones GameServer in step with the daemon: its state, its health and its counter "rooms". Only closing waits
 * for the sidecar. docs/deploying.md has the rules. */
#pragma once

#include <stdbool.h>

typedef struct Supervisor Supervisor;
typedef struct Agones Agones;

/* NULL without --agones, which the others accept. */
Agones* agones_open(Supervisor* supervisor);

/* Ten times a second. */
void agones_look_in(Agones* agones);

/* A daemon that failed says nothing, so that Agones finds it Unhealthy. */
void agones_close(Agones* agones, bool has_served);
