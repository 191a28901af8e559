#include "proto/record/recording.h"

#include "box2d/base/bytes.h"
#include "box2d/base/error.h"

#include <stdio.h>

static const StoredTick* last_tick(const Recording* recording)
{
    return recording->ticks.count ? &recording->ticks.items[recording->ticks.count - 1] : NULL;
}

/* Returns whether it makes sense there. Kinds that a later version may add are skipped. */
static bool take_block(Recording* recording, Block block, Block* patch)
{
    uint32_t epoch = recording->epochs.count - 1;
    Row row;
    if (block.kind == BLOCK_HEADER) {
        ARRAY_PUSH(recording->epochs) = (Epoch) { block, NULL };
    } else if (block.kind == BLOCK_KEYFRAME && block.size > KEYFRAME_PREFIX_BYTES) {
        ARRAY_PUSH(recording->keyframes) =
            (StoredKeyframe) { load_u32(block.bytes), epoch, load_u64(block.bytes + 4), block };
    } else if (block.kind == BLOCK_TICK && row_read(block, &row)
        && (recording->ticks.count == 0 || row.tick > last_tick(recording)->row.tick)) {
        ARRAY_PUSH(recording->ticks) = (StoredTick) { row, epoch, *patch };
        *patch = (Block) { 0 };
    } else if (block.kind == BLOCK_KEYFRAME || block.kind == BLOCK_TICK) {
        return false;
    } else if (block.kind == BLOCK_SEAT || block.kind == BLOCK_OUTCOME) {
        ARRAY_PUSH(recording->seats) = block;
    } else if (block.kind == BLOCK_NOTE) {
        (void)snprintf(recording->note, sizeof recording->note, "%.*s", (int)block.size, (const char*)block.bytes);
        text_make_printable(recording->note);
    }
    *patch = block.kind == BLOCK_PATCH ? block : *patch;
    recording->enclosure = block.kind == BLOCK_ENCLOSURE ? block : recording->enclosure;
    recording->has_end = block.kind == BLOCK_END;
    return recording->epochs.count > 0;
}

static bool fail_as_damaged(const Recording* recording, rtk_error* error)
{
    if (!last_tick(recording))
        return FAIL(error, RTK_ERROR_FORMAT, "the recording is damaged at byte %zu, before its first tick",
            recording->whole_size);
    return FAIL(error, RTK_ERROR_FORMAT,
        "the recording is damaged at byte %zu, after tick %u; `head -c %zu` of it would open as far as that",
        recording->whole_size, last_tick(recording)->row.tick, recording->whole_size);
}

bool recording_read(Recording* recording, const uint8_t* bytes, size_t size, rtk_error* error)
{
    *recording = (Recording) { .whole_size = OPENING_BYTES };
    if (!check_opening(bytes, size, error))
        return false;
    Block block, patch = { 0 };
    for (size_t at = OPENING_BYTES; at < size; recording->whole_size = at) {
        BlockResult result = block_read(bytes, size, &at, &block);
        if (result == BLOCK_TORN)
            break;
        if (result == BLOCK_DAMAGED || !take_block(recording, block, &patch))
            return fail_as_damaged(recording, error);
    }
    recording->is_unborn = recording->ticks.count == 0;
    if (recording->is_unborn)
        return FAIL(error, RTK_ERROR_FORMAT, "the recording is cut short at byte %zu, before its first tick", size);
    return recording_description(recording, 0, error) != NULL;
}

void recording_free(Recording* recording)
{
    FOR_EACH (epoch, recording->epochs)
        description_destroy(epoch->description);
    ARRAY_FREE(recording->epochs);
    ARRAY_FREE(recording->ticks);
    ARRAY_FREE(recording->keyframes);
    ARRAY_FREE(recording->seats);
}

static bool blocks_are_equal(Block a, Block b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

const Description* recording_description(Recording* recording, uint32_t epoch, rtk_error* error)
{
    /* A long match has the same header for each of its levels. */
    while (
        epoch > 0 && blocks_are_equal(recording->epochs.items[epoch - 1].header, recording->epochs.items[epoch].header))
        epoch--;
    Epoch* it = &recording->epochs.items[epoch];
    it->description = it->description ? it->description : description_read(it->header, error);
    return it->description;
}

uint32_t recording_place_of(const Recording* recording, uint32_t tick)
{
    uint32_t low = 0;
    for (uint32_t high = recording->ticks.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (recording->ticks.items[middle].row.tick < tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const StoredTick* recording_find_tick(const Recording* recording, uint32_t tick)
{
    uint32_t place = recording_place_of(recording, tick);
    return place < recording->ticks.count && recording->ticks.items[place].row.tick == tick
        ? &recording->ticks.items[place]
        : NULL;
}

const StoredKeyframe* recording_keyframe_for(const Recording* recording, uint32_t epoch, uint32_t tick)
{
    const StoredKeyframe* best = NULL;
    FOR_EACH (keyframe, recording->keyframes)
        if (keyframe->epoch == epoch && keyframe->tick <= tick && (!best || keyframe->tick > best->tick))
            best = keyframe;
    return best;
}

bool recording_read_inputs(Recording* recording, const StoredTick* tick, TickInput* input, rtk_error* error)
{
    const Description* description = recording_description(recording, tick->epoch, error);
    const StoredTick* first = tick;
    while (!(first->row.flags & ROW_IS_FRESH) && first > recording->ticks.items
        && first[-1].row.tick + 1 == first->row.tick && first[-1].epoch == tick->epoch)
        first--;
    if (!(first->row.flags & ROW_IS_FRESH) || !(tick->row.flags & ROW_HAS_INPUTS))
        return FAIL(error, RTK_ERROR_STATE, "the inputs of tick %u are not in the recording", tick->row.tick);
    for (; description && first <= tick; first++)
        if (!row_apply(&first->row, description, input))
            return FAIL(error, RTK_ERROR_FORMAT, "the inputs of tick %u are malformed", first->row.tick);
    return description != NULL;
}
