/* A page of one recording. */
#pragma once

#include "tools/pages/page.h"

/* Adds its ticks within a range, or only its keyframes wherever it cannot be replayed. The rules may be NULL. It fails
 * if there is nothing to show. */
bool page_add_recording(
    WebPage* page, Witness* witness, const Rules* rules, uint32_t from_tick, uint32_t to_tick, rtk_error* error);
