/* The cases in which contact solvers go wrong: stacks, heavy loads, seams, thin things and speed. */
#include "box2d/base/random.h"
#include "tests/support/worlds.h"

static uint32_t count_awake(rtk_world* world)
{
    uint32_t awake = 0;
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);)
        awake += rtk_body_describe(world, body).type != RTK_STATIC && !rtk_body_is_asleep(world, body);
    return awake;
}

TEST(a_pyramid_30_wide_stands_and_falls_asleep)
{
    rtk_world* world = new_world();
    add_floor(world);
    rtk_body top = { 0 };
    for (int row = 0; row < 30; row++)
        for (int column = 0; column < 30 - row; column++)
            top = add_crate(world, (float)column + 0.5f * (float)(row - 29), 0.5f + (float)row);
    step(world, 300);
    assert_int_equal(count_awake(world), 0);
    assert_near(rtk_body_position(world, top).x, 0, 0.02);
    assert_near(rtk_body_position(world, top).y, 29.5, 0.1);
    rtk_world_destroy(world);
}

TEST(a_plank_carries_200_crates)
{
    rtk_world* world = new_world();
    add_floor(world);
    rtk_body plank = add_body(world, RTK_DYNAMIC, 0, 0.25f, rtk_box(130, 0.5f)), crates[200];
    for (int i = 0; i < 200; i++)
        crates[i] = add_body(world, RTK_DYNAMIC, 0.6f * (float)(i - 100), 0.75f, rtk_box(0.5f, 0.5f));
    step(world, 180);
    assert_int_equal(count_awake(world), 0);
    assert_near(rtk_body_position(world, plank).y, 0.25, 0.003);
    for (int i = 0; i < 200; i++) {
        assert_near(rtk_body_position(world, crates[i]).x, 0.6f * (float)(i - 100), 0.003);
        assert_near(rtk_body_position(world, crates[i]).y, 0.75, 0.003);
    }
    rtk_world_destroy(world);
}

static void expect_smooth_crossing(rtk_shape_desc shape, float start, float speed, float tolerance)
{
    rtk_world* world = new_world();
    for (int tile = -2; tile < 70; tile++)
        add_body(world, RTK_STATIC, (float)tile, -0.5f, with_material(rtk_box(1, 1), 0, 0));
    rtk_body body = add_body(world, RTK_DYNAMIC, start, 0.5f, shape);
    rtk_body_set_velocity(world, body, vec(speed, 0));
    for (int tick = 1; tick <= 90; tick++) {
        step(world, 1);
        assert_near(rtk_body_position(world, body).x, start + speed * (float)tick / 60, tolerance);
        assert_near(rtk_body_position(world, body).y, 0.5, tolerance);
    }
    rtk_world_destroy(world);
}

TEST(boxes_and_balls_cross_seams_without_snagging_or_hopping)
{
    Random random = { 1 };
    for (int run = 0; run < 400; run++) {
        float start = random_between(&random, 0, 1), speed = random_between(&random, 0.3f, run % 4 < 2 ? 8 : 40);
        expect_smooth_crossing(run % 2 ? rtk_circle(0.5f) : rtk_box(1, 1), start, speed, 0.005f);
    }
}

TEST(a_fast_box_neither_sticks_to_nor_crosses_a_thin_floor_that_it_starts_on)
{
    const rtk_vec2 velocities[] = { { 60, 0 }, { 60, -5 }, { 60, -100 }, { 0, -300 }, { -150, -150 } };
    for (size_t i = 0; i < sizeof velocities / sizeof *velocities; i++) {
        rtk_world* world = new_world();
        add_body(world, RTK_STATIC, 0, -0.01f, with_material(rtk_box(400, 0.02f), 0, 0));
        rtk_body box = add_body(world, RTK_DYNAMIC, 0, 0.1f, rtk_box(0.2f, 0.2f));
        rtk_body_set_velocity(world, box, velocities[i]);
        for (int tick = 0; tick < 30; tick++) {
            step(world, 1);
            assert_true(rtk_body_position(world, box).y > 0.02f);
        }
        assert_near(rtk_body_position(world, box).x, velocities[i].x / 2, 0.01f + 0.05f * fabsf(velocities[i].x / 2));
        rtk_world_destroy(world);
    }
}

