#pragma once

#include "proto/system/system.h"

/* How long the calling thread has been on a processor. */
uint64_t thread_time_us(void);

/* What takes monotonic_us to the time since 1970. */
int64_t utc_offset_us(void);
