#include "proto/wire/unpack.h"

#include <string.h>

enum { SHORT_MAP = 0x80, SHORT_ARRAY = 0x90, ARRAY_16 = 0xDC, MAP_16 = 0xDE };

static bool is_next(const Unpacker* unpacker, bool is_map)
{
    uint8_t byte = unpacker->at < unpacker->size ? unpacker->bytes[unpacker->at] : 0;
    return (byte & 0xF0) == (is_map ? SHORT_MAP : SHORT_ARRAY) || (byte & 0xFE) == (is_map ? MAP_16 : ARRAY_16);
}

uint32_t unpack_count(Unpacker* unpacker, bool is_map)
{
    unpacker->has_failed |= !is_next(unpacker, is_map);
    if (unpacker->has_failed)
        return 0;
    uint32_t first = unpacker->bytes[unpacker->at++], count = first < ARRAY_16 ? first & 0x0F : 0;
    for (uint32_t left = first < ARRAY_16 ? 0 : 2U << (first & 1); left > 0 && unpacker->at < unpacker->size; left--)
        count = count << 8 | unpacker->bytes[unpacker->at++];
    unpacker->has_failed = count > unpacker->size - unpacker->at;
    return unpacker->has_failed ? 0 : count;
}

msgpack_object unpack_scalar(Unpacker* unpacker)
{
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    unpacker->has_failed = unpacker->has_failed || is_next(unpacker, false) || is_next(unpacker, true)
        || msgpack_unpack_next(&unpacked, (const char*)unpacker->bytes, unpacker->size, &unpacker->at)
            != MSGPACK_UNPACK_SUCCESS;
    msgpack_object object = unpacker->has_failed ? (msgpack_object) { .type = MSGPACK_OBJECT_NIL } : unpacked.data;
    msgpack_unpacked_destroy(&unpacked);
    return object;
}

double unpack_number(Unpacker* unpacker)
{
    msgpack_object object = unpack_scalar(unpacker);
    if (object.type == MSGPACK_OBJECT_FLOAT32 || object.type == MSGPACK_OBJECT_FLOAT64)
        return object.via.f64;
    if (object.type == MSGPACK_OBJECT_NEGATIVE_INTEGER)
        return (double)object.via.i64;
    unpacker->has_failed |= object.type != MSGPACK_OBJECT_POSITIVE_INTEGER;
    return unpacker->has_failed ? 0 : (double)object.via.u64;
}

void unpack_text(Unpacker* unpacker, char* text, size_t capacity)
{
    msgpack_object object = unpack_scalar(unpacker);
    unpacker->has_failed |= object.type != MSGPACK_OBJECT_STR;
    size_t size = unpacker->has_failed ? 0 : MIN(object.via.str.size, capacity - 1);
    if (size > 0)
        memcpy(text, object.via.str.ptr, size);
    text[size] = '\0';
}

void unpack_skip(Unpacker* unpacker, uint32_t count)
{
    for (uint64_t left = count; left > 0 && !unpacker->has_failed; left--)
        if (is_next(unpacker, false))
            left += unpack_count(unpacker, false);
        else if (is_next(unpacker, true))
            left += 2 * (uint64_t)unpack_count(unpacker, true);
        else
            unpack_scalar(unpacker);
}

int append_packed_bytes(void* to, const char* bytes, size_t size)
{
    bytes_append(to, bytes, size);
    return 0;
}
