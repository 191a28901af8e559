/* Handles, events, rays, and what the API refuses. */
#include "box2d/world/world.h"
#include "tests/support/worlds.h"

#define assert_refused(world, call, expected_code, words)                                                              \
    do {                                                                                                               \
        uint64_t before = rtk_world_save(world);                                                                       \
        assert_false(call);                                                                                            \
        assert_int_equal(rtk_world_error(world)->code, expected_code);                                                 \
        assert_contains(rtk_world_error(world)->message, words);                                                       \
        assert_int_equal(rtk_world_save(world), before);                                                               \
    } while (0)

static bool creates_shape(rtk_world* world, rtk_body body, rtk_shape_desc desc)
{
    return !RTK_IS_NULL(rtk_shape_create(world, body, &desc));
}

static bool creates_body(rtk_world* world, rtk_body_desc desc)
{
    return !RTK_IS_NULL(rtk_body_create(world, &desc));
}

static bool creates_joint(rtk_world* world, rtk_joint_desc desc)
{
    return !RTK_IS_NULL(rtk_joint_create(world, &desc));
}

TEST(bad_numbers_are_refused_by_name_and_change_nothing)
{
    rtk_world* world = new_world();
    rtk_body crate = add_crate(world, 0, 0);
    assert_refused(world, rtk_body_apply_force(world, crate, vec(NAN, 0)), RTK_ERROR_ARGUMENT, "force");
    assert_refused(world, rtk_body_apply_impulse(world, crate, vec(0, INFINITY)), RTK_ERROR_ARGUMENT, "impulse");
    assert_refused(world, rtk_body_apply_torque(world, crate, NAN), RTK_ERROR_ARGUMENT, "torque");
    assert_refused(world, rtk_body_set_velocity(world, crate, vec(4001, 0)), RTK_ERROR_ARGUMENT, "velocity");
    assert_refused(world, rtk_body_set_spin(world, crate, NAN), RTK_ERROR_ARGUMENT, "spin");
    assert_refused(world, rtk_body_teleport(world, crate, vec(0, 0), NAN), RTK_ERROR_ARGUMENT, "angle");
    assert_refused(world, rtk_world_set_gravity(world, vec(0, NAN)), RTK_ERROR_ARGUMENT, "gravity.y");
    assert_refused(world, rtk_world_cast_ray(world, &(rtk_ray) { .to.x = NAN }, NULL), RTK_ERROR_ARGUMENT, "to");
    assert_refused(
        world, creates_body(world, (rtk_body_desc) { .position.y = 2e6f }), RTK_ERROR_ARGUMENT, "position.y");
    assert_refused(
        world, creates_body(world, (rtk_body_desc) { .linear_damping = -1 }), RTK_ERROR_ARGUMENT, "linear_damping");
    assert_refused(world, creates_body(world, (rtk_body_desc) { .type = 256 }), RTK_ERROR_ARGUMENT, "type");
    assert_refused(
        world, creates_shape(world, crate, with_material(rtk_box(1, 1), -1, 0)), RTK_ERROR_ARGUMENT, "friction");
    assert_refused(
        world, creates_joint(world, rtk_revolute(crate, crate, vec(0, 0))), RTK_ERROR_ARGUMENT, "two different");
    rtk_error error;
    assert_null(rtk_world_create(&(rtk_world_desc) { .tick_rate = 241 }, &error));
    assert_contains(error.message, "tick_rate is 241");
    rtk_world_destroy(world);
}

