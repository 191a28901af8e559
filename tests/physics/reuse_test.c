/* Partial rollback: a replay that reuses islands is, at every moment that a game can see, the one that solves them all.
 */
#include "box2d/state/snapshot.h"
#include "box2d/step/stepper.h"
#include "tests/support/random_world.h"
#include "tests/support/worlds.h"

enum { TICKS = 200, SEEDS = 30, CLUSTERS = 10 };

static void add_cluster(rtk_world* world, Random* random, rtk_body floor, float x)
{
    uint32_t kind = random_below(random, 6), count = 1 + random_below(random, 5);
    rtk_body last = floor;
    for (uint32_t i = 0; i < count; i++) {
        float height = 0.6f + 1.05f * (float)i + (kind == 0 ? 0 : 2.0f);
        rtk_body_desc desc = rtk_body_defaults();
        desc.position = vec(x + (kind == 2 ? (float)i : 0.1f * (float)i), kind == 2 ? 7 : height);
        desc.velocity.x = kind >= 3 ? (float)random_below(random, 17) - 8 : 0;
        desc.type = kind == 4 && i == 0 ? RTK_KINEMATIC : RTK_DYNAMIC;
        desc.bullet = kind == 5 && random_below(random, 4) == 0;
        desc.velocity.x *= desc.bullet ? 10 : 1;
        rtk_body body =
            add_described(world, desc, kind % 2 ? with_material(rtk_circle(0.4f), 0.3f, 0.7f) : rtk_box(0.9f, 1));
        rtk_joint_desc hinge = rtk_revolute(last, body, vec(desc.position.x - 0.5f, 7));
        hinge.break_force = random_below(random, 3) ? 0 : 60;
        if (kind == 2)
            rtk_joint_create(world, &hinge);
        last = body;
    }
}

/* Beside the usual pen, which is mostly one island, there are many that now and then meet. */
static rtk_world* scattered_world(uint64_t seed)
{
    Random random = random_stream(seed, 77);
    rtk_world* world = seed % 2 ? random_world(seed) : new_world();
    if (seed % 4 == 1)
        rtk_world_set_contact_hook(world, NULL, NULL);
    rtk_body floor = add_body(world, RTK_STATIC, 60, -0.5f, rtk_box(90, 1));
    for (int side = -1; side <= 1; side += 2)
        add_body(world, RTK_STATIC, 60 + 40 * (float)side, 10, rtk_box(1, 20));
    for (uint32_t i = 0; i < CLUSTERS; i++)
        add_cluster(world, &random, floor, 30 + 6 * (float)i);
    rtk_shape_desc wind = rtk_box(8, 6);
    wind.sensor = true;
    wind.effector = (rtk_effector) { RTK_AREA_EFFECTOR, .force = { 3, 6 } };
    add_body(world, RTK_KINEMATIC, 45, 2, wind);
    rtk_world_save(world);
    return world;
}

/* The next save then shows no change. */
static void undo_step(rtk_world* world, BodyCache* body)
{
    const Motion* saved = table_find_at(&world->tables[MOTIONS], body->id, UINT32_MAX);
    const Body* was = table_find_at(&world->tables[BODIES], body->id, UINT32_MAX);
    if (!was || !same_bytes(was, &body->built) || !body->is_awake || saved->next_asleep)
        return;
    *edit_motion(world, body) = *saved;
    sync_motion(world, body);
}

static void push_something(rtk_world* world, Random* random)
{
    rtk_body body = { 0 };
    for (uint32_t skipped = random_below(random, rtk_world_profile(world).bodies + 1); skipped > 0; skipped--)
        body = rtk_body_next(world, body);
    rtk_vec2 push = vec((float)random_below(random, 21) - 10, (float)random_below(random, 8));
    if (RTK_IS_NULL(body) || rtk_body_describe(world, body).type == RTK_STATIC)
        return;
    uint32_t how = random_below(random, 8);
    if (how < 4)
        rtk_body_apply_force(world, body, vec_scale(push, 30));
    else if (how < 7)
        rtk_body_set_velocity(world, body, push);
    else
        undo_step(world, body_cache(world, body.id));
}

static void edit(rtk_world* world, uint64_t seed, uint32_t rarity)
{
    Random random = random_stream(seed, rtk_world_tick(world));
    while (random_below(&random, rarity) == 0)
        if (random_below(&random, 6) == 0)
            change_at_random(world, random_next(&random));
        else
            push_something(world, &random);
}

static void expect_equal(rtk_world* const* worlds, uint64_t seed)
{
    char difference[512];
    if (store_describe_difference(&worlds[0]->store, &worlds[1]->store, difference, sizeof difference))
        fail_msg("seed %u differs at tick %u: %s", (unsigned)seed, rtk_world_tick(worlds[0]), difference);
}

/* Most of what is done on a tick is the same in every timeline. */
static void run_tick(rtk_world* const* worlds, uint64_t seed, uint64_t timeline)
{
    for (int i = 0; i < 2; i++) {
        edit(worlds[i], 4 * seed, 3);
        edit(worlds[i], timeline, 7);
        assert_true(rtk_world_step(worlds[i]));
    }
    expect_equal(worlds, seed);
    for (int i = 0; i < 2; i++) {
        edit(worlds[i], 4 * seed + 1, 30);
        edit(worlds[i], timeline + 1, 40);
    }
    assert_int_equal(rtk_world_save(worlds[0]), rtk_world_save(worlds[1]));
}

