/* When bodies sleep and wake, by themselves and when told to. */
#include "box2d/step/stepper.h"
#include "tests/support/checks.h"

typedef struct {
    rtk_world* world;
    rtk_body floor, bottom, top, apart;
} Yard;

/* A stack of two, and a crate by itself. They are awake after 2 ticks, and asleep after 90. */
static Yard yard_after(uint32_t ticks)
{
    Yard yard = { .world = new_world() };
    yard.floor = add_floor(yard.world);
    yard.bottom = add_crate(yard.world, 0, 0.5f);
    yard.top = add_crate(yard.world, 0, 1.5f);
    yard.apart = add_crate(yard.world, 5, 0.5f);
    step(yard.world, ticks);
    return yard;
}

static void assert_sleepers(const Yard* yard, bool stack, bool apart)
{
    assert_int_equal(rtk_body_is_asleep(yard->world, yard->bottom), stack);
    assert_int_equal(rtk_body_is_asleep(yard->world, yard->top), stack);
    assert_int_equal(rtk_body_is_asleep(yard->world, yard->apart), apart);
}

static rtk_body add_sleeper(rtk_world* world, float x, float y)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.position = vec(x, y);
    desc.velocity = vec(3, 0);
    desc.asleep = true;
    return add_described(world, desc, rtk_box(1, 1));
}

TEST(a_body_sleeps_after_half_a_second_below_its_sleep_speed)
{
    rtk_world* world = new_weightless_world();
    rtk_body restless = add_crate(world, 0, 0), drowsy = add_crate(world, 0, 5);
    assert_true(
        rtk_body_set_velocity(world, restless, vec(0.1f, 0)) && rtk_body_set_velocity(world, drowsy, vec(0.1f, 0)));
    CHANGE(body, world, drowsy, sleep_speed, 0.2f);
    step(world, 28);
    assert_false(rtk_body_is_asleep(world, drowsy));
    step(world, 5);
    assert_true(rtk_body_is_asleep(world, drowsy) && !rtk_body_is_asleep(world, restless));
    rtk_world_destroy(world);
}

TEST(a_body_put_to_sleep_hangs_in_the_air_and_loses_its_speed)
{
    rtk_world* world = new_world();
    rtk_body crate = add_crate(world, 0, 0);
    assert_true(rtk_body_set_spin(world, crate, 1));
    step(world, 30);
    float height = rtk_body_position(world, crate).y;
    assert_true(rtk_body_set_asleep(world, crate, true));
    step(world, 30);
    assert_near(rtk_body_position(world, crate).y, height, 0);
    assert_true(rtk_body_set_asleep(world, crate, false));
    step(world, 6);
    assert_near(rtk_body_velocity(world, crate).y, -1, 1e-4);
    assert_near(rtk_body_spin(world, crate), 0, 0);
    rtk_world_destroy(world);
}

TEST(an_island_is_put_to_sleep_and_woken_whole_even_with_sleeping_off)
{
    Yard yard = yard_after(2);
    CHANGE_WORLD(yard.world, sleeping, false);
    assert_true(rtk_body_set_asleep(yard.world, yard.bottom, true));
    step(yard.world, 90);
    assert_sleepers(&yard, true, false);
    assert_true(rtk_body_set_asleep(yard.world, yard.top, false));
    step(yard.world, 1);
    assert_sleepers(&yard, false, false);
    rtk_world_destroy(yard.world);
}

TEST(a_lift_sleeps_with_its_load)
{
    rtk_world* world = new_world();
    rtk_body lift = add_body(world, RTK_KINEMATIC, 0, -0.5f, rtk_box(5, 1)), crate = add_crate(world, 0, 0.5f);
    assert_true(rtk_body_set_velocity(world, lift, vec(0, 1)));
    step(world, 20);
    assert_true(rtk_body_set_asleep(world, crate, true));
    step(world, 5);
    assert_true(rtk_body_is_asleep(world, lift) && rtk_body_is_asleep(world, crate));
    assert_vec(rtk_body_velocity(world, lift), 0, 0, 0);
    rtk_world_destroy(world);
}

