/* SplitMix64: seeded, the same everywhere, and not for secrets. */
#pragma once

#include <retick/maths.h>

typedef rtk_random Random;

static inline uint64_t scramble(uint64_t value)
{
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9U;
    value = (value ^ value >> 27) * 0x94D049BB133111EBU;
    return value ^ value >> 31;
}

/* One of many unrelated sequences that a seed gives. */
static inline Random random_stream(uint64_t seed, uint64_t stream)
{
    return (Random) { scramble(scramble(seed + 1) + stream) };
}

static inline uint64_t random_next(Random* random)
{
    random->state += 0x9E3779B97F4A7C15U;
    return scramble(random->state);
}

static inline uint32_t random_below(Random* random, uint32_t bound)
{
    return (uint32_t)((random_next(random) >> 32) * bound >> 32);
}

static inline float random_between(Random* random, float low, float high)
{
    return low + (high - low) * ((float)(random_next(random) >> 40) * 0x1p-24f);
}
