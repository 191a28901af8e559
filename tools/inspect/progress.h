#pragma once

#include <stdint.h>

/* Says on standard error how far long work has come. Work that is over within half a second says nothing. */
void progress_show(uint64_t done, uint64_t total);
void progress_end(void);
