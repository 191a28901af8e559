/* Motion against what physics predicts, and against stock Box2D. */
#include "tests/support/worlds.h"
#include "tools/bench/twin.h"

TEST(a_body_falls_half_g_t_squared)
{
    rtk_world* world = new_world();
    rtk_body crate = add_crate(world, 0, 100);
    step(world, 120);
    assert_near(rtk_body_velocity(world, crate).y, -20, 1e-3);
    /* Semi-implicit Euler is ahead by half a sub-step. */
    assert_near(rtk_body_position(world, crate).y, 100 - 5 * 2 * (2 + 1.0 / 240), 2e-3);
    rtk_world_destroy(world);
}

TEST(a_crate_slides_v_squared_over_two_mu_g)
{
    const float frictions[] = { 0.1f, 0.3f, 0.8f };
    for (size_t i = 0; i < COUNT_OF(frictions); i++) {
        rtk_world* world = new_world();
        add_body(world, RTK_STATIC, 0, -0.5f, with_material(rtk_box(200, 1), 1, 0));
        rtk_body crate =
            add_body(world, RTK_DYNAMIC, 0, 0.25f, with_material(rtk_box(1, 0.5f), square(frictions[i]), 0));
        rtk_body_set_velocity(world, crate, vec(6, 0));
        step(world, 420);
        float expected = 36 / (20 * frictions[i]);
        assert_near(rtk_body_position(world, crate).x, expected, 0.01f * expected);
        rtk_world_destroy(world);
    }
}

static float slide_on_slope(float friction, float angle)
{
    rtk_world* world = new_world();
    rtk_body_desc desc = rtk_body_defaults();
    desc.angle = angle;
    rtk_body crate = add_described(world, desc, with_material(shifted(rtk_box(1, 0.4f), 0, 0.2f), friction, 0));
    desc.type = RTK_STATIC;
    add_described(world, desc, with_material(shifted(rtk_box(60, 1), 0, -0.5f), friction, 0));
    step(world, 120);
    float distance = vec_length(rtk_body_position(world, crate));
    rtk_world_destroy(world);
    return distance;
}

TEST(a_crate_holds_on_a_slope_until_its_tangent_passes_the_friction)
{
    assert_between(slide_on_slope(0.6f, 0.5f), 0, 0.005);
    assert_near(slide_on_slope(0.5f, 0.6f), 20 * (sinf(0.6f) - 0.5f * cosf(0.6f)), 0.04);
}

TEST(a_sliding_disc_rolls_at_two_thirds_of_its_speed)
{
    rtk_world* world = new_world();
    add_floor(world);
    rtk_body disc = add_body(world, RTK_DYNAMIC, 0, 0.5f, rtk_circle(0.5f));
    rtk_body_set_velocity(world, disc, vec(9, 0));
    step(world, 300);
    assert_near(rtk_body_velocity(world, disc).x, 6, 0.01);
    assert_near(rtk_body_spin(world, disc), -12, 0.03);
    assert_near(rtk_body_position(world, disc).y, 0.5, 0.001);
    rtk_world_destroy(world);
}

static void expect_bounce_height(rtk_shape_desc shape, float restitution)
{
    rtk_world* world = new_world();
    add_floor(world);
    rtk_body body = add_body(world, RTK_DYNAMIC, 0, 5.5f, with_material(shape, 0.6f, restitution));
    while (rtk_body_velocity(world, body).y <= 0 && rtk_world_tick(world) < 100)
        step(world, 1);
    while (rtk_body_velocity(world, body).y > 0)
        step(world, 1);
    /* It meets the floor up to a tick's travel late. */
    assert_near(rtk_body_position(world, body).y - 0.5f, 5 * square(restitution), 0.12);
    assert_near(rtk_body_spin(world, body), 0, 0.1);
    rtk_world_destroy(world);
}

TEST(a_bounce_reaches_the_height_times_restitution_squared)
{
    expect_bounce_height(rtk_circle(0.5f), 0.5f);
    expect_bounce_height(rtk_circle(0.5f), 0.9f);
    expect_bounce_height(rtk_box(1, 1), 0.7f);
}

static rtk_joint hinge(rtk_world* world, rtk_joint_desc desc)
{
    rtk_joint joint = rtk_joint_create(world, &desc);
    assert_false(RTK_IS_NULL(joint));
    return joint;
}

