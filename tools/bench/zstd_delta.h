/* The usual way to send a world, to compare with: each body's quantized pose and speeds, less what they were some ticks
 * ago, through zstd. It is tried in several layouts, and the best counts. */
#pragma once

#include "server/stream/publisher.h"

enum { ZSTD_DELTA_AGE_TICKS = 6, ZSTD_DELTA_LAYOUTS = 4 };

typedef struct {
    uint32_t field_count;
    struct ZSTD_CCtx_s* compressor;
    IdList states[ZSTD_DELTA_AGE_TICKS + 1]; /* circular */
    uint32_t state_count;
    IdList codes;
    Bytes plain, packed;
    uint64_t bytes[ZSTD_DELTA_LAYOUTS];
} ZstdDelta;

ZstdDelta zstd_delta_create(bool has_speeds);
void zstd_delta_free(ZstdDelta* delta);

/* Takes the tick that has just been published. The match keeps the same bodies throughout. */
void zstd_delta_add(ZstdDelta* delta, const Publisher* publisher);

/* Over all but the first ticks, which had no baseline. */
double zstd_delta_bytes_per_tick(const ZstdDelta* delta);
