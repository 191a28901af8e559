/* Integers in byte buffers. Everything that retick stores or sends is little-endian, as are its platforms. */
#pragma once

#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are copied to snapshots as they lie in memory");

static inline uint32_t load_u32(const void* at)
{
    uint32_t value = 0;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline uint64_t load_u64(const void* at)
{
    uint64_t value = 0;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline float load_float(const void* at)
{
    float value = 0;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline void store_u32(void* at, uint32_t value)
{
    memcpy(at, &value, sizeof value);
}

static inline void store_float(void* at, float value)
{
    memcpy(at, &value, sizeof value);
}
