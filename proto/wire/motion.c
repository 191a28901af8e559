#include "proto/wire/motion.h"

/* Speeds are bounded where poses are not, so a long miss in a pose says no more of them than one of this order. */
enum { MAX_SPEED_ORDER = 7 };

/* The shorter way round, for an angle. */
static inline int32_t difference(uint32_t to, uint32_t from, int axis)
{
    uint32_t spare_bits = axis == WORD_ANGLE ? 32 - ANGLE_BITS : 0;
    return (int32_t)((to - from) << spare_bits) >> spare_bits;
}

/* Rounds to the nearest, by a factor in 1/65536. */
static inline uint32_t scaled(int32_t value, uint32_t factor)
{
    return (uint32_t)(((int64_t)value * factor + 0x8000) >> 16);
}

void motion_estimate_speeds(
    const uint32_t* from, const uint32_t* to, uint32_t ticks, uint32_t tick_rate, uint32_t* speeds)
{
    /* Steps of speed for a step of pose in a second, in 1/65536. */
    static const uint32_t rates[MOTION_AXES] = { 4096, 4096, 6434 };
    for (int axis = 0; axis < MOTION_AXES; axis++)
        speeds[axis] = ticks ? scaled(difference(to[axis], from[axis], axis), rates[axis] * tick_rate / ticks) : 0;
}

/* As bit_length, without a branch that would be guessed wrong half the time. */
static inline uint32_t length_of(uint32_t code)
{
    return 63 ^ (uint32_t)__builtin_clzll(2 * (uint64_t)code + 1);
}

typedef struct {
    uint32_t word, order;
} Guess;

static inline uint32_t reach_of(const Heading* heading)
{
    return heading->ticks_between ? (heading->ticks_since << 16) / heading->ticks_between : 0;
}

/* A guess misses by more if the body is fast, if the previous body's missed, and above all if the previous axis's did.
 * A single step between the two poses is more often rounding than motion. */
static inline Guess guess_pose(const MotionContext* context, const Heading* heading, uint32_t reach, int axis)
{
    int32_t travel = difference(heading->near[axis], heading->far[axis], axis);
    uint32_t pace = zigzag((uint32_t)travel), unrest = length_of(pace) + context->lengths[axis];
    unrest += axis == WORD_X ? unrest : 2 * context->lengths[axis - 1];
    return (Guess) { heading->near[axis] + scaled(pace > zigzag(1) ? travel : 0, reach), (MAX(unrest, 2U) - 2) / 4 };
}

static inline uint32_t speed_order(const MotionContext* context, int axis)
{
    return CLAMP(context->lengths[axis], 1U, MAX_SPEED_ORDER + 1U) - 1;
}

/* Each is put_number(code >> order) and then the low bits, but all three go in one write if they can. */
static inline void put_codes(Bits* bits, const uint32_t* codes, const uint32_t* orders)
{
    uint64_t word = 0;
    uint32_t count = 0;
    for (int axis = MOTION_AXES - 1; axis >= 0; axis--) {
        uint64_t high = (uint64_t)(codes[axis] >> orders[axis]) + 1;
        uint32_t zeros = 63 ^ (uint32_t)__builtin_clzll(high);
        /* Each shifted sum brings high bits too many, which are taken off beforehand. */
        word = ((word - (high - 1)) << orders[axis]) + codes[axis];
        word = (2 * (((word - 1) << zeros) + high) + 1) << zeros;
        count += 2 * zeros + 1 + orders[axis];
    }
    if (count <= 56) {
        put_bits(bits, word, count);
        return;
    }
    for (int axis = 0; axis < MOTION_AXES; axis++) {
        put_number(bits, codes[axis] >> orders[axis]);
        put_bits(bits, codes[axis], orders[axis]);
    }
}

static uint32_t get_code(Bits* bits, uint32_t order)
{
    uint32_t high = get_number(bits);
    return high << order | get_bits(bits, order);
}

static void put_speeds(
    Bits* bits, const MotionContext* context, const Heading* heading, const uint32_t* pose, const uint32_t* speeds)
{
    uint32_t means[MOTION_AXES], codes[MOTION_AXES], orders[MOTION_AXES];
    motion_estimate_speeds(heading->near, pose, heading->ticks_since, heading->tick_rate, means);
    for (int axis = 0; axis < MOTION_AXES; axis++) {
        codes[axis] = zigzag(speeds[axis] - means[axis]);
        orders[axis] = speed_order(context, axis);
    }
    put_codes(bits, codes, orders);
}

void motion_put(
    Bits* bits, MotionContext* context, const Heading* heading, const uint32_t* pose, const uint32_t* speeds)
{
    uint32_t reach = reach_of(heading), codes[MOTION_AXES], orders[MOTION_AXES];
    for (int axis = 0; axis < MOTION_AXES; axis++) {
        Guess guess = guess_pose(context, heading, reach, axis);
        codes[axis] = zigzag((uint32_t)difference(pose[axis], guess.word, axis));
        orders[axis] = guess.order;
        context->lengths[axis] = length_of(codes[axis]);
    }
    put_codes(bits, codes, orders);
    if (speeds)
        put_speeds(bits, context, heading, pose, speeds);
}

void motion_get(Bits* bits, MotionContext* context, const Heading* heading, uint32_t* pose, uint32_t* speeds)
{
    uint32_t reach = reach_of(heading);
    for (int axis = 0; axis < MOTION_AXES; axis++) {
        Guess guess = guess_pose(context, heading, reach, axis);
        uint32_t code = get_code(bits, guess.order);
        pose[axis] = guess.word + unzigzag(code);
        context->lengths[axis] = length_of(code);
    }
    pose[WORD_ANGLE] = (uint32_t)low_bits(pose[WORD_ANGLE], ANGLE_BITS);
    if (!speeds)
        return;
    motion_estimate_speeds(heading->near, pose, heading->ticks_since, heading->tick_rate, speeds);
    for (int axis = 0; axis < MOTION_AXES; axis++)
        speeds[axis] += unzigzag(get_code(bits, speed_order(context, axis)));
}
