/* Union-find over solver indexes, in which the lower index is the root. Index 0 joins nothing, so its set is free to
 * mean whatever rules an island out. */
#pragma once

#include "box2d/base/memory.h"

static inline uint32_t island_of(uint32_t* parents, uint32_t index)
{
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

static inline void islands_join(uint32_t* parents, uint32_t a, uint32_t b)
{
    if (a == 0 || b == 0 || parents[a] == parents[b])
        return;
    a = island_of(parents, a);
    b = island_of(parents, b);
    parents[MAX(a, b)] = MIN(a, b);
}
