/* Only this part of zstd's API takes an allocator. Its shared library exports it too. */
#define ZSTD_STATIC_LINKING_ONLY

#include "proto/wire/compress.h"

#include "box2d/base/memory.h"

static void* allocate(void* unused, size_t size)
{
    (void)unused;
    return memory_allocate(size);
}

static void release(void* unused, void* memory)
{
    (void)unused;
    memory_free(memory);
}

static const ZSTD_customMem ALLOCATOR = { allocate, release, NULL };

ZSTD_CCtx* compressor_create(void)
{
    return ZSTD_createCCtx_advanced(ALLOCATOR);
}

size_t decompress(void* to, size_t capacity, const void* frame, size_t size)
{
    ZSTD_DCtx* context = ZSTD_createDCtx_advanced(ALLOCATOR);
    size_t result = ZSTD_decompressDCtx(context, to, capacity, frame, size);
    ZSTD_freeDCtx(context);
    return result;
}
