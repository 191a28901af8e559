/* Each kind of shape, live changes, layers, one-way platforms and the contact hook. */
#include "tests/support/checks.h"

static rtk_shape_desc lying_capsule(void)
{
    return rtk_capsule(vec(-0.5f, 0), vec(0.5f, 0), 0.5f);
}

static rtk_mass mass_of(rtk_shape_desc shape)
{
    rtk_world* world = new_world();
    rtk_mass mass = rtk_body_mass_data(world, add_body(world, RTK_DYNAMIC, 0, 0, shape));
    rtk_world_destroy(world);
    return mass;
}

static float height_after_fall(rtk_world* world, float x, float y, rtk_shape_desc shape)
{
    rtk_body body = add_body(world, RTK_DYNAMIC, x, y, shape);
    step(world, 120);
    float height = rtk_body_position(world, body).y;
    assert_true(rtk_body_destroy(world, body));
    return height;
}

TEST(shapes_weigh_their_area)
{
    assert_near(mass_of(lying_capsule()).mass, 1 + M_PI / 4, 1e-5);
    /* A square, and two half discs whose centroids are 4r / 3 pi beyond its ends. */
    assert_near(mass_of(lying_capsule()).inertia, 1.0 / 6 + M_PI / 4 * (0.125 + 0.25 + 2 / (3 * M_PI)), 1e-4);
    assert_near(mass_of(rtk_rounded_box(2, 1, 0.25f)).mass, 2 - (4 - M_PI) / 16, 1e-4);
    assert_near(mass_of(rtk_regular_polygon(6, 1)).mass, 1.5 * sqrt(3), 1e-5);
    const rtk_vec2 cloud[] = { { 0, 0 }, { 1, 1 }, { 3, 0 }, { 0.5f, 0.2f }, { 0, 3 }, { 1, 0 } };
    assert_near(mass_of(rtk_hull(cloud, 6)).mass, 4.5, 1e-5);
    assert_vec(mass_of(rtk_hull(cloud, 6)).center, 1, 1, 1e-5);
    assert_vec(mass_of(rtk_offset(shifted(lying_capsule(), 1, 0), vec(2, 0), RTK_PI / 2)).center, 2, 1, 1e-5);
}

TEST(every_shape_rests_flush_on_every_floor)
{
    const rtk_shape_desc floors[] = { shifted(rtk_box(20, 1), 0, -0.5f), rtk_segment(vec(-9, 0), vec(9, 0)),
        rtk_segment(vec(9, 0), vec(-9, 0)), rtk_capsule(vec(-9, -1), vec(9, -1), 1),
        shifted(rtk_rounded_box(20, 2, 0.5f), 0, -1) };
    const rtk_shape_desc shapes[] = { rtk_circle(0.5f), rtk_box(1, 1), lying_capsule(), rtk_rounded_box(1, 1, 0.2f),
        rtk_regular_polygon(6, 0.5f / cosf(RTK_PI / 6)), rtk_regular_polygon(3, 1) };
    for (size_t i = 0; i < sizeof floors / sizeof *floors; i++) {
        rtk_world* world = new_world();
        add_body(world, RTK_STATIC, 0, 0, floors[i]);
        for (size_t j = 0; j < sizeof shapes / sizeof *shapes; j++)
            assert_near(height_after_fall(world, 0, 1.5f, shapes[j]), 0.5, 0.003);
        rtk_world_destroy(world);
    }
}

TEST(capsules_and_rounded_boxes_are_round_at_every_angle)
{
    for (int turn = 0; turn < 12; turn++)
        for (int is_box = 0; is_box < 2; is_box++) {
            float angle = 0.1f + 0.13f * (float)turn;
            rtk_world* world = new_world();
            add_floor(world);
            rtk_body_desc desc = rtk_body_defaults();
            desc.position.y = 1.5f;
            desc.angle = angle;
            desc.fixed_rotation = true;
            rtk_body body = add_described(world, desc, is_box ? rtk_rounded_box(1.5f, 1.5f, 0.25f) : lying_capsule());
            step(world, 90);
            float reach = is_box ? 0.25f + 0.5f * (sinf(angle) + cosf(angle)) : 0.5f + 0.5f * sinf(angle);
            assert_near(rtk_body_position(world, body).y, reach, 0.002);
            rtk_world_destroy(world);
        }
}

