/* Rays, shape casts and overlaps. */
#include "tests/support/checks.h"

static rtk_ray way(float from_x, float from_y, float to_x, float to_y)
{
    return (rtk_ray) { .from = { from_x, from_y }, .to = { to_x, to_y } };
}

static rtk_hit first_hit(rtk_world* world, rtk_ray ray)
{
    rtk_hit hit = { 0 };
    rtk_world_cast_ray(world, &ray, &hit);
    return hit;
}

TEST(a_ray_meets_round_ends_and_corners_where_they_are)
{
    const rtk_shape_desc shapes[] = { rtk_capsule(vec(-3, 0), vec(0, 0), 1), shifted(rtk_rounded_box(4, 4, 1), -1, -1),
        rtk_circle(1) };
    for (int i = 0; i < 3; i++) {
        rtk_world* world = new_world();
        add_body(world, RTK_STATIC, 0, 0, shapes[i]);
        rtk_hit hit = first_hit(world, way(0.6f, 2, 0.6f, 0));
        assert_vec(hit.point, 0.6, 0.8, 1e-4);
        assert_vec(hit.normal, 0.6, 0.8, 1e-4);
        assert_near(hit.fraction, 0.6, 1e-4);
        assert_true(RTK_IS_NULL(first_hit(world, way(0, 1.45f, 1.45f, 0)).body));
        hit = first_hit(world, way(0.6f, 0.7f, 9, 9));
        assert_true(!RTK_IS_NULL(hit.body) && hit.fraction == 0 && vec_is_zero(hit.normal));
        assert_int_equal(rtk_world_overlap_point(world, vec(0.6f, 0.79f), NULL, NULL, 0), 1);
        assert_int_equal(rtk_world_overlap_point(world, vec(0.6f, 0.81f), NULL, NULL, 0), 0);
        rtk_world_destroy(world);
    }
}

TEST(a_segment_is_met_from_both_sides_and_a_chain_from_one)
{
    rtk_world* world = new_world();
    add_body(world, RTK_STATIC, 0, 0, rtk_segment(vec(-1, 0), vec(1, 0)));
    rtk_chain_create(world, add_post(world), (rtk_vec2[]) { { 6, 0 }, { 4, 0 } }, 2, false, NULL);
    assert_vec(first_hit(world, way(0, 1, 0, -1)).normal, 0, 1, 1e-6);
    assert_vec(first_hit(world, way(0, -1, 0, 1)).normal, 0, -1, 1e-6);
    assert_vec(first_hit(world, way(5, 1, 5, -1)).normal, 0, 1, 1e-6);
    assert_true(RTK_IS_NULL(first_hit(world, way(5, -1, 5, 1)).body));
    rtk_shape_desc ball = rtk_circle(0.25f);
    rtk_ray down = way(5, 1, 5, -1), up = way(5, -1, 5, 1);
    assert_true(rtk_world_cast_shape(world, &ball, 0, &down, NULL));
    assert_false(rtk_world_cast_shape(world, &ball, 0, &up, NULL));
    rtk_world_destroy(world);
}

TEST(all_hits_come_sorted_and_the_nearest_are_kept)
{
    rtk_world* world = new_world();
    for (int i = 0; i < 20; i++)
        add_body(world, i & 1 ? RTK_STATIC : RTK_DYNAMIC, (float)(2 + i * 7 % 20 * 2), 0, rtk_box(1, 1));
    rtk_ray ray = way(0, 0, 100, 0);
    rtk_shape_desc ball = rtk_circle(0.25f);
    rtk_hit hits[5], swept[5];
    assert_int_equal(rtk_world_cast_ray_all(world, &ray, hits, 5), 20);
    assert_int_equal(rtk_world_cast_shape_all(world, &ball, 0, &ray, swept, 5), 20);
    for (int i = 0; i < 5; i++) {
        assert_near(100 * hits[i].fraction, 1.5 + 2 * i, 1e-4);
        assert_near(100 * swept[i].fraction, 1.25 + 2 * i, 2e-3);
    }
    rtk_world_destroy(world);
}

