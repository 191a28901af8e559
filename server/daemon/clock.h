#pragma once

#include "proto/system/system.h"

/* What takes monotonic_us to the time since 1970. */
int64_t utc_offset_us(void);
