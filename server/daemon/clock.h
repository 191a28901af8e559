#pragma once

#include "proto/system/system.h"

/* By monotonic_us. A signal may cut it short. */
void sleep_until(uint64_t time_us);

/* How long the calling thread has been on a processor. */
uint64_t thread_time_us(void);

/* What takes monotonic_us to the time since 1970. */
int64_t utc_offset_us(void);
