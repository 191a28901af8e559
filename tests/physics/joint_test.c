/* Each type of joint against its law. Unless a test says otherwise, it holds a 1 kg crate at the origin to a post. */
#include "tests/support/checks.h"

typedef struct {
    rtk_world* world;
    rtk_body post, crate;
} Rig;

static Rig new_rig(float gravity)
{
    Rig rig = { .world = new_world() };
    assert_true(rtk_world_set_gravity(rig.world, vec(0, -gravity)));
    rig.post = add_post(rig.world);
    rig.crate = add_crate(rig.world, 0, 0);
    return rig;
}

static rtk_joint join(rtk_world* world, rtk_joint_desc desc)
{
    rtk_joint joint = rtk_joint_create(world, &desc);
    if (RTK_IS_NULL(joint))
        fail_msg("%s", rtk_world_error(world)->message);
    return joint;
}

static rtk_joint with_spring(rtk_world* world, rtk_joint_desc desc, float hertz, float damping_ratio)
{
    desc.hertz = hertz;
    desc.damping_ratio = damping_ratio;
    return join(world, desc);
}

static void set_limits(rtk_world* world, rtk_joint joint, float lower, float upper)
{
    rtk_joint_desc desc = rtk_joint_describe(world, joint);
    desc.limit = true;
    desc.lower = lower;
    desc.upper = upper;
    assert_true(rtk_joint_change(world, joint, &desc));
}

static void set_motor(rtk_world* world, rtk_joint joint, float speed, float strength)
{
    CHANGE(joint, world, joint, max_motor, strength);
    CHANGE(joint, world, joint, motor_speed, speed);
}

/* How far its own weight stretches a spring of this frequency. */
static double sag(double hertz)
{
    return 10 / pow(2 * M_PI * hertz, 2);
}

TEST(a_rod_keeps_its_length_and_carries_the_weight)
{
    Rig rig = new_rig(10);
    rtk_joint rod = join(rig.world, rtk_distance(rig.post, rig.crate, vec(0, 2), vec(0, 0)));
    step(rig.world, 60);
    assert_near(rtk_joint_read(rig.world, rod).position, 2, 0.005);
    assert_vec(rtk_joint_read(rig.world, rod).force, 0, 10, 0.05);
    CHANGE(joint, rig.world, rod, target, 3);
    step(rig.world, 120);
    assert_vec(rtk_body_position(rig.world, rig.crate), 0, -1, 0.005);
    rtk_world_destroy(rig.world);
}

TEST(a_spring_swings_at_its_frequency_and_sags_by_g_over_omega_squared)
{
    Rig rig = new_rig(10);
    rtk_joint spring = with_spring(rig.world, rtk_distance(rig.post, rig.crate, vec(0, 2), vec(0, 0)), 1, 0);
    step(rig.world, 30);
    assert_near(rtk_body_position(rig.world, rig.crate).y, -2 * sag(1), 0.02);
    step(rig.world, 30);
    assert_near(rtk_body_position(rig.world, rig.crate).y, 0, 0.03);
    CHANGE(joint, rig.world, spring, damping_ratio, 1);
    step(rig.world, 180);
    assert_near(rtk_body_position(rig.world, rig.crate).y, -sag(1), 0.005);
    rtk_world_destroy(rig.world);
}

TEST(a_rope_is_slack_until_its_limit_and_a_winch_winds_it_in)
{
    Rig rig = new_rig(10);
    rtk_joint rope = join(rig.world, rtk_distance(rig.post, rig.crate, vec(0, 2), vec(0, 0)));
    set_limits(rig.world, rope, 0, 5);
    step(rig.world, 30);
    assert_near(rtk_joint_read(rig.world, rope).speed, 5, 0.01);
    step(rig.world, 60);
    assert_near(rtk_joint_read(rig.world, rope).position, 5, 0.01);
    set_motor(rig.world, rope, -1, 100);
    step(rig.world, 60);
    assert_near(rtk_joint_read(rig.world, rope).position, 4, 0.02);
    assert_near(rtk_joint_read(rig.world, rope).motor, -10, 0.1);
    rtk_world_destroy(rig.world);
}

