#pragma once

#include <stdint.h>

uint64_t monotonic_us(void);

/* What takes that to the time since 1970. */
int64_t utc_offset_us(void);