TEST(fast_bodies_stop_at_a_thin_wall)
{
    Random random = { 2 };
    for (int shot = 0; shot < (int)seed_count(1000); shot++) {
        rtk_world* world = new_weightless_world();
        add_body(world, RTK_STATIC, 0, 0, rtk_box(0.01f, 600));
        rtk_body_desc desc = rtk_body_defaults();
        desc.position.x = random_between(&random, -6, -1);
        desc.velocity.x = random_between(&random, 20, 300);
        desc.velocity.y = random_between(&random, -100, 100);
        desc.spin = random_between(&random, -40, 40);
        float size = random_between(&random, 0.05f, 0.5f);
        rtk_body body = add_described(world, desc, shot % 2 ? rtk_circle(size) : rtk_box(size, 2 * size));
        step(world, 40);
        assert_between(rtk_body_position(world, body).x, -1e3, 0);
        rtk_world_destroy(world);
    }
}

static float speed_of_target_after_shot(bool is_bullet)
{
    rtk_world* world = new_weightless_world();
    rtk_body target = add_body(world, RTK_DYNAMIC, 0, 0, rtk_box(0.1f, 2));
    rtk_body_desc desc = rtk_body_defaults();
    desc.position.x = -5;
    desc.velocity.x = 200;
    desc.bullet = is_bullet;
    add_described(world, desc, rtk_circle(0.1f));
    step(world, 5);
    float speed = rtk_body_velocity(world, target).x;
    rtk_world_destroy(world);
    return speed;
}

TEST(only_a_bullet_is_swept_against_moving_bodies)
{
    float shot_mass = RTK_PI * 0.01f;
    assert_near(speed_of_target_after_shot(true), 200 * shot_mass / (shot_mass + 0.2f), 1);
    assert_near(speed_of_target_after_shot(false), 0, 0);
}

TEST(thin_shapes_and_corner_first_landings_still_collide)
{
    rtk_world* world = new_world();
    add_floor(world);
    rtk_body_desc desc = rtk_body_defaults();
    desc.fixed_rotation = true;
    desc.position = vec(0, 1);
    rtk_body needle = add_described(world, desc, rtk_box(0.003f, 1));
    desc.position = vec(5, 2);
    desc.angle = RTK_PI / 4;
    rtk_body diamond = add_described(world, desc, rtk_box(1, 1));
    add_body(world, RTK_STATIC, 10, 0, rtk_polygon((rtk_vec2[]) { { -1, 0 }, { 1, 0 }, { 0, 2 } }, 3));
    add_body(world, RTK_STATIC, 11, 0, rtk_polygon((rtk_vec2[]) { { -1, 0 }, { 1, 0 }, { 0, 2 } }, 3));
    rtk_body cradled = add_body(world, RTK_DYNAMIC, 10.5f, 4, rtk_circle(1.3f));
    step(world, 240);
    assert_near(rtk_body_position(world, needle).y, 0.5, 0.003);
    assert_near(rtk_body_position(world, diamond).y, sqrt(0.5), 0.003);
    assert_near(rtk_body_position(world, cradled).y, 2 + 1.2, 0.006);
    assert_int_equal(count_awake(world), 0);
    rtk_world_destroy(world);
}

