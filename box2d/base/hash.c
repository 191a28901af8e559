#include "box2d/base/hash.h"

#define XXH_INLINE_ALL
#include <string.h>
#include <xxhash.h>

uint64_t hash_bytes(const void* bytes, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

uint64_t hash_text(const char* text, uint64_t seed)
{
    return hash_bytes(text, strlen(text), seed);
}
