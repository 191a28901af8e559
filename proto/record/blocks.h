/* What a recording is made of. docs/recordings.md has the format.
 *
 * Blocks are first written as drafts, which costs no more than a copy. Sealing compresses and checksums them, and can
 * be left to another thread, or never done. */
#pragma once

#include "box2d/base/memory.h"

#include <retick/base.h>

enum {
    RECORDING_FORMAT = 1,
    OPENING_BYTES = 12,
    END_BLOCK_BYTES = 8,
    DRAFT_HEAD_BYTES = 8,
    KEYFRAME_PREFIX_BYTES = 12, /* its tick and hash */
    MAX_BLOCK_BYTES = (1 << 28) - 1
};

/* A keyframe, a tick, a patch, a seat and an outcome each start with their tick. */
typedef enum {
    BLOCK_HEADER = 1,
    BLOCK_KEYFRAME,
    BLOCK_TICK,
    BLOCK_PATCH,
    BLOCK_NOTE,
    BLOCK_ENCLOSURE, /* another recording, whole */
    BLOCK_END,
    BLOCK_SEAT, /* these two let a server carry on with the match */
    BLOCK_OUTCOME,
    /* Never in a file: a keyframe with only the pages that differ from the last whole one among its drafts. */
    DRAFT_ABRIDGED_KEYFRAME = 15,
} BlockKind;

typedef struct {
    BlockKind kind;
    uint32_t size;
    const uint8_t* bytes;
} Block;

/* ---- Writing ---- */

/* The block's bytes are then appended. Returns where it starts. */
uint32_t draft_begin(Bytes* drafts, BlockKind kind);
void draft_end(Bytes* drafts, uint32_t start);
void draft_add(Bytes* drafts, Block block);

/* The keyframe that an abridged one stands for. */
void draft_add_filled_in(Bytes* drafts, Block abridged, Block whole);

/* Moves `at` past it. Returns false at the end. */
bool draft_next(const Bytes* drafts, uint32_t* at, Block* block);

/* How many of the bytes are whole drafts that can be sealed, for those that may be cut short or wrecked. */
uint32_t drafts_sound_size(const uint8_t* bytes, uint32_t size);

typedef struct {
    struct ZSTD_CCtx_s* compressor;
    Bytes filled_in;
} Sealer;

void sealer_free(Sealer* sealer);

/* What a file starts with. */
void seal_opening(Bytes* to);

/* Appends them as a file holds them. One that is abridged, or too large for any file, is left out. */
void seal_drafts(Sealer* sealer, const Bytes* drafts, Bytes* to);

/* The same for the next of a recorder's drafts, of which none has been missed since a header. It fills in abridged
 * keyframes, and for that keeps the last whole one from call to call. */
void seal_stream(Sealer* sealer, const Bytes* drafts, Bytes* last_keyframe, Bytes* to);

/* ---- Reading ---- */

/* Whether they were meant as a recording, even if they have since been mangled as text or cut very short. */
bool looks_like_recording(const uint8_t* bytes, size_t size);
bool check_opening(const uint8_t* bytes, size_t size, rtk_error* error);

typedef enum { BLOCK_GOOD, BLOCK_TORN, BLOCK_DAMAGED } BlockResult;

/* Moves `at` past a good one. A torn one is the last, and was never wholly written. */
BlockResult block_read(const uint8_t* bytes, size_t size, size_t* at, Block* block);

/* Of a header, a keyframe or a patch: the part that was compressed. */
bool block_unpack(Block block, Bytes* to, rtk_error* error);