TEST(round_corners_meet_along_the_line_of_their_centres)
{
    /* Each has a corner of radius 0.5 centred on its body's origin, and lies below and to the left of that. */
    const rtk_shape_desc shapes[] = { rtk_capsule(vec(-1, 0), vec(0, 0), 0.5f),
        shifted(rtk_rounded_box(2, 2, 0.5f), -0.5f, -0.5f), rtk_circle(0.5f) };
    for (int pair = 0; pair < 9; pair++) {
        rtk_world* world = new_weightless_world();
        CHANGE_WORLD(world, contact_speed, 0);
        rtk_body fixed = add_body(world, RTK_STATIC, 0, 0, shapes[pair / 3]);
        add_body(world, RTK_DYNAMIC, 0.8f * 0.99f, 0.6f * 0.99f, rtk_offset(shapes[pair % 3], vec(0, 0), RTK_PI));
        step(world, 1);
        rtk_contact contact;
        assert_int_equal(rtk_body_contacts(world, fixed, &contact, 1), 1);
        assert_vec(contact.normal, 0.8, 0.6, 1e-3);
        assert_near(contact.separation, -0.01, 1e-3);
        rtk_world_destroy(world);
    }
}

static void add_tiled_floor(rtk_world* world, bool as_chain)
{
    rtk_vec2 points[41];
    for (int i = 0; i <= 40; i++) {
        points[i] = vec((float)(38 - i), 0);
        if (!as_chain)
            add_body(world, RTK_STATIC, points[i].x, -0.5f, rtk_box(1, 1));
    }
    if (as_chain)
        assert_false(RTK_IS_NULL(rtk_chain_create(world, add_post(world), points, 41, false, NULL)));
}

TEST(shapes_cross_seams_and_chains_without_snagging_or_hopping)
{
    const rtk_shape_desc shapes[] = { lying_capsule(), rtk_capsule(vec(0, -0.2f), vec(0, 0.2f), 0.3f),
        rtk_rounded_box(1, 1, 0.1f), rtk_box(1, 1), rtk_circle(0.5f) };
    for (int trial = 0; trial < 20; trial++) {
        rtk_world* world = new_world();
        add_tiled_floor(world, trial & 1);
        float speed = trial & 2 ? 7.3f : 1.1f;
        rtk_body body = add_body(world, RTK_DYNAMIC, 0, 0.5f, with_material(shapes[trial / 4], 0, 0));
        CHANGE(body, world, body, fixed_rotation, trial / 4 == 1);
        step(world, 20);
        assert_true(rtk_body_set_velocity(world, body, vec(speed, 0)));
        for (int tick = 0; tick < 240; tick++) {
            step(world, 1);
            assert_vec(rtk_body_velocity(world, body), speed, 0, 0.03);
        }
        rtk_world_destroy(world);
    }
}

TEST(a_chain_is_solid_on_its_right_and_a_clockwise_loop_holds_things_in)
{
    rtk_world* world = new_world();
    const rtk_vec2 backwards[] = { { -5, 0 }, { 5, 0 } }, room[] = { { 10, 0 }, { 10, 4 }, { 14, 4 }, { 14, 0 } };
    rtk_chain_create(world, add_post(world), backwards, 2, false, NULL);
    rtk_chain_create(world, add_post(world), room, 4, true, NULL);
    assert_true(height_after_fall(world, 0, 1, rtk_box(1, 1)) < -10);
    rtk_body ball = add_body(world, RTK_DYNAMIC, 12, 2, with_material(rtk_circle(0.25f), 0, 1));
    assert_true(rtk_body_set_velocity(world, ball, vec(41, 29)));
    for (int tick = 0; tick < 600; tick++) {
        step(world, 1);
        assert_vec(rtk_body_position(world, ball), 12, 2, 2);
    }
    rtk_world_destroy(world);
}

