#include "proto/record/blocks.h"

#include "box2d/base/bytes.h"
#include "box2d/base/error.h"
#include "box2d/base/hash.h"
#include "box2d/state/snapshot.h"
#include "proto/wire/compress.h"

#include <zstd_errors.h>

enum { KIND_BITS = 4, HEAD_BYTES = 4, CHECKSUM_BYTES = 4, COMPRESSION_LEVEL = 1 };

/* As in PNG, the line endings show whether it has been copied as text. */
static const uint8_t MAGIC[8] = { 0x89, 'R', 'T', 'K', '\r', '\n', 0x1A, '\n' };

/* What stays as it is at the start of a block whose rest is compressed, and the most that the rest may come to. */
static const struct {
    uint32_t plain_bytes, max_unpacked_bytes;
} PACKING[1 << KIND_BITS] = {
    [BLOCK_HEADER] = { 0, 16 << 20 },
    [BLOCK_KEYFRAME] = { KEYFRAME_PREFIX_BYTES, 1 << 30 },
    [BLOCK_PATCH] = { 4, 1 << 30 },
};

uint32_t draft_begin(Bytes* drafts, BlockKind kind)
{
    store_u32(bytes_append(drafts, NULL, DRAFT_HEAD_BYTES), kind);
    return drafts->count - DRAFT_HEAD_BYTES;
}

void draft_end(Bytes* drafts, uint32_t start)
{
    store_u32(drafts->items + start + sizeof(uint32_t), drafts->count - start - DRAFT_HEAD_BYTES);
}

void draft_add(Bytes* drafts, Block block)
{
    uint32_t start = draft_begin(drafts, block.kind);
    bytes_append(drafts, block.bytes, block.size);
    draft_end(drafts, start);
}

void draft_add_filled_in(Bytes* drafts, Block abridged, Block whole)
{
    uint32_t start = draft_begin(drafts, BLOCK_KEYFRAME);
    bytes_append(drafts, abridged.bytes, KEYFRAME_PREFIX_BYTES);
    snapshot_append_filled_in(drafts, abridged.bytes + KEYFRAME_PREFIX_BYTES, abridged.size - KEYFRAME_PREFIX_BYTES,
        whole.bytes + KEYFRAME_PREFIX_BYTES, whole.size - KEYFRAME_PREFIX_BYTES);
    draft_end(drafts, start);
}

bool draft_next(const Bytes* drafts, uint32_t* at, Block* block)
{
    if (*at == drafts->count)
        return false;
    const uint8_t* head = drafts->items + *at;
    *block = (Block) { (BlockKind)load_u32(head), load_u32(head + sizeof(uint32_t)), head + DRAFT_HEAD_BYTES };
    *at += DRAFT_HEAD_BYTES + block->size;
    return true;
}

uint32_t drafts_sound_size(const uint8_t* bytes, uint32_t size)
{
    uint32_t at = 0;
    while (size - at >= DRAFT_HEAD_BYTES) {
        uint32_t kind = load_u32(bytes + at), length = load_u32(bytes + at + sizeof kind);
        if (kind >= COUNT_OF(PACKING) || length < PACKING[kind].plain_bytes || length > size - at - DRAFT_HEAD_BYTES)
            break;
        at += DRAFT_HEAD_BYTES + length;
    }
    return at;
}

void sealer_free(Sealer* sealer)
{
    ZSTD_freeCCtx(sealer->compressor);
    sealer->compressor = NULL;
    ARRAY_FREE(sealer->filled_in);
}

void seal_opening(Bytes* to)
{
    bytes_append(to, MAGIC, sizeof MAGIC);
    bytes_append(to, &(uint32_t) { RECORDING_FORMAT }, sizeof(uint32_t));
}

static bool append_packed(Sealer* sealer, Block block, Bytes* to)
{
    uint32_t plain = PACKING[block.kind].plain_bytes;
    size_t bound = ZSTD_compressBound(block.size - plain);
    sealer->compressor = sealer->compressor ? sealer->compressor : compressor_create();
    if (block.size - plain > PACKING[block.kind].max_unpacked_bytes)
        return false;
    bytes_append(to, block.bytes, plain);
    size_t size = ZSTD_compressCCtx(sealer->compressor, bytes_append(to, NULL, bound), bound, block.bytes + plain,
        block.size - plain, COMPRESSION_LEVEL);
    to->count -= (uint32_t)(bound - size);
    return !ZSTD_isError(size);
}

static void seal_block(Sealer* sealer, Block block, Bytes* to)
{
    uint32_t start = to->count;
    bytes_append(to, NULL, HEAD_BYTES);
    bool is_packed = PACKING[block.kind].max_unpacked_bytes > 0;
    if (!is_packed)
        bytes_append(to, block.bytes, block.size);
    if ((is_packed && !append_packed(sealer, block, to)) || to->count - start - HEAD_BYTES > MAX_BLOCK_BYTES) {
        to->count = start;
        return;
    }
    store_u32(to->items + start, (to->count - start - HEAD_BYTES) << KIND_BITS | block.kind);
    uint32_t checksum = (uint32_t)hash_bytes(to->items + start, to->count - start, 0);
    bytes_append(to, &checksum, sizeof checksum);
}

