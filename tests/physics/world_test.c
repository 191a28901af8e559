/* The world's settings, its bounds, looking inside it, and the maths for games. */
#include "tests/support/checks.h"

#include <float.h>

TEST(a_load_sinks_by_the_inverse_square_of_the_contact_stiffness)
{
    rtk_world* world = new_world();
    CHANGE_WORLD(world, sleeping, false);
    CHANGE_WORLD(world, contact_damping, 1);
    add_floor(world);
    rtk_body ball = add_body(world, RTK_DYNAMIC, 0, 0.5f, rtk_circle(0.5f));
    float depths[2];
    for (int i = 0; i < 2; i++) {
        CHANGE_WORLD(world, contact_stiffness, i ? 2 : 4);
        step(world, 240);
        depths[i] = 0.5f - rtk_body_position(world, ball).y;
    }
    assert_near(depths[1] / depths[0], 4, 0.2);
    rtk_world_destroy(world);
}

TEST(an_overlap_is_pushed_out_at_the_contact_speed)
{
    rtk_world* world = new_weightless_world();
    CHANGE_WORLD(world, contact_speed, 0.5f);
    add_floor(world);
    rtk_body ball = add_body(world, RTK_DYNAMIC, 0, 0.1f, rtk_circle(0.5f));
    step(world, 24);
    assert_near(rtk_body_position(world, ball).y, 0.3, 0.02);
    rtk_world_destroy(world);
}

TEST(nothing_bounces_below_the_bounce_speed)
{
    for (int bounces = 0; bounces < 2; bounces++) {
        rtk_world* world = new_weightless_world();
        CHANGE_WORLD(world, bounce_speed, bounces ? 2.9f : 3.1f);
        add_floor(world);
        rtk_body ball = add_body(world, RTK_DYNAMIC, 0, 1, with_material(rtk_circle(0.5f), 0, 1));
        assert_true(rtk_body_set_velocity(world, ball, vec(0, -3)));
        step(world, 30);
        assert_near(rtk_body_velocity(world, ball).y, bounces ? 3 : 0, 0.05);
        rtk_world_destroy(world);
    }
}

TEST(nothing_goes_faster_than_the_maximum_speed)
{
    rtk_world* world = new_world();
    CHANGE_WORLD(world, max_speed, 5);
    rtk_body crate = add_crate(world, 0, 0);
    step(world, 60);
    float height = rtk_body_position(world, crate).y;
    step(world, 60);
    assert_near(rtk_body_position(world, crate).y, height - 5, 0.01);
    CHANGE_WORLD(world, max_speed, 4000);
    assert_true(rtk_body_set_velocity(world, crate, vec(3000, 0)));
    step(world, 60);
    assert_near(rtk_body_position(world, crate).x, 3000, 0.5);
    rtk_world_destroy(world);
}

TEST(a_body_that_leaves_the_bounds_is_disabled_with_one_event_and_can_come_back)
{
    rtk_world* world = new_world();
    CHANGE_WORLD(world, lower_bound, vec(-50, -5));
    rtk_body crate = add_crate(world, 2, 0);
    rtk_event event = await_event(world, RTK_OUT_OF_BOUNDS);
    assert_same(event.body_a, crate);
    assert_vec(event.point, 2, -5.1, 0.1);
    assert_true(rtk_body_describe(world, crate).disabled);
    assert_int_equal(count_events_over(world, RTK_OUT_OF_BOUNDS, 60), 0);
    assert_true(rtk_body_teleport(world, crate, vec(0, 50), 0) && rtk_body_set_enabled(world, crate, true));
    step(world, 30);
    assert_true(rtk_body_position(world, crate).y < 49);
    rtk_world_destroy(world);
}

TEST(bad_settings_are_refused)
{
    rtk_world* world = new_world();
    rtk_world_desc desc = rtk_world_describe(world);
    desc.gravity.y = 1;
    desc.contact_stiffness = NAN;
    assert_refused(world, rtk_world_change(world, &desc), RTK_ERROR_ARGUMENT, "contact_stiffness");
    desc = rtk_world_describe(world);
    desc.max_speed = 4001;
    assert_refused(world, rtk_world_change(world, &desc), RTK_ERROR_ARGUMENT, "max_speed");
    desc = rtk_world_describe(world);
    desc.lower_bound.x = desc.upper_bound.x + 1;
    assert_refused(world, rtk_world_change(world, &desc), RTK_ERROR_ARGUMENT, "bound");
    desc = rtk_world_describe(world);
    desc.tick_rate = 30;
    assert_refused(world, rtk_world_change(world, &desc), RTK_ERROR_ARGUMENT, "tick_rate");
    rtk_world_destroy(world);
}

static rtk_world* new_exhibit(void)
{
    rtk_world* world = new_world();
    rtk_body floor = add_floor(world);
    add_crate(world, 0, 0.5f);
    add_body(world, RTK_STATIC, 20, 20, as_sensor(rtk_circle(1)));
    assert_true(rtk_body_set_enabled(world, add_crate(world, 30, 30), false));
    step(world, 90);
    rtk_joint_desc hinge = rtk_revolute(floor, add_crate(world, 9, 9), vec(7, 9));
    rtk_joint_create(world, &hinge);
    add_body(world, RTK_DYNAMIC, -5, 0.25f, rtk_capsule(vec(-1, 0), vec(1, 0), 0.25f));
    return world;
}

