/* The floating-point modes that a host game might leave set when it calls retick. */
#pragma once

#include <stdbool.h>

/* "default", "flush" (denormal inputs and results count as zero) or "round-up". Returns false if this
 * platform has no such mode. */
bool host_mode_set(const char* name);

/* Judged by doing arithmetic, so that an emulator that ignores the mode cannot pass. */
const char* host_mode_in_effect(void);
