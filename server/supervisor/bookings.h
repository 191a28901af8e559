/* An allocator counts a room before the backend starts its match, and says only how many, never which. This pairs the
 * two off, so that each room is counted once. */
#pragma once

#include "box2d/base/memory.h"

/* When each runs out, soonest first. */
typedef ARRAY(uint64_t) Deadlines;

typedef struct {
    Deadlines held; /* rooms that were allocated, and wait for a match */
    Deadlines early; /* matches whose allocation, if they had one, may not show yet */
} Bookings;

/* Somebody else has moved the count, by that much. Rooms that they took back are held no longer. */
void bookings_note_change(Bookings* bookings, int32_t change, uint64_t held_until_us);

void bookings_note_match(Bookings* bookings, uint64_t now_us);
void bookings_expire(Bookings* bookings, uint64_t now_us);

/* What the count should be. */
uint32_t bookings_count(const Bookings* bookings, uint32_t running_matches);

void bookings_free(Bookings* bookings);
