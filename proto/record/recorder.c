#include "proto/record/recorder.h"

#include "box2d/base/bytes.h"
#include "box2d/state/snapshot.h"

/* Levels that follow each other quickly must not pile up their keyframes. */
enum { MAX_BYTES_BETWEEN_CUTS = 4 << 20 };

void recorder_free(Recorder* recorder)
{
    ARRAY_FREE(recorder->fresh);
    ARRAY_FREE(recorder->tape);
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

/* What is appended next can be read without anything before it, but for a header. */
static void offer_cut(Recorder* recorder, uint32_t tick)
{
    if (tick - recorder->cut_tick < keyframe_interval(recorder)
        && recorder->tape.count - recorder->cut < MAX_BYTES_BETWEEN_CUTS)
        return;
    Block block;
    for (uint32_t at = 0; at < recorder->cut && draft_next(&recorder->tape, &at, &block);)
        if (block.kind == BLOCK_HEADER) {
            recorder->tapes_header.count = 0;
            draft_add(&recorder->tapes_header, block);
        }
    bytes_drop(&recorder->tape, recorder->cut);
    recorder->cut = recorder->tape.count;
    recorder->cut_tick = tick;
}

bool recorder_add_keyframe(Recorder* recorder, const Ring* ring, uint32_t tick)
{
    const Frame* frame = ring_frame(ring, tick);
    if (!frame)
        return false;
    Bytes* tape = &recorder->tape;
    uint32_t start = draft_begin(tape, BLOCK_KEYFRAME);
    bytes_append(tape, &tick, sizeof tick);
    bytes_append(tape, &frame->hash, sizeof frame->hash);
    snapshot_append(tape, ring, tick);
    draft_end(tape, start);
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

static void add_starting_keyframe(Recorder* recorder, const Ring* ring, uint32_t tick)
{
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
    add_starting_keyframe(recorder, ring, tick);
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
    add_starting_keyframe(recorder, ring, tick);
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
    Block block;
    for (uint32_t at = 0; draft_next(&recorder->tape, &at, &block);) {
        if (block.kind != BLOCK_HEADER && block.bytes == recorder->tape.items + DRAFT_HEAD_BYTES)
            bytes_append(drafts, recorder->tapes_header.items, recorder->tapes_header.count);
        if (block.kind == BLOCK_HEADER
            || (load_u32(block.bytes) >= from_tick - from_tick % FRESH_EVERY_TICKS
                && (with_keyframes || block.kind != BLOCK_KEYFRAME)))
            draft_add(drafts, block);
    }
}
