/* Vectors of LANES floats. Every operation here gives each lane exactly what scalar IEEE arithmetic would. */
#pragma once

#include "box2d/step/solver.h"

#ifndef LANES
#define LANES 4
#endif

typedef float Wide __attribute__((vector_size(4 * LANES)));
typedef int32_t WideInt __attribute__((vector_size(4 * LANES)));
typedef float LooseQuad __attribute__((vector_size(16), aligned(4), may_alias));

#define INLINE static inline __attribute__((always_inline))
#define EVERY_LANE (~(WideInt) { 0 })
#define FOR_EACH_LANE(lane) _Pragma("GCC unroll 16") for (int lane = 0; lane < LANES; lane++)

/* Four floats from each lane's object. */
typedef struct {
    Wide x, y, z, w;
} Wide4;

INLINE Wide splat(float value)
{
    return value - (Wide) { 0 };
}

INLINE Wide choose(WideInt condition, Wide yes, Wide no)
{
    return (Wide)((condition & (WideInt)yes) | (~condition & (WideInt)no));
}

INLINE bool any(WideInt condition)
{
    int32_t all = 0;
    FOR_EACH_LANE (lane)
        all |= condition[lane];
    return all != 0;
}

#ifdef __SSE2__
#include <immintrin.h>
#if LANES == 16
#define X86(operation) _mm512_##operation##_ps
#elif LANES == 8
#define X86(operation) _mm256_##operation##_ps
#else
#define X86(operation) _mm_##operation##_ps
#endif
/* These instructions are defined as the compare-and-select below, which GCC does not see for vectors in C. */
#define wide_min X86(min)
#define wide_max X86(max)
#define wide_sqrt X86(sqrt)
#else
INLINE Wide wide_min(Wide a, Wide b)
{
    return choose(a < b, a, b);
}

INLINE Wide wide_max(Wide a, Wide b)
{
    return choose(a > b, a, b);
}

INLINE Wide wide_sqrt(Wide value)
{
    FOR_EACH_LANE (lane)
        value[lane] = __builtin_sqrtf(value[lane]);
    return value;
}
#endif

INLINE Wide wide_clamp(Wide value, Wide limit)
{
    return wide_min(wide_max(value, -limit), limit);
}

/* A row holds every fourth lane's quad, and shuffles stay within groups of four, where they are cheapest. */
#define GROUP(a, b, c, d, at) (a) + (at), (b) + (at), (c) + (at), (d) + (at)
#if LANES == 16
#define GROUPS(a, b, c, d) GROUP(a, b, c, d, 0), GROUP(a, b, c, d, 4), GROUP(a, b, c, d, 8), GROUP(a, b, c, d, 12)
#elif LANES == 8
#define GROUPS(a, b, c, d) GROUP(a, b, c, d, 0), GROUP(a, b, c, d, 4)
#else
#define GROUPS(a, b, c, d) GROUP(a, b, c, d, 0)
#endif

INLINE Wide4 transpose(Wide4 in)
{
    Wide low01 = __builtin_shufflevector(in.x, in.y, GROUPS(0, LANES, 1, LANES + 1));
    Wide high01 = __builtin_shufflevector(in.x, in.y, GROUPS(2, LANES + 2, 3, LANES + 3));
    Wide low23 = __builtin_shufflevector(in.z, in.w, GROUPS(0, LANES, 1, LANES + 1));
    Wide high23 = __builtin_shufflevector(in.z, in.w, GROUPS(2, LANES + 2, 3, LANES + 3));
    return (Wide4) { __builtin_shufflevector(low01, low23, GROUPS(0, 1, LANES, LANES + 1)),
        __builtin_shufflevector(low01, low23, GROUPS(2, 3, LANES + 2, LANES + 3)),
        __builtin_shufflevector(high01, high23, GROUPS(0, 1, LANES, LANES + 1)),
        __builtin_shufflevector(high01, high23, GROUPS(2, 3, LANES + 2, LANES + 3)) };
}

#define QUAD_AT(pointer) (*(LooseQuad*)(pointer))

INLINE Wide load_row(const void* const* at)
{
#if LANES == 16
    Wide low = _mm512_insertf32x4(_mm512_castps128_ps512(QUAD_AT(at[0])), QUAD_AT(at[4]), 1);
    return _mm512_insertf32x4(_mm512_insertf32x4(low, QUAD_AT(at[8]), 2), QUAD_AT(at[12]), 3);
#elif LANES == 8
    return _mm256_insertf128_ps(_mm256_castps128_ps256(QUAD_AT(at[0])), QUAD_AT(at[4]), 1);
#else
    return QUAD_AT(at[0]);
#endif
}

INLINE void store_row(void* const* at, Wide row)
{
    QUAD_AT(at[0]) = __builtin_shufflevector(row, row, 0, 1, 2, 3);
#if LANES >= 8
    QUAD_AT(at[4]) = __builtin_shufflevector(row, row, 4, 5, 6, 7);
#endif
#if LANES == 16
    QUAD_AT(at[8]) = _mm512_extractf32x4_ps(row, 2);
    QUAD_AT(at[12]) = _mm512_extractf32x4_ps(row, 3);
#endif
}

INLINE Wide4 gather_from(const void* const* at)
{
    return transpose((Wide4) { load_row(at), load_row(at + 1), load_row(at + 2), load_row(at + 3) });
}

INLINE void scatter_to(void* const* at, Wide4 values)
{
    Wide4 rows = transpose(values);
    store_row(at, rows.x);
    store_row(at + 1, rows.y);
    store_row(at + 2, rows.z);
    store_row(at + 3, rows.w);
}

/* `address` is an expression in `lane`. */
#define GATHER(address)                                                                                                \
    __extension__({                                                                                                    \
        const void* at[LANES];                                                                                         \
        FOR_EACH_LANE (lane)                                                                                           \
            at[lane] = (address);                                                                                      \
        gather_from(at);                                                                                               \
    })

#define SCATTER(address, values)                                                                                       \
    do {                                                                                                               \
        void* at[LANES];                                                                                               \
        FOR_EACH_LANE (lane)                                                                                           \
            at[lane] = (address);                                                                                      \
        scatter_to(at, values);                                                                                        \
    } while (0)

/* LANES quads in a row, in an order of lanes that only store_run needs to know. */
INLINE Wide4 load_run(const Quad* quads)
{
    return transpose(*(const Wide4*)quads);
}

INLINE void store_run(Quad* quads, Wide4 values)
{
    *(Wide4*)quads = transpose(values);
}
