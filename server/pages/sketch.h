/* What can be drawn of a state. It is read by the names of tables and fields, and whatever is missing, of another type
 * or not a number is left out. Every number in it is finite. */
#pragma once

#include "proto/record/still.h"

enum { MAX_SKETCHED_BODIES = 50000, MAX_SKETCHED_PARTS = 100000, MAX_SKETCHED_POINTS = 32 };

/* A shape or a joint: a run of the sketch's points. */
typedef struct {
    uint32_t first_point, point_count;
    uint32_t next; /* the place of its body's next part, or NO_ID */
    bool is_joint;

    float radius;
    bool is_sensor, is_disabled;

    /* A joint is a part of its body b. Its points are b's anchor, any in the world, and a's anchor if it has an a. */
    uint32_t body_a;
} Part;

typedef struct {
    uint32_t id, generation, type; /* the last is an rtk_body_type */
    uint32_t player, first_part; /* or NO_ID */
    bool is_disabled, is_asleep;
    rtk_vec2 position;
    float sine, cosine;
    uint64_t look; /* a hash of all that is shown of it but its pose */
} Figure;

/* A zeroed one is empty. */
typedef struct {
    ARRAY(Figure) figures; /* in order of id */
    ARRAY(Part) parts;
    ARRAY(rtk_vec2) points;
    char level[64];
    uint32_t left_out; /* bodies and parts that are past the limits, or have no place or form */
} Sketch;

/* Replaces what it held. */
void sketch_read(Sketch* sketch, const Still* still);
void sketch_free(Sketch* sketch);

/* NULL if it has none. */
Figure* sketch_find(const Sketch* sketch, uint32_t body);
