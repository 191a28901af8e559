#include "proto/record/recorder.h"

#include "box2d/base/bytes.h"
#include "box2d/state/snapshot.h"

/* Levels that follow each other quickly must not pile up their keyframes. */
enum { MAX_BYTES_BETWEEN_CUTS = 4 << 20 };

/* A keyframe is abridged if that leaves no more than one part in so many. */
enum { ABRIDGING_GAIN = 4 };

void recorder_free(Recorder* recorder)
{
    ARRAY_FREE(recorder->fresh);
    ARRAY_FREE(recorder->older_tape);
    ARRAY_FREE(recorder->tape);
    ARRAY_FREE(recorder->retired_tape);
    ARRAY_FREE(recorder->tapes_header);
    ARRAY_FREE(recorder->last_inputs);
}

static void stream_from(Recorder* recorder, uint32_t start)
{
    if (recorder->is_streamed)
        bytes_append(&recorder->fresh, recorder->tape.items + start, recorder->tape.count - start);
}

static uint32_t keyframe_interval(const Recorder* recorder)
{
    return KEYFRAME_SECONDS * recorder->preface.label.tick_rate;
}

/* Its kind is 0 if there is none. */
static Block last_of_kind(const Bytes* drafts, BlockKind kind)
{
    Block block, last = { 0 };
    for (uint32_t at = 0; draft_next(drafts, &at, &block);)
        last = block.kind == kind ? block : last;
    return last;
}

static void swap_tapes(Bytes* a, Bytes* b)
{
    Bytes spare = *a;
    *a = *b;
    *b = spare;
}

/* What is appended next can be read without anything before it, but for a header and a whole keyframe. */
static void offer_cut(Recorder* recorder, uint32_t tick)
{
    if (tick - recorder->cut_tick < keyframe_interval(recorder) && recorder->tape.count < MAX_BYTES_BETWEEN_CUTS)
        return;
    Block header = last_of_kind(&recorder->older_tape, BLOCK_HEADER);
    if (header.kind) {
        recorder->tapes_header.count = 0;
        draft_add(&recorder->tapes_header, header);
    }
    bool is_needed = last_of_kind(&recorder->tape, DRAFT_ABRIDGED_KEYFRAME).kind;
    if (is_needed && last_of_kind(&recorder->older_tape, BLOCK_KEYFRAME).kind)
        swap_tapes(&recorder->retired_tape, &recorder->older_tape);
    swap_tapes(&recorder->older_tape, &recorder->tape);
    recorder->tape.count = 0;
    recorder->cut_tick = tick;
}

static uint32_t begin_keyframe(Bytes* tape, BlockKind kind, const Frame* frame)
{
    uint32_t start = draft_begin(tape, kind);
    bytes_append(tape, &frame->tick, sizeof frame->tick);
    bytes_append(tape, &frame->hash, sizeof frame->hash);
    return start;
}

bool recorder_add_keyframe(Recorder* recorder, const Ring* ring, uint32_t tick)
{
    const Frame* frame = ring_frame(ring, tick);
    if (!frame)
        return false;
    uint32_t start = begin_keyframe(&recorder->tape, BLOCK_KEYFRAME, frame);
    snapshot_append(&recorder->tape, ring, tick);
    draft_end(&recorder->tape, start);
    stream_from(recorder, start);
    recorder->whole_tick = tick;
    recorder->whole_size = recorder->tape.count - start;
    return true;
}

/* So that a large world which mostly sleeps is not copied every ten seconds. Returns whether it was worth it. */
static bool add_abridged_keyframe(Recorder* recorder, const Ring* ring, uint32_t tick)
{
    uint32_t start = begin_keyframe(&recorder->tape, DRAFT_ABRIDGED_KEYFRAME, ring_frame(ring, tick));
    if (!snapshot_append_abridged(
            &recorder->tape, ring, tick, recorder->whole_tick, recorder->whole_size / ABRIDGING_GAIN)) {
        recorder->tape.count = start;
        return false;
    }
    draft_end(&recorder->tape, start);
    stream_from(recorder, start);
    return true;
}

static void add_row(Recorder* recorder, const Ring* ring, uint32_t tick, uint8_t flags, const TickInput* input)
{
    if (recorder->has_row && tick <= recorder->tick)
        return;
    const Rules* rules = recorder->preface.rules;
    Bytes* last = &recorder->last_inputs;
    uint32_t start = recorder->tape.count;
    row_write(
        &recorder->tape, ring, tick, flags, rules, last->count && tick % FRESH_EVERY_TICKS ? last->items : NULL, input);
    stream_from(recorder, start);
    last->count = 0;
    if (input)
        bytes_append(last, input->inputs, inputs_size(rules));
    recorder->has_row = true;
    recorder->tick = tick;
    recorder->hashes[tick % REMEMBERED_HASHES] = (uint16_t)ring_frame(ring, tick)->hash;
}

