#include "proto/wire/delta.h"

/* In place of a unit's name. */
enum { ESCAPE = 1 };

typedef enum { STEP_SPEEDS, STEP_USUAL_BASELINE, STEP_BASELINE, STEP_STREAM, STEP_GONE, STEP_END } Step;

enum { TRAILER_BITS = 3 + 5 + 2 + 32 };

static DeltaContext first_context(Baseline usual)
{
    return (DeltaContext) { .stream = MOTION_STREAM, .manner.baseline = usual, .words = ZERO_WORDS };
}

static uint32_t mix_hash(uint32_t so_far, uint32_t word)
{
    return so_far * 0x9E3779B1U + word;
}

static void finish_unit(DeltaContext* context, const uint32_t* words, uint32_t hash, const uint32_t* speeds)
{
    context->words = words;
    context->hash = mix_hash(context->hash, hash);
    for (uint32_t i = 0; speeds && i < MOTION_WORDS - POSE_WORDS; i++)
        context->hash = mix_hash(context->hash, speeds[i]);
}

/* With no baseline, the previous unit is the best guess: one crate is much like the next. */
static bool find_heading(const Tracks* tracks, const DeltaContext* context, uint32_t tick, Heading* heading)
{
    Baseline baseline = context->manner.baseline;
    *heading = (Heading) { context->words, context->words, .tick_rate = tracks->tick_rate };
    if (baseline.near == 0)
        return true;
    const Track* track = tracks_find(tracks, context->stream, context->next_id - 1);
    const Version* near = track ? track_at(track, baseline.near) : NULL;
    const Version* far =
        near && baseline.far && context->stream == MOTION_STREAM ? track_at(track, baseline.far) : near;
    if (!far)
        return false;
    heading->near = near->words;
    heading->far = far->words;
    heading->ticks_since = tick - baseline.near <= tracks->tick_rate ? tick - baseline.near : 0;
    heading->ticks_between = baseline.far ? baseline.near - baseline.far : 0;
    return true;
}

/* ---- Writing ---- */

static void put_baseline(Bits* bits, uint32_t tick, Baseline baseline)
{
    put_number(bits, baseline.near ? tick - baseline.near : 0);
    if (baseline.near)
        put_number(bits, baseline.far ? baseline.near - baseline.far : 0);
}

static void put_step(Bits* bits, Step step)
{
    put_number(bits, ESCAPE);
    put_number(bits, step);
}

void delta_begin(DeltaWriter* writer, Bits* bits, uint32_t size, const Tracks* tracks, uint32_t tick, Baseline usual)
{
    *writer = (DeltaWriter) { bits, tracks, tick, usual, first_context(usual) };
    put_baseline(bits, tick, usual);
    bits->end = MAX(bits->at + TRAILER_BITS, 8 * MIN(size, (uint32_t)MAX_MESSAGE_BYTES)) - TRAILER_BITS;
}

static bool is_same_baseline(Baseline a, Baseline b)
{
    return a.near == b.near && a.far == b.far;
}

static void put_manner(const DeltaWriter* writer, Manner* current, Manner wanted, bool is_motion)
{
    if (wanted.is_gone != current->is_gone)
        put_step(writer->bits, STEP_GONE);
    current->is_gone = wanted.is_gone;
    if (wanted.is_gone)
        return;
    if (is_motion && wanted.has_speeds != current->has_speeds) {
        put_step(writer->bits, STEP_SPEEDS);
        current->has_speeds = wanted.has_speeds;
    }
    if (is_motion ? is_same_baseline(wanted.baseline, current->baseline)
                  : wanted.baseline.near == current->baseline.near)
        return;
    bool is_usual = is_same_baseline(wanted.baseline, writer->usual);
    put_step(writer->bits, is_usual ? STEP_USUAL_BASELINE : STEP_BASELINE);
    if (!is_usual)
        put_baseline(writer->bits, writer->tick, wanted.baseline);
    current->baseline = wanted.baseline;
}

static void put_name(Bits* bits, DeltaContext* context, Unit unit)
{
    if (unit.stream != context->stream || unit.id < context->next_id) {
        put_step(bits, STEP_STREAM);
        put_number(bits, unit.stream);
        context->stream = unit.stream;
        context->next_id = 0;
        context->words = ZERO_WORDS;
    }
    put_number(bits, unit.id == context->next_id ? 0 : ESCAPE + unit.id - context->next_id);
    context->next_id = unit.id + 1;
}

bool delta_add(DeltaWriter* writer, Unit unit, Manner manner, const uint32_t* speeds)
{
    const Schema* schema = writer->tracks->schema;
    Bits* bits = writer->bits;
    uint32_t start = bits->at;
    DeltaContext context = writer->context;
    put_manner(writer, &context.manner, manner, unit.stream == MOTION_STREAM);
    put_name(bits, &context, unit);
    if (manner.is_gone) {
        finish_unit(&context, context.words, unit_hash(schema, unit, ZERO_WORDS), NULL);
    } else {
        const Version* version = track_version(tracks_find(writer->tracks, unit.stream, unit.id), 0);
        Heading heading;
        find_heading(writer->tracks, &context, writer->tick, &heading);
        if (unit.stream == MOTION_STREAM)
            motion_put(bits, &context.motion, &heading, version->words, speeds);
        else
            put_changes(bits, heading.near, version->words, schema->streams.items[unit.stream].kept_words);
        finish_unit(&context, version->words, version->hash, speeds);
    }
    if (bits_overran(bits)) {
        bits->at = start;
        return false;
    }
    writer->context = context;
    return true;
}

