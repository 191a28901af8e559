#include "tests/fuzz/harness/fuzz.h"

#include "tests/support/scratch.h"

#include <stdio.h>

const uint8_t PART_MARK[MARK_BYTES] = { '\n', 0xC0, '~', 0xF7 };

static void skip_bytes(Slice* slice, size_t size)
{
    size = MIN(size, slice->size);
    *slice = (Slice) { slice->bytes + size, slice->size - size };
}

bool take_part(Slice* input, FuzzPart* part)
{
    if (input->size == 0)
        return false;
    const uint8_t* mark = input->bytes;
    const uint8_t* end = input->bytes + input->size;
    /* The sanitizer would check all the rest of the input for each call of memmem. */
    while ((mark = memchr(mark, PART_MARK[0], (size_t)(end - mark))) != NULL
        && (end - mark < MARK_BYTES || memcmp(mark, PART_MARK, MARK_BYTES) != 0))
        mark++;
    part->rest = (Slice) { input->bytes, (size_t)((mark ? mark : end) - input->bytes) };
    skip_bytes(input, part->rest.size + MARK_BYTES);
    part->verb = take_byte(&part->rest);
    return true;
}

void take_bytes(Slice* slice, void* to, size_t size)
{
    memcpy(memset(to, 0, size), slice->bytes, MIN(size, slice->size));
    skip_bytes(slice, size);
}

uint8_t take_byte(Slice* slice)
{
    uint8_t byte = 0;
    take_bytes(slice, &byte, sizeof byte);
    return byte;
}

uint8_t* copy_exactly(Slice slice)
{
    return memcpy(memory_allocate(slice.size), slice.bytes, slice.size);
}

char* copy_as_text(Slice slice)
{
    return memcpy(memory_zeroed(slice.size + 1), slice.bytes, slice.size);
}

void seed_add(Bytes* seed, uint32_t verb, const void* bytes, size_t size)
{
    if (seed->count > 0)
        bytes_append(seed, PART_MARK, MARK_BYTES);
    ARRAY_PUSH(*seed) = (uint8_t)verb;
    bytes_append(seed, bytes, size);
}

void seed_add_text(Bytes* seed, uint32_t verb, const char* text)
{
    seed_add(seed, verb, text, strlen(text));
}

void seed_add_file(Bytes* seed, uint32_t verb, const char* path)
{
    Text text = read_whole(path);
    seed_add(seed, verb, text.items, text.count);
    ARRAY_FREE(text);
}

void seed_save(Bytes* seed)
{
    static uint32_t count;
    char path[512];
    (void)snprintf(path, sizeof path, "%s/%03u", getenv("FUZZ_SEEDS_TO"), count++);
    FILE* file = fopen(path, "wb");
    assert_true(file && fwrite(seed->items, 1, seed->count, file) == seed->count && fclose(file) == 0);
    ARRAY_FREE(*seed);
}
