#include "client/delay.h"

#include "proto/game/rules.h"
#include "proto/system/system.h"

#include <math.h>

/* One slow frame is no reason to feel worse, but one replay in four is. */
enum { STRAIN_PER_OVERRUN = 4, STRAIN_LIMIT = 12, CALM_US = 5000000 };

#define MAX_GLIDE 0.1

static uint64_t read_system_clock(void* unused)
{
    (void)unused;
    return monotonic_us();
}

void delay_init(Delay* delay, const rtk_client_desc* desc)
{
    *delay = (Delay) { desc->input_delay_ms, desc->replay_budget_us,
        desc->stopwatch_us ? desc->stopwatch_us : read_system_clock, .context = desc->stopwatch_context };
}

uint64_t delay_read_stopwatch(const Delay* delay)
{
    return delay->budget_us ? delay->stopwatch_us(delay->context) : 0;
}

void delay_note_replay(Delay* delay, uint64_t now_us, uint64_t took_us, uint32_t tick_rate)
{
    if (3 * took_us > 2 * (uint64_t)delay->budget_us)
        delay->calm_since_us = now_us;
    if (took_us <= delay->budget_us)
        delay->strain -= delay->strain > 0;
    else if (delay->ticks + 0.5 >= delay->needed_ticks)
        delay->strain += STRAIN_PER_OVERRUN;
    if (delay->strain < STRAIN_LIMIT)
        return;
    delay->strain = 0;
    delay->needed_ticks = MIN((uint32_t)lround(delay->ticks) + 1, RTK_MAX_INPUT_DELAY_MS * tick_rate / 1000);
}

void delay_advance(Delay* delay, uint64_t now_us, double elapsed_ticks, double useful_ticks, uint32_t tick_rate)
{
    if (delay->needed_ticks > 0 && now_us - delay->calm_since_us > CALM_US) {
        delay->needed_ticks--;
        delay->calm_since_us = now_us;
    }
    double wanted = MAX(delay->wanted_ms * tick_rate / 1000.0, delay->needed_ticks), step = MAX_GLIDE * elapsed_ticks;
    delay->ticks += CLAMP(CLAMP(useful_ticks, 0, wanted) - delay->ticks, -step, step);
}
