/* Input delay. Inputs are queued at the same pace whatever it is, and only the prediction holds back, so changing it
 * can neither double nor skip one. */
#pragma once

#include <retick/client.h>

typedef struct {
    uint32_t wanted_ms, budget_us;
    uint64_t (*stopwatch_us)(void* context);
    void* context;

    uint32_t needed_ticks; /* to keep replays within the budget */
    uint32_t strain;
    uint64_t calm_since_us;
    double ticks; /* as applied now */
} Delay;

void delay_init(Delay* delay, const rtk_client_desc* desc);

/* Zero if there is no budget. */
uint64_t delay_read_stopwatch(const Delay* delay);

void delay_note_replay(Delay* delay, uint64_t now_us, uint64_t took_us, uint32_t tick_rate);

/* `useful_ticks` is the delay at which nothing would be left to predict. */
void delay_advance(Delay* delay, uint64_t now_us, double elapsed_ticks, double useful_ticks, uint32_t tick_rate);