TEST(degenerate_and_concave_shapes_are_refused)
{
    rtk_world* world = new_world();
    rtk_body body = add_crate(world, 0, 0);
    const rtk_vec2 line[] = { { 0, 0 }, { 1, 1 }, { 2, 2 } }, dart[] = { { 0, 0 }, { 2, 0 }, { 0.5f, 0.5f }, { 0, 2 } },
                   many[17] = { { 0, 0 } };
    assert_refused(world, creates_shape(world, body, rtk_polygon(line, 3)), RTK_ERROR_GEOMETRY, "degenerate");
    assert_refused(
        world, creates_shape(world, body, rtk_polygon(dart, 4)), RTK_ERROR_GEOMETRY, "not convex at (0.5, 0.5)");
    assert_refused(world, creates_shape(world, body, rtk_polygon(many, 17)), RTK_ERROR_GEOMETRY, "not 17");
    assert_refused(world, creates_shape(world, body, rtk_polygon(many, 16)), RTK_ERROR_GEOMETRY, "degenerate");
    assert_refused(world, creates_shape(world, body, rtk_box(-1, 1)), RTK_ERROR_GEOMETRY, "degenerate");
    assert_refused(world, creates_shape(world, body, rtk_box(NAN, 1)), RTK_ERROR_GEOMETRY, "nan");
    assert_refused(world, creates_shape(world, body, rtk_circle(0)), RTK_ERROR_GEOMETRY, "radius");
    assert_refused(world, creates_shape(world, body, (rtk_shape_desc) { 0 }), RTK_ERROR_ARGUMENT, "kind");
    for (int i = 1; i < RTK_MAX_MOVING_SHAPES; i++)
        assert_true(creates_shape(world, body, rtk_circle(1)));
    assert_refused(world, creates_shape(world, body, rtk_circle(1)), RTK_ERROR_LIMIT, "256");
    rtk_world_destroy(world);
}

TEST(a_polygon_may_be_clockwise_or_repeat_corners)
{
    rtk_world* world = new_world();
    const rtk_vec2 untidy[] = { { 0, 2 }, { 2, 2 }, { 2, 1 }, { 2, 0 }, { 0, 0 }, { 0, 2 } };
    rtk_body body = add_body(world, RTK_DYNAMIC, 0, 0, rtk_polygon(untidy, 6));
    assert_int_equal(rtk_shape_describe(world, rtk_shape_next(world, body, (rtk_shape) { 0 })).point_count, 4);
    assert_near(rtk_body_mass(world, body), 4, 1e-5);
    rtk_world_destroy(world);
}

TEST(null_arguments_crash_nothing)
{
    rtk_world* world = new_world();
    rtk_body crate = add_crate(world, 0, 0), none = { 0 };
    assert_refused(world, !RTK_IS_NULL(rtk_body_create(world, NULL)), RTK_ERROR_ARGUMENT, "NULL");
    assert_refused(world, !RTK_IS_NULL(rtk_shape_create(world, crate, NULL)), RTK_ERROR_ARGUMENT, "NULL");
    assert_refused(world, !RTK_IS_NULL(rtk_joint_create(world, NULL)), RTK_ERROR_ARGUMENT, "NULL");
    assert_refused(world, rtk_world_cast_ray(world, NULL, NULL), RTK_ERROR_ARGUMENT, "NULL");
    assert_refused(world, rtk_world_load(world, NULL, 100), RTK_ERROR_FORMAT, "too few");
    assert_refused(world, rtk_body_destroy(world, none), RTK_ERROR_HANDLE, "null");
    assert_false(rtk_world_step(NULL) || rtk_world_save(NULL) || rtk_world_restore(NULL, 0)
        || rtk_world_serialize(NULL, 0, NULL, 0));
    assert_false(rtk_body_destroy(NULL, crate) || rtk_body_exists(NULL, crate) || rtk_world_events(NULL, NULL));
    assert_true(RTK_IS_NULL(rtk_body_create(NULL, NULL)) && RTK_IS_NULL(rtk_body_find(world, NULL))
        && RTK_IS_NULL(rtk_body_next(NULL, none)));
    assert_contains(rtk_world_error(NULL)->message, "NULL");
    rtk_world_destroy(NULL);
    rtk_world_destroy(world);
}