TEST(a_pendulum_keeps_its_period_and_its_length)
{
    rtk_world* world = new_world();
    rtk_body pivot = add_body(world, RTK_STATIC, 0, 0, rtk_circle(0.05f));
    rtk_body bob = add_body(world, RTK_DYNAMIC, 2 * sinf(0.2f), -2 * cosf(0.2f), rtk_circle(0.1f));
    hinge(world, rtk_revolute(pivot, bob, vec(0, 0)));
    float first = 0, last = 0, x = 1;
    int swings = -1;
    while (swings < 5 && rtk_world_tick(world) < 2000) {
        step(world, 1);
        float next = rtk_body_position(world, bob).x;
        if (x > 0 && next <= 0) {
            last = ((float)rtk_world_tick(world) + next / (x - next)) / 60;
            first = ++swings == 0 ? last : first;
        }
        x = next;
        assert_near(vec_length(rtk_body_position(world, bob)), 2, 1e-3);
    }
    double length = 2 + 0.1 * 0.1 / 2 / 2;
    assert_near((last - first) / 5, 2 * M_PI * sqrt(length / 10) * (1 + 0.2 * 0.2 / 16), 0.003);
    rtk_world_destroy(world);
}

TEST(a_hinge_obeys_its_motor_and_limits_and_counts_turns)
{
    rtk_world* world = new_world();
    rtk_body post = add_body(world, RTK_STATIC, 0, 0, rtk_box(1, 1));
    rtk_joint_desc wheel = rtk_revolute(post, add_body(world, RTK_DYNAMIC, 0, 0, rtk_circle(1)), vec(0, 0));
    wheel.motor_speed = 10;
    wheel.max_motor = 1e4f;
    rtk_joint_desc winch = wheel,
                   flap = rtk_revolute(post, add_body(world, RTK_DYNAMIC, 12, 0, rtk_box(4, 0.2f)), vec(10, 0));
    winch.b = add_body(world, RTK_DYNAMIC, -10, 0, rtk_circle(1));
    winch.anchor = vec(-10, 0);
    winch.limit = flap.limit = true;
    winch.upper = 15;
    flap.lower = -0.5f;
    rtk_joint joints[] = { hinge(world, wheel), hinge(world, winch), hinge(world, flap) };
    step(world, 180);
    assert_near(rtk_joint_read(world, joints[0]).position, 30, 0.05);
    assert_near(rtk_joint_read(world, joints[1]).position, 15, 0.04);
    assert_near(rtk_joint_read(world, joints[2]).position, -0.5, 0.04);
    rtk_world_destroy(world);
}

TEST(collisions_keep_linear_and_angular_momentum)
{
    rtk_world* world = new_weightless_world();
    rtk_body bodies[] = { add_body(world, RTK_DYNAMIC, -3, 0.3f, with_material(rtk_circle(0.8f), 0.5f, 0.4f)),
        add_crate(world, 0, 0), add_body(world, RTK_DYNAMIC, 1.6f, -0.4f, rtk_box(0.5f, 3)) };
    const float gyration_squared[] = { 0.32f, 2.0f / 12, 9.25f / 12 };
    rtk_body_set_velocity(world, bodies[0], vec(7, 0));
    step(world, 120);
    rtk_vec2 linear = { 0, 0 };
    float angular = 0;
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        rtk_body_desc now = rtk_body_describe(world, bodies[i]);
        float mass = rtk_body_mass(world, bodies[i]);
        assert_true(now.velocity.x > 0.5f);
        linear = vec_add_scaled(linear, now.velocity, mass);
        angular += mass * (vec_cross(now.position, now.velocity) + gyration_squared[i] * now.spin);
    }
    float momentum = 7 * RTK_PI * 0.64f;
    assert_near(linear.x, momentum, 1e-3);
    assert_near(linear.y, 0, 1e-3);
    assert_near(angular, -0.3f * momentum, 0.1);
    rtk_world_destroy(world);
}

TEST(equal_elastic_balls_swap_velocities)
{
    rtk_world* world = new_weightless_world();
    rtk_body left = add_body(world, RTK_DYNAMIC, -2, 0, with_material(rtk_circle(0.5f), 0, 1));
    rtk_body right = add_body(world, RTK_DYNAMIC, 0, 0, with_material(rtk_circle(0.5f), 0, 1));
    rtk_body_set_velocity(world, left, vec(4, 0));
    step(world, 40);
    assert_near(rtk_body_velocity(world, left).x, 0, 0.01);
    assert_near(rtk_body_velocity(world, right).x, 4, 0.01);
    rtk_world_destroy(world);
}

TEST(forces_torques_and_damping_follow_their_laws)
{
    rtk_world* world = new_weightless_world();
    rtk_body pushed = add_body(world, RTK_DYNAMIC, 0, 0, rtk_box(2, 3));
    rtk_body_desc desc = rtk_body_defaults();
    desc.position = vec(0, 50);
    desc.velocity = vec(10, 0);
    desc.spin = 5;
    desc.linear_damping = 1;
    desc.angular_damping = 2;
    rtk_body damped = add_described(world, desc, rtk_circle(1));
    for (int tick = 0; tick < 60; tick++) {
        rtk_body_apply_force(world, pushed, vec(12, 0));
        rtk_body_apply_torque(world, pushed, 13);
        step(world, 1);
    }
    assert_near(rtk_body_mass(world, pushed), 6, 1e-5);
    assert_near(rtk_body_velocity(world, pushed).x, 2, 1e-4);
    assert_near(rtk_body_spin(world, pushed), 2, 1e-4);
    assert_near(rtk_body_velocity(world, damped).x, 10 * exp(-1), 0.01);
    assert_near(rtk_body_spin(world, damped), 5 * exp(-2), 0.01);
    rtk_world_destroy(world);
}

