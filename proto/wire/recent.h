/* Which of the latest 32 ticks or sequence numbers have been seen. They start at 1, and 0 stands for none. */
#pragma once

#include <stdint.h>

enum { RECENT_SPAN = 32 };

typedef struct {
    uint32_t latest;
    uint32_t bits; /* bit n is for latest - n */
} Recent;

static inline void recent_add(Recent* recent, uint32_t count)
{
    int32_t ahead = (int32_t)(count - recent->latest);
    if (ahead > 0)
        *recent = (Recent) { count, (ahead < RECENT_SPAN ? recent->bits << ahead : 0) | 1 };
    else if (ahead > -RECENT_SPAN)
        recent->bits |= 1U << -ahead;
}

static inline uint32_t recent_up_to(Recent recent, uint32_t count)
{
    uint32_t back = recent.latest - count;
    if (count >= recent.latest)
        return recent.latest;
    return back < RECENT_SPAN && recent.bits >> back ? count - (uint32_t)__builtin_ctz(recent.bits >> back) : 0;
}

/* The count is within the span, and before the latest. */
static inline uint32_t recent_after(Recent recent, uint32_t count)
{
    return count + 1 + (uint32_t)__builtin_clz(recent.bits << (RECENT_SPAN - (recent.latest - count)));
}