TEST(a_handle_dies_with_its_object_even_when_the_id_is_used_again)
{
    rtk_world* world = new_world();
    rtk_body floor = add_floor(world), crate = add_crate(world, 0, 0.5f);
    rtk_shape shape = rtk_shape_next(world, crate, (rtk_shape) { 0 });
    rtk_joint_desc hinge = rtk_revolute(floor, crate, vec(0, 0));
    rtk_joint joint = rtk_joint_create(world, &hinge);
    assert_true(rtk_body_destroy(world, crate));
    step(world, 1);
    rtk_body heir = add_crate(world, 0, 0.5f);
    assert_int_equal(heir.id, crate.id);
    assert_false(rtk_body_exists(world, crate) || rtk_shape_exists(world, shape) || rtk_joint_exists(world, joint));
    assert_refused(world, rtk_body_destroy(world, crate), RTK_ERROR_HANDLE, "body 1");
    assert_refused(world, rtk_shape_destroy(world, shape), RTK_ERROR_HANDLE, "shape 1");
    assert_refused(world, rtk_joint_destroy(world, joint), RTK_ERROR_HANDLE, "joint 0");
    assert_refused(world, rtk_body_set_spin(world, (rtk_body) { UINT32_MAX, 1 }, 1), RTK_ERROR_HANDLE, "never existed");
    rtk_world_destroy(world);
}

TEST(one_players_spawns_never_shift_anothers_ids_and_run_out_with_an_error)
{
    rtk_world *busy = new_world(), *idle = new_world();
    busy->range = 1;
    for (int i = 0; i < MAX_IDS / 2 / PLAYER_RANGES; i++)
        assert_true(creates_body(busy, rtk_body_defaults()));
    assert_refused(busy, creates_body(busy, rtk_body_defaults()), RTK_ERROR_LIMIT, "8192");
    for (uint32_t range = 0; range < RANGE_COUNT; range += 2) {
        busy->range = idle->range = range;
        rtk_body body = add_crate(busy, 0, 0);
        assert_int_equal(body.id, add_crate(idle, 0, 0).id);
        assert_int_equal(range_of_id(body.id), range);
    }
    rtk_world_destroy(busy);
    rtk_world_destroy(idle);
}

static rtk_event only_event_within(rtk_world* world, uint32_t ticks)
{
    uint32_t count = 0;
    while (ticks-- > 0 && count == 0) {
        step(world, 1);
        rtk_world_events(world, &count);
    }
    /* A landing is a hit as well. */
    assert_int_equal(count - (count == 2 && rtk_world_events(world, NULL)[1].kind == RTK_HIT), 1);
    return *rtk_world_events(world, NULL);
}

TEST(touch_and_part_come_once_and_name_even_a_destroyed_body)
{
    rtk_world* world = new_world();
    rtk_body floor = add_floor(world), ball = add_body(world, RTK_DYNAMIC, 3, 1, rtk_circle(0.5f));
    rtk_shape shape = rtk_shape_next(world, ball, (rtk_shape) { 0 });
    assert_false(rtk_body_is_grounded(world, ball));
    rtk_event touch = only_event_within(world, 30);
    assert_int_equal(touch.kind, RTK_TOUCH);
    assert_true(RTK_SAME(touch.body_a, ball) && RTK_SAME(touch.body_b, floor) && RTK_SAME(touch.shape_a, shape));
    assert_near(touch.point.x, 3, 1e-4);
    assert_near(touch.point.y, 0, 1e-4);
    assert_near(touch.normal.y, -1, 1e-6);
    for (int tick = 0; tick < 120; tick++) {
        uint32_t count = 1;
        step(world, 1);
        rtk_world_events(world, &count);
        assert_int_equal(count, 0);
        assert_true(rtk_body_is_grounded(world, ball));
    }
    assert_false(rtk_body_is_grounded(world, floor));

    rtk_body_set_velocity(world, ball, vec(0, 3));
    step(world, 1);
    assert_false(rtk_body_is_grounded(world, ball));
    assert_int_equal(only_event_within(world, 1).kind, RTK_PART);
    assert_int_equal(only_event_within(world, 60).kind, RTK_TOUCH);
    step(world, 90);
    rtk_body_destroy(world, ball);
    add_crate(world, 0, 50);
    rtk_event part = only_event_within(world, 1);
    assert_true(part.kind == RTK_PART && RTK_SAME(part.body_a, ball) && RTK_SAME(part.shape_a, shape));
    rtk_world_destroy(world);
}

