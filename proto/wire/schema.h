/* What a thin client is sent. The state is divided into streams, one for each table or part of a wide one, and a
 * stream into units, one for each id. A unit is the smallest thing that is sent, acknowledged and corrected. */
#pragma once

#include "box2d/state/layout.h"
#include "proto/game/rules.h"
#include "proto/wire/packer.h"

/* In this order a client can apply them: nothing refers to what comes later. The game's streams follow. */
enum { SETTINGS_STREAM, BODY_STREAM, MOTION_STREAM, NAME_STREAM, SHAPE_STREAM, JOINT_STREAM };

typedef struct {
    Motion motion;
    uint32_t generation; /* its body's, since the two may arrive apart */
    bool asleep;
} MotionUnit;

enum { WORD_X, WORD_Y, WORD_ANGLE, WORD_VX, WORD_VY, WORD_SPIN, WORD_GENERATION, WORD_ASLEEP, MOTION_WORDS };

typedef struct {
    Shape shape;
    rtk_vec2 points[RTK_MAX_POLYGON_POINTS];
} ShapeUnit;

typedef union {
    Settings settings;
    Body body;
    MotionUnit motion;
    ShapeUnit shape;
    Joint joint;
    ObjectHeader object;
    uint64_t bytes[(HEADER_BYTES + MAX_RECORD_BYTES) / 8];
} UnitRecord;

typedef struct {
    uint32_t table;
    uint32_t second_table; /* that it also reads; the same if there is none */
    uint32_t id_limit;
    Packer packer;
} Stream;

typedef struct {
    Rules* rules;
    ARRAY(Stream) streams;
    uint32_t player_stream; /* the first of them, which has the header */
    Packer input;
    WordRules words;
} Schema;

/* Checks the game, which must outlive it. */
Schema* schema_create(const rtk_game* game, rtk_error* error);
void schema_destroy(Schema* schema);

/* A unit as it was at a tick in the ring. */
void stream_read(const Stream* stream, const Store* store, uint32_t id, uint32_t tick, uint32_t* words);

/* How many ids of a page had a record then; those after them were all zeros. */
uint32_t stream_page_size(const Stream* stream, const Store* store, uint32_t page, uint32_t tick);

/* The first page at or after `page` that is among its tables' changed ones, or NO_ID. */
uint32_t stream_next_changed_page(const Stream* stream, const Store* store, uint32_t page);

/* Makes an input exactly what the server will get from it. */
void input_round_trip(const Schema* schema, void* input);
