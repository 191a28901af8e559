/* What every fuzzer is made of.
 *
 * An input is a row of parts, each a byte that says what to do and then its contents. A mark comes between them in
 * place of a length, so that a mutation which adds or removes bytes spoils only one. */
#pragma once

#include "box2d/base/memory.h"

typedef struct {
    const uint8_t* bytes;
    size_t size;
} Slice;

/* ---- Each fuzzer defines these ---- */

void fuzz_run(Slice input);

/* Calls seed_save with inputs that the real writers made. */
void fuzz_make_seeds(void);

/* ---- Reading an input ---- */

typedef struct {
    uint8_t verb;
    Slice rest;
} FuzzPart;

/* Returns false at the end. */
bool take_part(Slice* input, FuzzPart* part);

/* Past the end, both give zeros. */
void take_bytes(Slice* slice, void* to, size_t size);
uint8_t take_byte(Slice* slice);

/* The caller frees both. The first has no byte to spare, so that the sanitizer sees a read past its end. */
uint8_t* copy_exactly(Slice slice);
char* copy_as_text(Slice slice);

/* ---- Writing one ---- */

/* More can then be appended to it. */
void seed_add(Bytes* seed, uint32_t verb, const void* bytes, size_t size);
void seed_add_text(Bytes* seed, uint32_t verb, const char* text);
void seed_add_file(Bytes* seed, uint32_t verb, const char* path);

/* Frees it. */
void seed_save(Bytes* seed);

/* ---- For entry.c ---- */

enum { MARK_BYTES = 4 };
extern const uint8_t PART_MARK[MARK_BYTES];
