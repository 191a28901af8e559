#include "client/pace.h"

#include "box2d/base/memory.h"

enum { BUCKET_US = 500000 };

#define MAX_STRETCH 0.08
#define STRETCH_PER_SECOND_OFF 2.0
#define JUMP_SECONDS 0.1

void delays_add(Delays* delays, uint64_t now_us, int64_t sample_us)
{
    if (delays->used == 0 || now_us >= delays->bucket_ends_us) {
        delays->current = delays->used == 0 ? 0 : (delays->current + 1) % DELAY_BUCKETS;
        delays->used = MIN(delays->used + 1, (uint32_t)DELAY_BUCKETS);
        delays->bucket_ends_us = now_us + BUCKET_US;
        delays->worst[delays->current] = delays->best[delays->current] = sample_us;
    }
    delays->worst[delays->current] = MAX(delays->worst[delays->current], sample_us);
    delays->best[delays->current] = MIN(delays->best[delays->current], sample_us);
}

int64_t delays_best(const Delays* delays)
{
    int64_t best = INT64_MAX;
    for (uint32_t back = 0; back < MIN(delays->used, 2U); back++)
        best = MIN(best, delays->best[(delays->current + DELAY_BUCKETS - back) % DELAY_BUCKETS]);
    return best;
}

int64_t delays_worst(const Delays* delays)
{
    int64_t worst = INT64_MIN;
    for (uint32_t i = 0; i < delays->used; i++)
        worst = MAX(worst, delays->worst[i]);
    return MIN(worst, delays_best(delays) + MAX_SPREAD_US);
}

void pace_hold_back(Pace* pace, double target, double limit)
{
    pace->ticks = MIN(pace->ticks, MAX(target, limit));
}

bool pace_advance(Pace* pace, double elapsed, double target, uint32_t tick_rate)
{
    double seconds_behind = (target - (pace->ticks + elapsed)) / tick_rate;
    if (!pace->is_running || seconds_behind > JUMP_SECONDS) {
        *pace = (Pace) { target, true };
        return true;
    }
    double stretch = CLAMP(seconds_behind * STRETCH_PER_SECOND_OFF, -MAX_STRETCH, MAX_STRETCH);
    pace->ticks += elapsed * (seconds_behind < -3 * JUMP_SECONDS ? 0.5 : 1 + stretch);
    return false;
}
