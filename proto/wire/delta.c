#include "proto/wire/delta.h"

/* In place of a unit's name. */
enum { ESCAPE = 1 };

/* The earlier, the shorter. */
typedef enum {
    STEP_SPEEDS,
    STEP_USUAL_BASELINE,
    STEP_BASELINE,
    STEP_ASLEEP,
    STEP_STREAM,
    STEP_GONE,
    STEP_END,
    STEP_REBORN,
    STEP_COUNT
} Step;

enum { BIRTH_WORDS = WORD_ASLEEP - WORD_GENERATION };

_Static_assert(MOTION_AXES + BIRTH_WORDS + 1 == POSE_WORDS, "every word of a pose is told somehow");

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
static Heading heading_of(const DeltaContext* context, const Versions* versions, uint32_t tick, uint32_t tick_rate)
{
    Baseline baseline = context->manner.baseline;
    if (!versions->near)
        return (Heading) { context->words, context->words, .tick_rate = tick_rate };
    return (Heading) { versions->near->words, (versions->far ? versions->far : versions->near)->words,
        tick - baseline.near <= tick_rate ? tick - baseline.near : 0, baseline.near - baseline.far, tick_rate };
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

static void put_toggle(Bits* bits, Step step, bool* current, bool wanted)
{
    if (wanted == *current)
        return;
    put_step(bits, step);
    *current = wanted;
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

static void put_manner(const DeltaWriter* writer, Manner* current, const Manner* wanted, bool is_motion)
{
    put_toggle(writer->bits, STEP_GONE, &current->is_gone, wanted->is_gone);
    if (wanted->is_gone)
        return;
    if (is_motion)
        put_toggle(writer->bits, STEP_SPEEDS, &current->has_speeds, wanted->has_speeds);
    if (is_motion ? is_same_baseline(wanted->baseline, current->baseline)
                  : wanted->baseline.near == current->baseline.near)
        return;
    bool is_usual = is_same_baseline(wanted->baseline, writer->usual);
    put_step(writer->bits, is_usual ? STEP_USUAL_BASELINE : STEP_BASELINE);
    if (!is_usual)
        put_baseline(writer->bits, writer->tick, wanted->baseline);
    current->baseline = wanted->baseline;
}

static void put_stream_step(Bits* bits, DeltaContext* context, Unit unit)
{
    if (unit.stream != context->stream || unit.id < context->next_id) {
        put_step(bits, STEP_STREAM);
        put_number(bits, unit.stream);
        context->stream = unit.stream;
        context->next_id = 0;
        context->words = ZERO_WORDS;
    }
}

static void put_name(Bits* bits, DeltaContext* context, uint32_t id)
{
    if (id == context->next_id)
        put_bits(bits, 1, 1); /* the number 0 */
    else
        put_number(bits, ESCAPE + id - context->next_id);
    context->next_id = id + 1;
}

static void put_motion_steps(Bits* bits, DeltaContext* context, const uint32_t* base, const uint32_t* words)
{
    put_toggle(bits, STEP_ASLEEP, &context->is_asleep, words[WORD_ASLEEP] != 0);
    put_toggle(bits, STEP_REBORN, &context->is_reborn,
        memcmp(base + WORD_GENERATION, words + WORD_GENERATION, BIRTH_WORDS * sizeof *words) != 0);
}

static void put_motion(DeltaWriter* writer, uint32_t id, const Versions* versions, const uint32_t* speeds)
{
    DeltaContext* context = &writer->context;
    const uint32_t* words = versions->newest->words;
    Heading heading = heading_of(context, versions, writer->tick, writer->tracks->tick_rate);
    put_motion_steps(writer->bits, context, heading.near, words);
    put_name(writer->bits, context, id);
    motion_put(writer->bits, &context->motion, &heading, words, speeds);
    if (context->is_reborn)
        put_changes(writer->bits, heading.near + WORD_GENERATION, words + WORD_GENERATION, BIRTH_WORDS);
}

bool delta_add(DeltaWriter* writer, Unit unit, const Manner* manner, const Versions* versions, const uint32_t* speeds)
{
    Bits* bits = writer->bits;
    DeltaContext* context = &writer->context;
    uint32_t start = bits->at;
    put_manner(writer, &context->manner, manner, unit.stream == MOTION_STREAM);
    put_stream_step(bits, context, unit);
    if (unit.stream == MOTION_STREAM && !manner->is_gone) {
        put_motion(writer, unit.id, versions, speeds);
    } else {
        put_name(bits, context, unit.id);
        if (!manner->is_gone)
            put_changes(bits, versions->near ? versions->near->words : context->words, versions->newest->words,
                writer->tracks->schema->streams.items[unit.stream].kept_words);
    }
    if (bits_overran(bits)) {
        bits->at = start;
        return false;
    }
    if (manner->is_gone)
        finish_unit(context, context->words, unit_hash(writer->tracks->schema, unit, ZERO_WORDS), NULL);
    else
        finish_unit(context, versions->newest->words, versions->newest->hash, speeds);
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
    context->is_asleep ^= step == STEP_ASLEEP;
    context->is_reborn ^= step == STEP_REBORN;
    if (step == STEP_USUAL_BASELINE)
        context->manner.baseline = reader->usual;
    if (step == STEP_STREAM) {
        context->stream = get_number(reader->bits);
        context->next_id = 0;
        context->words = ZERO_WORDS;
    }
    return step < STEP_COUNT && context->stream < reader->tracks->schema->streams.count
        && (step != STEP_BASELINE || get_baseline(reader, &context->manner.baseline));
}

static bool find_baseline(const Reader* reader, Unit unit, Versions* versions)
{
    Baseline baseline = reader->context.manner.baseline;
    const Track* track = baseline.near ? tracks_find(reader->tracks, unit.stream, unit.id) : NULL;
    bool needs_far = baseline.far && unit.stream == MOTION_STREAM;
    versions->near = track ? track_at(track, baseline.near) : NULL;
    versions->far = track && needs_far ? track_at(track, baseline.far) : NULL;
    return baseline.near == 0 || (versions->near && (versions->far || !needs_far));
}

static bool get_motion(Bits* bits, DeltaContext* context, const Heading* heading, uint32_t* words, uint32_t* speeds)
{
    motion_get(bits, &context->motion, heading, words, speeds);
    words[WORD_ASLEEP] = context->is_asleep;
    if (context->is_reborn)
        return get_changes(bits, heading->near + WORD_GENERATION, words + WORD_GENERATION, BIRTH_WORDS);
    memcpy(words + WORD_GENERATION, heading->near + WORD_GENERATION, BIRTH_WORDS * sizeof *words);
    return !bits_overran(bits);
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
        Versions versions;
        if (!find_baseline(reader, unit, &versions))
            return DELTA_LACKS_BASELINE;
        Heading heading = heading_of(context, &versions, reader->tick, reader->tracks->tick_rate);
        uint32_t* fresh = reader->words[reader->turn ^= 1];
        uint32_t* fresh_speeds = unit.stream == MOTION_STREAM && context->manner.has_speeds ? fresh + POSE_WORDS : NULL;
        if (!(unit.stream == MOTION_STREAM ? get_motion(reader->bits, context, &heading, fresh, fresh_speeds)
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
