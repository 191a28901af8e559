#include "server/stream/keyframe.h"

#include "box2d/state/snapshot.h"
#include "proto/wire/compress.h"
#include "proto/wire/entries.h"

/* More than any round can send. */
enum { LOW_WATER_BYTES = 12 << 10, FASTEST_GOOD_LEVEL = 1 };

_Static_assert(ZSTD_COMPRESSBOUND(SLICE_BYTES) <= MAX_ENTRY_BYTES, "a slice always fits in an entry");

void keyframe_take(Keyframe* keyframe, rtk_world* world, uint32_t tick)
{
    keyframe->snapshot.count = 0;
    snapshot_append(&keyframe->snapshot, &world->ring, tick);
    keyframe->sliced = 0;
}

void keyframe_feed(Keyframe* keyframe, FeedWriter* feed)
{
    uint32_t size = MIN(keyframe->snapshot.count - keyframe->sliced, (uint32_t)SLICE_BYTES);
    if (size == 0 || feed_end(feed) - feed->sent > LOW_WATER_BYTES)
        return;
    uint8_t* slice = memory_allocate(MAX_ENTRY_BYTES);
    ZSTD_CCtx* compressor = compressor_create();
    /* It has room for the worst case, and its allocator never fails. */
    size_t compressed = ZSTD_compressCCtx(
        compressor, slice, MAX_ENTRY_BYTES, keyframe->snapshot.items + keyframe->sliced, size, FASTEST_GOOD_LEVEL);
    entry_write(&feed->bytes, (Entry) { ENTRY_SLICE, slice, (uint32_t)compressed });
    keyframe->sliced += size;
    ZSTD_freeCCtx(compressor);
    memory_free(slice);
    if (keyframe->sliced == keyframe->snapshot.count) {
        ARRAY_FREE(keyframe->snapshot);
        keyframe->sliced = 0;
    }
}