TEST(a_position_motor_turns_a_hinge_to_its_target)
{
    Rig rig = new_rig(0);
    assert_true(rtk_body_teleport(rig.world, rig.crate, vec(0, 0), 0.5f));
    rtk_joint hinge = with_spring(rig.world, rtk_revolute(rig.post, rig.crate, vec(0, 0)), 2, 1);
    step(rig.world, 60);
    CHANGE(joint, rig.world, hinge, target, 8);
    step(rig.world, 120);
    assert_near(rtk_joint_read(rig.world, hinge).position, 8, 0.01);
    assert_near(rtk_body_angle(rig.world, rig.crate), 8.5 - 2 * M_PI, 0.01);
    rtk_world_destroy(rig.world);
}

TEST(a_hinges_motor_reads_the_torque_that_it_holds)
{
    Rig rig = new_rig(10);
    rtk_joint hinge = join(rig.world, rtk_revolute(rig.post, rig.crate, vec(-0.5f, 0)));
    set_motor(rig.world, hinge, 0, 100);
    step(rig.world, 25);
    rtk_joint_reading reading = rtk_joint_read(rig.world, hinge);
    assert_near(reading.motor, 5, 0.05);
    assert_near(reading.torque, 5, 0.05);
    assert_vec(reading.force, 0, 10, 0.05);
    rtk_world_destroy(rig.world);
}

TEST(a_slider_follows_its_axis_limits_motor_and_spring)
{
    Rig rig = new_rig(10);
    rtk_joint slider = join(rig.world, rtk_prismatic(rig.post, rig.crate, vec(0, 0), vec(4, 3)));
    set_limits(rig.world, slider, -2, 3);
    step(rig.world, 30);
    assert_near(rtk_joint_read(rig.world, slider).speed, -3, 0.01);
    step(rig.world, 90);
    assert_vec(rtk_body_position(rig.world, rig.crate), -1.6, -1.2, 0.01);
    set_motor(rig.world, slider, 2, 5);
    step(rig.world, 30);
    assert_near(rtk_joint_read(rig.world, slider).position, -2, 0.01);
    set_motor(rig.world, slider, 2, 500);
    step(rig.world, 60);
    assert_near(rtk_joint_read(rig.world, slider).position, 0, 0.02);
    assert_near(rtk_joint_read(rig.world, slider).motor, 6, 0.05);
    set_motor(rig.world, slider, 0, 0);
    CHANGE(joint, rig.world, slider, hertz, 1);
    CHANGE(joint, rig.world, slider, damping_ratio, 1);
    CHANGE(joint, rig.world, slider, target, 1);
    step(rig.world, 180);
    assert_near(rtk_joint_read(rig.world, slider).position, 1 - 0.6 * sag(1), 0.005);
    assert_near(rtk_body_angle(rig.world, rig.crate), 0, 1e-3);
    rtk_world_destroy(rig.world);
}

TEST(a_weld_holds_a_cantilever_and_a_soft_one_bends)
{
    Rig rig = new_rig(10);
    rtk_joint weld = join(rig.world, rtk_weld(rig.post, rig.crate, vec(-0.5f, 0)));
    step(rig.world, 60);
    assert_vec(rtk_body_position(rig.world, rig.crate), 0, 0, 0.005);
    assert_near(rtk_joint_read(rig.world, weld).torque, 5, 0.05);
    CHANGE(joint, rig.world, weld, hertz, 3);
    CHANGE(joint, rig.world, weld, damping_ratio, 1);
    step(rig.world, 180);
    /* The stiffness is omega squared times the crate's inertia about the anchor, 1/6 + 1/4. */
    assert_near(rtk_body_angle(rig.world, rig.crate), -5 / (5.0 / 12 * pow(6 * M_PI, 2)), 0.001);
    rtk_world_destroy(rig.world);
}

TEST(a_wheel_sags_on_its_spring_as_far_as_its_limit_and_spins)
{
    Rig rig = new_rig(10);
    rtk_joint wheel = with_spring(rig.world, rtk_wheel(rig.post, rig.crate, vec(0, 0), vec(0, 1)), 1, 1);
    set_motor(rig.world, wheel, 3, 10);
    assert_true(rtk_body_apply_impulse(rig.world, rig.crate, vec(5, 0)));
    step(rig.world, 180);
    assert_vec(rtk_body_position(rig.world, rig.crate), 0, -sag(1), 0.005);
    assert_near(rtk_body_spin(rig.world, rig.crate), 3, 1e-3);
    assert_vec(rtk_joint_read(rig.world, wheel).force, 0, 10, 0.05);
    set_limits(rig.world, wheel, -0.1f, 0.1f);
    step(rig.world, 60);
    assert_near(rtk_joint_read(rig.world, wheel).position, -0.1, 0.006);
    rtk_world_destroy(rig.world);
}

