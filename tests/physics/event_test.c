/* Hits, sensors, current contacts, and the order of events. */
#include "tests/support/checks.h"

TEST(a_hit_has_its_point_normal_speed_and_impulse)
{
    for (int trial = 0; trial < 4; trial++) {
        rtk_world* world = new_weightless_world();
        float restitution = trial & 1 ? 0.5f : 0, speed = trial & 2 ? 50 : 4;
        rtk_body floor = add_floor(world),
                 ball = add_body(world, RTK_DYNAMIC, 3, 2.03f, with_material(rtk_circle(0.5f), 0, restitution));
        assert_true(rtk_body_set_velocity(world, ball, vec(0, -speed)));
        rtk_event hit = await_event(world, RTK_HIT);
        assert_true(
            RTK_SAME(hit.body_a, ball) && RTK_SAME(hit.body_b, floor) && RTK_SAME(hit.shape_a, shape_of(world, ball)));
        assert_vec(hit.point, 3, 0, 0.04);
        assert_vec(hit.normal, 0, -1, 1e-6);
        assert_near(hit.speed, speed, 1e-3);
        float momentum = rtk_body_mass(world, ball) * speed * (1 + restitution);
        assert_near(hit.impulse, momentum, 0.1f * momentum);
        assert_int_equal(count_events_over(world, RTK_HIT, 60), 0);
        rtk_world_destroy(world);
    }
}

TEST(a_landing_is_one_hit_if_it_is_faster_than_the_hit_speed)
{
    for (int trial = 0; trial < 36; trial++) {
        float height = 0.2f + 0.037f * (float)trial;
        rtk_world* world = new_world();
        CHANGE_WORLD(world, hit_speed, 4);
        add_floor(world);
        add_crate(world, 0, 0.5f + height);
        uint32_t hits = count_events_over(world, RTK_HIT, 90);
        /* It lands at 4 m/s from 0.8 m, give or take one tick's fall. */
        assert_between(hits, height > 0.9f, height > 0.7f);
        rtk_world_destroy(world);
    }
}

TEST(a_bodys_contacts_carry_its_weight)
{
    rtk_world* world = new_world();
    rtk_body floor = add_floor(world), crate = add_crate(world, 0, 0.5f), top = add_crate(world, 0, 1.5f);
    step(world, 90);
    rtk_contact contacts[2];
    assert_int_equal(rtk_body_contacts(world, crate, contacts, 2), 2);
    assert_true(RTK_SAME(contacts[0].body_a, crate) && RTK_SAME(contacts[0].body_b, floor)
        && RTK_SAME(contacts[1].body_b, top));
    assert_vec(contacts[0].normal, 0, -1, 1e-3);
    assert_vec(contacts[1].normal, 0, 1, 1e-3);
    assert_near(contacts[0].force, 20, 0.2);
    assert_near(contacts[1].force, 10, 0.1);
    assert_int_equal(contacts[0].point_count, 2);
    assert_near(fabsf(contacts[0].points[0].x - contacts[0].points[1].x), 1, 0.01);
    assert_near(contacts[0].points[0].y, 0, 0.01);
    assert_near(contacts[0].friction, 0.6, 1e-6);
    rtk_world_destroy(world);
}

TEST(a_sensor_reports_a_passing_body_and_does_not_slow_it)
{
    rtk_world* world = new_weightless_world();
    rtk_body ball = add_body(world, RTK_DYNAMIC, -3.05f, 0, rtk_circle(0.5f));
    rtk_body gate = add_body(world, RTK_STATIC, 0, 0, as_sensor(rtk_box(1, 4)));
    assert_true(rtk_body_set_velocity(world, ball, vec(6, 0)));
    rtk_event enter = await_event(world, RTK_SENSOR_ENTER);
    assert_true(RTK_SAME(enter.body_a, gate) && RTK_SAME(enter.body_b, ball));
    assert_near(rtk_body_position(world, ball).x, -0.95, 1e-3);
    assert_int_equal(count_events(world, RTK_TOUCH) + count_events(world, RTK_HIT), 0);
    assert_same(await_event(world, RTK_SENSOR_LEAVE).body_b, ball);
    assert_near(rtk_body_position(world, ball).x, 1.05, 1e-3);
    assert_vec(rtk_body_velocity(world, ball), 6, 0, 0);
    rtk_world_destroy(world);
}