TEST(a_ball_slides_through_a_bowl_and_up_to_its_height_again)
{
    rtk_world* world = new_world();
    rtk_vec2 bowl[65];
    for (int i = 0; i <= 64; i++)
        bowl[i] = rtk_rotate(vec(5, 0), -RTK_PI * (float)i / 64);
    rtk_chain_create(world, add_post(world), bowl, 65, false, NULL);
    rtk_vec2 start = rtk_rotate(vec(0, -4.49f), -1);
    rtk_body ball = add_body(world, RTK_DYNAMIC, start.x, start.y, with_material(rtk_circle(0.5f), 0, 0));
    step(world, 60);
    while (rtk_body_velocity(world, ball).x > 0)
        step(world, 1);
    /* Each of the 40 corners takes up to sin^2(pi / 64) of the energy. */
    assert_between(rtk_body_position(world, ball).y, start.y - 0.2f, start.y);
    rtk_world_destroy(world);
}

TEST(shapes_come_go_and_change_on_a_live_body)
{
    rtk_world* world = new_world();
    add_floor(world);
    rtk_body stool = add_crate(world, 0, 1.5f);
    rtk_shape_desc desc = shifted(rtk_box(1, 1), 0, -1);
    rtk_shape leg = rtk_shape_create(world, stool, &desc);
    step(world, 90);
    assert_near(rtk_body_position(world, stool).y, 1.5, 0.003);
    CHANGE(shape, world, leg, density, 3);
    assert_near(rtk_body_mass_data(world, stool).center.y, -0.75, 1e-6);
    CHANGE(shape, world, leg, disabled, true);
    assert_near(rtk_body_mass(world, stool), 1, 1e-6);
    step(world, 90);
    assert_near(rtk_body_position(world, stool).y, 0.5, 0.003);
    assert_true(rtk_shape_destroy(world, leg));
    desc = rtk_capsule(vec(-1, 0), vec(1, 0), 0.25f);
    assert_true(rtk_shape_change(world, shape_of(world, stool), &desc));
    step(world, 90);
    assert_near(rtk_body_position(world, stool).y, 0.25, 0.003);
    CHANGE(shape, world, shape_of(world, stool), sensor, true);
    step(world, 60);
    assert_near(rtk_body_velocity(world, stool).y, -10, 0.01);
    rtk_world_destroy(world);
}

TEST(a_new_material_acts_on_a_contact_without_parting_it)
{
    rtk_world* world = new_world();
    rtk_body floor = add_floor(world), crate = add_crate(world, 0, 0.5f);
    assert_true(rtk_body_set_velocity(world, crate, vec(10, 0)));
    step(world, 30);
    CHANGE(shape, world, shape_of(world, floor), friction, 0);
    assert_int_equal(count_events_over(world, RTK_PART, 60), 0);
    assert_near(rtk_body_velocity(world, crate).x, 7, 0.05);
    rtk_world_destroy(world);
}

TEST(shapes_meet_only_when_each_mask_has_the_others_layer)
{
    rtk_world* world = new_world();
    rtk_shape floor = shape_of(world, add_floor(world));
    CHANGE(shape, world, floor, layer, 31);
    CHANGE(shape, world, floor, mask, 1U << 5);
    for (int trial = 0; trial < 4; trial++) {
        rtk_shape_desc box = rtk_box(1, 1);
        box.layer = trial & 1 ? 5 : 6;
        box.mask = trial & 2 ? 1U << 31 : ~(1U << 31);
        assert_int_equal(height_after_fall(world, 0, 1, box) > 0, trial == 3);
    }
    rtk_body crate = add_crate(world, 0, 0.5f);
    CHANGE(shape, world, shape_of(world, crate), layer, 5);
    step(world, 90);
    CHANGE(shape, world, floor, mask, 0);
    step(world, 60);
    assert_near(rtk_body_velocity(world, crate).y, -10, 0.01);
    rtk_world_destroy(world);
}

