/* A recording's hashes as text, a line a tick, to grep or to paste into a bug report. */
#pragma once

#include "tools/inspect/witness.h"

#include <stdio.h>

void hash_log_write(FILE* to, const Witness* witness, uint32_t from_tick, uint32_t to_tick);

/* Adds a witness for each log that it finds, whatever text is around them or in front of their lines. */
bool hash_log_read(Witnesses* witnesses, const char* path, Text* text, rtk_error* error);
