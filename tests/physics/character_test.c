/* The character controller. The hero is a capsule 2 m tall and 1 m wide. */
#include "tests/support/checks.h"

static const float SKIN = 0.01f;

static rtk_body add_character(rtk_world* world, float x, float y, rtk_shape_desc shape)
{
    rtk_body body = add_body(world, RTK_KINEMATIC, x, y, shape);
    rtk_character_desc desc = rtk_character_defaults();
    assert_true(rtk_character_change(world, body, &desc));
    return body;
}

static rtk_body add_hero(rtk_world* world, float x, float feet)
{
    return add_character(world, x, feet + 1 + SKIN, rtk_capsule(vec(0, -0.5f), vec(0, 0.5f), 0.5f));
}

/* It rises from the origin to the right. */
static void add_ramp(rtk_world* world, float angle)
{
    add_body(world, RTK_STATIC, 0, 0, rtk_offset(shifted(rtk_box(40, 1), 20, -0.5f), vec(0, 0), angle));
}

/* As a game would, adding gravity. Returns how many ticks it spent off the floor. */
static uint32_t walk(rtk_world* world, rtk_body hero, float speed, uint32_t ticks)
{
    uint32_t in_air = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        assert_true(rtk_character_set_velocity(
            world, hero, vec(speed, rtk_character_read(world, hero).velocity.y - 10.0f / 60)));
        step(world, 1);
        in_air += !rtk_character_read(world, hero).on_floor;
    }
    return in_air;
}

static void jump(rtk_world* world, rtk_body hero, float speed)
{
    assert_true(rtk_character_set_velocity(world, hero, vec(0, speed)));
}

TEST(it_lands_a_skin_above_the_floor_whatever_its_shape)
{
    const rtk_shape_desc shapes[] = { rtk_capsule(vec(0, -0.5f), vec(0, 0.5f), 0.5f), rtk_box(1, 2), rtk_circle(1),
        rtk_box(3, 2) };
    for (int i = 0; i < 4; i++) {
        rtk_world* world = new_world();
        rtk_body floor = add_floor(world), hero = add_character(world, 0, 6, shapes[i]);
        CHANGE(character, world, hero, skin, 0.05f);
        assert_near(walk(world, hero, 0, 120), 59, 1);
        rtk_character seen = rtk_character_read(world, hero);
        assert_vec(rtk_body_position(world, hero), 0, 1.05, 0.005);
        assert_true(seen.on_floor && !seen.on_wall && !seen.on_ceiling && RTK_SAME(seen.floor, floor));
        assert_vec(seen.floor_normal, 0, 1, 1e-4);
        assert_vec(seen.velocity, 0, 0, 1e-4);
        rtk_world_destroy(world);
    }
}

TEST(it_crosses_seams_at_full_speed_and_stops_at_a_wall)
{
    rtk_world* world = new_world();
    for (int i = 0; i < 12; i++)
        add_body(world, RTK_STATIC, (float)i, -0.5f, rtk_box(1, 1));
    add_body(world, RTK_STATIC, 10, 0, rtk_segment(vec(0, 0), vec(0, 9)));
    rtk_body hero = add_hero(world, 0, 0);
    for (int tick = 0; tick < 120; tick++) {
        assert_int_equal(walk(world, hero, 4, 1), 0);
        assert_vec(rtk_character_read(world, hero).real_velocity, 4, 0, 0.05);
        assert_false(rtk_character_read(world, hero).on_wall);
    }
    assert_int_equal(walk(world, hero, 300, 5), 0);
    assert_vec(rtk_body_position(world, hero), 9.5f - SKIN, 1 + SKIN, 0.005);
    assert_true(rtk_character_read(world, hero).on_wall);
    assert_vec(rtk_character_read(world, hero).real_velocity, 0, 0, 0.01);
    jump(world, hero, 6);
    walk(world, hero, 4, 36);
    assert_near(rtk_body_position(world, hero).y, 1 + 1.8, 0.06);
    rtk_world_destroy(world);
}

TEST(no_seam_launches_it_at_any_speed)
{
    rtk_world* world = new_world();
    for (int i = 0; i < 200; i++)
        add_body(world, RTK_STATIC, (float)(i * 7 % 200), -0.5f, rtk_box(1, 1));
    for (int speed = 5; speed < 180; speed += 13) {
        rtk_body hero = add_hero(world, 0, 0);
        assert_int_equal(walk(world, hero, (float)speed, 60), 0);
        assert_vec(rtk_body_position(world, hero), speed, 1 + SKIN, 0.002);
        assert_true(rtk_body_destroy(world, hero));
    }
    rtk_world_destroy(world);
}