TEST(filters_choose_layers_sensors_and_bodies)
{
    rtk_world* world = new_world();
    rtk_body zone = add_body(world, RTK_STATIC, 2, 0, as_sensor(rtk_box(1, 1)));
    rtk_body crates[] = { add_crate(world, 4, 0), add_crate(world, 6, 0), add_crate(world, 8, 0),
        add_crate(world, 10, 0) };
    CHANGE(shape, world, shape_of(world, crates[1]), layer, 31);
    rtk_ray ray = way(0, 0, 20, 0);
    assert_same(first_hit(world, ray).body, crates[0]);
    ray.filter = (rtk_filter) { .sensors = true };
    assert_same(first_hit(world, ray).body, zone);
    assert_int_equal(rtk_world_overlap_box(world, vec(0, 0), vec(20, 1), &ray.filter, NULL, 0), 5);
    ray.filter = (rtk_filter) { .mask = 1U << 31 };
    assert_same(first_hit(world, ray).body, crates[1]);
    assert_int_equal(rtk_world_overlap_box(world, vec(0, 0), vec(20, 1), &ray.filter, NULL, 0), 1);
    ray.filter = (rtk_filter) { .ignore = crates, .ignore_count = 2 };
    ray.ignore = crates[2];
    assert_same(first_hit(world, ray).body, crates[3]);
    assert_int_equal(rtk_world_overlap_box(world, vec(0, 0), vec(20, 1), &ray.filter, NULL, 0), 2);
    rtk_world_destroy(world);
}

TEST(a_tie_goes_to_the_older_body_even_with_a_higher_id)
{
    rtk_world* world = new_world();
    rtk_body first = add_crate(world, 5, 0), older = add_crate(world, 5, 0);
    assert_true(rtk_body_destroy(world, first));
    rtk_body newer = add_crate(world, 5, 0);
    assert_true(newer.id < older.id);
    rtk_ray ray = way(0, 0, 9, 0);
    rtk_shape_desc ball = rtk_circle(0.25f);
    rtk_hit hit;
    rtk_overlap found[2];
    assert_same(first_hit(world, ray).body, older);
    assert_true(rtk_world_cast_shape(world, &ball, 0, &ray, &hit) && RTK_SAME(hit.body, older));
    assert_int_equal(rtk_world_overlap_point(world, vec(5, 0), NULL, found, 2), 2);
    assert_true(RTK_SAME(found[0].body, older) && RTK_SAME(found[1].body, newer));
    rtk_world_destroy(world);
}

TEST(a_cast_shape_stops_where_it_first_touches)
{
    rtk_world* world = new_world();
    add_floor(world);
    const rtk_shape_desc shapes[] = { rtk_circle(0.5f), rtk_box(1, 1), rtk_capsule(vec(-1, 0), vec(1, 0), 0.5f),
        shifted(rtk_circle(0.5f), -1, 0) };
    const double reach[] = { 0.5, M_SQRT1_2, 0.5 + M_SQRT1_2, 0.5 + M_SQRT1_2 },
                 across[] = { 0, 0, -M_SQRT1_2, -M_SQRT1_2 };
    rtk_ray ray = way(3, 10, 3, 0);
    for (int i = 0; i < 4; i++) {
        rtk_hit hit;
        assert_true(rtk_world_cast_shape(world, &shapes[i], RTK_PI / 4, &ray, &hit));
        assert_near(10 * (1 - hit.fraction), reach[i], 2e-3);
        assert_vec(hit.point, 3 + across[i], 0, 2e-3);
        assert_vec(hit.normal, 0, 1, 1e-3);
    }
    rtk_world_destroy(world);
}