TEST(a_motor_joint_drives_to_a_velocity_or_a_pose_within_its_strength)
{
    Rig rig = new_rig(0);
    rtk_joint motor = join(rig.world, rtk_motor(rig.post, rig.crate, 2, 0.5f));
    CHANGE(joint, rig.world, motor, velocity, vec(3, 0));
    CHANGE(joint, rig.world, motor, motor_speed, -4);
    step(rig.world, 60);
    assert_vec(rtk_body_velocity(rig.world, rig.crate), 2, 0, 0.01);
    assert_near(rtk_body_spin(rig.world, rig.crate), -3, 0.01);
    step(rig.world, 60);
    assert_vec(rtk_body_velocity(rig.world, rig.crate), 3, 0, 0.01);
    assert_near(rtk_body_spin(rig.world, rig.crate), -4, 0.01);
    rtk_joint_desc desc = rtk_motor(rig.post, rig.crate, 1000, 1000);
    desc.hertz = 2;
    desc.damping_ratio = 1;
    desc.point = vec(1, 2);
    desc.target = 0.5f;
    assert_true(rtk_joint_change(rig.world, motor, &desc));
    step(rig.world, 180);
    assert_vec(rtk_body_position(rig.world, rig.crate), 1, 2, 0.01);
    assert_near(rtk_body_angle(rig.world, rig.crate), 0.5, 0.01);
    rtk_world_destroy(rig.world);
}

TEST(a_mouse_joint_drags_a_body_unless_it_is_too_weak)
{
    Rig rig = new_rig(10);
    rtk_joint mouse = join(rig.world, rtk_mouse(rig.post, rig.crate, vec(0, 0)));
    step(rig.world, 90);
    CHANGE(joint, rig.world, mouse, point, vec(3, 4));
    step(rig.world, 90);
    assert_vec(rtk_body_position(rig.world, rig.crate), 3, 4 - sag(5), 0.003);
    CHANGE(joint, rig.world, mouse, max_force, 4);
    step(rig.world, 60);
    assert_near(rtk_body_velocity(rig.world, rig.crate).y, -6, 0.05);
    rtk_world_destroy(rig.world);
}

TEST(a_friction_joint_brakes_evenly_to_a_stop)
{
    Rig rig = new_rig(0);
    join(rig.world, rtk_friction(rig.post, rig.crate, vec(0, 0), 2, 0.5f));
    assert_true(rtk_body_set_velocity(rig.world, rig.crate, vec(4, 0)) && rtk_body_set_spin(rig.world, rig.crate, 5));
    step(rig.world, 60);
    assert_near(rtk_body_spin(rig.world, rig.crate), 2, 0.01);
    step(rig.world, 120);
    assert_vec(rtk_body_position(rig.world, rig.crate), 4, 0, 0.02);
    rtk_world_destroy(rig.world);
}

TEST(a_pulley_is_atwoods_machine)
{
    for (int ratio = 1; ratio <= 2; ratio++) {
        Rig rig = new_rig(10);
        rtk_body heavy = add_body(rig.world, RTK_DYNAMIC, 5, 0, rtk_box(3, 1));
        rtk_joint pulley =
            join(rig.world, rtk_pulley(rig.crate, heavy, vec(0, 0), vec(5, 0), vec(0, 9), vec(5, 9), (float)ratio));
        step(rig.world, 60);
        double fall = 10.0 * (3 - ratio) / (3 + ratio * ratio);
        assert_near(rtk_body_velocity(rig.world, heavy).y, -fall, 0.01);
        assert_near(rtk_body_velocity(rig.world, rig.crate).y, fall * ratio, 0.01);
        assert_near(rtk_joint_read(rig.world, pulley).position, 9 - fall * ratio / 2, 0.03);
        assert_near(rtk_joint_read(rig.world, pulley).force.y, 3 * (10 - fall), 0.1);
        rtk_world_destroy(rig.world);
    }
}

