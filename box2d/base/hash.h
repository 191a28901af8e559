/* XXH3, which is stable across platforms and versions. */
#pragma once

#include <stddef.h>
#include <stdint.h>

uint64_t hash_bytes(const void* bytes, size_t size, uint64_t seed);
uint64_t hash_text(const char* text, uint64_t seed);