TEST(islands_sleep_and_wake_together_and_apart_from_others)
{
    rtk_world* world = new_world();
    rtk_body floor = add_floor(world);
    rtk_body bottom = add_crate(world, 0, 0.5f), top = add_crate(world, 0, 1.5f), apart = add_crate(world, 5, 0.5f);
    step(world, 60);
    assert_int_equal(count_awake(world), 0);

    rtk_body_apply_force(world, top, vec(0, 0));
    assert_int_equal(count_awake(world), 0);
    rtk_body_apply_force(world, top, vec(1, 0));
    assert_false(rtk_body_is_asleep(world, bottom));
    assert_true(rtk_body_is_asleep(world, apart));

    step(world, 60);
    rtk_body falling = add_crate(world, 0, 3);
    step(world, 25);
    assert_false(rtk_body_is_asleep(world, bottom));
    assert_true(rtk_body_is_asleep(world, apart));

    step(world, 120);
    rtk_body_destroy(world, bottom);
    step(world, 120);
    assert_near(rtk_body_position(world, falling).y, 1.5, 0.01);
    assert_int_equal(count_awake(world), 0);

    rtk_body_teleport(world, floor, vec(0, -1.5f), 0);
    step(world, 120);
    assert_near(rtk_body_position(world, apart).y, -0.5, 0.01);
    rtk_body_destroy(world, floor);
    step(world, 60);
    assert_true(rtk_body_position(world, apart).y < -5);
    rtk_world_destroy(world);
}

TEST(a_slow_platform_carries_its_load_and_never_sleeps)
{
    rtk_world* world = new_world();
    rtk_body platform = add_body(world, RTK_KINEMATIC, 0, -0.5f, rtk_box(4, 1)), crate = add_crate(world, 0, 0.5f);
    rtk_body_set_velocity(world, platform, vec(0.02f, 0));
    step(world, 600);
    assert_near(rtk_body_position(world, platform).x, 0.2, 1e-4);
    assert_near(rtk_body_position(world, crate).x, 0.2, 2e-3);
    rtk_world_destroy(world);
}

TEST(a_polygon_that_lands_flat_on_a_short_side_does_not_roll)
{
    for (uint32_t sides = 8; sides <= 16; sides += 4)
        for (int height = 1; height <= 8; height++) {
            rtk_world* world = new_world();
            add_floor(world);
            rtk_body body = add_body(world, RTK_DYNAMIC, 0, (float)height, rtk_regular_polygon(sides, 0.5f));
            step(world, 240);
            assert_near(rtk_body_position(world, body).x, 0, 0.01);
            assert_true(rtk_body_is_asleep(world, body));
            rtk_world_destroy(world);
        }
}

TEST(a_crate_comes_to_rest_under_one_a_hundred_times_heavier)
{
    rtk_world* world = new_world();
    add_floor(world);
    add_crate(world, 0, 0.5f);
    rtk_shape_desc lead = rtk_box(1, 1);
    lead.density = 100;
    rtk_body top = add_body(world, RTK_DYNAMIC, 0.1f, 1.5f, lead);
    step(world, 300);
    assert_true(rtk_body_is_asleep(world, top));
    assert_near(rtk_body_position(world, top).y, 1.5, 0.05);
    rtk_world_destroy(world);
}

RUN_TESTS(CASE(a_pyramid_30_wide_stands_and_falls_asleep), CASE(a_plank_carries_200_crates),
    CASE(boxes_and_balls_cross_seams_without_snagging_or_hopping),
    CASE(a_fast_box_neither_sticks_to_nor_crosses_a_thin_floor_that_it_starts_on),
    CASE(fast_bodies_stop_at_a_thin_wall), CASE(only_a_bullet_is_swept_against_moving_bodies),
    CASE(thin_shapes_and_corner_first_landings_still_collide),
    CASE(islands_sleep_and_wake_together_and_apart_from_others),
    CASE(a_slow_platform_carries_its_load_and_never_sleeps),
    CASE(a_polygon_that_lands_flat_on_a_short_side_does_not_roll),
    CASE(a_crate_comes_to_rest_under_one_a_hundred_times_heavier))