static uint64_t ticking_clock(void)
{
    static uint64_t now;
    return ++now;
}

TEST(the_profile_counts_and_times_a_step)
{
    rtk_world* world = new_exhibit();
    assert_int_equal(rtk_world_profile(world).total, 0);
    rtk_world_set_clock(world, ticking_clock);
    step(world, 1);
    rtk_profile seen = rtk_world_profile(world);
    assert_true(seen.bodies == 6 && seen.shapes == 6 && seen.joints == 1);
    assert_true(
        seen.awake_bodies == 2 && seen.solved_contacts == 1 && seen.solved_joints == 1 && seen.swept_bodies == 0);
    assert_true(seen.broad_phase > 0 && seen.contacts > 0 && seen.solve > 0 && seen.move > 0);
    assert_true(seen.total
        >= seen.characters + seen.broad_phase + seen.contacts + seen.sleep + seen.solve + seen.move + seen.sensors);
    rtk_world_destroy(world);
}

typedef struct {
    uint32_t by_ink[RTK_INK_VELOCITY + 1];
    rtk_vec2 capsule_end;
} Drawing;

static void note_shape(
    void* context, const rtk_vec2* points, uint32_t count, float radius, rtk_ink ink, rtk_shape shape)
{
    Drawing* drawing = context;
    assert_false(RTK_IS_NULL(shape));
    drawing->by_ink[ink]++;
    if (count == 2 && radius == 0.25f)
        drawing->capsule_end = points[1];
}

static void note_line(void* context, rtk_vec2 from, rtk_vec2 to, rtk_ink ink)
{
    assert_true(isfinite(from.x + from.y + to.x + to.y));
    ((Drawing*)context)->by_ink[ink]++;
}

TEST(drawing_shows_everything_in_its_ink)
{
    rtk_world* world = new_exhibit();
    step(world, 2);
    Drawing drawing = { 0 };
    assert_true(rtk_world_draw(world, &(rtk_pen) { &drawing, note_shape, note_line }));
    const uint32_t* inks = drawing.by_ink;
    assert_true(inks[RTK_INK_STATIC] == 1 && inks[RTK_INK_AWAKE] == 2 && inks[RTK_INK_ASLEEP] == 1);
    assert_true(inks[RTK_INK_SENSOR] == 1 && inks[RTK_INK_DISABLED] == 1);
    assert_true(inks[RTK_INK_JOINT] > 0 && inks[RTK_INK_CONTACT] > 0 && inks[RTK_INK_VELOCITY] > 0);
    assert_vec(drawing.capsule_end, -4, 0.25, 0.01);
    assert_true(rtk_world_draw(world, &(rtk_pen) { 0 }));
    rtk_world_destroy(world);
}

TEST(exponentials_agree_with_the_c_library_and_stay_finite)
{
    for (int i = -800; i <= 800; i++) {
        float x = (float)i / 10, power = expf(x);
        assert_near(rtk_exp(x) / power, 1, 1e-6);
        assert_near(rtk_log(power), log((double)power), 1e-5);
        assert_near(rtk_pow(1.5f, x) / powf(1.5f, x), 1, 1e-5);
    }
    assert_true(rtk_exp(1000) == FLT_MAX && rtk_exp(-1000) == 0 && rtk_log(0) == -FLT_MAX && rtk_pow(-2, 0.5f) == 0);
    assert_true(
        isfinite(rtk_exp(NAN)) && isfinite(rtk_log(NAN)) && isfinite(rtk_log(INFINITY)) && isfinite(rtk_pow(2, NAN)));
    assert_near(rtk_length(vec(3, 4)), 5, 0);
    assert_vec(rtk_unit(vec(3, 4)), 0.6, 0.8, 1e-6);
    assert_vec(rtk_unit(vec(0, 0)), 0, 0, 0);
}

TEST(random_numbers_are_even_and_follow_from_their_seed)
{
    rtk_random random = { 0 }, twin = { 0 };
    uint32_t faces[6] = { 0 };
    for (int i = 0; i < 60000; i++) {
        uint32_t face = rtk_random_below(&random, 6);
        assert_int_equal(rtk_random_below(&twin, 6), face);
        faces[face]++;
    }
    for (int face = 0; face < 6; face++)
        assert_near(faces[face], 10000, 400);
    for (int i = 0; i < 1000; i++)
        assert_between(rtk_random_between(&random, -2, 3), -2, 3);
}

RUN_TESTS(CASE(a_load_sinks_by_the_inverse_square_of_the_contact_stiffness),
    CASE(an_overlap_is_pushed_out_at_the_contact_speed), CASE(nothing_bounces_below_the_bounce_speed),
    CASE(nothing_goes_faster_than_the_maximum_speed),
    CASE(a_body_that_leaves_the_bounds_is_disabled_with_one_event_and_can_come_back), CASE(bad_settings_are_refused),
    CASE(the_profile_counts_and_times_a_step), CASE(drawing_shows_everything_in_its_ink),
    CASE(exponentials_agree_with_the_c_library_and_stay_finite),
    CASE(random_numbers_are_even_and_follow_from_their_seed))