TEST(a_shape_that_starts_touching_hits_at_once_and_a_smaller_one_slides_by)
{
    rtk_world* world = new_world();
    add_floor(world);
    rtk_shape_desc same = rtk_box(1, 1), smaller = rtk_box(0.99f, 0.99f);
    rtk_ray along = way(0, 0.5f, 9, 0.5f);
    rtk_hit hit;
    assert_true(rtk_world_cast_shape(world, &same, 0, &along, &hit));
    assert_true(hit.fraction == 0 && vec_is_zero(hit.normal));
    assert_false(rtk_world_cast_shape(world, &smaller, 0, &along, &hit));
    rtk_world_destroy(world);
}

TEST(overlaps_are_exact_and_see_a_change_at_once)
{
    rtk_world* world = new_world();
    rtk_body diamond = add_crate(world, 50, 50);
    step(world, 1);
    assert_true(rtk_body_teleport(world, diamond, vec(0, 0), RTK_PI / 4));
    uint64_t hash = rtk_world_save(world);
    /* Its side is the line x + y = 0.707. */
    assert_int_equal(rtk_world_overlap_box(world, vec(0.36f, 0.36f), vec(2, 2), NULL, NULL, 0), 0);
    assert_int_equal(rtk_world_overlap_box(world, vec(0.35f, 0.35f), vec(2, 2), NULL, NULL, 0), 1);
    assert_int_equal(rtk_world_overlap_box(world, vec(0.1f, 0.1f), vec(0.1f, 0.1f), NULL, NULL, 0), 1);
    rtk_shape_desc rod = rtk_capsule(vec(-1, 0), vec(1, 0), 0.1f);
    assert_int_equal(rtk_world_overlap_shape(world, &rod, vec(0.6f, 0.6f), RTK_PI / 4, NULL, NULL, 0), 1);
    assert_int_equal(rtk_world_overlap_shape(world, &rod, vec(0.6f, 0.6f), -RTK_PI / 4, NULL, NULL, 0), 0);
    assert_int_equal(rtk_world_save(world), hash);
    rtk_world_destroy(world);
}

TEST(bad_questions_are_refused)
{
    rtk_world* world = new_world();
    add_floor(world);
    rtk_shape_desc ball = rtk_circle(1), dot = rtk_circle(0);
    rtk_ray good = way(0, 5, 0, 0), bad = way(NAN, 5, 0, 0);
    assert_refused(world, rtk_world_cast_ray_all(world, &bad, NULL, 0), RTK_ERROR_ARGUMENT, "from");
    assert_refused(world, rtk_world_cast_shape(world, &ball, NAN, &good, NULL), RTK_ERROR_ARGUMENT, "angle");
    assert_refused(world, rtk_world_cast_shape(world, &dot, 0, &good, NULL), RTK_ERROR_GEOMETRY, "radius");
    assert_refused(world, rtk_world_overlap_point(world, vec(0, NAN), NULL, NULL, 0), RTK_ERROR_ARGUMENT, "point");
    assert_refused(
        world, rtk_world_overlap_box(world, vec(1, 1), vec(-1, -1), NULL, NULL, 0), RTK_ERROR_ARGUMENT, "lower");
    assert_refused(
        world, rtk_world_overlap_shape(world, &ball, vec(NAN, 0), 0, NULL, NULL, 0), RTK_ERROR_ARGUMENT, "position");
    rtk_world_destroy(world);
}

RUN_TESTS(CASE(a_ray_meets_round_ends_and_corners_where_they_are),
    CASE(a_segment_is_met_from_both_sides_and_a_chain_from_one), CASE(all_hits_come_sorted_and_the_nearest_are_kept),
    CASE(filters_choose_layers_sensors_and_bodies), CASE(a_tie_goes_to_the_older_body_even_with_a_higher_id),
    CASE(a_cast_shape_stops_where_it_first_touches),
    CASE(a_shape_that_starts_touching_hits_at_once_and_a_smaller_one_slides_by),
    CASE(overlaps_are_exact_and_see_a_change_at_once), CASE(bad_questions_are_refused))
