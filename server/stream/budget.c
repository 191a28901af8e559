#include "server/stream/budget.h"

#include "box2d/base/memory.h"
#include "proto/link/sizes.h"

enum {
    PERIOD_US = 250000,
    /* A client keeps its buffer deep for eight seconds after a bad moment, and then lets it shrink gently. */
    WORST_PERIOD_US = 12000000,
    QUEUE_LIMIT_US = 35000,
    NOISE_US = 15000,
    /* A delay that outlasts a lower rate by this long is the route's, and no queue of ours. */
    PERIODS_TO_DRAIN = 4,
    /* The gap that an outage leaves takes up to three to pass. */
    LOSSY_PERIODS = 4,
    LOSS_LIMIT_PERCENT = 35,
    LOSS_MEMORY_US = 10000000,
    FIRST_LOOK_US = 2000000, /* for which a new link is taken to be lossy */
    /* The latest messages may only have been overtaken. */
    UNSETTLED_MESSAGES = 8,
};

#define BYTES_PER_KBIT 125.0
#define BACK_OFF 0.8
#define GROWTH 1.08
#define WARY_GROWTH 1.02
#define WARY_RANGE 1.6

void budget_init(Budget* budget, uint32_t kbits, uint64_t now_us)
{
    *budget = (Budget) { .max_rate = kbits * BYTES_PER_KBIT,
        .rate = kbits * BYTES_PER_KBIT,
        .saved = RTK_MAX_DATAGRAM_BYTES / 2.0,
        .saved_at_us = now_us,
        .lossy_until_us = now_us + FIRST_LOOK_US,
        .base_rtt_us = UINT32_MAX,
        .period = { .began_us = now_us, .least_rtt_us = UINT32_MAX } };
}

/* A full datagram can always be saved up, or the largest units could never go. With what is saved, no second may carry
 * more than the most that is allowed. */
uint32_t budget_room(Budget* budget, uint64_t now_us, uint32_t send_rate)
{
    double limit = MAX(1.5 * budget->rate / send_rate, RTK_MAX_DATAGRAM_BYTES + UDP_HEADER_BYTES);
    double rate = MIN(budget->rate, budget->max_rate - limit);
    budget->saved = MIN(budget->saved + rate * (double)(now_us - budget->saved_at_us) / 1e6, limit);
    budget->saved_at_us = now_us;
    return (uint32_t)MAX(budget->saved, 0);
}

static double grown_rate(const Budget* budget)
{
    bool is_near_capacity = budget->rate > BACK_OFF * budget->capacity && budget->rate < WARY_RANGE * budget->capacity;
    return budget->rate * (is_near_capacity ? WARY_GROWTH : GROWTH);
}

/* By what gets through, and not by the last rate: news of a long queue comes late, and must not be acted on twice. */
static double lowered_rate(Budget* budget, double delivered_rate)
{
    budget->capacity = delivered_rate;
    double queue_seconds = (budget->period.least_rtt_us - budget->base_rtt_us) / 1e6;
    return MIN(budget->rate, delivered_rate * BACK_OFF / (1 + MIN(queue_seconds, 1)));
}

/* Returns the rate that the delay calls for. */
static double weigh_delay(Budget* budget, double delivered_rate)
{
    uint32_t rtt_us = budget->period.least_rtt_us, noise_us = NOISE_US + 2 * budget->jitter_us;
    Episode* episode = &budget->episode;
    bool was_slow = budget->was_slow;
    budget->base_rtt_us = MIN(budget->base_rtt_us, rtt_us);
    budget->was_slow = rtt_us - budget->base_rtt_us >= QUEUE_LIMIT_US + noise_us;
    if (!budget->was_slow) {
        episode->periods = 0;
        return grown_rate(budget);
    }
    /* One slow period may be a spike. */
    if (!was_slow)
        return budget->rate;
    if (episode->periods == 0 || rtt_us > episode->peak_rtt_us + noise_us) {
        *episode = (Episode) { 1, rtt_us, episode->periods ? episode->rate_before : budget->rate };
        return lowered_rate(budget, delivered_rate);
    }
    if (++episode->periods <= PERIODS_TO_DRAIN + rtt_us / PERIOD_US)
        return budget->rate;
    if (rtt_us + noise_us < episode->peak_rtt_us) {
        *episode = (Episode) { 1, rtt_us, budget->rate };
        return budget->rate;
    }
    budget->base_rtt_us = rtt_us;
    budget->capacity = 0;
    episode->periods = 0;
    return episode->rate_before;
}

static void end_period(Budget* budget, uint64_t now_us)
{
    const Period* period = &budget->period;
    /* A longer one had an outage in it, which says nothing of what the link can carry. */
    if (now_us - period->began_us < 2 * PERIOD_US) {
        double delivered_rate = (double)period->delivered_bytes * 1e6 / (double)(now_us - period->began_us);
        double rate = weigh_delay(budget, delivered_rate);
        bool is_lossy = 100 * period->missing > LOSS_LIMIT_PERCENT * period->checked;
        budget->loss_percent +=
            (100 * (float)period->missing / (float)MAX(period->checked, 1U) - budget->loss_percent) / 8;
        budget->lossy_periods = is_lossy ? budget->lossy_periods + 1 : 0;
        if (budget->lossy_periods == LOSSY_PERIODS) {
            budget->lossy_periods = 0;
            rate = lowered_rate(budget, delivered_rate);
        }
        budget->rate = CLAMP(rate, MIN_CLIENT_KBITS * BYTES_PER_KBIT, budget->max_rate);
    }
    budget->period = (Period) { .began_us = now_us, .least_rtt_us = UINT32_MAX };
}

void budget_note_wait(Budget* budget, uint64_t now_us, uint32_t wait_us)
{
    if (now_us - budget->worst_began_us > WORST_PERIOD_US) {
        budget->worst_waits_us[1] = budget->worst_waits_us[0];
        budget->worst_waits_us[0] = 0;
        budget->worst_began_us = now_us;
    }
    budget->worst_waits_us[0] = MAX(budget->worst_waits_us[0], wait_us);
}

void budget_hear(Budget* budget, uint64_t now_us, uint32_t rtt_us, uint32_t sequence, uint32_t bits)
{
    uint32_t change_us = budget->rtt_us ? MAX(rtt_us, budget->last_rtt_us) - MIN(rtt_us, budget->last_rtt_us) : 0;
    budget->jitter_us = budget->jitter_us - budget->jitter_us / 16 + MIN(change_us, (uint32_t)PERIOD_US) / 16;
    budget->last_rtt_us = rtt_us;
    budget->rtt_us = budget->rtt_us ? budget->rtt_us - budget->rtt_us / 8 + rtt_us / 8 : rtt_us;

    Period* period = &budget->period;
    period->least_rtt_us = MIN(period->least_rtt_us, rtt_us);
    if (sequence > 32) {
        period->checked += 32 - UNSETTLED_MESSAGES;
        period->missing += (uint32_t)__builtin_popcount(~bits >> UNSETTLED_MESSAGES);
        budget->lossy_until_us = period->missing > 0 ? now_us + LOSS_MEMORY_US : budget->lossy_until_us;
    }
    if (now_us - period->began_us >= PERIOD_US)
        end_period(budget, now_us);
}

uint32_t budget_worst_wait_us(const Budget* budget)
{
    return MAX(budget->worst_waits_us[0], budget->worst_waits_us[1]);
}