void seal_drafts(Sealer* sealer, const Bytes* drafts, Bytes* to)
{
    Block block;
    for (uint32_t at = 0; draft_next(drafts, &at, &block);)
        if (block.kind != DRAFT_ABRIDGED_KEYFRAME)
            seal_block(sealer, block, to);
}

void seal_stream(Sealer* sealer, const Bytes* drafts, Bytes* last_keyframe, Bytes* to)
{
    Block block;
    for (uint32_t at = 0; draft_next(drafts, &at, &block);) {
        if (block.kind == BLOCK_KEYFRAME) {
            last_keyframe->count = 0;
            bytes_append(last_keyframe, block.bytes, block.size);
        } else if (block.kind == DRAFT_ABRIDGED_KEYFRAME) {
            sealer->filled_in.count = 0;
            draft_add_filled_in(
                &sealer->filled_in, block, (Block) { BLOCK_KEYFRAME, last_keyframe->count, last_keyframe->items });
            draft_next(&sealer->filled_in, &(uint32_t) { 0 }, &block);
        }
        seal_block(sealer, block, to);
    }
}

bool looks_like_recording(const uint8_t* bytes, size_t size)
{
    return size > 0 && memcmp(bytes, MAGIC, MIN(size, (size_t)4)) == 0;
}

bool check_opening(const uint8_t* bytes, size_t size, rtk_error* error)
{
    if (!looks_like_recording(bytes, size))
        return FAIL(error, RTK_ERROR_FORMAT, size ? "this is not a retick recording" : "the file is empty");
    if (size < OPENING_BYTES)
        return FAIL(error, RTK_ERROR_FORMAT, "the recording is cut short at byte %zu, before its header", size);
    if (memcmp(bytes, MAGIC, sizeof MAGIC) != 0)
        return FAIL(error, RTK_ERROR_FORMAT, "the recording's line endings were changed: copy it again, as binary");
    uint32_t format = load_u32(bytes + sizeof MAGIC);
    return format == RECORDING_FORMAT
        || FAIL(error, RTK_ERROR_VERSION,
            "the recording has format %u, and this retick reads format %d: use a newer one", format, RECORDING_FORMAT);
}

static bool has_checksum(const uint8_t* head, size_t size)
{
    return load_u32(head + HEAD_BYTES + size) == (uint32_t)hash_bytes(head, HEAD_BYTES + size, 0);
}

static bool has_end_mark(const uint8_t* bytes, size_t size)
{
    const uint8_t* last = bytes + size - HEAD_BYTES - CHECKSUM_BYTES;
    return load_u32(last) == BLOCK_END && has_checksum(last, 0);
}

BlockResult block_read(const uint8_t* bytes, size_t size, size_t* at, Block* block)
{
    if (size - *at < HEAD_BYTES + CHECKSUM_BYTES)
        return BLOCK_TORN;
    uint32_t head = load_u32(bytes + *at);
    *block = (Block) { (BlockKind)(head % (1 << KIND_BITS)), head >> KIND_BITS, bytes + *at + HEAD_BYTES };
    size_t length = HEAD_BYTES + block->size + CHECKSUM_BYTES;
    if (length > size - *at)
        return has_end_mark(bytes, size) ? BLOCK_DAMAGED : BLOCK_TORN;
    if (has_checksum(bytes + *at, block->size)) {
        *at += length;
        return BLOCK_GOOD;
    }
    /* After a power cut, a file may have its full length and zeros for what was last written. */
    return memory_is_zero(bytes + *at + length - 1, size - *at - length + 1) ? BLOCK_TORN : BLOCK_DAMAGED;
}

/* A frame of a few bytes can claim any size, so it gets more room only when it has filled what it had. */
static bool unpack_frame(const uint8_t* frame, size_t frame_size, size_t claimed_size, Bytes* to)
{
    enum { FIRST_ROOM = 1 << 20, GROWTH = 4 };
    for (size_t room = FIRST_ROOM;; room *= GROWTH) {
        room = MIN(room, claimed_size);
        to->count = 0;
        size_t size = decompress(bytes_append(to, NULL, room), room, frame, frame_size);
        if (room == claimed_size || ZSTD_getErrorCode(size) != ZSTD_error_dstSize_tooSmall)
            return size == claimed_size;
    }
}

bool block_unpack(Block block, Bytes* to, rtk_error* error)
{
    uint32_t plain = MIN(PACKING[block.kind].plain_bytes, block.size);
    unsigned long long size = ZSTD_getFrameContentSize(block.bytes + plain, block.size - plain);
    return (size <= PACKING[block.kind].max_unpacked_bytes
               && unpack_frame(block.bytes + plain, block.size - plain, (size_t)size, to))
        || FAIL(error, RTK_ERROR_FORMAT, "it does not decompress, or is over %u MiB",
            PACKING[block.kind].max_unpacked_bytes >> 20);
}