TEST(gears_keep_their_ratio_over_many_turns_and_go_with_their_joints)
{
    for (int is_rack = 0; is_rack < 2; is_rack++) {
        Rig rig = new_rig(0);
        rtk_body other = add_crate(rig.world, 5, 0);
        rtk_joint driver = join(rig.world, rtk_revolute(rig.post, rig.crate, vec(0, 0)));
        rtk_joint driven = join(rig.world,
            is_rack ? rtk_prismatic(rig.post, other, vec(5, 0), vec(0, 1)) : rtk_revolute(rig.post, other, vec(5, 0)));
        rtk_joint gear = join(rig.world, rtk_gear(driver, driven, 2.5f));
        set_motor(rig.world, driver, 10, 1000);
        step(rig.world, 180);
        assert_near(rtk_joint_read(rig.world, driver).position, 30, 0.1);
        assert_near(rtk_joint_read(rig.world, driven).position, -12, 0.05);
        assert_near(rtk_joint_read(rig.world, driven).speed, -4, 0.01);
        assert_true(rtk_body_destroy(rig.world, rig.post));
        assert_false(rtk_joint_exists(rig.world, gear));
        step(rig.world, 1);
        rtk_world_destroy(rig.world);
    }
}

TEST(a_joint_breaks_above_its_force_or_torque_and_says_so)
{
    for (int by_torque = 0; by_torque < 2; by_torque++) {
        Rig rig = new_rig(10);
        rtk_joint weld = join(rig.world, rtk_weld(rig.post, rig.crate, vec(-0.5f, 0)));
        CHANGE(joint, rig.world, weld, break_force, by_torque ? 0 : 15);
        CHANGE(joint, rig.world, weld, break_torque, by_torque ? 7.5f : 0);
        assert_int_equal(count_events_over(rig.world, RTK_JOINT_BROKE, 60), 0);
        CHANGE(body, rig.world, rig.crate, gravity_scale, 2);
        rtk_event event = await_event(rig.world, RTK_JOINT_BROKE);
        assert_true(
            RTK_SAME(event.joint, weld) && RTK_SAME(event.body_a, rig.post) && RTK_SAME(event.body_b, rig.crate));
        assert_false(rtk_joint_exists(rig.world, weld));
        step(rig.world, 30);
        assert_near(rtk_body_velocity(rig.world, rig.crate).y, -10, 0.1);
        rtk_world_destroy(rig.world);
    }
}

TEST(jointed_bodies_collide_when_told_to_and_a_disabled_end_lets_go)
{
    Rig rig = new_rig(10);
    rtk_body floor = add_body(rig.world, RTK_STATIC, 0, -1, rtk_box(9, 1));
    rtk_joint slider = join(rig.world, rtk_prismatic(floor, rig.crate, vec(0, 0), vec(0, 1)));
    CHANGE(joint, rig.world, slider, collide, true);
    step(rig.world, 90);
    assert_near(rtk_body_position(rig.world, rig.crate).y, 0, 0.005);
    CHANGE(joint, rig.world, slider, collide, false);
    set_limits(rig.world, slider, -1, 0);
    step(rig.world, 90);
    assert_near(rtk_body_position(rig.world, rig.crate).y, -1, 0.01);
    assert_true(rtk_body_set_enabled(rig.world, floor, false));
    step(rig.world, 60);
    assert_near(rtk_body_velocity(rig.world, rig.crate).y, -10, 0.01);
    rtk_world_destroy(rig.world);
}

static bool creates(rtk_world* world, rtk_joint_desc desc)
{
    return !RTK_IS_NULL(rtk_joint_create(world, &desc));
}

