#include "box2d/base/trig.h"

#include "box2d/base/float_mode.h"

#include <retick/base.h>

float rtk_sin(float radians)
{
    STANDARD_FLOAT_MODE;
    return rotation_from_angle(radians).sine;
}

float rtk_cos(float radians)
{
    STANDARD_FLOAT_MODE;
    return rotation_from_angle(radians).cosine;
}

float rtk_atan2(float y, float x)
{
    STANDARD_FLOAT_MODE;
    return angle_of(y, x);
}
