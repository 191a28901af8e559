/* How many bytes a client may be sent, and what its acknowledgements say of the link. Random loss is not congestion,
 * so it is a growing delay that lowers the rate, or else loss beyond what any playable link has. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MIN_CLIENT_KBITS = 32, MAX_CLIENT_KBITS = 4608, MIN_SEND_RATE = 10 };

/* What was heard in a quarter of a second. */
typedef struct {
    uint64_t began_us, delivered_bytes;
    uint32_t least_rtt_us, checked, missing;
} Period;

/* A run of periods in which the delay stood above the link's own. */
typedef struct {
    uint32_t periods, peak_rtt_us;
    double rate_before;
} Episode;

typedef struct {
    double max_rate, rate; /* bytes a second, with UDP's and IP's headers */
    double capacity; /* what got through when it last had to back off, or 0 */
    double saved; /* bytes */
    uint64_t saved_at_us;

    uint32_t rtt_us; /* smoothed; it includes the wait for the client's next frame */
    uint32_t last_rtt_us, jitter_us; /* how much one differs from the next, smoothed */
    uint32_t base_rtt_us, worst_waits_us[2];
    uint64_t worst_began_us;
    Period period;
    bool was_slow; /* the last one */
    Episode episode;
    uint32_t lossy_periods;
    float loss_percent; /* smoothed */
    uint64_t lossy_until_us; /* a while after the last message that was lost */
} Budget;

void budget_init(Budget* budget, uint32_t kbits, uint64_t now_us);

/* The bytes that may go now, in one of `send_rate` rounds a second. */
uint32_t budget_room(Budget* budget, uint64_t now_us, uint32_t send_rate);

static inline void budget_spend(Budget* budget, uint64_t bytes)
{
    budget->saved -= (double)bytes;
}

/* For each acknowledgement that names a new latest message. Its bits are as in Recent. */
void budget_hear(Budget* budget, uint64_t now_us, uint32_t rtt_us, uint32_t sequence, uint32_t bits);

/* From sending a message to hearing that it or a later one arrived: the round trip, and any run of losses either way.
 * The worst is that of the last twelve seconds or more. */
void budget_note_wait(Budget* budget, uint64_t now_us, uint32_t wait_us);
uint32_t budget_worst_wait_us(const Budget* budget);