static void roll_back(rtk_world* const* worlds, Random* random)
{
    uint32_t now = rtk_world_tick(worlds[0]), back = 1 + random_below(random, 10);
    uint64_t correction = random_below(random, 4) == 0 ? random_next(random) : 0;
    for (int i = 0; i < 2; i++) {
        assert_true(rtk_world_restore(worlds[i], MAX(now - MIN(back, now), ring_oldest_tick(&worlds[i]->ring))));
        /* As a thin client does. */
        if (correction) {
            edit(worlds[i], correction, 2);
            rtk_world_save(worlds[i]);
        }
    }
    reuse_stop(worlds[1]);
}

TEST(a_replay_that_reuses_islands_is_bit_for_bit_the_full_one)
{
    uint64_t reused = 0, solved = 0;
    uint32_t reused_with_bullets = 0;
    for (uint64_t seed = 0; seed < seed_count(SEEDS); seed++) {
        rtk_world* worlds[2] = { scattered_world(seed), scattered_world(seed) };
        Random random = random_stream(seed, 78);
        uint64_t timeline = 0;
        for (uint32_t step = 0; step < 2 * TICKS; step++) {
            if (random_below(&random, 9) == 0) {
                roll_back(worlds, &random);
                timeline = random_next(&random);
            }
            run_tick(worlds, seed, timeline);
            reused += worlds[0]->profile.reused_bodies;
            solved += worlds[1]->profile.awake_bodies;
            reused_with_bullets += worlds[0]->profile.reused_bodies > 0 && worlds[0]->stepper->has_bullet;
            assert_int_equal(worlds[1]->profile.reused_bodies, 0);
        }
        rtk_world_destroy(worlds[0]);
        rtk_world_destroy(worlds[1]);
    }
    assert_true(reused > solved / 10 && reused_with_bullets > 50);
}

TEST(only_what_a_changed_input_reaches_is_solved_again)
{
    rtk_world* world = new_world();
    add_floor(world);
    for (int i = 0; i < 60; i++)
        add_crate(world, 3 * (float)(i % 20), 0.5f + floorf((float)i / 20));
    rtk_body steady = add_crate(world, -20, 0.5f), player = add_crate(world, -1.5f, 0.5f);
    uint32_t reused[2][8];
    rtk_world_save(world);
    for (int timeline = 0; timeline < 2; timeline++) {
        assert_true(rtk_world_restore(world, 0));
        for (int tick = 0; tick < 8; tick++) {
            rtk_body_apply_force(world, steady, vec(30, 0));
            rtk_body_set_velocity(world, player, vec(timeline && tick >= 2 ? 10 : 0, 0));
            rtk_world_step(world);
            rtk_world_save(world);
            reused[timeline][tick] = rtk_world_profile(world).reused_bodies;
        }
    }
    assert_true(reused[0][7] == 0 && reused[1][1] == 62 && reused[1][2] == 61 && reused[1][7] == 58);
    rtk_world_destroy(world);
}

TEST(a_bullet_that_only_the_replay_has_meets_what_crosses_its_path)
{
    rtk_world* worlds[2] = { new_weightless_world(), new_weightless_world() };
    for (int i = 0; i < 2; i++) {
        rtk_body_set_velocity(worlds[i], add_crate(worlds[i], 0, -1.5f), vec(0, 180));
        rtk_world_save(worlds[i]);
    }
    step(worlds[0], 1);
    rtk_world_save(worlds[0]);
    assert_true(rtk_world_restore(worlds[0], 0));
    for (int i = 0; i < 2; i++) {
        rtk_body_desc desc = rtk_body_defaults();
        desc.position.x = -2.5f;
        desc.velocity.x = 300;
        desc.bullet = true;
        rtk_body bullet = add_described(worlds[i], desc, rtk_circle(0.05f));
        step(worlds[i], 1);
        assert_true(rtk_body_position(worlds[i], bullet).x < 0);
    }
    expect_equal(worlds, 0);
    rtk_world_destroy(worlds[0]);
    rtk_world_destroy(worlds[1]);
}

TEST(a_gear_that_goes_through_a_static_body_still_ties_its_ends)
{
    rtk_world* worlds[2] = { new_weightless_world(), new_weightless_world() };
    for (int i = 0; i < 2; i++) {
        rtk_body frame = add_body(worlds[i], RTK_STATIC, 0, 9, rtk_circle(0.1f));
        rtk_body driver = add_crate(worlds[i], -3, 0), driven = add_crate(worlds[i], 3, 0);
        rtk_joint_desc first = rtk_revolute(frame, driver, vec(-3, 0)), second = rtk_revolute(driven, frame, vec(3, 0));
        rtk_joint_desc gear = rtk_gear(rtk_joint_create(worlds[i], &first), (rtk_joint) { 0 }, 2);
        gear.joint_b = rtk_joint_create(worlds[i], &second);
        rtk_joint_create(worlds[i], &gear);
        rtk_world_save(worlds[i]);
        if (i == 0) {
            step(worlds[i], 1);
            rtk_world_save(worlds[i]);
            rtk_world_restore(worlds[i], 0);
        }
        rtk_body_set_spin(worlds[i], driver, 5);
        step(worlds[i], 1);
        assert_true(rtk_body_spin(worlds[i], driven) != 0);
    }
    expect_equal(worlds, 0);
    rtk_world_destroy(worlds[0]);
    rtk_world_destroy(worlds[1]);
}

RUN_TESTS(CASE(a_gear_that_goes_through_a_static_body_still_ties_its_ends),
    CASE(a_bullet_that_only_the_replay_has_meets_what_crosses_its_path),
    CASE(a_replay_that_reuses_islands_is_bit_for_bit_the_full_one),
    CASE(only_what_a_changed_input_reaches_is_solved_again))