TEST(it_climbs_and_stands_on_a_slope_only_below_its_limit)
{
    for (int is_steep = 0; is_steep < 2; is_steep++) {
        rtk_world* world = new_world();
        add_floor(world);
        add_ramp(world, 0.6f);
        rtk_body hero = add_hero(world, -2, 0);
        CHANGE(character, world, hero, max_slope, is_steep ? 0.55f : 0.65f);
        assert_int_equal(walk(world, hero, 3, 180), 0);
        rtk_vec2 reached = rtk_body_position(world, hero);
        assert_int_equal(rtk_character_read(world, hero).on_wall, is_steep);
        assert_between(reached.y, is_steep ? 1 : 3, is_steep ? 1.03 : 6.1);
        assert_int_equal(walk(world, hero, 0, 60), 0);
        assert_vec(rtk_body_position(world, hero), reached.x, reached.y, 0.01);
        assert_near(rtk_character_read(world, hero).floor_normal.x, is_steep ? 0 : -sin(0.6), 1e-3);
        rtk_world_destroy(world);
    }
}

TEST(it_slides_down_what_is_too_steep)
{
    rtk_world* world = new_world();
    add_floor(world);
    add_ramp(world, 1.1f);
    rtk_body hero = add_hero(world, 2, 5);
    assert_int_equal(walk(world, hero, 0, 45), 45);
    assert_near(vec_length(rtk_character_read(world, hero).real_velocity), 7.5 * sin(1.1), 0.05);
    assert_true(rtk_character_read(world, hero).on_wall);
    walk(world, hero, 0, 180);
    assert_near(rtk_body_position(world, hero).y, 1 + SKIN, 0.005);
    rtk_world_destroy(world);
}

TEST(it_gathers_no_speed_while_wedged_between_steep_slopes)
{
    rtk_world* world = new_world();
    add_ramp(world, 1.1f);
    add_body(world, RTK_STATIC, 0, 0, rtk_segment(vec(0, 0), vec(-4, 8)));
    rtk_body hero = add_hero(world, 0.2f, 3);
    walk(world, hero, 0, 300);
    assert_vec(rtk_character_read(world, hero).velocity, 0, 0, 0.5);
    rtk_world_destroy(world);
}

TEST(snapping_keeps_it_on_a_descent_but_lets_it_jump)
{
    for (int snaps = 0; snaps < 2; snaps++) {
        rtk_world* world = new_world();
        add_ramp(world, 0.5f);
        rtk_body hero = add_hero(world, 30, 17);
        CHANGE(character, world, hero, snap_length, snaps ? 0.3f : 0);
        walk(world, hero, 0, 60);
        assert_int_equal(walk(world, hero, -6, 120) == 0, snaps);
        walk(world, hero, 0, 90);
        jump(world, hero, 4);
        assert_near(walk(world, hero, 0, 60), 47, 2);
        rtk_world_destroy(world);
    }
}

TEST(a_sloping_ceiling_deflects_a_jump_or_ends_it)
{
    for (int slides = 0; slides < 2; slides++) {
        rtk_world* world = new_world();
        add_body(world, RTK_STATIC, 0, 3, rtk_offset(rtk_segment(vec(-9, 0), vec(9, 0)), vec(0, 0), 0.5f));
        rtk_body hero = add_hero(world, 0, 0);
        CHANGE(character, world, hero, slides_on_ceiling, slides);
        jump(world, hero, 6);
        for (int tick = 0; tick < 30 && !rtk_character_read(world, hero).on_ceiling; tick++)
            step(world, 1);
        rtk_character seen = rtk_character_read(world, hero);
        assert_true(seen.on_ceiling && !seen.on_floor && !seen.on_wall);
        assert_near(seen.velocity.y, slides ? 6 * sin(0.5) * sin(0.5) : 0, 0.01);
        rtk_world_destroy(world);
    }
}

TEST(it_rides_a_moving_platform)
{
    const rtk_vec2 velocities[] = { { 2, 0 }, { 0, 3 }, { -1, -3 } };
    for (int i = 0; i < 3; i++) {
        rtk_world* world = new_world();
        rtk_body hero = add_hero(world, 0, 0), lift = add_body(world, RTK_KINEMATIC, 0, -0.5f, rtk_box(4, 1));
        walk(world, hero, 0, 60);
        assert_true(rtk_body_set_velocity(world, lift, velocities[i]));
        assert_int_equal(walk(world, hero, 0, 60), 0);
        assert_vec(rtk_body_position(world, hero), velocities[i].x, velocities[i].y + 1 + SKIN, 0.01);
        assert_vec(rtk_character_read(world, hero).real_velocity, velocities[i].x, velocities[i].y, 0.01);
        rtk_world_destroy(world);
    }
}

