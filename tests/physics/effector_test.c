/* Regions that push. A body is found inside after one step, and pushed from the next. */
#include "tests/support/checks.h"

/* 100 m each way, with its top at `top`. */
static rtk_shape add_region(rtk_world* world, float top, rtk_effector effector)
{
    rtk_shape_desc region = as_sensor(rtk_box(100, 100));
    region.effector = effector;
    return shape_of(world, add_body(world, RTK_STATIC, 0, top - 50, region));
}

static rtk_effector water(float density, float drag)
{
    return (
        rtk_effector) { .kind = RTK_BUOYANCY_EFFECTOR, .density = density, .linear_drag = drag, .angular_drag = drag };
}

TEST(wind_pushes_each_body_inside_once_and_no_other)
{
    rtk_world* world = new_weightless_world();
    rtk_shape wind =
        add_region(world, 50, (rtk_effector) { .kind = RTK_AREA_EFFECTOR, .force = { 4, 0 }, .torque = 1 });
    CHANGE(shape, world, wind, mask, 1);
    rtk_body twice = add_crate(world, 0, 0), outside = add_crate(world, 0, 60), masked = add_crate(world, 0, 9);
    rtk_shape_desc second = rtk_box(1, 1);
    rtk_shape_create(world, twice, &second);
    CHANGE(shape, world, shape_of(world, masked), layer, 1);
    step(world, 61);
    assert_vec(rtk_body_velocity(world, twice), 2, 0, 1e-3);
    assert_near(rtk_body_spin(world, twice), 3, 1e-3);
    assert_vec(rtk_body_velocity(world, outside), 0, 0, 0);
    assert_vec(rtk_body_velocity(world, masked), 0, 0, 0);
    rtk_world_destroy(world);
}

TEST(a_new_or_changed_effector_wakes_what_is_in_it)
{
    rtk_world* world = new_world();
    add_floor(world);
    rtk_body crate = add_crate(world, 0, 0.5f);
    step(world, 90);
    rtk_shape wind = add_region(world, 50, (rtk_effector) { .kind = RTK_AREA_EFFECTOR, .force = { 1, 0 } });
    step(world, 2);
    assert_false(rtk_body_is_asleep(world, crate));
    step(world, 90);
    assert_true(rtk_body_is_asleep(world, crate));
    CHANGE(shape, world, wind, effector.force, vec(0, 15));
    step(world, 60);
    assert_near(rtk_body_velocity(world, crate).y, 5, 0.1);
    rtk_world_destroy(world);
}

TEST(a_point_effector_holds_a_circular_orbit)
{
    rtk_world* world = new_weightless_world();
    add_region(world, 50, (rtk_effector) { .kind = RTK_POINT_EFFECTOR, .strength = -20 });
    rtk_body moon = add_crate(world, 5, 0);
    step(world, 1);
    assert_true(rtk_body_set_velocity(world, moon, vec(0, 2)));
    /* v^2 / r = 20 / r^2, and half a turn takes pi r / v. */
    step(world, 471);
    assert_vec(rtk_body_position(world, moon), -5, 0, 0.1);
    rtk_world_destroy(world);
}

TEST(a_point_effector_is_bounded_near_its_centre)
{
    rtk_world* world = new_weightless_world();
    add_region(world, 50, (rtk_effector) { .kind = RTK_POINT_EFFECTOR, .strength = 240, .min_distance = 2 });
    rtk_body near = add_crate(world, 0, 1.5f), centred = add_crate(world, 0, 0);
    step(world, 2);
    assert_vec(rtk_body_velocity(world, near), 0, 1, 1e-4);
    assert_vec(rtk_body_velocity(world, centred), 0, 0, 0);
    rtk_world_destroy(world);
}

TEST(a_body_floats_as_deep_as_archimedes_says)
{
    const rtk_shape_desc shapes[] = { rtk_box(4, 1), rtk_circle(1), rtk_capsule(vec(-1, 0), vec(1, 0), 0.5f),
        rtk_rounded_box(4, 1, 0.3f), rtk_circle(1) };
    /* The last is under by a segment of 120 degrees. */
    const float densities[] = { 4, 2, 2, 2, 5.115f }, heights[] = { 0.25f, 0, 0, 0, 0.5f };
    for (int i = 0; i < 5; i++) {
        rtk_world* world = new_world();
        add_region(world, 0, water(densities[i], 3));
        rtk_body body = add_body(world, RTK_DYNAMIC, 0, 1, shapes[i]);
        assert_true(rtk_body_teleport(world, body, vec(0, 1), 0.3f));
        step(world, 600);
        assert_near(rtk_body_position(world, body).y, heights[i], 0.015);
        if (shapes[i].kind != RTK_CIRCLE)
            assert_near(rtk_body_angle(world, body), 0, 0.02);
        rtk_world_destroy(world);
    }
}

