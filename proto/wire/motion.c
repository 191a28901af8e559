#include "proto/wire/motion.h"

enum { AXES = 3 };

/* The shorter way round, for an angle. */
static int32_t difference(uint32_t to, uint32_t from, int axis)
{
    return (int32_t)(axis == WORD_ANGLE ? (uint32_t)widen(to - from, ANGLE_BITS, 0) : to - from);
}

/* Rounds to the nearest, by a factor in 1/65536. */
static uint32_t scaled(int32_t value, int64_t factor)
{
    return (uint32_t)((value * factor + 0x8000) >> 16);
}

static void extrapolate(const Heading* heading, uint32_t* pose)
{
    int64_t factor = heading->ticks_between ? ((int64_t)heading->ticks_since << 16) / heading->ticks_between : 0;
    for (int axis = 0; axis < AXES; axis++)
        pose[axis] = heading->near[axis] + scaled(difference(heading->near[axis], heading->far[axis], axis), factor);
}

void motion_estimate_speeds(
    const uint32_t* from, const uint32_t* to, uint32_t ticks, uint32_t tick_rate, uint32_t* speeds)
{
    /* Steps of speed for a step of pose in a second, in 1/65536. */
    static const int64_t rates[AXES] = { 4096, 4096, 6434 };
    for (int axis = 0; axis < AXES; axis++)
        speeds[axis] = ticks ? scaled(difference(to[axis], from[axis], axis), rates[axis] * tick_rate / ticks) : 0;
}

static uint32_t find_codes(const uint32_t* expected, const uint32_t* words, bool is_pose, uint32_t* codes)
{
    for (int axis = 0; axis < AXES; axis++)
        codes[axis] = zigzag((uint32_t)difference(words[axis], expected[axis], is_pose ? axis : WORD_X));
    return bit_length(codes[0] | codes[1] | codes[2]);
}

static void put_codes(Bits* bits, const uint32_t* codes, uint32_t width)
{
    for (int axis = 0; axis < AXES; axis++)
        put_bits(bits, codes[axis], width);
}

static bool get_codes(Bits* bits, const uint32_t* expected, uint32_t width, uint32_t* words)
{
    for (int axis = 0; axis < AXES && width <= 32; axis++)
        words[axis] = expected[axis] + unzigzag(get_bits(bits, width));
    return width <= 32;
}

void motion_put(
    Bits* bits, MotionContext* context, const Heading* heading, const uint32_t* pose, const uint32_t* speeds)
{
    uint32_t expected[AXES], codes[AXES];
    extrapolate(heading, expected);
    uint32_t width = find_codes(expected, pose, true, codes);
    put_number(bits, zigzag(width - context->width));
    put_codes(bits, codes, width);
    context->width = width;
    put_changes(bits, heading->near + AXES, pose + AXES, POSE_WORDS - AXES);
    if (!speeds)
        return;
    motion_estimate_speeds(heading->near, pose, heading->ticks_since, heading->tick_rate, expected);
    width = find_codes(expected, speeds, false, codes);
    put_number(bits, width);
    put_codes(bits, codes, width);
}

bool motion_get(Bits* bits, MotionContext* context, const Heading* heading, uint32_t* pose, uint32_t* speeds)
{
    uint32_t expected[AXES];
    extrapolate(heading, expected);
    context->width += unzigzag(get_number(bits));
    if (!get_codes(bits, expected, context->width, pose)
        || !get_changes(bits, heading->near + AXES, pose + AXES, POSE_WORDS - AXES))
        return false;
    pose[WORD_ANGLE] = (uint32_t)low_bits(pose[WORD_ANGLE], ANGLE_BITS);
    if (!speeds)
        return true;
    motion_estimate_speeds(heading->near, pose, heading->ticks_since, heading->tick_rate, expected);
    return get_codes(bits, expected, get_number(bits), speeds);
}
