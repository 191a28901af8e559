/* Trigonometry from plain arithmetic, which IEEE 754 makes the same everywhere. It works in doubles so that short
 * Taylor series are right to the last bit of a float, or the one beside it. Also compiled as C++, for Box2D. */
#pragma once

#include <stdint.h>

/* In the order of Box2D's b2Rot. */
typedef struct {
    float sine, cosine;
} Rotation;

typedef double SineAndCosine __attribute__((vector_size(16)));

/* Box2D asks for the sine and the cosine apart, and only inlining lets the two share their work. Joints spend half of
 * their time here, so the two series run side by side. */
static inline __attribute__((always_inline)) Rotation rotation_from_angle(float radians)
{
    static const SineAndCosine terms[4] = { { -1.0 / 6, 1.0 / 24 }, { 1.0 / 120, -1.0 / 720 },
        { -1.0 / 5040, 1.0 / 40320 }, { 1.0 / 362880, -1.0 / 3628800 } };
    /* By quadrant: how much of each series goes to its own result, and how much to the other. */
    static const SineAndCosine own[4] = { { 1, 1 }, { 0, 0 }, { -1, -1 }, { 0, 0 } },
                               other[4] = { { 0, 0 }, { 1, -1 }, { 0, 0 }, { -1, 1 } };
    const double quarter_turn = 1.5707963267948966, round_to_integer = 6755399441055744.0;
    if (__builtin_expect(!(__builtin_fabsf(radians) < 1e9f), 0)) {
        Rotation none = { 0, 1 };
        return none;
    }
    const double angle = (double)radians;
    double quarters = (angle * (1 / quarter_turn) + round_to_integer) - round_to_integer;
    double x = angle - quarters * quarter_turn, x2 = x * x, x4 = x2 * x2;
    const SineAndCosine first = { x, 1 - x2 * 0.5 }, power = { x * x2, x4 };
    const SineAndCosine series = first + power * ((terms[0] + x2 * terms[1]) + x4 * (terms[2] + x2 * terms[3]));
    const uint32_t quadrant = (uint32_t)(int32_t)quarters & 3;
    const SineAndCosine turned =
        series * own[quadrant] + __builtin_shufflevector(series, series, 1, 0) * other[quadrant];
    Rotation rotation = { (float)turned[0] + 0.0f, (float)turned[1] + 0.0f };
    return rotation;
}

static inline float angle_of(float y, float x)
{
    const double pi = 3.141592653589793, tan_sixteenth_turn = 0.41421356237309503;
    double across = (double)(x < 0 ? -x : x), up = (double)(y < 0 ? -y : y);
    double small = across < up ? across : up, large = across < up ? up : across;
    if (!(large > 0 && small < 1e39))
        return 0;
    int is_shifted = small > large * tan_sixteenth_turn;
    double t = is_shifted ? (small - large) / (small + large) : small / large, t2 = t * t, t4 = t2 * t2;
    double even = 1 + t4 * (1.0 / 5 + t4 * (1.0 / 9 + t4 * (1.0 / 13 + t4 * (1.0 / 17))));
    double odd = 1.0 / 3 + t4 * (1.0 / 7 + t4 * (1.0 / 11 + t4 * (1.0 / 15 + t4 * (1.0 / 19))));
    double angle = t * (even - t2 * odd) + (is_shifted ? pi / 4 : 0);
    angle = across < up ? pi / 2 - angle : angle;
    angle = x < 0 ? pi - angle : angle;
    return (float)(y < 0 ? -angle : angle);
}
