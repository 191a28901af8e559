/* Pushes, mass, frames, and changing what a body is. */
#include "tests/support/checks.h"

TEST(a_push_at_a_point_also_turns)
{
    rtk_world* world = new_weightless_world();
    rtk_body struck = add_crate(world, 3, 0), pushed = add_crate(world, 9, 0), spun = add_crate(world, 15, 0);
    /* A unit crate has an inertia of 1/6. */
    assert_true(rtk_body_apply_impulse_at(world, struck, vec(0, 2), vec(3.5f, 0)));
    assert_true(rtk_body_apply_force_at(world, pushed, vec(0, 60), vec(8.5f, 0)));
    assert_true(rtk_body_apply_angular_impulse(world, spun, 0.5f));
    step(world, 3);
    assert_vec(rtk_body_velocity(world, struck), 0, 2, 1e-5);
    assert_near(rtk_body_spin(world, struck), 6, 1e-4);
    assert_vec(rtk_body_velocity(world, pushed), 0, 1, 1e-5);
    assert_near(rtk_body_spin(world, pushed), -3, 1e-4);
    assert_vec(rtk_body_velocity(world, spun), 0, 0, 0);
    assert_near(rtk_body_spin(world, spun), 3, 1e-4);
    rtk_world_destroy(world);
}

TEST(points_go_between_frames_and_have_velocities)
{
    rtk_world* world = new_weightless_world();
    rtk_body body = add_body(world, RTK_DYNAMIC, 0, 0, shifted(rtk_circle(1), 1, 0));
    assert_true(rtk_body_teleport(world, body, vec(5, 5), RTK_PI / 2));
    assert_true(rtk_body_set_velocity(world, body, vec(1, 0)) && rtk_body_set_spin(world, body, 2));
    assert_vec(rtk_body_world_point(world, body, vec(2, 1)), 4, 7, 1e-5);
    assert_vec(rtk_body_local_point(world, body, vec(4, 7)), 2, 1, 1e-5);
    assert_vec(rtk_body_velocity_at(world, body, vec(5, 6)), 1, 0, 1e-5);
    assert_vec(rtk_body_velocity_at(world, body, vec(8, 6)), 1, 6, 1e-5);
    rtk_world_destroy(world);
}

TEST(mass_data_holds_until_it_is_taken_away)
{
    rtk_world* world = new_weightless_world();
    rtk_body crate = add_crate(world, 0, 0);
    assert_true(rtk_body_set_mass_data(world, crate, &(rtk_mass) { 4, 2, { 0.25f, 0 } }));
    rtk_shape_desc more = rtk_box(1, 1);
    rtk_shape_create(world, crate, &more);
    assert_true(rtk_body_apply_impulse_at(world, crate, vec(0, 4), vec(1.25f, 0)));
    assert_vec(rtk_body_velocity(world, crate), 0, 1, 1e-6);
    assert_near(rtk_body_spin(world, crate), 2, 1e-6);
    assert_true(rtk_body_set_mass_data(world, crate, NULL));
    rtk_mass mass = rtk_body_mass_data(world, crate);
    assert_near(mass.mass, 2, 1e-6);
    assert_near(mass.inertia, 2.0 / 6, 1e-6);
    assert_vec(mass.center, 0, 0, 1e-6);
    rtk_world_destroy(world);
}

TEST(properties_change_in_flight)
{
    rtk_world* world = new_world();
    rtk_body crate = add_crate(world, 0, 0);
    assert_true(rtk_body_set_spin(world, crate, 1));
    step(world, 30);
    CHANGE(body, world, crate, gravity_scale, -0.5f);
    CHANGE(body, world, crate, angular_damping, 1);
    step(world, 60);
    assert_near(rtk_body_velocity(world, crate).y, 0, 1e-3);
    assert_near(rtk_body_spin(world, crate), exp(-1), 0.005);
    CHANGE(body, world, crate, fixed_rotation, true);
    float angle = rtk_body_angle(world, crate);
    assert_true(rtk_body_apply_torque(world, crate, 100));
    step(world, 10);
    assert_near(rtk_body_angle(world, crate), angle, 1e-6);
    CHANGE(body, world, crate, name, "renamed");
    assert_same(rtk_body_find(world, "renamed"), crate);
    rtk_world_destroy(world);
}