void delta_finish(DeltaWriter* writer, DeltaEnd end)
{
    Bits* bits = writer->bits;
    bits->end += TRAILER_BITS;
    put_step(bits, STEP_END);
    put_bits(bits, end.is_last_part, 1);
    put_bits(bits, end.is_everything, 1);
    put_bits(bits, writer->context.hash, 32);
}

/* ---- Reading ---- */

typedef struct {
    Bits* bits;
    const Tracks* tracks;
    uint32_t tick;
    Baseline usual;
    DeltaContext context;
    uint32_t words[2][MAX_WORDS], turn; /* this unit's, and the previous one's */
} Reader;

static bool get_baseline(Reader* reader, Baseline* baseline)
{
    uint32_t age = get_number(reader->bits), gap = age ? get_number(reader->bits) : 0;
    *baseline = (Baseline) { age ? reader->tick - age : 0, gap ? reader->tick - age - gap : 0 };
    return (uint64_t)age + gap < reader->tick;
}

static bool take_step(Reader* reader, uint32_t step)
{
    DeltaContext* context = &reader->context;
    context->manner.has_speeds ^= step == STEP_SPEEDS;
    context->manner.is_gone ^= step == STEP_GONE;
    if (step == STEP_USUAL_BASELINE)
        context->manner.baseline = reader->usual;
    if (step == STEP_STREAM) {
        context->stream = get_number(reader->bits);
        context->next_id = 0;
        context->words = ZERO_WORDS;
    }
    return step < STEP_END && context->stream < reader->tracks->schema->streams.count
        && (step != STEP_BASELINE || get_baseline(reader, &context->manner.baseline));
}

static DeltaResult get_unit(Reader* reader, uint32_t skipped, Decoded* decoded)
{
    DeltaContext* context = &reader->context;
    const Schema* schema = reader->tracks->schema;
    const Stream* stream = &schema->streams.items[context->stream];
    if (skipped >= stream->id_limit - context->next_id)
        return DELTA_MALFORMED;
    Unit unit = { context->stream, context->next_id + skipped };
    context->next_id = unit.id + 1;
    const uint32_t *words = ZERO_WORDS, *speeds = NULL;
    if (!context->manner.is_gone) {
        Heading heading;
        if (!find_heading(reader->tracks, context, reader->tick, &heading))
            return DELTA_LACKS_BASELINE;
        uint32_t* fresh = reader->words[reader->turn ^= 1];
        uint32_t* fresh_speeds = unit.stream == MOTION_STREAM && context->manner.has_speeds ? fresh + POSE_WORDS : NULL;
        if (!(unit.stream == MOTION_STREAM ? motion_get(reader->bits, &context->motion, &heading, fresh, fresh_speeds)
                                           : get_changes(reader->bits, heading.near, fresh, stream->kept_words)))
            return DELTA_MALFORMED;
        words = fresh;
        speeds = fresh_speeds;
    }
    uint32_t first_word = decoded->words.count, count = speeds ? MOTION_WORDS : stream->kept_words;
    ARRAY_PUSH(decoded->units) = (DecodedUnit) { unit, speeds != NULL, first_word };
    ARRAY_RESIZE(decoded->words, first_word + count);
    memcpy(decoded->words.items + first_word, words, count * sizeof *words);
    finish_unit(context, context->manner.is_gone ? context->words : words, unit_hash(schema, unit, words), speeds);
    return DELTA_GOOD;
}

DeltaResult delta_read(Bits* bits, const Tracks* tracks, uint32_t tick, Decoded* decoded)
{
    Reader reader = { .bits = bits, .tracks = tracks, .tick = tick };
    decoded->units.count = decoded->words.count = 0;
    DeltaResult result = get_baseline(&reader, &reader.usual) ? DELTA_GOOD : DELTA_MALFORMED;
    reader.context = first_context(reader.usual);
    while (result == DELTA_GOOD && !bits_overran(bits)) {
        uint32_t name = get_number(bits), step = name == ESCAPE ? get_number(bits) : 0;
        if (step == STEP_END)
            break;
        if (name != ESCAPE)
            result = get_unit(&reader, name ? name - ESCAPE : 0, decoded);
        else if (!take_step(&reader, step))
            result = DELTA_MALFORMED;
    }
    if (result != DELTA_GOOD)
        return result;
    decoded->end.is_last_part = get_bits(bits, 1);
    decoded->end.is_everything = get_bits(bits, 1);
    uint32_t hash = get_bits(bits, 32);
    return !bits_are_used_up(bits) ? DELTA_MALFORMED : hash == reader.context.hash ? DELTA_GOOD : DELTA_WRONG_HASH;
}
