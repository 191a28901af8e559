/* zstd, on our allocator. Sizes that are returned may be zstd's error codes. */
#pragma once

#include <zstd.h>

/* Free it with ZSTD_freeCCtx. */
ZSTD_CCtx* compressor_create(void);

size_t decompress(void* to, size_t capacity, const void* frame, size_t size);