TEST(a_body_becomes_kinematic_static_and_dynamic_again)
{
    rtk_world* world = new_world();
    rtk_body crate = add_body(world, RTK_DYNAMIC, 0, 0, rtk_box(2, 1));
    step(world, 30);
    assert_true(rtk_body_set_type(world, crate, RTK_KINEMATIC));
    step(world, 30);
    assert_near(rtk_body_velocity(world, crate).y, -5, 1e-3);
    assert_near(rtk_body_mass(world, crate), 0, 0);
    assert_true(rtk_body_set_type(world, crate, RTK_STATIC));
    float height = rtk_body_position(world, crate).y;
    step(world, 30);
    assert_vec(rtk_body_velocity(world, crate), 0, 0, 0);
    assert_near(rtk_body_position(world, crate).y, height, 0);
    assert_true(rtk_body_set_type(world, crate, RTK_DYNAMIC));
    step(world, 6);
    assert_near(rtk_body_velocity(world, crate).y, -1, 1e-4);
    assert_near(rtk_body_mass(world, crate), 2, 1e-6);
    rtk_world_destroy(world);
}

TEST(a_new_type_parts_and_touches_again_and_its_load_stays)
{
    rtk_world* world = new_world();
    rtk_body floor = add_floor(world), under = add_crate(world, 0, 0.5f), over = add_crate(world, 0, 1.5f);
    step(world, 120);
    assert_true(rtk_body_set_type(world, under, RTK_STATIC));
    step(world, 1);
    assert_int_equal(count_events(world, RTK_PART), 2);
    assert_int_equal(count_events(world, RTK_TOUCH), 1);
    assert_true(find_event(world, RTK_PART) < find_event(world, RTK_TOUCH));
    assert_false(rtk_body_is_asleep(world, over) || rtk_body_is_asleep(world, under));
    assert_true(rtk_body_destroy(world, floor));
    step(world, 60);
    assert_near(rtk_body_position(world, over).y, 1.5, 0.01);
    rtk_world_destroy(world);
}

TEST(a_disabled_body_keeps_its_state_and_meets_nothing)
{
    rtk_world* world = new_world();
    rtk_body shelf = add_body(world, RTK_KINEMATIC, 0, -0.5f, rtk_box(20, 1)), crate = add_crate(world, 0, 0.5f);
    assert_true(rtk_body_set_velocity(world, shelf, vec(1, 0)));
    step(world, 60);
    assert_true(rtk_body_set_enabled(world, shelf, false));
    assert_int_equal(count_events_over(world, RTK_PART, 60), 1);
    assert_near(rtk_body_position(world, crate).y, 0.5 - 5, 0.1);
    assert_near(rtk_body_position(world, shelf).x, 1, 1e-4);
    assert_int_equal(rtk_world_overlap_point(world, vec(0, -0.5f), NULL, NULL, 0), 0);
    assert_true(rtk_body_set_enabled(world, shelf, true));
    step(world, 60);
    assert_near(rtk_body_position(world, shelf).x, 2, 1e-4);
    assert_int_equal(rtk_world_overlap_point(world, vec(0, -0.5f), NULL, NULL, 0), 1);
    rtk_world_destroy(world);
}

TEST(the_ground_is_what_holds_a_body_up)
{
    rtk_world* world = new_world();
    rtk_body floor = add_floor(world), crate = add_crate(world, 0, 0.5f), top = add_crate(world, 0, 1.5f);
    add_body(world, RTK_STATIC, 10, 50, rtk_box(1, 100));
    rtk_body by_wall = add_crate(world, 9, 90);
    step(world, 90);
    assert_true(rtk_body_is_asleep(world, crate) && rtk_body_is_grounded(world, crate));
    assert_same(rtk_body_ground(world, crate), floor);
    assert_same(rtk_body_ground(world, top), crate);
    assert_int_equal(rtk_body_contacts(world, by_wall, NULL, 0), 1);
    assert_false(rtk_body_is_grounded(world, by_wall));
    assert_true(rtk_body_apply_impulse(world, top, vec(0, 5)));
    step(world, 2);
    assert_false(rtk_body_is_grounded(world, top));
    rtk_world_destroy(world);
}

