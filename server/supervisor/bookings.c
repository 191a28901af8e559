#include "server/supervisor/bookings.h"

#include <string.h>

/* A backend may hear of an allocation before the sidecar does. Agones puts the delay at up to a second. */
enum { ALLOCATION_LAG_US = 2000000 };

static void drop_oldest(Deadlines* deadlines, uint32_t count)
{
    deadlines->count -= count;
    if (count > 0)
        memmove(deadlines->items, deadlines->items + count, deadlines->count * sizeof *deadlines->items);
}

static void pair_off(Bookings* bookings)
{
    uint32_t pairs = MIN(bookings->held.count, bookings->early.count);
    drop_oldest(&bookings->held, pairs);
    drop_oldest(&bookings->early, pairs);
}

void bookings_note_change(Bookings* bookings, int32_t change, uint64_t held_until_us)
{
    for (int32_t i = 0; i < change; i++)
        ARRAY_PUSH(bookings->held) = held_until_us;
    if (change < 0)
        drop_oldest(&bookings->held, MIN(bookings->held.count, (uint32_t)-change));
    pair_off(bookings);
}

void bookings_note_match(Bookings* bookings, uint64_t now_us)
{
    ARRAY_PUSH(bookings->early) = now_us + ALLOCATION_LAG_US;
    pair_off(bookings);
}

static void drop_past(Deadlines* deadlines, uint64_t now_us)
{
    uint32_t past = 0;
    while (past < deadlines->count && deadlines->items[past] <= now_us)
        past++;
    drop_oldest(deadlines, past);
}

void bookings_expire(Bookings* bookings, uint64_t now_us)
{
    drop_past(&bookings->held, now_us);
    drop_past(&bookings->early, now_us);
}

uint32_t bookings_count(const Bookings* bookings, uint32_t running_matches)
{
    return running_matches - MIN(running_matches, bookings->early.count) + bookings->held.count;
}

void bookings_free(Bookings* bookings)
{
    ARRAY_FREE(bookings->held);
    ARRAY_FREE(bookings->early);
}