TEST(impossible_joints_and_stale_handles_are_refused)
{
    Rig rig = new_rig(10);
    rtk_world* world = rig.world;
    rtk_vec2 zero = vec(0, 0), up = vec(0, 1);
    rtk_joint weld = join(world, rtk_weld(rig.post, rig.crate, zero)),
              hinge = join(world, rtk_revolute(rig.post, add_crate(world, 5, 0), zero));
    assert_refused(world, creates(world, rtk_prismatic(rig.post, rig.crate, zero, zero)), RTK_ERROR_ARGUMENT, "axis");
    assert_refused(
        world, creates(world, rtk_distance(rig.post, rig.crate, zero, vec(NAN, 0))), RTK_ERROR_ARGUMENT, "anchor");
    assert_refused(world, creates(world, rtk_motor(rig.post, rig.crate, -1, 0)), RTK_ERROR_ARGUMENT, "max_force");
    assert_refused(
        world, creates(world, rtk_pulley(rig.post, rig.crate, zero, zero, up, up, 0)), RTK_ERROR_ARGUMENT, "ratio");
    assert_refused(world, creates(world, rtk_gear(hinge, weld, 1)), RTK_ERROR_ARGUMENT, "gear");
    rtk_joint_desc desc = rtk_joint_describe(world, hinge);
    desc.hertz = NAN;
    assert_refused(world, rtk_joint_change(world, hinge, &desc), RTK_ERROR_ARGUMENT, "hertz");
    desc.hertz = 0;
    desc.limit = true;
    desc.lower = 1;
    assert_refused(world, rtk_joint_change(world, hinge, &desc), RTK_ERROR_ARGUMENT, "lower");
    assert_true(rtk_joint_destroy(world, weld));
    assert_refused(world, rtk_joint_change(world, weld, &desc), RTK_ERROR_HANDLE, "joint");
    assert_refused(world, creates(world, rtk_gear(hinge, weld, 1)), RTK_ERROR_HANDLE, "joint");
    rtk_world_destroy(world);
}

TEST(a_kinematic_pinion_drives_a_rack_through_whole_turns)
{
    rtk_world* world = new_weightless_world();
    rtk_body post = add_post(world), pinion = add_body(world, RTK_KINEMATIC, 0, 0, rtk_circle(1)),
             rack = add_crate(world, 5, 0);
    rtk_joint_desc hinge = rtk_revolute(post, pinion, vec(0, 0)),
                   slider = rtk_prismatic(post, rack, vec(5, 0), vec(1, 0));
    rtk_joint axle = rtk_joint_create(world, &hinge);
    rtk_joint_desc teeth = rtk_gear(axle, rtk_joint_create(world, &slider), -1);
    rtk_joint gear = rtk_joint_create(world, &teeth);
    rtk_body_set_spin(world, pinion, 2);
    step(world, 240);
    assert_near(rtk_joint_read(world, axle).position, 8, 0.05);
    assert_near(rtk_body_position(world, rack).x, 13, 0.05);

    rtk_world_set_gravity(world, vec(-10, 0));
    step(world, 10);
    assert_vec(rtk_joint_read(world, gear).force, 10, 0, 0.5);
    CHANGE(joint, world, gear, break_force, 5);
    assert_int_equal(count_events_over(world, RTK_JOINT_BROKE, 2), 1);
    rtk_world_destroy(world);
}

RUN_TESTS(CASE(a_rod_keeps_its_length_and_carries_the_weight),
    CASE(a_spring_swings_at_its_frequency_and_sags_by_g_over_omega_squared),
    CASE(a_rope_is_slack_until_its_limit_and_a_winch_winds_it_in), CASE(a_position_motor_turns_a_hinge_to_its_target),
    CASE(a_hinges_motor_reads_the_torque_that_it_holds), CASE(a_slider_follows_its_axis_limits_motor_and_spring),
    CASE(a_weld_holds_a_cantilever_and_a_soft_one_bends),
    CASE(a_wheel_sags_on_its_spring_as_far_as_its_limit_and_spins),
    CASE(a_motor_joint_drives_to_a_velocity_or_a_pose_within_its_strength),
    CASE(a_mouse_joint_drags_a_body_unless_it_is_too_weak), CASE(a_friction_joint_brakes_evenly_to_a_stop),
    CASE(a_pulley_is_atwoods_machine), CASE(gears_keep_their_ratio_over_many_turns_and_go_with_their_joints),
    CASE(a_joint_breaks_above_its_force_or_torque_and_says_so),
    CASE(jointed_bodies_collide_when_told_to_and_a_disabled_end_lets_go),
    CASE(impossible_joints_and_stale_handles_are_refused), CASE(a_kinematic_pinion_drives_a_rack_through_whole_turns))