TEST(it_passes_a_one_way_ledge_from_below_and_the_side_and_lands_on_top)
{
    rtk_world* world = new_world();
    add_floor(world);
    rtk_shape_desc ledge = rtk_box(2, 0.2f);
    ledge.one_way = vec(0, 1);
    add_body(world, RTK_STATIC, 0, 1.4f, ledge);
    rtk_body hero = add_hero(world, -3, 0);
    walk(world, hero, 3, 60);
    assert_vec(rtk_body_position(world, hero), 0, 1 + SKIN, 0.005);
    jump(world, hero, 5);
    walk(world, hero, 0, 120);
    assert_near(rtk_body_position(world, hero).y, 1 + SKIN, 0.005);
    jump(world, hero, 7);
    walk(world, hero, 0, 120);
    assert_near(rtk_body_position(world, hero).y, 2.5f + SKIN, 0.005);
    rtk_world_destroy(world);
}

TEST(sensors_and_layers_outside_its_mask_do_not_block_it_and_up_may_be_any_way)
{
    rtk_world* world = new_world();
    rtk_body hero = add_character(world, 0, 0, rtk_circle(0.5f));
    add_body(world, RTK_STATIC, 2, 0, as_sensor(rtk_box(1, 9)));
    CHANGE(shape, world, shape_of(world, add_body(world, RTK_STATIC, 4, 0, rtk_box(1, 9))), layer, 1);
    add_body(world, RTK_STATIC, 6, 0, rtk_box(1, 9));
    CHANGE(character, world, hero, mask, 1);
    CHANGE(character, world, hero, up, vec(-1, 0));
    assert_true(rtk_character_set_velocity(world, hero, vec(6, 0)));
    assert_int_equal(count_events_over(world, RTK_SENSOR_ENTER, 60), 1);
    assert_vec(rtk_body_position(world, hero), 5 - SKIN, 0, 0.005);
    assert_true(rtk_character_read(world, hero).on_floor);
    rtk_world_destroy(world);
}

TEST(it_gets_out_of_what_it_starts_in_and_falls_when_its_floor_goes)
{
    rtk_world* world = new_world();
    rtk_body floor = add_floor(world), hero = add_hero(world, 0, -0.3f);
    walk(world, hero, 0, 90);
    assert_vec(rtk_body_position(world, hero), 0, 1 + SKIN, 0.005);
    assert_true(rtk_body_destroy(world, floor));
    assert_int_equal(walk(world, hero, 0, 60), 60);
    assert_near(rtk_character_read(world, hero).real_velocity.y, -10, 0.01);
    rtk_world_destroy(world);
}

TEST(bad_settings_and_bodies_with_no_controller_are_refused)
{
    rtk_world* world = new_world();
    rtk_body hero = add_hero(world, 0, 0);
    rtk_character_desc desc = rtk_character_defaults();
    desc.up = vec(0, 0);
    assert_refused(world, rtk_character_change(world, hero, &desc), RTK_ERROR_ARGUMENT, "up");
    desc = rtk_character_defaults();
    desc.skin = NAN;
    assert_refused(world, rtk_character_change(world, hero, &desc), RTK_ERROR_ARGUMENT, "skin");
    assert_refused(world, rtk_character_set_velocity(world, hero, vec(NAN, 0)), RTK_ERROR_ARGUMENT, "velocity");
    assert_true(rtk_character_change(world, hero, NULL));
    assert_false(rtk_character_set_velocity(world, hero, vec(1, 0)));
    assert_contains(rtk_world_error(world)->message, "not a character");
    assert_true(rtk_body_destroy(world, hero));
    assert_refused(world, rtk_character_set_velocity(world, hero, vec(1, 0)), RTK_ERROR_HANDLE, "body");
    rtk_world_destroy(world);
}

TEST(a_disabled_character_has_no_ground)
{
    rtk_world* world = new_world();
    add_floor(world);
    rtk_body hero = add_hero(world, 0, 0);
    walk(world, hero, 0, 5);
    assert_true(rtk_body_is_grounded(world, hero));
    assert_true(rtk_body_set_enabled(world, hero, false));
    assert_false(rtk_body_is_grounded(world, hero));
    rtk_world_destroy(world);
}

RUN_TESTS(CASE(it_lands_a_skin_above_the_floor_whatever_its_shape),
    CASE(it_crosses_seams_at_full_speed_and_stops_at_a_wall), CASE(no_seam_launches_it_at_any_speed),
    CASE(it_climbs_and_stands_on_a_slope_only_below_its_limit), CASE(it_slides_down_what_is_too_steep),
    CASE(it_gathers_no_speed_while_wedged_between_steep_slopes), CASE(snapping_keeps_it_on_a_descent_but_lets_it_jump),
    CASE(a_sloping_ceiling_deflects_a_jump_or_ends_it), CASE(it_rides_a_moving_platform),
    CASE(it_passes_a_one_way_ledge_from_below_and_the_side_and_lands_on_top),
    CASE(sensors_and_layers_outside_its_mask_do_not_block_it_and_up_may_be_any_way),
    CASE(it_gets_out_of_what_it_starts_in_and_falls_when_its_floor_goes),
    CASE(bad_settings_and_bodies_with_no_controller_are_refused), CASE(a_disabled_character_has_no_ground))
