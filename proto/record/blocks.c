#include "proto/record/blocks.h"

#include "box2d/base/bytes.h"
#include "box2d/base/error.h"
#include "box2d/base/hash.h"
#include "proto/wire/compress.h"

enum { KIND_BITS = 4, HEAD_BYTES = 4, CHECKSUM_BYTES = 4, COMPRESSION_LEVEL = 1 };

/* As in PNG, the line endings show whether it has been copied as text. */
static const uint8_t MAGIC[8] = { 0x89, 'R', 'T', 'K', '\r', '\n', 0x1A, '\n' };

/* What stays as it is at the start of a block whose rest is compressed, and the most that the rest may come to. */
static const struct {
    uint32_t plain_bytes, max_unpacked_bytes;
} PACKING[1 << KIND_BITS] = {
    [BLOCK_HEADER] = { 0, 16 << 20 },
    [BLOCK_KEYFRAME] = { 12, 1 << 30 },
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

void seal_drafts(Sealer* sealer, const Bytes* drafts, Bytes* to)
{
    Block block;
    for (uint32_t at = 0; draft_next(drafts, &at, &block);) {
        uint32_t start = to->count;
        bytes_append(to, NULL, HEAD_BYTES);
        bool is_packed = PACKING[block.kind].max_unpacked_bytes > 0;
        if (!is_packed)
            bytes_append(to, block.bytes, block.size);
        if ((is_packed && !append_packed(sealer, block, to)) || to->count - start - HEAD_BYTES > MAX_BLOCK_BYTES) {
            to->count = start;
            continue;
        }
        store_u32(to->items + start, (to->count - start - HEAD_BYTES) << KIND_BITS | block.kind);
        uint32_t checksum = (uint32_t)hash_bytes(to->items + start, to->count - start, 0);
        bytes_append(to, &checksum, sizeof checksum);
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

bool block_unpack(Block block, Bytes* to, rtk_error* error)
{
    uint32_t plain = MIN(PACKING[block.kind].plain_bytes, block.size);
    unsigned long long size = ZSTD_getFrameContentSize(block.bytes + plain, block.size - plain);
    to->count = 0;
    return (size <= PACKING[block.kind].max_unpacked_bytes
               && decompress(
                      bytes_append(to, NULL, (size_t)size), (size_t)size, block.bytes + plain, block.size - plain)
                   == size)
        || FAIL(error, RTK_ERROR_FORMAT, "it does not decompress, or is over %u MiB",
            PACKING[block.kind].max_unpacked_bytes >> 20);
}
