/* A body's motion on the wire: how far its pose is from where two acknowledged poses were heading, and, if the client
 * may predict it, its speeds. Most of a state message is these. */
#pragma once

#include "proto/wire/schema.h"

/* A pose's first words. The rest seldom change, and are not told here. */
enum { MOTION_AXES = WORD_ANGLE + 1 };

/* Two poses that the client has. The second may be the first. */
typedef struct {
    const uint32_t *near, *far;
    uint32_t ticks_since; /* from the near one to the message's, up to the tick rate; 0 if they give no heading */
    uint32_t ticks_between;
    uint32_t tick_rate;
} Heading;

/* What one motion leaves for the next: neighbours in id tend to be as restless as each other. */
typedef struct {
    uint32_t lengths[MOTION_AXES]; /* in bits, of the latest code of each axis */
} MotionContext;

/* `speeds` may be NULL. Any bits make a motion, so a reader need only ask whether they overran. */
void motion_put(
    Bits* bits, MotionContext* context, const Heading* heading, const uint32_t* pose, const uint32_t* speeds);
void motion_get(Bits* bits, MotionContext* context, const Heading* heading, uint32_t* pose, uint32_t* speeds);

/* The mean speeds that take a body from one pose to the other, as words. */
void motion_estimate_speeds(
    const uint32_t* from, const uint32_t* to, uint32_t ticks, uint32_t tick_rate, uint32_t* speeds);
