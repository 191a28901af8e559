/* One worker's loop under load: matches of brawl with 8 clients each, over encrypted UDP on loopback. */
#pragma once

#include <retick/client.h>

enum { LATENESS_LIMIT_US = 4000 };

typedef struct {
    double match_tick_us; /* at that count: all of the thread's processor time, system calls and waking included */
    uint32_t matches_per_core; /* the most at which 99.9% of ticks started within the limit, and under 0.1% of inputs
                                  were lost */
} ServerLoad;

/* Each measurement lasts that long. The clients take a second core. */
bool bench_server(rtk_mode mode, double seconds, ServerLoad* load, rtk_error* error);
