#pragma once

#include <stdint.h>

uint64_t monotonic_us(void);

/* How long the calling thread has been on a processor. */
uint64_t thread_time_us(void);

/* What takes that to the time since 1970. */
int64_t utc_offset_us(void);
