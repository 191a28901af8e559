/* The maths functions, numbers read from text, and values small enough for a host to flush. From x = 280 on. */
#include "tests/platforms/golden/stage.h"

#include "box2d/base/bytes.h"

static const char* const NUMERALS[] = { "0.1", " -12.5e-3", "1e-41", "0x1.8p3", "3.4028234e38", "16777217",
    "1.00000005960464477539062500001" /* a hair above the midpoint of two floats */ };

static void build(rtk_world* world)
{
    place_weightless(world, "puppet", vec(290, 30), rtk_regular_polygon(5, 0.7f));
    place_weightless(world, "dust", vec(280, 30), rtk_circle(0.3f));
}

static void observe_maths(Stage* stage, float a, float b)
{
    observe(stage, rtk_sin(a));
    observe(stage, rtk_cos(a));
    observe(stage, rtk_atan2(a, b));
    observe(stage, rtk_exp(a));
    observe(stage, rtk_log(a));
    observe(stage, rtk_pow(a, b));
    observe(stage, rtk_length(vec(a, b)));
    observe_vector(stage, rtk_unit(vec(a, b)));
    observe_vector(stage, rtk_rotate(vec(a, b), b));
}

static void play(Stage* stage)
{
    rtk_world* world = stage->world;
    uint32_t tick = rtk_world_tick(world);
    rtk_random random = { tick };
    static const float scales[] = { 1e-39f, 1e-19f, 1, 7, 104, 1e6f, 1e18f };
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        float a = rtk_random_between(&random, -scales[i], scales[i]);
        observe_maths(stage, a, rtk_random_between(&random, -scales[i], scales[i]));
    }

    rtk_body puppet = rtk_body_find(world, "puppet");
    float angle = rtk_body_angle(world, puppet);
    rtk_vec2 heading = rtk_unit(vec(rtk_sin(angle), rtk_log(rtk_pow(rtk_exp(rtk_cos(angle)), 1.3f))));
    rtk_body_set_velocity(world, puppet, rtk_rotate(heading, rtk_length(position_of(world, "puppet"))));
    rtk_body_apply_angular_impulse(world, puppet, rtk_atan2(heading.x, 70));
    if (tick % 50 == 0)
        rtk_body_teleport(world, puppet, vec(290, 30), rtk_random_between(&random, -1000, 1000));

    rtk_property_set(world, rtk_of_body(puppet), "numeral", NUMERALS[tick % COUNT_OF(NUMERALS)]);
    observe(stage, rtk_property_number(world, rtk_of_body(puppet), "numeral", 0));

    rtk_body_apply_impulse(world, rtk_body_find(world, "dust"), vec(1e-40f, 0));
    rtk_vec2 drift = velocity_of(world, "dust");
    observe_vector(stage, drift);
    /* By its bits, since a host that flushes would also compare it as zero. */
    expect(stage, "the dust", "took a denormal speed", load_u32(&drift.x) - 1 < 0x7FFFFF);
}

const Exhibit NUMBERS = { build, play };