TEST(a_lopsided_body_turns_about_its_centre_of_mass)
{
    rtk_world* world = new_weightless_world();
    rtk_body body = add_body(world, RTK_DYNAMIC, 0, 0, shifted(rtk_box(1, 1), 3, 0));
    rtk_body_set_spin(world, body, RTK_PI);
    step(world, 60);
    assert_near(rtk_body_position(world, body).x, 6, 1e-3);
    assert_near(rtk_body_position(world, body).y, 0, 1e-3);
    rtk_world_destroy(world);
}

TEST(trigonometry_is_within_an_ulp_or_two_of_the_true_value)
{
    for (int i = -20000; i <= 20000; i++) {
        float angle = (float)i * 0.0137f, y = sinf(angle) * (float)i, x = cosf(angle * 3);
        assert_near(rtk_sin(angle), sin((double)angle), 7e-8);
        assert_near(rtk_cos(angle), cos((double)angle), 7e-8);
        assert_near(rtk_atan2(y, x), atan2((double)y, (double)x), 1.3e-7);
    }
    assert_true(rtk_sin(NAN) == 0 && rtk_cos(INFINITY) == 1 && rtk_atan2(0, 0) == 0);
}

TEST(calm_motion_agrees_with_stock_box2d)
{
    rtk_world* world = new_world();
    rtk_body floor = add_floor(world);
    rtk_body thrown = add_body(world, RTK_DYNAMIC, -80, 40, rtk_box(1, 2));
    rtk_body slider = add_body(world, RTK_DYNAMIC, -40, 0.25f, rtk_box(2, 0.5f));
    add_body(world, RTK_STATIC, 0, 0, rtk_polygon((rtk_vec2[]) { { -20, 0 }, { 0, 0 }, { -20, 5 } }, 3));
    add_body(world, RTK_DYNAMIC, -18, 5.03f, rtk_circle(0.5f));
    for (int i = 0; i < 4; i++)
        add_crate(world, 20, 0.5f + (float)i);
    hinge(world, rtk_revolute(floor, add_body(world, RTK_DYNAMIC, 41, 7, rtk_box(0.3f, 0.3f)), vec(40, 10)));
    rtk_body lift = add_body(world, RTK_KINEMATIC, 60, 2, rtk_box(6, 0.5f));
    add_crate(world, 60, 2.75f);
    rtk_body_set_velocity(world, thrown, vec(4, 3));
    rtk_body_set_spin(world, thrown, 1);
    rtk_body_set_velocity(world, slider, vec(5, 0));
    rtk_body_set_velocity(world, lift, vec(1, 0.5f));

    Twin twin;
    assert_true(twin_open(&twin, world, NULL));
    for (int tick = 0; tick < 120; tick++) {
        step(world, 1);
        stock_step(twin.world, 1 / 60.0f);
        for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);) {
            /* Stock rests its shapes 15 mm apart, and its longer step runs 12 cm ahead in two seconds of free fall. */
            const StockBody* theirs = twin.bodies.items[body.id];
            assert_between(vec_length(vec_sub(rtk_body_position(world, body), stock_position(theirs))), 0,
                RTK_SAME(body, thrown) ? 0.13 : 0.07);
            assert_near(angle_wrap(rtk_body_angle(world, body) - stock_angle(theirs)), 0, 0.1);
        }
    }
    twin_close(&twin);
    rtk_world_destroy(world);
}

RUN_TESTS(CASE(a_body_falls_half_g_t_squared), CASE(a_crate_slides_v_squared_over_two_mu_g),
    CASE(a_crate_holds_on_a_slope_until_its_tangent_passes_the_friction),
    CASE(a_sliding_disc_rolls_at_two_thirds_of_its_speed), CASE(a_bounce_reaches_the_height_times_restitution_squared),
    CASE(a_pendulum_keeps_its_period_and_its_length), CASE(a_hinge_obeys_its_motor_and_limits_and_counts_turns),
    CASE(collisions_keep_linear_and_angular_momentum), CASE(equal_elastic_balls_swap_velocities),
    CASE(forces_torques_and_damping_follow_their_laws), CASE(a_lopsided_body_turns_about_its_centre_of_mass),
    CASE(trigonometry_is_within_an_ulp_or_two_of_the_true_value), CASE(calm_motion_agrees_with_stock_box2d))
