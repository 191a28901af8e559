#include "proto/wire/delta.h"

enum { ECHO_STEP_US = 250, TRAILER_BITS = 3 + 1 + 2 + 32 };

static const DeltaContext FIRST_CONTEXT = { .stream = NO_ID, .words = ZERO_WORDS };

/* ---- Motion: the speeds first, and then how far the pose is from where their mean would have taken it ---- */

static void put_three(Bits* bits, const uint32_t* expected, const uint32_t* words)
{
    uint32_t codes[3] = { zigzag(words[0] - expected[0]), zigzag(words[1] - expected[1]),
        zigzag(words[2] - expected[2]) };
    uint32_t width = bit_length(codes[0] | codes[1] | codes[2]);
    put_number(bits, width);
    for (int i = 0; i < 3; i++)
        put_bits(bits, codes[i], width);
}

static bool get_three(Bits* bits, const uint32_t* expected, uint32_t* words)
{
    uint32_t width = get_number(bits);
    for (int i = 0; i < 3 && width <= 32; i++)
        words[i] = expected[i] + unzigzag(get_bits(bits, width));
    return width <= 32;
}

/* In 1/65536 s. A baseline older than a second has been at rest, and says nothing of the way since. */
static int64_t time_between(const Tracks* tracks, const DeltaContext* context)
{
    uint32_t ticks = context->version_tick - context->baseline_tick;
    return context->baseline_tick == 0 || ticks > tracks->tick_rate ? 0 : ticks * 65536 / tracks->tick_rate;
}

static void extrapolate(const uint32_t* base, const uint32_t* words, int64_t time, uint32_t* pose)
{
    /* Steps of pose in a second for each step of the two speeds' sum, times 256. */
    static const int64_t rates[3] = { 2048, 2048, 1304 };
    for (int i = 0; i < 3; i++) {
        int64_t speeds = (int64_t)(int32_t)base[WORD_VX + i] + (int32_t)words[WORD_VX + i];
        pose[i] = base[WORD_X + i] + (uint32_t)((speeds * rates[i] * time + (1 << 23)) >> 24);
    }
}

static void put_motion(Bits* bits, const uint32_t* base, const uint32_t* words, int64_t time)
{
    uint32_t pose[3];
    extrapolate(base, words, time, pose);
    put_three(bits, base + WORD_VX, words + WORD_VX);
    put_three(bits, pose, words + WORD_X);
    put_changes(bits, base + WORD_GENERATION, words + WORD_GENERATION, MOTION_WORDS - WORD_GENERATION);
}

static bool get_motion(Bits* bits, const uint32_t* base, uint32_t* words, int64_t time)
{
    uint32_t pose[3];
    if (!get_three(bits, base + WORD_VX, words + WORD_VX))
        return false;
    extrapolate(base, words, time, pose);
    return get_three(bits, pose, words + WORD_X)
        && get_changes(bits, base + WORD_GENERATION, words + WORD_GENERATION, MOTION_WORDS - WORD_GENERATION);
}

/* ---- Writing ---- */

void delta_begin(DeltaWriter* writer, const Tracks* tracks, const StateHeader* header)
{
    Bits* bits = &writer->bits;
    writer->tracks = tracks;
    writer->tick = header->tick;
    writer->context = FIRST_CONTEXT;
    bits_begin_writing(bits);
    bits->end -= TRAILER_BITS;
    put_bits(bits, header->epoch, 8);
    put_bits(bits, header->sequence, 16);
    put_bits(bits, header->tick, 16);
    put_bits(bits, header->part, 3);
    put_bits(bits, header->inputs_heard_until, 16);
    put_bits(bits, header->has_echo, 1);
    if (header->has_echo) {
        put_bits(bits, header->echo_stamp, 16);
        put_bits(bits, (uint32_t)CLAMP(header->echo_age_us / ECHO_STEP_US, INT16_MIN, INT16_MAX), 16);
    }
}

static void put_name(Bits* bits, DeltaContext* context, uint32_t stream, uint32_t id)
{
    if (stream != context->stream || id < context->next_id) {
        put_number(bits, 1);
        put_number(bits, 1 + stream);
        put_number(bits, id);
        context->words = ZERO_WORDS;
    } else {
        put_number(bits, id == context->next_id ? 0 : 1 + id - context->next_id);
    }
    context->stream = stream;
    context->next_id = id + 1;
}

static void put_ticks(Bits* bits, DeltaContext* context, uint32_t tick, uint32_t version_tick, uint32_t baseline_tick)
{
    bool are_new = version_tick != context->version_tick || baseline_tick != context->baseline_tick;
    put_bits(bits, are_new, 1);
    if (are_new) {
        put_number(bits, tick - version_tick);
        put_number(bits, baseline_tick ? version_tick - baseline_tick : 0);
    }
    context->version_tick = version_tick;
    context->baseline_tick = baseline_tick;
}

static uint32_t mix_hash(uint32_t so_far, uint32_t unit)
{
    return so_far * 0x9E3779B1U + unit;
}