static void add_starting_keyframe(Recorder* recorder, const Ring* ring, uint32_t tick, bool may_abridge)
{
    if (!may_abridge || !add_abridged_keyframe(recorder, ring, tick))
        recorder_add_keyframe(recorder, ring, tick);
    recorder->keyframe_tick = tick;
    recorder->last_inputs.count = 0;
}

static void begin(Recorder* recorder, const Ring* ring, uint32_t tick, uint8_t row_flags, const Bytes* drafts)
{
    offer_cut(recorder, tick);
    uint32_t start = recorder->tape.count;
    header_write(&recorder->tape, &recorder->preface, ring->store, recorder->is_view);
    bytes_append(&recorder->tape, drafts->items, drafts->count);
    stream_from(recorder, start);
    add_starting_keyframe(recorder, ring, tick, false);
    add_row(recorder, ring, tick, row_flags, NULL);
    /* A server that crashed may go back a little. Those ticks stand as they first were, and a keyframe follows them. */
    if (tick < recorder->tick)
        recorder->keyframe_tick = recorder->tick - keyframe_interval(recorder);
}

void recorder_begin(Recorder* recorder, const Ring* ring, uint32_t tick, uint8_t row_flags)
{
    begin(recorder, ring, tick, row_flags, &(Bytes) { 0 });
}

void recorder_begin_with(Recorder* recorder, const Ring* ring, uint32_t tick, const Bytes* drafts)
{
    begin(recorder, ring, tick, 0, drafts);
}

static void add_keyframe_if_due(Recorder* recorder, const Ring* ring, uint32_t tick)
{
    if (tick < recorder->tick || tick - recorder->keyframe_tick < keyframe_interval(recorder))
        return;
    offer_cut(recorder, tick);
    add_starting_keyframe(recorder, ring, tick, recorder->abridges);
}

void recorder_add_tick(Recorder* recorder, const Ring* ring, uint32_t tick, const TickInput* input)
{
    add_row(recorder, ring, tick, 0, input);
    add_keyframe_if_due(recorder, ring, tick);
}

/* Most of a changed page is as it was, so the exclusive or of the two compresses to little. */
static void add_patch(Recorder* recorder, const Ring* ring, uint32_t tick)
{
    Bytes* tape = &recorder->tape;
    uint32_t start = draft_begin(tape, BLOCK_PATCH);
    bytes_append(tape, &tick, sizeof tick);
    FOR_EACH (change, ring_frame(ring, tick)->changes) {
        const Table* table = &ring->store->tables[change->table];
        const Chunk *chunk = change->chunk, *old = page_at(table_page(table, change->page), recorder->tick);
        bytes_append(tape, &(ChunkHeader) { (uint16_t)change->table, (uint16_t)change->page, chunk->count },
            sizeof(ChunkHeader));
        uint8_t* bytes = bytes_append(tape, chunk->records, (size_t)chunk->count * table->desc.layout.size);
        for (size_t at = 0; at < (size_t)MIN(chunk->count, old->count) * table->desc.layout.size; at++)
            bytes[at] ^= old->records[at];
    }
    draft_end(tape, start);
    stream_from(recorder, start);
}

void recorder_add_view(Recorder* recorder, const Ring* ring, uint32_t tick, uint8_t row_flags)
{
    add_patch(recorder, ring, tick);
    add_row(recorder, ring, tick, row_flags, NULL);
    add_keyframe_if_due(recorder, ring, tick);
}

void recorder_copy_recent(const Recorder* recorder, uint32_t from_tick, bool with_keyframes, Bytes* drafts)
{
    const Bytes* tapes[] = { &recorder->older_tape, &recorder->tape };
    Block block, whole = last_of_kind(&recorder->retired_tape, BLOCK_KEYFRAME);
    bool is_first = true;
    for (size_t i = 0; i < COUNT_OF(tapes); i++)
        for (uint32_t at = 0; draft_next(tapes[i], &at, &block); is_first = false) {
            if (is_first && block.kind != BLOCK_HEADER)
                bytes_append(drafts, recorder->tapes_header.items, recorder->tapes_header.count);
            whole = block.kind == BLOCK_KEYFRAME ? block : whole;
            bool is_keyframe = block.kind == BLOCK_KEYFRAME || block.kind == DRAFT_ABRIDGED_KEYFRAME;
            if (block.kind != BLOCK_HEADER
                && (load_u32(block.bytes) < from_tick - from_tick % FRESH_EVERY_TICKS
                    || (is_keyframe && !with_keyframes)))
                continue;
            if (block.kind == DRAFT_ABRIDGED_KEYFRAME)
                draft_add_filled_in(drafts, block, whole);
            else
                draft_add(drafts, block);
        }
}