TEST(a_sensor_sees_static_bodies_but_not_its_own_other_sensors_or_other_layers)
{
    rtk_world* world = new_weightless_world();
    rtk_body wall = add_body(world, RTK_STATIC, 2, 0, rtk_box(1, 1)), crate = add_crate(world, -2, 0);
    rtk_body zone = add_body(world, RTK_STATIC, 0, 0, as_sensor(rtk_circle(4)));
    rtk_shape_desc solid = rtk_circle(0.25f);
    rtk_shape_create(world, zone, &solid);
    rtk_shape_create(world, crate, &solid);
    CHANGE(shape, world, shape_of(world, add_body(world, RTK_STATIC, 0, 2, as_sensor(solid))), layer, 3);
    CHANGE(shape, world, shape_of(world, add_crate(world, 0, -2)), mask, 2);
    add_crate(world, 3.5f, 3.5f);
    step(world, 1);
    assert_int_equal(count_events(world, RTK_SENSOR_ENTER), 3);
    assert_int_equal(count_events_over(world, RTK_SENSOR_LEAVE, 90), 0);
    rtk_body inside[3];
    assert_int_equal(rtk_sensor_visitors(world, shape_of(world, zone), inside, 3), 2);
    assert_true(RTK_SAME(inside[0], wall) && RTK_SAME(inside[1], crate));
    rtk_world_destroy(world);
}

TEST(a_sensor_under_the_feet_feels_the_floor)
{
    rtk_world* world = new_world();
    rtk_body floor = add_floor(world), hero = add_crate(world, 0, 2);
    rtk_shape_desc feet = as_sensor(shifted(rtk_box(0.5f, 0.2f), 0, -0.5f));
    rtk_shape_create(world, hero, &feet);
    assert_near(rtk_body_mass(world, hero), 1.1, 1e-6);
    assert_same(await_event(world, RTK_SENSOR_ENTER).body_b, floor);
    assert_int_equal(count_events_over(world, RTK_SENSOR_LEAVE, 120), 0);
    rtk_world_destroy(world);
}

TEST(a_visitor_leaves_when_either_side_is_moved_disabled_or_destroyed)
{
    for (int trial = 0; trial < 12; trial++) {
        rtk_world* world = new_weightless_world();
        rtk_body zone = add_body(world, RTK_STATIC, 0, 0, as_sensor(rtk_circle(2)));
        rtk_body visitor = add_body(world, trial < 6 ? RTK_STATIC : RTK_DYNAMIC, 0, 0, rtk_box(1, 1));
        assert_int_equal(count_events_over(world, RTK_SENSOR_ENTER, 60), 1);
        rtk_body changed = trial & 1 ? zone : visitor;
        assert_true(trial % 3 == 0 ? rtk_body_teleport(world, changed, vec(9, 9), 0)
                : trial % 3 == 1   ? rtk_body_set_enabled(world, changed, false)
                                   : rtk_body_destroy(world, changed));
        step(world, 1);
        assert_int_equal(count_events(world, RTK_SENSOR_LEAVE), 1);
        assert_same(find_event(world, RTK_SENSOR_LEAVE)->body_a, zone);
        assert_same(find_event(world, RTK_SENSOR_LEAVE)->body_b, visitor);
        rtk_world_destroy(world);
    }
}

TEST(events_come_in_a_fixed_order_and_again_after_a_restore)
{
    rtk_world* world = new_world();
    CHANGE_WORLD(world, upper_bound, vec(500, 50));
    add_body(world, RTK_STATIC, 0, 0, as_sensor(shifted(rtk_circle(0.1f), 0, 0.5f)));
    assert_true(rtk_body_set_velocity(world, add_crate(world, 0, 49.99f), vec(0, 9)));
    rtk_joint_desc thread = rtk_weld(add_post(world), add_crate(world, 9, 9), vec(9, 9));
    thread.break_force = 1;
    rtk_joint_create(world, &thread);
    add_floor(world);
    assert_true(rtk_body_set_velocity(world, add_crate(world, 0, 0.5f), vec(0, -5)));
    step(world, 1);
    rtk_world_save(world);
    step(world, 5);
    assert_true(rtk_world_restore(world, 1));
    const rtk_event_kind order[] = { RTK_TOUCH, RTK_HIT, RTK_JOINT_BROKE, RTK_OUT_OF_BOUNDS, RTK_SENSOR_ENTER };
    uint32_t count = 0;
    const rtk_event* events = rtk_world_events(world, &count);
    assert_int_equal(count, 5);
    for (uint32_t i = 0; i < count; i++)
        assert_int_equal(events[i].kind, order[i]);
    rtk_world_destroy(world);
}

RUN_TESTS(CASE(a_hit_has_its_point_normal_speed_and_impulse),
    CASE(a_landing_is_one_hit_if_it_is_faster_than_the_hit_speed), CASE(a_bodys_contacts_carry_its_weight),
    CASE(a_sensor_reports_a_passing_body_and_does_not_slow_it),
    CASE(a_sensor_sees_static_bodies_but_not_its_own_other_sensors_or_other_layers),
    CASE(a_sensor_under_the_feet_feels_the_floor),
    CASE(a_visitor_leaves_when_either_side_is_moved_disabled_or_destroyed),
    CASE(events_come_in_a_fixed_order_and_again_after_a_restore))
