#include "box2d/base/float_mode.h"
#include "box2d/base/random.h"
#include "box2d/base/vec.h"

#include <float.h>
#include <math.h>
#include <retick/maths.h>

#define LN_2 0.6931471805599453

float rtk_sin(float radians)
{
    STANDARD_FLOAT_MODE;
    return FINISHED(rotation_from_angle(radians).sine);
}

float rtk_cos(float radians)
{
    STANDARD_FLOAT_MODE;
    return FINISHED(rotation_from_angle(radians).cosine);
}

float rtk_atan2(float y, float x)
{
    STANDARD_FLOAT_MODE;
    return FINISHED(angle_of(y, x));
}

/* frexp, ldexp and rint are exact, and the series between them are plain arithmetic. */
static float exponential(double x)
{
    if (!(x > -110 && x < 88.72))
        return x > 0 ? FLT_MAX : 0;
    double doublings = rint(x / LN_2), rest = x - doublings * LN_2, sum = 1;
    for (int term = 11; term > 0; term--)
        sum = 1 + sum * rest / term;
    return (float)ldexp(sum, (int)doublings);
}

static double logarithm(float positive)
{
    int doublings = 0;
    double fraction = frexp((double)min_float(positive, FLT_MAX), &doublings);
    if (fraction < 0.7071) {
        fraction *= 2;
        doublings--;
    }
    double t = (fraction - 1) / (fraction + 1), sum = 0;
    for (int power = 15; power > 0; power -= 2)
        sum = 1.0 / power + sum * t * t;
    return 2 * t * sum + doublings * LN_2;
}

float rtk_exp(float x)
{
    STANDARD_FLOAT_MODE;
    return FINISHED(exponential((double)x));
}

float rtk_log(float x)
{
    STANDARD_FLOAT_MODE;
    return FINISHED(x > 0 ? (float)logarithm(x) : -FLT_MAX);
}

float rtk_pow(float base, float exponent)
{
    STANDARD_FLOAT_MODE;
    return FINISHED(base > 0 ? exponential(logarithm(base) * (double)exponent) : 0);
}

float rtk_length(rtk_vec2 v)
{
    STANDARD_FLOAT_MODE;
    return FINISHED(vec_length(v));
}

rtk_vec2 rtk_unit(rtk_vec2 v)
{
    STANDARD_FLOAT_MODE;
    return FINISHED(vec_unit(v));
}

rtk_vec2 rtk_rotate(rtk_vec2 v, float radians)
{
    STANDARD_FLOAT_MODE;
    return FINISHED(rotate(rotation_from_angle(radians), v));
}

uint32_t rtk_random_below(rtk_random* random, uint32_t bound)
{
    return random ? random_below(random, bound) : 0;
}

float rtk_random_between(rtk_random* random, float low, float high)
{
    STANDARD_FLOAT_MODE;
    return FINISHED(random ? random_between(random, low, high) : low);
}
