#include "tools/bench/zstd_delta.h"

#include <zstd.h>

enum { AXES = 3, MAGIC_NUMBER_BYTES = 4, LEVEL = 3 };

typedef enum { VARINTS_BY_BODY, VARINTS_BY_FIELD, PLANES_BY_BODY, PLANES_BY_FIELD } Layout;

ZstdDelta zstd_delta_create(bool has_speeds)
{
    return (ZstdDelta) { .field_count = has_speeds ? 2 * AXES : AXES, .compressor = ZSTD_createCCtx() };
}

void zstd_delta_free(ZstdDelta* delta)
{
    ZSTD_freeCCtx(delta->compressor);
    for (size_t i = 0; i < COUNT_OF(delta->states); i++)
        ARRAY_FREE(delta->states[i]);
    ARRAY_FREE(delta->codes);
    ARRAY_FREE(delta->plain);
    ARRAY_FREE(delta->packed);
}

static void read_state(IdList* state, uint32_t field_count, const Publisher* publisher)
{
    state->count = 0;
    FOR_EACH_ID (id, &publisher->bodies) {
        const uint32_t* pose = tracks_newest(&publisher->tracks, MOTION_STREAM, id);
        for (uint32_t field = 0; field < field_count; field++)
            ARRAY_PUSH(*state) = field < AXES ? pose[field] : publisher->spots.items[id].speeds[field - AXES];
    }
}

static void find_codes(ZstdDelta* delta, const IdList* before, const IdList* now, bool is_by_field)
{
    uint32_t fields = delta->field_count, bodies = now->count / fields;
    ARRAY_RESIZE(delta->codes, now->count);
    for (uint32_t i = 0; i < now->count; i++) {
        uint32_t change = now->items[i] - (i < before->count ? before->items[i] : 0);
        delta->codes.items[is_by_field ? i % fields * bodies + i / fields : i] =
            zigzag(i % fields == WORD_ANGLE ? (uint32_t)widen(change, ANGLE_BITS, 0) : change);
    }
}

static void write_varints(Bytes* to, const IdList* codes)
{
    FOR_EACH (code, *codes) {
        uint32_t rest = *code;
        for (; rest >= 0x80; rest >>= 7)
            ARRAY_PUSH(*to) = (uint8_t)(rest | 0x80);
        ARRAY_PUSH(*to) = (uint8_t)rest;
    }
}

/* Every low byte, then every second byte, for as long as any is not zero. */
static void write_planes(Bytes* to, const IdList* codes)
{
    uint32_t all = 0;
    FOR_EACH (code, *codes)
        all |= *code;
    for (uint32_t shift = 0; shift < bit_length(all); shift += 8)
        FOR_EACH (code, *codes)
            ARRAY_PUSH(*to) = (uint8_t)(*code >> shift);
}

/* A protocol would leave out the frame's magic number. */
static size_t packed_size(ZstdDelta* delta)
{
    ARRAY_RESIZE(delta->packed, (uint32_t)ZSTD_compressBound(delta->plain.count));
    size_t size = ZSTD_compressCCtx(
        delta->compressor, delta->packed.items, delta->packed.count, delta->plain.items, delta->plain.count, LEVEL);
    return size - MAGIC_NUMBER_BYTES;
}

void zstd_delta_add(ZstdDelta* delta, const Publisher* publisher)
{
    IdList* now = &delta->states[delta->state_count++ % COUNT_OF(delta->states)];
    const IdList* before = &delta->states[delta->state_count % COUNT_OF(delta->states)];
    read_state(now, delta->field_count, publisher);
    for (Layout layout = VARINTS_BY_BODY; layout <= PLANES_BY_FIELD && delta->state_count > ZSTD_DELTA_AGE_TICKS;
         layout++) {
        find_codes(delta, before, now, layout == VARINTS_BY_FIELD || layout == PLANES_BY_FIELD);
        delta->plain.count = 0;
        (layout <= VARINTS_BY_FIELD ? write_varints : write_planes)(&delta->plain, &delta->codes);
        delta->bytes[layout] += packed_size(delta);
    }
}

double zstd_delta_bytes_per_tick(const ZstdDelta* delta)
{
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < COUNT_OF(delta->bytes); i++)
        least = MIN(least, delta->bytes[i]);
    return (double)least / (delta->state_count - ZSTD_DELTA_AGE_TICKS);
}
