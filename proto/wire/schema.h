/* What a thin client is sent. The state is divided into streams, one for each table or part of one, and a stream into
 * units, one for each id. A unit is the smallest thing that is sent, acknowledged and corrected. */
#pragma once

#include "box2d/state/layout.h"
#include "proto/game/input.h"
#include "proto/wire/packer.h"

/* In this order a client can apply them: nothing refers to what comes later. The game's streams follow. */
enum { SETTINGS_STREAM, BODY_STREAM, MOTION_STREAM, NAME_STREAM, SHAPE_STREAM, JOINT_STREAM };

typedef struct {
    Motion motion;
    uint32_t generation; /* its body's, since the two may arrive apart */
    uint8_t teleports; /* likewise */
    bool asleep;
} MotionUnit;

/* The speeds are sent only for what a client may predict, and are no part of a baseline. */
enum {
    WORD_X,
    WORD_Y,
    WORD_ANGLE,
    WORD_GENERATION,
    WORD_TELEPORTS,
    WORD_ASLEEP,
    POSE_WORDS,
    WORD_VX = POSE_WORDS,
    WORD_VY,
    WORD_SPIN,
    MOTION_WORDS
};

enum { ANGLE_BITS = 12 };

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
    uint64_t bytes[(sizeof(MatchHeader) + MAX_RECORD_BYTES) / 8];
} UnitRecord;

typedef struct {
    uint32_t table;
    uint32_t id_limit;
    Audience audience;
    uint32_t kept_words; /* in each version */
    Packer packer;
} Stream;

typedef struct {
    uint32_t stream, id;
} Unit;

typedef struct {
    Rules* rules;
    ARRAY(Stream) streams;
    /* A table's streams run from its first, which has any header, up to the next table's. */
    uint32_t first_streams[MAX_TABLES + 1];
    Packer input, notices[NOTICE_KIND_COUNT];
    ARRAY(Packer) events;
    Input neutral_input; /* what zeros come to */
    WordRules words;
} Schema;

/* Checks the game, which must outlive it. */
Schema* schema_create(const rtk_game* game, rtk_error* error);
void schema_destroy(Schema* schema);

/* A unit as it was at a tick in the ring. */
void stream_read(const Stream* stream, const Store* store, uint32_t id, uint32_t tick, uint32_t* words);

/* Each makes its argument valid, and such that it crosses the wire unchanged. */
void input_settle(const Schema* schema, void* input);
void notice_settle(const Schema* schema, NoticeKind kind, void* data);
