/* Maths and random numbers that give the same bits on every machine. Use these in game code, since the C library's
 * differ between platforms. Its sqrtf, fabsf, floorf, ceilf and fmodf are exact, and so are safe. */
#ifndef RETICK_MATHS_H
#define RETICK_MATHS_H

#include <retick/base.h>

/* Angles beyond a billion radians, and NaN, count as zero. */
RTK_API float rtk_sin(float radians);
RTK_API float rtk_cos(float radians);
RTK_API float rtk_atan2(float y, float x);

/* These never give NaN or infinity: what would be too large is FLT_MAX, and the log or power of what is not positive
 * is -FLT_MAX or zero. */
RTK_API float rtk_exp(float x);
RTK_API float rtk_log(float x);
RTK_API float rtk_pow(float base, float exponent);

/* A vector's length, its direction, and the vector turned counter-clockwise. */
RTK_API float rtk_length(rtk_vec2 v);
RTK_API rtk_vec2 rtk_unit(rtk_vec2 v); /* zero stays zero */
RTK_API rtk_vec2 rtk_rotate(rtk_vec2 v, float radians);

/* Sums, differences, multiples and products of vectors. */
static inline rtk_vec2 rtk_add(rtk_vec2 a, rtk_vec2 b)
{
    rtk_vec2 sum = { a.x + b.x, a.y + b.y };
    return sum;
}
static inline rtk_vec2 rtk_sub(rtk_vec2 a, rtk_vec2 b)
{
    rtk_vec2 difference = { a.x - b.x, a.y - b.y };
    return difference;
}
static inline rtk_vec2 rtk_scale(rtk_vec2 v, float factor)
{
    rtk_vec2 scaled = { v.x * factor, v.y * factor };
    return scaled;
}
static inline float rtk_dot(rtk_vec2 a, rtk_vec2 b)
{
    return a.x * b.x + a.y * b.y;
}
static inline float rtk_cross(rtk_vec2 a, rtk_vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

/* The vector of that length, at that angle from the x axis. */
static inline rtk_vec2 rtk_polar(float radians, float length)
{
    rtk_vec2 along_x = { length, 0 };
    return rtk_rotate(along_x, radians);
}

/* In place of fminf and fmaxf, which differ between platforms in the sign of a zero. */
static inline float rtk_min(float a, float b)
{
    return a < b ? a : b;
}
static inline float rtk_max(float a, float b)
{
    return a > b ? a : b;
}
static inline float rtk_clamp(float value, float low, float high)
{
    return rtk_min(rtk_max(value, low), high);
}

/* -1 or 1, or 0 within the dead zone. */
static inline float rtk_sign(float value, float dead_zone)
{
    return value > dead_zone ? 1.0f : value < -dead_zone ? -1.0f : 0.0f;
}

/* A sequence of a game's own, to keep in its data as one RTK_U64. Any value is a seed. Not for secrets. */
typedef struct rtk_random {
    uint64_t state;
} rtk_random;

/* From 0 to one less than the bound, and from `low` up to `high`. Each moves the sequence on. */
RTK_API uint32_t rtk_random_below(rtk_random* random, uint32_t bound);
RTK_API float rtk_random_between(rtk_random* random, float low, float high);

#endif