TEST(a_falling_body_stays_awake_and_wakes_what_it_lands_on)
{
    Yard yard = yard_after(2);
    rtk_body falling = add_crate(yard.world, 0, 4);
    assert_true(rtk_body_set_asleep(yard.world, yard.bottom, true));
    step(yard.world, 1);
    assert_true(rtk_body_is_asleep(yard.world, yard.top) && !rtk_body_is_asleep(yard.world, falling));
    await_event(yard.world, RTK_TOUCH);
    assert_false(rtk_body_is_asleep(yard.world, yard.bottom));
    rtk_world_destroy(yard.world);
}

TEST(a_static_body_is_never_asleep)
{
    Yard yard = yard_after(90);
    assert_true(
        rtk_body_set_asleep(yard.world, yard.floor, true) && rtk_body_set_type(yard.world, yard.apart, RTK_STATIC));
    step(yard.world, 1);
    assert_false(rtk_body_is_asleep(yard.world, yard.floor));
    assert_sleepers(&yard, true, false);
    rtk_world_destroy(yard.world);
}

static bool disturb(const Yard* yard, int way)
{
    switch (way) {
    case 0:
        return rtk_body_set_velocity(yard->world, yard->top, vec(0.01f, 0));
    case 1:
        return rtk_body_set_spin(yard->world, yard->top, 0.01f);
    case 2:
        return rtk_body_apply_impulse(yard->world, yard->top, vec(0.01f, 0));
    case 3:
        return rtk_body_apply_angular_impulse(yard->world, yard->top, 0.01f);
    case 4:
        return rtk_body_apply_force_at(yard->world, yard->top, vec(1, 0), vec(0, 2));
    case 5:
        return rtk_body_teleport(yard->world, yard->bottom, vec(-9, 9), 0);
    default:
        return rtk_body_set_type(yard->world, yard->bottom, RTK_KINEMATIC);
    }
}

TEST(a_push_a_move_or_a_new_type_wakes_the_island_and_no_other)
{
    for (int way = 0; way < 7; way++) {
        Yard yard = yard_after(90);
        assert_true(disturb(&yard, way));
        step(yard.world, 1);
        assert_sleepers(&yard, false, true);
        rtk_world_destroy(yard.world);
    }
}

TEST(what_changes_nothing_wakes_nothing)
{
    Yard yard = yard_after(90);
    assert_true(rtk_body_set_velocity(yard.world, yard.top, vec(0, 0))
        && rtk_body_apply_impulse(yard.world, yard.top, vec(0, 0)));
    assert_true(rtk_world_set_gravity(yard.world, vec(0, -10)));
    CHANGE(body, yard.world, yard.top, name, "top");
    step(yard.world, 1);
    assert_sleepers(&yard, true, true);
    rtk_world_destroy(yard.world);
}

TEST(a_moved_floor_a_new_gravity_or_sleeping_off_wakes_all)
{
    for (int way = 0; way < 4; way++) {
        Yard yard = yard_after(90);
        if (way == 0)
            assert_true(rtk_body_teleport(yard.world, yard.floor, vec(0, -9), 0));
        else if (way == 1)
            assert_true(rtk_body_destroy(yard.world, yard.floor));
        else if (way == 2)
            assert_true(rtk_world_set_gravity(yard.world, vec(0, -3)));
        else
            CHANGE_WORLD(yard.world, sleeping, false);
        step(yard.world, 1);
        assert_sleepers(&yard, false, false);
        rtk_world_destroy(yard.world);
    }
}

TEST(being_put_to_sleep_beats_all_else_in_that_tick)
{
    Yard yard = yard_after(2);
    assert_true(
        rtk_body_set_asleep(yard.world, yard.bottom, true) && rtk_body_set_asleep(yard.world, yard.apart, true));
    assert_true(rtk_body_apply_impulse(yard.world, yard.top, vec(5, 0))
        && rtk_body_apply_force(yard.world, yard.bottom, vec(500, 0)));
    assert_true(
        rtk_body_teleport(yard.world, yard.apart, vec(5, 9), 0) && rtk_world_set_gravity(yard.world, vec(0, -5)));
    step(yard.world, 10);
    assert_sleepers(&yard, true, true);
    assert_vec(rtk_body_position(yard.world, yard.apart), 5, 9, 0);
    assert_true(rtk_body_set_asleep(yard.world, yard.top, false));
    step(yard.world, 10);
    assert_near(rtk_body_position(yard.world, yard.top).x, 0, 1e-3);
    rtk_world_destroy(yard.world);
}