bool delta_add(DeltaWriter* writer, uint32_t stream, uint32_t id, uint32_t acknowledged_tick)
{
    Bits* bits = &writer->bits;
    const Track* track = tracks_find(writer->tracks, stream, id);
    const Version* version = track_version(track, 0);
    uint32_t back = acknowledged_tick ? track_search(track, acknowledged_tick) : track->count;
    const Version* baseline = back > 0 && back < track->count ? track_version(track, back) : NULL;

    uint32_t start = bits->at;
    DeltaContext context = writer->context;
    put_name(bits, &context, stream, id);
    put_ticks(bits, &context, writer->tick, version->tick, baseline ? baseline->tick : 0);
    /* With no baseline, the previous unit is the best guess: one crate is much like the next. */
    const uint32_t* base = baseline ? baseline->words : context.words;
    if (stream == MOTION_STREAM)
        put_motion(bits, base, version->words, time_between(writer->tracks, &context));
    else
        put_changes(bits, base, version->words, writer->tracks->schema->streams.items[stream].packer.count);
    if (bits_overran(bits)) {
        bits->at = start;
        return false;
    }
    context.words = version->words;
    context.hash = mix_hash(context.hash, version->hash);
    writer->context = context;
    return true;
}

void delta_finish(DeltaWriter* writer, const StateHeader* header)
{
    Bits* bits = &writer->bits;
    bits->end += TRAILER_BITS;
    put_number(bits, 1);
    put_number(bits, 0);
    put_bits(bits, header->is_last_part, 1);
    put_bits(bits, header->is_everything, 1);
    put_bits(bits, writer->context.hash, 32);
}

/* ---- Reading ---- */

bool delta_read_header(Bits* bits, StateHeader* header)
{
    header->epoch = (uint8_t)get_bits(bits, 8);
    header->sequence = widen_16(get_bits(bits, 16), header->sequence);
    header->tick = widen_16(get_bits(bits, 16), header->tick);
    header->part = get_bits(bits, 3);
    header->inputs_heard_until = widen_16(get_bits(bits, 16), header->tick);
    header->has_echo = get_bits(bits, 1);
    if (header->has_echo) {
        header->echo_stamp = (uint16_t)get_bits(bits, 16);
        header->echo_age_us = (int16_t)get_bits(bits, 16) * ECHO_STEP_US;
    }
    return !bits_overran(bits) && header->tick > 0 && header->tick <= MAX_TICK;
}

typedef enum { NAME_GOOD, NAME_BAD, NAME_END } NameResult;

static NameResult get_name(Bits* bits, const Schema* schema, DeltaContext* context)
{
    uint64_t code = get_number(bits), id = context->next_id + (code ? code - 1 : 0);
    if (code == 1) {
        context->stream = get_number(bits) - 1;
        if (context->stream == NO_ID)
            return NAME_END;
        id = get_number(bits);
        context->words = ZERO_WORDS;
    }
    context->next_id = (uint32_t)id + 1;
    return context->stream < schema->streams.count && id < schema->streams.items[context->stream].id_limit ? NAME_GOOD
                                                                                                           : NAME_BAD;
}

static bool get_ticks(Bits* bits, DeltaContext* context, uint32_t tick)
{
    if (!get_bits(bits, 1))
        return context->version_tick != 0;
    uint32_t age = get_number(bits), baseline_age = get_number(bits);
    context->version_tick = tick - age;
    context->baseline_tick = baseline_age ? context->version_tick - baseline_age : 0;
    return (uint64_t)age + baseline_age < tick;
}

static const uint32_t* find_base(const Tracks* tracks, const DeltaContext* context)
{
    if (context->baseline_tick == 0)
        return context->words;
    const Track* track = tracks_find(tracks, context->stream, context->next_id - 1);
    uint32_t back = track ? track_search(track, context->baseline_tick) : 0;
    return track && back < track->count && track_version(track, back)->tick == context->baseline_tick
        ? track_version(track, back)->words
        : NULL;
}

DeltaResult delta_read_units(Bits* bits, const Tracks* tracks, StateHeader* header, Decoded* decoded)
{
    DeltaContext context = FIRST_CONTEXT;
    uint32_t words[2][MAX_WORDS];
    decoded->units.count = decoded->words.count = 0;
    for (NameResult name = get_name(bits, tracks->schema, &context); name != NAME_END;
         name = get_name(bits, tracks->schema, &context)) {
        if (name == NAME_BAD || !get_ticks(bits, &context, header->tick) || bits_overran(bits))
            return DELTA_MALFORMED;
        const uint32_t* base = find_base(tracks, &context);
        if (!base)
            return DELTA_LACKS_BASELINE;
        uint32_t *unit = words[decoded->units.count % 2],
                 count = tracks->schema->streams.items[context.stream].packer.count;
        if (!(context.stream == MOTION_STREAM ? get_motion(bits, base, unit, time_between(tracks, &context))
                                              : get_changes(bits, base, unit, count)))
            return DELTA_MALFORMED;

        uint32_t hash = unit_hash(tracks->schema, context.stream, context.next_id - 1, unit),
                 first_word = decoded->words.count;
        ARRAY_PUSH(decoded->units) =
            (DecodedUnit) { context.stream, context.next_id - 1, context.version_tick, hash, first_word };
        ARRAY_RESIZE(decoded->words, first_word + count);
        memcpy(decoded->words.items + first_word, unit, count * sizeof *unit);
        context.words = unit;
        context.hash = mix_hash(context.hash, hash);
    }
    header->is_last_part = get_bits(bits, 1);
    header->is_everything = get_bits(bits, 1);
    uint32_t hash = get_bits(bits, 32);
    return bits_overran(bits) ? DELTA_MALFORMED : hash == context.hash ? DELTA_GOOD : DELTA_WRONG_HASH;
}