TEST(a_one_way_ledge_holds_only_what_got_all_the_way_over_it)
{
    /* From the floor, these reach 0.3 m short of the top and 0.6 m over it, and the last is fast enough to be swept. */
    const float speeds[] = { 5.83f, 7.21f, 25 }, heights[] = { 0.5f, 2.5f, 2.5f };
    for (int trial = 0; trial < 9; trial++) {
        rtk_world* world = new_world();
        add_floor(world);
        rtk_shape_desc ledge = trial < 6 ? shifted(rtk_box(4, 0.2f), 0, -0.1f) : rtk_segment(vec(-2, 0), vec(2, 0));
        ledge.one_way = vec(0, 1);
        add_body(world, RTK_STATIC, 0, 2, ledge);
        rtk_body jumper = add_body(world, RTK_DYNAMIC, 0, 0.5f, trial < 3 ? rtk_circle(0.5f) : rtk_box(1, 1));
        assert_true(rtk_body_set_velocity(world, jumper, vec(0, speeds[trial % 3])));
        step(world, 30);
        assert_near(rtk_body_velocity(world, jumper).y, speeds[trial % 3] - 5, 0.01);
        step(world, 360);
        assert_near(rtk_body_position(world, jumper).y, heights[trial % 3], 0.01);
        rtk_world_destroy(world);
    }
}

typedef struct {
    bool acts;
    float friction, restitution;
    uint32_t calls;
} Verdict;

static bool give_verdict(void* context, rtk_world* world, rtk_contact* contact)
{
    Verdict* verdict = context;
    assert_true(rtk_body_exists(world, contact->body_a));
    assert_false(rtk_body_destroy(world, contact->body_a));
    assert_int_equal(rtk_world_error(world)->code, RTK_ERROR_STATE);
    verdict->calls++;
    contact->friction = verdict->friction;
    contact->restitution = verdict->restitution;
    return verdict->acts;
}

static rtk_world* new_hooked_floor(Verdict* verdict)
{
    rtk_world* world = new_world();
    CHANGE(shape, world, shape_of(world, add_floor(world)), calls_hook, true);
    assert_true(rtk_world_set_contact_hook(world, give_verdict, verdict));
    return world;
}

TEST(the_hook_vetoes_a_contact_of_a_slow_or_a_fast_body)
{
    Verdict verdict = { .acts = false };
    rtk_world* world = new_hooked_floor(&verdict);
    rtk_body slow = add_crate(world, 0, 0.5f), fast = add_crate(world, 5, 3);
    assert_true(rtk_body_set_velocity(world, fast, vec(0, -60)));
    step(world, 10);
    assert_int_equal(rtk_body_contacts(world, slow, NULL, 0), 0);
    step(world, 50);
    assert_near(rtk_body_velocity(world, slow).y, -10, 0.01);
    assert_near(rtk_body_velocity(world, fast).y, -70, 0.01);
    rtk_world_destroy(world);
}

TEST(the_hook_adjusts_a_contact_and_cannot_poison_it)
{
    Verdict verdict = { .acts = true, .friction = 0.1f };
    rtk_world* world = new_hooked_floor(&verdict);
    rtk_body crate = add_crate(world, 0, 0.5f);
    assert_true(rtk_body_set_velocity(world, crate, vec(5, 0)));
    step(world, 60);
    assert_int_equal(verdict.calls, 60);
    assert_near(rtk_body_velocity(world, crate).x, 4, 0.02);
    verdict.restitution = 0.5f;
    rtk_body ball = add_body(world, RTK_DYNAMIC, -5, 5.5f, rtk_circle(0.5f));
    step(world, 63);
    assert_near(rtk_body_velocity(world, ball).y, 4.7, 0.3);
    verdict.friction = verdict.restitution = NAN;
    step(world, 120);
    assert_near(rtk_body_position(world, crate).y, 0.5, 0.01);
    rtk_world_destroy(world);
}

static bool creates(rtk_world* world, rtk_body body, rtk_shape_desc desc)
{
    return !RTK_IS_NULL(rtk_shape_create(world, body, &desc));
}

static bool creates_chain(rtk_world* world, rtk_body body, const rtk_vec2* points, uint32_t count, bool loop)
{
    return !RTK_IS_NULL(rtk_chain_create(world, body, points, count, loop, NULL));
}