TEST(a_ray_finds_the_nearest_hit)
{
    rtk_world* world = new_world();
    rtk_body wall = add_body(world, RTK_STATIC, 8, 0, rtk_box(2, 10)),
             ball = add_body(world, RTK_DYNAMIC, 4, 0.6f, rtk_circle(1));
    rtk_hit hit;
    assert_true(rtk_world_cast_ray(world, &(rtk_ray) { .to = { 10, 0 } }, &hit) && RTK_SAME(hit.body, ball));
    assert_near(hit.fraction, 0.32, 1e-6);
    assert_near(hit.normal.x, -0.8, 1e-5);
    assert_true(
        rtk_world_cast_ray(world, &(rtk_ray) { .to = { 10, 0 }, .ignore = ball }, &hit) && RTK_SAME(hit.body, wall));
    assert_near(hit.point.x, 7, 1e-5);
    assert_false(rtk_world_cast_ray(world, &(rtk_ray) { .to = { 3, 0 } }, &hit));
    assert_true(rtk_world_cast_ray(world, &(rtk_ray) { .from = { 8, 0 }, .to = { 8, 0 } }, &hit));
    assert_true(RTK_SAME(hit.body, wall) && hit.fraction == 0 && vec_is_zero(hit.normal));
    rtk_body_teleport(world, ball, vec(0, 30), 0);
    assert_true(rtk_world_cast_ray(world, &(rtk_ray) { .to = { 0, 40 } }, &hit) && RTK_SAME(hit.body, ball));
    rtk_world_destroy(world);
}

TEST(the_most_violent_use_leaves_a_state_that_loads)
{
    rtk_world *world = new_world(), *copy = new_world();
    rtk_body floor = add_floor(world), bodies[12];
    for (int i = 0; i < 12; i++) {
        rtk_shape_desc shape = i % 2 ? rtk_circle(i % 3 ? 0.001f : 50) : rtk_box(i % 3 ? 0.002f : 900, 0.002f);
        shape.density = i % 4 ? 1e6f : 1e-20f;
        bodies[i] = add_body(world, RTK_DYNAMIC, 0, 0, with_material(shape, 1e3f, 10));
        creates_joint(world, rtk_revolute(i % 5 ? bodies[i - 1] : floor, bodies[i], vec(1e4f, (float)i)));
    }
    rtk_body runaway = add_crate(world, 999990, 0);
    for (int tick = 0; tick < 200; tick++) {
        rtk_body_apply_force(world, bodies[tick % 12], vec(1e12f, -1e12f));
        rtk_body_apply_torque(world, bodies[tick % 7], 1e12f);
        rtk_body_set_velocity(world, runaway, vec(400, 0));
        step(world, 1);
        Snapshot snapshot = take_snapshot(world);
        if (!rtk_world_load(copy, snapshot.bytes, snapshot.size))
            fail_msg("tick %d: %s", tick, rtk_world_error(copy)->message);
        free(snapshot.bytes);
    }
    assert_true(rtk_body_describe(world, runaway).disabled);
    rtk_world_destroy(world);
    rtk_world_destroy(copy);
}

TEST(a_ray_from_far_away_is_as_exact_as_one_from_near_by)
{
    rtk_world* world = new_world();
    add_body(world, RTK_DYNAMIC, 0, 0, rtk_circle(0.25f));
    for (int i = -300; i <= 300; i += 7) {
        float y = 0.001f * (float)i;
        assert_int_equal(
            rtk_world_cast_ray(world, &(rtk_ray) { .from = { -3000, y }, .to = { 10, y } }, NULL), abs(i) < 250);
    }
    rtk_world_destroy(world);
}

RUN_TESTS(CASE(bad_numbers_are_refused_by_name_and_change_nothing), CASE(degenerate_and_concave_shapes_are_refused),
    CASE(a_polygon_may_be_clockwise_or_repeat_corners), CASE(null_arguments_crash_nothing),
    CASE(a_handle_dies_with_its_object_even_when_the_id_is_used_again),
    CASE(one_players_spawns_never_shift_anothers_ids_and_run_out_with_an_error),
    CASE(touch_and_part_come_once_and_name_even_a_destroyed_body), CASE(a_ray_finds_the_nearest_hit),
    CASE(the_most_violent_use_leaves_a_state_that_loads), CASE(a_ray_from_far_away_is_as_exact_as_one_from_near_by))