TEST(a_stone_sinks_at_its_terminal_speed_and_drag_is_exponential)
{
    rtk_world* world = new_world();
    add_region(world, 0, water(1, 2));
    rtk_body stone = add_crate(world, 0, -5), neutral = add_crate(world, 9, -5);
    CHANGE(shape, world, shape_of(world, stone), density, 2);
    step(world, 1);
    assert_true(rtk_body_set_velocity(world, neutral, vec(3, 0)) && rtk_body_set_spin(world, neutral, 3));
    step(world, 60);
    assert_vec(rtk_body_velocity(world, neutral), 3 * exp(-2), 0, 0.02);
    assert_near(rtk_body_spin(world, neutral), 3 * exp(-2), 0.02);
    step(world, 360);
    assert_near(rtk_body_velocity(world, stone).y, -5, 0.15);
    rtk_world_destroy(world);
}

TEST(thick_fluid_does_not_throw_a_light_body_about)
{
    rtk_world* world = new_weightless_world();
    add_region(world, 50, water(1000, 100));
    rtk_body cork = add_crate(world, 0, 0);
    assert_true(rtk_body_set_velocity(world, cork, vec(3, 0)) && rtk_body_set_spin(world, cork, 3));
    step(world, 10);
    assert_vec(rtk_body_velocity(world, cork), 0, 0, 1e-3);
    assert_near(rtk_body_spin(world, cork), 0, 1e-3);
    rtk_world_destroy(world);
}

TEST(a_conveyor_brings_a_body_to_its_speed_along_it_only)
{
    rtk_world* world = new_weightless_world();
    add_region(world, 50, (rtk_effector) { .kind = RTK_SURFACE_EFFECTOR, .velocity = { 3, 0 }, .strength = 2 });
    rtk_body crate = add_crate(world, 0, 0);
    assert_true(rtk_body_set_velocity(world, crate, vec(0, 1)));
    step(world, 61);
    assert_vec(rtk_body_velocity(world, crate), 2, 1, 1e-3);
    step(world, 60);
    assert_vec(rtk_body_velocity(world, crate), 3, 1, 1e-3);
    rtk_world_destroy(world);
}

TEST(bad_effectors_are_refused)
{
    rtk_world* world = new_world();
    rtk_shape pool = add_region(world, 0, water(1, 1));
    rtk_shape_desc desc = rtk_shape_describe(world, pool);
    desc.sensor = false;
    assert_refused(world, rtk_shape_change(world, pool, &desc), RTK_ERROR_ARGUMENT, "sensor");
    desc.sensor = true;
    desc.effector.linear_drag = NAN;
    assert_refused(world, rtk_shape_change(world, pool, &desc), RTK_ERROR_ARGUMENT, "linear_drag");
    desc.effector = (rtk_effector) { .kind = 9 };
    assert_refused(world, rtk_shape_change(world, pool, &desc), RTK_ERROR_ARGUMENT, "kind");
    rtk_world_destroy(world);
}

TEST(a_rising_tide_lifts_what_sleeps_afloat)
{
    for (int teleports = 0; teleports < 2; teleports++) {
        rtk_world* world = new_world();
        rtk_shape_desc region = as_sensor(rtk_box(20, 10));
        region.effector = water(2, 5);
        rtk_body sea = add_body(world, RTK_KINEMATIC, 0, -5, region), crate = add_crate(world, 0, 0);
        step(world, 400);
        assert_true(rtk_body_is_asleep(world, crate));
        if (teleports)
            rtk_body_teleport(world, sea, vec(0, -2), 0);
        else
            rtk_body_set_velocity(world, sea, vec(0, 1));
        step(world, 180);
        assert_near(rtk_body_position(world, crate).y, 3, 0.5);
        rtk_world_destroy(world);
    }
}

RUN_TESTS(CASE(wind_pushes_each_body_inside_once_and_no_other), CASE(a_new_or_changed_effector_wakes_what_is_in_it),
    CASE(a_point_effector_holds_a_circular_orbit), CASE(a_point_effector_is_bounded_near_its_centre),
    CASE(a_body_floats_as_deep_as_archimedes_says), CASE(a_stone_sinks_at_its_terminal_speed_and_drag_is_exponential),
    CASE(thick_fluid_does_not_throw_a_light_body_about), CASE(a_conveyor_brings_a_body_to_its_speed_along_it_only),
    CASE(bad_effectors_are_refused), CASE(a_rising_tide_lifts_what_sleeps_afloat))
