/* Reading MessagePack an item at a time. msgpack-c allocates for an array or a map by its declared length, so it is
 * only ever shown what is neither. */
#pragma once

#include "box2d/base/memory.h"

#include <msgpack.h>

/* After a failure, every call gives zeros. */
typedef struct {
    const uint8_t* bytes;
    size_t size, at;
    bool has_failed;
} Unpacker;

/* Of an array's items or a map's pairs, which follow. */
uint32_t unpack_count(Unpacker* unpacker, bool is_map);

/* A string's or a binary's bytes are the unpacker's own. */
msgpack_object unpack_scalar(Unpacker* unpacker);

double unpack_number(Unpacker* unpacker);

/* As much of it as fits. */
void unpack_text(Unpacker* unpacker, char* text, size_t capacity);

void unpack_skip(Unpacker* unpacker, uint32_t count);

/* For a msgpack_packer whose data is a Bytes. */
int append_packed_bytes(void* to, const char* bytes, size_t size);
