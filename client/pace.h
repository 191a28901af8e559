/* A clock in ticks that keeps step with the server's, by running a little fast or slow. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { DELAY_BUCKETS = 16, MAX_SPREAD_US = 250000 };

/* The worst of the last few seconds' samples. Covering the worst is what keeps jitter and spikes from showing. */
typedef struct {
    int64_t worst[DELAY_BUCKETS], best[DELAY_BUCKETS];
    uint32_t current, used;
    uint64_t bucket_ends_us;
} Delays;

void delays_add(Delays* delays, uint64_t now_us, int64_t sample_us);

/* There is at least one sample. A freak is not covered: the answer is at most 250 ms above the best. */
int64_t delays_worst(const Delays* delays);

/* Of the last second alone, so that a lasting change is soon followed. */
int64_t delays_best(const Delays* delays);

typedef struct {
    double ticks;
    bool is_running;
} Pace;

/* Moves on by `elapsed` ticks, bent towards `target`. It never goes back. Returns whether it had to jump ahead. */
bool pace_advance(Pace* pace, double elapsed, double target, uint32_t tick_rate);

/* When the server stalls or our clock leaps, the target falls back. Time beyond `limit` was never shown, and to work it
 * off at half speed would take twice as long as the stall. */
void pace_hold_back(Pace* pace, double target, double limit);