TEST(a_slope_is_ground_up_to_50_degrees)
{
    for (int degrees = 48; degrees <= 52; degrees += 4) {
        rtk_world* world = new_world();
        add_body(world, RTK_STATIC, 0, 0, rtk_offset(rtk_box(100, 1), vec(0, 0), (float)degrees * RTK_PI / 180));
        rtk_body ball = add_body(world, RTK_DYNAMIC, 0, 1.7f, rtk_circle(0.5f));
        step(world, 40);
        assert_int_equal(rtk_body_contacts(world, ball, NULL, 0), 1);
        assert_int_equal(rtk_body_is_grounded(world, ball), degrees < 50);
        rtk_world_destroy(world);
    }
}

TEST(poses_are_read_in_bulk)
{
    rtk_world* world = new_world();
    rtk_body floor = add_floor(world);
    add_crate(world, 0, 0.5f);
    rtk_body falling = add_crate(world, 5, 100);
    step(world, 90);
    rtk_body_pose poses[3] = { 0 };
    assert_int_equal(rtk_world_read_poses(world, false, poses, 2), 3);
    assert_true(RTK_SAME(poses[0].body, floor) && RTK_IS_NULL(poses[2].body));
    assert_int_equal(rtk_world_read_poses(world, true, poses, 3), 1);
    assert_same(poses[0].body, falling);
    assert_vec(poses[0].position, 5, rtk_body_position(world, falling).y, 0);
    rtk_world_destroy(world);
}

TEST(bad_values_and_stale_bodies_are_refused)
{
    rtk_world* world = new_world();
    rtk_body gone = add_crate(world, 0, 0);
    assert_true(rtk_body_destroy(world, gone));
    rtk_body crate = add_crate(world, 0, 0);
    rtk_body_desc desc = rtk_body_describe(world, crate);
    assert_refused(world, rtk_body_change(world, gone, &desc), RTK_ERROR_HANDLE, "body");
    assert_refused(world, rtk_body_set_type(world, gone, RTK_STATIC), RTK_ERROR_HANDLE, "body");
    assert_refused(world, rtk_body_set_enabled(world, gone, false), RTK_ERROR_HANDLE, "body");
    assert_refused(world, rtk_body_set_asleep(world, gone, true), RTK_ERROR_HANDLE, "body");
    assert_refused(world, rtk_body_contacts(world, gone, NULL, 0), RTK_ERROR_HANDLE, "body");
    desc.type = RTK_STATIC;
    desc.name = "half done";
    desc.position.x = 4;
    desc.gravity_scale = NAN;
    assert_refused(world, rtk_body_change(world, crate, &desc), RTK_ERROR_ARGUMENT, "gravity_scale");
    assert_refused(world, rtk_body_set_type(world, crate, 7), RTK_ERROR_ARGUMENT, "type");
    assert_refused(world, rtk_body_apply_force_at(world, crate, vec(1, 0), vec(NAN, 0)), RTK_ERROR_ARGUMENT, "point");
    assert_refused(
        world, rtk_body_apply_impulse_at(world, crate, vec(NAN, 0), vec(0, 0)), RTK_ERROR_ARGUMENT, "impulse");
    assert_refused(world, rtk_body_apply_angular_impulse(world, crate, NAN), RTK_ERROR_ARGUMENT, "impulse");
    assert_refused(world, rtk_body_set_mass_data(world, crate, &(rtk_mass) { .mass = 0 }), RTK_ERROR_ARGUMENT, "mass");
    assert_refused(world, rtk_body_set_mass_data(world, crate, &(rtk_mass) { .mass = 1, .inertia = NAN }),
        RTK_ERROR_ARGUMENT, "inertia");
    rtk_world_destroy(world);
}

RUN_TESTS(CASE(a_push_at_a_point_also_turns), CASE(points_go_between_frames_and_have_velocities),
    CASE(mass_data_holds_until_it_is_taken_away), CASE(properties_change_in_flight),
    CASE(a_body_becomes_kinematic_static_and_dynamic_again),
    CASE(a_new_type_parts_and_touches_again_and_its_load_stays),
    CASE(a_disabled_body_keeps_its_state_and_meets_nothing), CASE(the_ground_is_what_holds_a_body_up),
    CASE(a_slope_is_ground_up_to_50_degrees), CASE(poses_are_read_in_bulk),
    CASE(bad_values_and_stale_bodies_are_refused))