TEST(degenerate_shapes_and_stale_handles_are_refused)
{
    rtk_world* world = new_world();
    rtk_body body = add_floor(world);
    rtk_vec2 ring[17], line[] = { { 0, 0 }, { 1, 0 }, { 2, 0 }, { 2, 0 } },
                       poisoned[] = { { 0, 0 }, { 1, 0 }, { 0, 1 }, { NAN, 0 } };
    for (int i = 0; i < 17; i++)
        ring[i] = rtk_rotate(vec(1, 0), 2 * RTK_PI * (float)i / 17);
    assert_refused(world, creates(world, body, rtk_capsule(vec(0, 0), vec(1, 0), 0)), RTK_ERROR_GEOMETRY, "radius");
    assert_refused(world, creates(world, body, rtk_segment(vec(1, 1), vec(1, 1))), RTK_ERROR_GEOMETRY, "");
    assert_refused(world, creates(world, body, rtk_rounded_box(1, 1, 0.6f)), RTK_ERROR_GEOMETRY, "");
    assert_refused(world, creates(world, body, rtk_regular_polygon(2, 1)), RTK_ERROR_GEOMETRY, "not 2");
    assert_refused(world, creates(world, body, rtk_hull(ring, 17)), RTK_ERROR_GEOMETRY, "16");
    assert_refused(world, creates(world, body, rtk_hull(line, 4)), RTK_ERROR_GEOMETRY, "");
    assert_refused(world, creates(world, body, rtk_hull(poisoned, 4)), RTK_ERROR_GEOMETRY, "nan");
    assert_refused(world, creates(world, body, rtk_offset(rtk_box(1, 1), vec(0, 0), NAN)), RTK_ERROR_GEOMETRY, "nan");
    assert_refused(world, creates_chain(world, body, line, 4, false), RTK_ERROR_GEOMETRY, "");
    assert_refused(world, creates_chain(world, body, line, 2, true), RTK_ERROR_GEOMETRY, "3");
    assert_refused(world, creates_chain(world, body, poisoned, 4, false), RTK_ERROR_GEOMETRY, "nan");
    rtk_shape shape = shape_of(world, body);
    rtk_shape_desc desc = rtk_circle(1);
    desc.layer = 32;
    assert_refused(world, rtk_shape_change(world, shape, &desc), RTK_ERROR_ARGUMENT, "layer");
    desc.layer = 0;
    desc.one_way.x = NAN;
    assert_refused(world, rtk_shape_change(world, shape, &desc), RTK_ERROR_ARGUMENT, "one_way");
    desc = rtk_circle(1);
    assert_true(rtk_shape_destroy(world, shape) && creates(world, body, desc));
    assert_refused(world, rtk_shape_change(world, shape, &desc), RTK_ERROR_HANDLE, "shape");
    rtk_world_destroy(world);
}

TEST(a_veto_ends_with_its_hook)
{
    Verdict verdict = { .acts = false };
    rtk_world* world = new_hooked_floor(&verdict);
    rtk_body crate = add_crate(world, 0, 0.5f);
    step(world, 1);
    assert_true(rtk_world_set_contact_hook(world, NULL, NULL));
    step(world, 100);
    assert_int_equal(rtk_body_contacts(world, crate, NULL, 0), 1);
    rtk_world_destroy(world);
}

RUN_TESTS(CASE(shapes_weigh_their_area), CASE(every_shape_rests_flush_on_every_floor),
    CASE(capsules_and_rounded_boxes_are_round_at_every_angle), CASE(round_corners_meet_along_the_line_of_their_centres),
    CASE(shapes_cross_seams_and_chains_without_snagging_or_hopping),
    CASE(a_chain_is_solid_on_its_right_and_a_clockwise_loop_holds_things_in),
    CASE(a_ball_slides_through_a_bowl_and_up_to_its_height_again), CASE(shapes_come_go_and_change_on_a_live_body),
    CASE(a_new_material_acts_on_a_contact_without_parting_it),
    CASE(shapes_meet_only_when_each_mask_has_the_others_layer),
    CASE(a_one_way_ledge_holds_only_what_got_all_the_way_over_it),
    CASE(the_hook_vetoes_a_contact_of_a_slow_or_a_fast_body), CASE(the_hook_adjusts_a_contact_and_cannot_poison_it),
    CASE(degenerate_shapes_and_stale_handles_are_refused), CASE(a_veto_ends_with_its_hook))
