#include "server/host/conditions.h"

#include "box2d/base/error.h"
#include "box2d/base/memory.h"

#include <math.h>

static bool is_within(const char* name, double value, double least, double most, rtk_error* error)
{
    return value == 0 || (value >= least && value <= most)
        || FAIL(error, RTK_ERROR_ARGUMENT, "%s is %g, and must be from %.0f to %.0f", name, value, least, most);
}

bool conditions_check(const Conditions* conditions, rtk_error* error)
{
#define CHECK(name, least, most) is_within(#name, conditions->name, least, most, error)
#define CHECK_TIME(name) CHECK(name, 0, 3600000)
    return CHECK_TIME(rtt_ms) && CHECK_TIME(jitter_ms) && CHECK(loss_percent, 0, 100) && CHECK(loss_burst, 1, 1000)
        && CHECK(duplicate_percent, 0, 100) && CHECK(reorder_percent, 0, 100) && CHECK(down_kbits, 1, 1e7)
        && CHECK(up_kbits, 1, 1e7) && CHECK_TIME(queue_ms) && CHECK_TIME(spike_ms) && CHECK_TIME(spike_length_ms)
        && CHECK_TIME(spike_every_ms) && CHECK_TIME(outage_ms) && CHECK_TIME(outage_every_ms);
#undef CHECK_TIME
#undef CHECK
}

static double or_default(double value, double usual)
{
    return value > 0 ? value : usual;
}

static double roll_percent(Random* random)
{
    return (double)random_between(random, 0, 100);
}

/* A fault that is off draws nothing, so adding a kind of fault does not change what old seeds give. */
static bool happens(Random* random, double percent)
{
    return percent > 0 && roll_percent(random) < percent;
}

static bool is_in_episode(const Path* path, uint64_t now_us, double length_ms, double every_ms)
{
    double age_ms = (double)(now_us - path->opened_us) / 1000;
    return every_ms > 0 && age_ms >= every_ms && fmod(age_ms, every_ms) < length_ms;
}

/* Bursts are a chain of two states. The chance of leaving the bad one sets a run's length, and the chance of entering
 * it then sets the share. */
static double next_loss_percent(const Path* path, const Conditions* conditions)
{
    double share = conditions->loss_percent;
    if (conditions->loss_burst < 1 || share <= 0 || share >= 100)
        return share;
    double odds = share / (100 - share), recovery = 100 / MAX(conditions->loss_burst, odds);
    return path->was_last_lost ? 100 - recovery : recovery * odds;
}

/* Returns whether there was room, and if so adds the time that it takes to get through. */
static bool enqueue(Path* path, const Conditions* conditions, uint64_t now_us, size_t size, double* delay_ms)
{
    double kbits = path->is_upward ? conditions->up_kbits : conditions->down_kbits;
    if (kbits <= 0)
        return true;
    double wait_ms = MAX(path->queue_empties_us - (double)now_us, 0) / 1000;
    if (wait_ms > or_default(conditions->queue_ms, DEFAULT_QUEUE_MS))
        return false;
    double through_ms = wait_ms + 8 * (double)(size + UDP_IP_HEADER_BYTES) / kbits;
    path->queue_empties_us = (double)now_us + through_ms * 1000;
    *delay_ms += through_ms;
    return true;
}

static double trip_ms(const Conditions* conditions, Random* random)
{
    double jitter_ms = conditions->jitter_ms * (double)random_between(random, -1, 1);
    return MAX(conditions->rtt_ms / 2 + jitter_ms, 0);
}

static uint64_t after(uint64_t now_us, double delay_ms)
{
    return now_us + (uint64_t)(delay_ms * 1000);
}

/* The queue comes first, so a datagram that is lost further on has still used up bandwidth. */
Fate path_carry(Path* path, const Conditions* conditions, Random* random, uint64_t now_us, size_t size)
{
    double held_ms = 0;
    if (is_in_episode(path, now_us, conditions->outage_ms, conditions->outage_every_ms))
        return (Fate) { .is_lost = true };
    if (!enqueue(path, conditions, now_us, size, &held_ms))
        return (Fate) { .is_lost = true, .is_queue_full = true };
    double spike_length_ms = or_default(conditions->spike_length_ms, DEFAULT_SPIKE_LENGTH_MS);
    if (is_in_episode(path, now_us, spike_length_ms, conditions->spike_every_ms))
        held_ms += conditions->spike_ms;

    double travel_ms = happens(random, conditions->reorder_percent)
        ? conditions->rtt_ms / 2 + conditions->jitter_ms + REORDER_HOLD_MS
        : trip_ms(conditions, random);
    Fate fate = { .arrives_us = after(now_us, held_ms + travel_ms) };
    fate.is_lost = path->was_last_lost = roll_percent(random) < next_loss_percent(path, conditions);
    fate.is_duplicated = happens(random, conditions->duplicate_percent);
    if (fate.is_duplicated)
        fate.duplicate_arrives_us = after(now_us, held_ms + trip_ms(conditions, random));
    return fate;
}