TEST(a_body_that_runs_into_it_in_that_step_keeps_it_awake)
{
    rtk_world* world = new_weightless_world();
    rtk_body target = add_crate(world, 0, 0);
    step(world, 1);
    rtk_body ram = add_crate(world, -1.01f, 0);
    assert_true(rtk_body_set_velocity(world, ram, vec(4, 0)) && rtk_body_set_asleep(world, target, true));
    step(world, 3);
    assert_near(rtk_body_velocity(world, target).x, 2, 0.1);
    rtk_world_destroy(world);
}

TEST(telling_a_sleeper_to_sleep_does_nothing_so_a_move_wakes_it)
{
    Yard yard = yard_after(90);
    assert_true(
        rtk_body_set_asleep(yard.world, yard.apart, true) && rtk_body_teleport(yard.world, yard.apart, vec(5, 9), 0));
    step(yard.world, 1);
    assert_sleepers(&yard, true, false);
    rtk_world_destroy(yard.world);
}

TEST(a_body_made_asleep_stays_where_it_was_made)
{
    rtk_world* world = new_world();
    add_floor(world);
    rtk_body hung = add_sleeper(world, 5, 9), bottom = add_sleeper(world, 0, 0.5f), top = add_sleeper(world, 0, 1.5f);
    assert_true(rtk_world_set_gravity(world, vec(0, -5)));
    CHANGE_WORLD(world, sleeping, false);
    step(world, 10);
    assert_true(rtk_body_is_asleep(world, hung) && rtk_body_is_asleep(world, bottom) && rtk_body_is_asleep(world, top));
    assert_vec(rtk_body_position(world, hung), 5, 9, 0);
    assert_vec(rtk_body_velocity(world, hung), 0, 0, 0);
    assert_true(rtk_body_set_asleep(world, bottom, false));
    step(world, 2);
    assert_false(rtk_body_is_asleep(world, top));
    rtk_world_destroy(world);
}

TEST(sleepers_in_a_sensor_are_not_looked_at_until_they_move)
{
    rtk_world* world = new_weightless_world();
    rtk_shape_desc zone = rtk_box(200, 2);
    zone.sensor = true;
    zone.effector = (rtk_effector) { RTK_AREA_EFFECTOR, .force = { 0, 0 } };
    const rtk_shape sensor = rtk_shape_next(world, add_body(world, RTK_STATIC, 0, 0, zone), (rtk_shape) { 0 });
    rtk_body last = { 0 };
    for (int i = 0; i < 50; i++)
        last = add_crate(world, 2 * (float)i, 1.499f);
    step(world, 60);
    rtk_world_save(world);
    assert_int_equal(rtk_sensor_visitors(world, sensor, NULL, 0), 50);
    assert_int_equal(world->stepper->sensing.watched.count, 0);
    assert_null(next_affected(world, NULL));

    /* So small a move stays within its proxy, and the restore undoes it while the crate sleeps. */
    assert_true(rtk_body_teleport(world, last, vec(98, 1.501f), 0));
    step(world, 60);
    assert_true(rtk_body_is_asleep(world, last));
    assert_int_equal(rtk_sensor_visitors(world, sensor, NULL, 0), 49);
    assert_true(rtk_world_restore(world, 60));
    step(world, 1);
    assert_int_equal(rtk_sensor_visitors(world, sensor, NULL, 0), 50);
    rtk_world_destroy(world);
}

RUN_TESTS(CASE(sleepers_in_a_sensor_are_not_looked_at_until_they_move),
    CASE(a_body_sleeps_after_half_a_second_below_its_sleep_speed),
    CASE(a_body_put_to_sleep_hangs_in_the_air_and_loses_its_speed),
    CASE(an_island_is_put_to_sleep_and_woken_whole_even_with_sleeping_off), CASE(a_lift_sleeps_with_its_load),
    CASE(a_falling_body_stays_awake_and_wakes_what_it_lands_on), CASE(a_static_body_is_never_asleep),
    CASE(a_push_a_move_or_a_new_type_wakes_the_island_and_no_other), CASE(what_changes_nothing_wakes_nothing),
    CASE(a_moved_floor_a_new_gravity_or_sleeping_off_wakes_all), CASE(being_put_to_sleep_beats_all_else_in_that_tick),
    CASE(a_body_that_runs_into_it_in_that_step_keeps_it_awake),
    CASE(telling_a_sleeper_to_sleep_does_nothing_so_a_move_wakes_it), CASE(a_body_made_asleep_stays_where_it_was_made))
