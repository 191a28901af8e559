/* Queries of the past. */
#include "box2d/base/random.h"
#include "box2d/world/past.h"
#include "tests/support/checks.h"
#include "tests/support/random_world.h"

#include <malloc.h>

/* A metre a tick. */
#define RUNNING_SPEED 60.0f

static rtk_body add_rewinding(rtk_world* world, float x, float y, rtk_shape_desc shape)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.type = RTK_KINEMATIC;
    desc.position = vec(x, y);
    desc.rewinds = true;
    return add_described(world, desc, shape);
}

/* A unit box that starts at x = 0 and runs to the right. */
static rtk_body add_runner(rtk_world* world, float y)
{
    rtk_body runner = add_rewinding(world, 0, y, rtk_box(1, 1));
    assert_true(rtk_body_set_velocity(world, runner, vec(RUNNING_SPEED, 0)));
    return runner;
}

static rtk_past at(uint32_t tick, float fraction)
{
    return (rtk_past) { .tick = tick, .fraction = fraction };
}

static bool remembers(const rtk_world* world, rtk_past past)
{
    return rtk_world_remembers(world, &past);
}

enum { MAX_HITS = 8 };

/* Along the x axis, from the left. */
static uint32_t shoot(rtk_world* world, rtk_past past, rtk_hit* hits)
{
    return rtk_world_cast_ray_all(world, &(rtk_ray) { { -10, 0 }, { 200, 0 }, .filter.past = &past }, hits, MAX_HITS);
}

static uint32_t count_at(rtk_world* world, rtk_past past, float x, float y)
{
    return rtk_world_overlap_point(world, vec(x, y), &(rtk_filter) { .past = &past }, NULL, 0);
}

#define assert_only_hit(world, past, expected_body, left_side)                                                         \
    do {                                                                                                               \
        rtk_hit only[MAX_HITS];                                                                                        \
        assert_int_equal(shoot(world, past, only), 1);                                                                 \
        assert_same(only[0].body, expected_body);                                                                      \
        assert_near(only[0].point.x, left_side, 1e-3);                                                                 \
    } while (0)

#define assert_forgotten(world, past, code, words)                                                                     \
    do {                                                                                                               \
        uint32_t failures = (world)->failure_count;                                                                    \
        assert_false(remembers(world, past));                                                                          \
        assert_int_equal((world)->failure_count, failures);                                                            \
        assert_refused(world, shoot(world, past, NULL), code, words);                                                  \
        assert_refused(world, count_at(world, past, 0, 0), code, words);                                               \
    } while (0)

static rtk_world* world_remembering(uint32_t rewind_ticks, rtk_error* error)
{
    rtk_world_desc desc = rtk_world_defaults();
    desc.rewind_ticks = rewind_ticks;
    return rtk_world_create(&desc, error);
}

TEST(every_query_finds_a_body_where_it_was_and_changes_nothing)
{
    rtk_world* world = new_world();
    rtk_body runner = add_runner(world, 0);
    step(world, 20);
    const uint64_t hash = rtk_world_save(world);
    const rtk_past past = at(5, 0.25f);
    const rtk_ray ray = { { 0, 0 }, { 30, 0 }, .filter.past = &past };
    const rtk_shape_desc ball = rtk_circle(0.25f);
    rtk_hit hit;
    rtk_overlap found;
    assert_true(rtk_world_cast_ray(world, &(rtk_ray) { .to = ray.to }, &hit));
    assert_near(hit.point.x, 19.5, 1e-3);

    const size_t allocated = mallinfo2().uordblks;
    assert_true(rtk_world_cast_ray(world, &ray, &hit));
    assert_vec(hit.point, 4.75, 0, 1e-3);
    assert_vec(hit.normal, -1, 0, 1e-6);
    assert_same(hit.shape, shape_of(world, runner));
    assert_only_hit(world, past, runner, 4.75);
    assert_true(rtk_world_cast_shape(world, &ball, 0, &ray, &hit));
    assert_near(hit.fraction * 30, 4.5, 1e-3);
    assert_int_equal(rtk_world_cast_shape_all(world, &ball, 0, &ray, &hit, 1), 1);
    assert_near(hit.fraction * 30, 4.5, 1e-3);
    for (int is_now = 0; is_now <= 1; is_now++) {
        rtk_vec2 place = vec(is_now ? 20 : 5.7f, 0.45f);
        assert_int_equal(rtk_world_overlap_point(world, place, &ray.filter, &found, 1), !is_now);
        assert_int_equal(rtk_world_overlap_box(world, place, vec(place.x + 1, 9), &ray.filter, &found, 1), !is_now);
        assert_int_equal(rtk_world_overlap_shape(world, &ball, place, 0, &ray.filter, &found, 1), !is_now);
        assert_int_equal(rtk_world_cast_ray(world, &(rtk_ray) { place, place, .filter = ray.filter }, NULL), !is_now);
    }
    assert_same(found.body, runner);
    assert_int_equal(mallinfo2().uordblks, allocated);
    assert_int_equal(rtk_world_save(world), hash);
    rtk_world_destroy(world);
}

TEST(the_filter_applies_to_the_past)
{
    rtk_world* world = new_world();
    rtk_body runner = add_runner(world, 0);
    CHANGE(shape, world, shape_of(world, runner), layer, 3);
    add_rewinding(world, 9, 0, as_sensor(rtk_circle(1)));
    step(world, 20);
    CHANGE(shape, world, shape_of(world, runner), layer, 4);
    const rtk_past past = at(5, 0);
    const struct {
        rtk_filter filter;
        uint32_t count;
    } cases[] = { { { 0 }, 1 }, { { .sensors = true }, 2 }, { { .mask = 1 << 3 }, 1 }, { { .mask = 1 << 4 }, 0 },
        { { .ignore = &runner, .ignore_count = 1 }, 0 } };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rtk_ray ray = { .to = { 30, 0 }, .filter = cases[i].filter };
        ray.filter.past = &past;
        assert_int_equal(rtk_world_cast_ray_all(world, &ray, NULL, 0), cases[i].count);
    }
    assert_false(rtk_world_cast_ray(world, &(rtk_ray) { .to = { 30, 0 }, runner, { .past = &past } }, NULL));
    rtk_world_destroy(world);
}

TEST(a_time_that_is_not_remembered_is_refused)
{
    rtk_world* world = new_world();
    add_body(world, RTK_STATIC, 0, 0, rtk_box(1, 1));
    assert_forgotten(world, at(0, 0), RTK_ERROR_STATE, "no step has been taken since tick 0");
    step(world, 1);
    assert_true(remembers(world, at(1, 0)));
    assert_forgotten(world, at(0, 0.5f), RTK_ERROR_STATE, "from tick 1 to 1");
    step(world, 99);
    assert_true(remembers(world, at(70, 0)) && remembers(world, at(99, 0.99f)) && remembers(world, at(100, 0)));
    assert_forgotten(world, at(69, 0.99f), RTK_ERROR_STATE, "tick 69 + 0.99 is not remembered");
    assert_forgotten(world, at(100, 0.01f), RTK_ERROR_STATE, "from tick 70 to 100");
    assert_forgotten(world, at(101, 0), RTK_ERROR_STATE, "tick 101");
    assert_forgotten(world, at(UINT32_MAX, 0.5f), RTK_ERROR_STATE, "tick 4294967295");
    const float fractions[] = { -0.1f, 1, NAN, INFINITY };
    for (size_t i = 0; i < COUNT_OF(fractions); i++)
        assert_forgotten(world, at(80, fractions[i]), RTK_ERROR_ARGUMENT, "fraction past tick 80");
    assert_false(rtk_world_remembers(world, NULL) || remembers(NULL, at(80, 0)));
    rtk_world_destroy(world);
}

TEST(the_window_is_set_once_and_zero_turns_it_off)
{
    rtk_error error;
    assert_null(world_remembering(1025, &error));
    assert_contains(error.message, "rewind_ticks");
    rtk_world *longest = world_remembering(1024, NULL), *off = world_remembering(0, NULL), *copy = new_world();
    rtk_body runner = add_runner(longest, 0);
    step(longest, 1030);
    Snapshot snapshot = take_snapshot(longest);
    assert_true(rtk_world_load(copy, snapshot.bytes, snapshot.size));
    assert_only_hit(copy, at(6, 0.5f), runner, 6);
    rtk_world_desc desc = rtk_world_describe(longest);
    assert_int_equal(desc.rewind_ticks--, 1024);
    assert_refused(longest, rtk_world_change(longest, &desc), RTK_ERROR_ARGUMENT, "rewind_ticks cannot change");
    add_runner(off, 0);
    step(off, 5);
    assert_forgotten(off, at(5, 0), RTK_ERROR_STATE, "rewind_ticks is 0");
    assert_int_equal(off->tables[PAST_BODIES].pages.count, 0);
    free(snapshot.bytes);
    rtk_world_destroy(longest);
    rtk_world_destroy(off);
    rtk_world_destroy(copy);
}

TEST(a_world_that_starts_late_remembers_from_its_first_step)
{
    rtk_world* world = new_world();
    world_start_at(world, 500);
    rtk_body runner = add_runner(world, 0);
    assert_int_equal(rtk_world_tick(world), 500);
    assert_forgotten(world, at(500, 0), RTK_ERROR_STATE, "since tick 500");
    step(world, 3);
    CHANGE_WORLD(world, hit_speed, 2);
    assert_forgotten(world, at(500, 0.5f), RTK_ERROR_STATE, "from tick 501 to 503");
    assert_only_hit(world, at(501, 0.5f), runner, 1);
    rtk_world_destroy(world);
}

TEST(a_body_turns_the_shorter_way)
{
    rtk_world* world = new_world();
    rtk_body hand = add_rewinding(world, 0, 0, shifted(rtk_circle(0.01f), 5, 0));
    assert_true(rtk_body_set_spin(world, hand, 120));
    step(world, 2);
    /* From 2 radians to 4, which reads as -2.28. */
    for (int quarter = 0; quarter < 4; quarter++) {
        float angle = 2 + 0.5f * (float)quarter;
        assert_int_equal(count_at(world, at(1, 0.25f * (float)quarter), 5 * cosf(angle), 5 * sinf(angle)), 1);
    }
    rtk_world_destroy(world);
}

TEST(a_body_is_never_found_part_way_through_a_teleport)
{
    rtk_world* world = new_world();
    rtk_body runner = add_runner(world, 0);
    step(world, 5);
    assert_true(rtk_body_teleport(world, runner, vec(50, 0), 0));
    assert_only_hit(world, at(5, 0), runner, 4.5);
    step(world, 2);
    CHANGE(body, world, runner, position, vec(100, 0));
    step(world, 1);
    CHANGE(body, world, runner, bullet, true);
    body_move(world, body_cache(world, runner.id), pose_at(vec(110, 0), 0));
    step(world, 1);
    assert_only_hit(world, at(5, 0.99f), runner, 4.5);
    assert_only_hit(world, at(6, 0.5f), runner, 51);
    assert_only_hit(world, at(7, 0.5f), runner, 51.5);
    assert_only_hit(world, at(8, 0.5f), runner, 105.5);
    for (int i = 0; i < 255; i++)
        assert_true(rtk_body_teleport(world, runner, vec(0, 0), 0));
    assert_int_equal(((const Body*)table_read(&world->tables[BODIES], runner.id))->teleports, 1);
    rtk_world_destroy(world);
}

TEST(shapes_and_membership_are_those_of_the_later_tick)
{
    rtk_world* world = new_world();
    rtk_body runner = add_runner(world, 0);
    step(world, 5);
    const rtk_shape_desc wide = rtk_box(4, 1);
    assert_true(rtk_shape_change(world, shape_of(world, runner), &wide));
    add_rewinding(world, 0, 9, rtk_circle(1));
    step(world, 2);
    CHANGE(shape, world, shape_of(world, runner), disabled, true);
    step(world, 1);
    CHANGE(shape, world, shape_of(world, runner), disabled, false);
    step(world, 1);
    assert_true(rtk_body_set_enabled(world, runner, false));
    step(world, 1);
    assert_only_hit(world, at(5, 0), runner, 4.5);
    assert_only_hit(world, at(5, 0.5f), runner, 3.5);
    assert_int_equal(count_at(world, at(5, 0), 0, 9), 0);
    assert_int_equal(count_at(world, at(5, 0.5f), 0, 9), 1);
    assert_int_equal(shoot(world, at(7, 0.5f), NULL), 0);
    assert_only_hit(world, at(8, 0.5f), runner, 6.5);
    assert_int_equal(shoot(world, at(9, 0.5f), NULL), 0);
    rtk_world_destroy(world);
}

TEST(what_was_destroyed_is_hit_under_its_old_handles)
{
    rtk_world* world = new_world();
    rtk_body runner = add_runner(world, 0);
    rtk_shape shape = shape_of(world, runner);
    step(world, 5);
    assert_true(rtk_body_destroy(world, runner));
    rtk_body heir = add_rewinding(world, 50, 0, rtk_box(1, 1));
    assert_int_equal(heir.id, runner.id);
    step(world, 5);
    rtk_hit hits[MAX_HITS];
    assert_only_hit(world, at(4, 0.5f), runner, 4);
    shoot(world, at(4, 0.5f), hits);
    assert_same(hits[0].shape, shape);
    assert_only_hit(world, at(5, 0.5f), heir, 49.5);
    assert_int_equal(shoot(world, (rtk_past) { .tick = 4, .current = { runner } }, NULL), 0);
    rtk_world_destroy(world);
}

TEST(a_body_is_current_if_it_does_not_rewind_or_is_named)
{
    rtk_world* world = new_world();
    rtk_body runner = add_runner(world, 0);
    step(world, 20);
    rtk_past past = at(5, 0);
    rtk_body wall = add_body(world, RTK_STATIC, 2, 0, rtk_box(1, 9));
    rtk_hit hit;
    assert_true(rtk_world_cast_ray(world, &(rtk_ray) { .to = { 30, 0 }, .filter.past = &past }, &hit));
    assert_same(hit.body, wall);
    assert_true(rtk_body_destroy(world, wall));

    past.current[RTK_MAX_CURRENT_BODIES - 1] = runner;
    assert_only_hit(world, past, runner, 19.5);
    assert_true(rtk_body_describe(world, runner).rewinds);
    CHANGE(body, world, runner, rewinds, false);
    assert_only_hit(world, at(5, 0), runner, 19.5);
    step(world, 2);
    CHANGE(body, world, runner, rewinds, true);
    assert_int_equal(shoot(world, at(21, 0), NULL), 0);
    rtk_world_destroy(world);
}

TEST(ties_go_to_the_older_body_even_if_it_was_destroyed)
{
    rtk_world* world = new_world();
    const rtk_shape_desc box = rtk_box(1, 1);
    rtk_body spacer = add_post(world), oldest = add_rewinding(world, 0, 0, box);
    rtk_body wall = add_body(world, RTK_STATIC, 0, 0, box);
    assert_true(rtk_body_destroy(world, spacer));
    rtk_body youngest = add_rewinding(world, 0, 0, box);
    const rtk_shape first = shape_of(world, oldest), second = rtk_shape_create(world, oldest, &box);
    const rtk_shape order[] = { first, second, shape_of(world, wall), shape_of(world, youngest) };
    step(world, 2);
    assert_true(rtk_body_destroy(world, oldest) && rtk_body_destroy(world, youngest));
    add_post(world);
    const rtk_past past = at(1, 0.5f);
    rtk_hit hits[MAX_HITS];
    rtk_overlap found[MAX_HITS];
    assert_int_equal(shoot(world, past, hits), 4);
    assert_int_equal(rtk_world_overlap_point(world, vec(0, 0), &(rtk_filter) { .past = &past }, found, MAX_HITS), 4);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        assert_same(hits[i].shape, order[i]);
        assert_same(found[i].shape, order[i]);
    }
    rtk_world_destroy(world);
}

typedef struct {
    uint32_t counts[3];
    rtk_hit ray_hits[MAX_HITS], shape_hits[MAX_HITS];
    rtk_overlap found[MAX_HITS];
} Answers;

static Answers ask_around(rtk_world* world, const rtk_past* past, uint64_t seed)
{
    Random random = random_stream(seed, 3);
    rtk_ray ray = { { -8, 0 }, { 8, 0 }, .filter = { .sensors = true, .past = past } };
    ray.from.y = random_between(&random, 0, 6);
    ray.to.y = random_between(&random, 0, 6);
    const rtk_shape_desc probe = rtk_rounded_box(2, 1, 0.2f);
    Answers answers = { 0 };
    answers.counts[0] = rtk_world_cast_ray_all(world, &ray, answers.ray_hits, MAX_HITS);
    answers.counts[1] = rtk_world_cast_shape_all(world, &probe, 1, &ray, answers.shape_hits, MAX_HITS);
    answers.counts[2] =
        rtk_world_overlap_shape(world, &probe, vec(0, ray.to.y), 1, &ray.filter, answers.found, MAX_HITS);
    return answers;
}

static void assert_answers(rtk_world* world, rtk_past past, uint64_t seed, const Answers* expected)
{
    assert_true(remembers(world, past));
    Answers answers = ask_around(world, &past, seed);
    assert_memory_equal(&answers, expected, sizeof answers);
}

TEST(a_whole_tick_of_the_past_answers_exactly_as_the_present_did)
{
    for (uint64_t seed = 0; seed < seed_count(60); seed++) {
        rtk_world* world = random_world(seed);
        for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);)
            CHANGE(body, world, body, rewinds, true);
        const rtk_shape_desc material = rtk_box(1, 1);
        const rtk_vec2 slope[] = { { 5, -1 }, { 6, 3 }, { 5, 9 } };
        rtk_shape link = rtk_chain_create(world, rtk_body_next(world, (rtk_body) { 0 }), slope, 3, false, &material);
        assert_false(RTK_IS_NULL(link));
        step(world, 10);
        const Answers then = ask_around(world, NULL, seed);
        step(world, 4);
        assert_answers(world, at(10, 0), seed, &then);
        for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);)
            assert_true(rtk_body_destroy(world, body));
        assert_answers(world, at(10, 0), seed, &then);
        rtk_world_destroy(world);
    }
}

TEST(the_answers_are_the_same_after_a_rollback_and_in_a_loaded_world)
{
    for (uint64_t seed = 0; seed < seed_count(30); seed++) {
        rtk_world *world = random_world(seed), *loaded = new_world();
        for (int tick = 0; tick < 20; tick++)
            random_tick(world, seed, false);
        const rtk_past past = at(17, 0.3f);
        const Answers first = ask_around(world, &past, seed);
        Snapshot snapshot = take_snapshot(world);
        for (int tick = 0; tick < 10; tick++)
            random_tick(world, seed + 1, false);
        assert_true(rtk_world_restore(world, 20) && rtk_world_load(loaded, snapshot.bytes, snapshot.size));
        assert_answers(world, past, seed, &first);
        assert_answers(loaded, past, seed, &first);
        free(snapshot.bytes);
        rtk_world_destroy(world);
        rtk_world_destroy(loaded);
    }
}

static uint32_t chunks_added_by_step(rtk_world* world, uint32_t table)
{
    rtk_world_save(world);
    step(world, 1);
    rtk_world_save(world);
    uint32_t count = 0;
    FOR_EACH (change, ring_frame(&world->ring, rtk_world_tick(world))->changes)
        count += change->table == table;
    return count;
}

TEST(the_past_costs_only_what_rewinds_and_changes)
{
    rtk_world* world = new_world();
    add_crate(world, 0, 9);
    step(world, 40);
    assert_true(remembers(world, at(10, 0.5f)));
    for (uint32_t table = PAST_BODIES; table <= PAST_POINTS; table++)
        assert_int_equal(world->tables[table].pages.count, 0);
    rtk_body runner = add_runner(world, 0);
    step(world, 31);
    for (uint32_t table = PAST_BODIES; table <= PAST_POINTS; table++)
        assert_int_equal(chunks_added_by_step(world, table), table == PAST_BODIES);
    assert_true(rtk_body_destroy(world, runner));
    step(world, 31);
    for (uint32_t page = 0; page < 31; page++)
        for (uint32_t table = PAST_BODIES; table <= PAST_POINTS; table++)
            assert_int_equal(table_page(&world->tables[table], page)->count, 0);
    rtk_world_destroy(world);
}

/* Returns words of the refusal that the damage earns, or NULL when there are no more kinds. */
static const char* damage_past(rtk_world* world, uint32_t kind)
{
    PastBody* bodies = table_resize_list(&world->tables[PAST_BODIES], 1, 2);
    PastShape* shapes = table_resize_list(&world->tables[PAST_SHAPES], 1, 2);
    rtk_vec2* points = table_resize_list(&world->tables[PAST_POINTS], 1, 8);
    // clang-format off
    switch (kind) {
    case 0: bodies[1].shape_count = UINT32_MAX; return "do not add up";
    case 1: bodies[0].point_count = 1000; return "do not add up";
    case 2: bodies[1].shape_count = bodies[1].point_count = 0; return "do not add up";
    case 3: table_resize_list(&world->tables[PAST_POINTS], 1, 7); return "do not add up";
    case 4: bodies[1].body = bodies[0].body; return "out of order";
    case 5: bodies[0].body.generation = 0; return "never lived";
    case 6: bodies[0].pose.rotation.cosine = 0; return "not a rotation";
    case 7: bodies[0].pose.position.x = NAN; return "position";
    case 8: shapes[0].point_count = 200; return "point_count";
    case 9: shapes[0].layer = 32; return "layer";
    case 10: shapes[0].kind = RTK_CIRCLE; return "does not suit";
    case 11: points[1] = points[0]; return "degenerate";
    case 12: table_resize_list(&world->tables[PAST_POINTS], 31, 1); return "longer than rewind_ticks";
    default: return NULL;
    }
    // clang-format on
}

TEST(a_damaged_past_is_refused)
{
    rtk_world *world = new_world(), *target = new_world();
    add_runner(world, 0);
    add_runner(world, 5);
    step(world, 3);
    Snapshot good = take_snapshot(world);
    const char* words = NULL;
    for (uint32_t kind = 0; (words = damage_past(world, kind)); kind++) {
        Snapshot bad = take_snapshot(world);
        assert_refused(target, rtk_world_load(target, bad.bytes, bad.size), RTK_ERROR_FORMAT, words);
        assert_true(rtk_world_load(world, good.bytes, good.size));
        free(bad.bytes);
    }
    free(good.bytes);
    rtk_world_destroy(world);
    rtk_world_destroy(target);
}

/* Knows of one body, which was twice as far along as the tick. */
static bool recall_one(void* known, rtk_body body, double tick, Pose* pose)
{
    *pose = pose_at(vec(2 * (float)tick, 0), 0);
    return RTK_SAME(body, *(const rtk_body*)known);
}

TEST(a_recall_hook_stands_in_for_the_past)
{
    rtk_world* world = new_world();
    rtk_body runner = add_runner(world, 0);
    add_rewinding(world, 100, 0, rtk_box(1, 1));
    world->recall = recall_one;
    world->recall_context = &runner;
    assert_true(remembers(world, at(0, 0)));
    step(world, 40);
    assert_int_equal(world->tables[PAST_BODIES].pages.count, 0);
    assert_forgotten(world, at(9, 0.5f), RTK_ERROR_STATE, "from tick 10 to 40");
    assert_forgotten(world, at(40, 0.5f), RTK_ERROR_STATE, "from tick 10 to 40");
    assert_only_hit(world, at(12, 0.25f), runner, 24);
    const rtk_past named = { .tick = 12, .current = { runner } };
    assert_only_hit(world, named, runner, 39.5);
    const rtk_shape_desc wide = rtk_box(4, 1);
    assert_true(rtk_shape_change(world, shape_of(world, runner), &wide));
    assert_only_hit(world, at(12, 0), runner, 22);
    assert_true(rtk_body_set_enabled(world, runner, false));
    assert_int_equal(shoot(world, at(12, 0), NULL), 0);
    assert_true(rtk_body_set_enabled(world, runner, true));
    CHANGE(shape, world, shape_of(world, runner), disabled, true);
    assert_int_equal(shoot(world, at(12, 0), NULL), 0);
    rtk_world_destroy(world);
}

RUN_TESTS(CASE(every_query_finds_a_body_where_it_was_and_changes_nothing), CASE(the_filter_applies_to_the_past),
    CASE(a_time_that_is_not_remembered_is_refused), CASE(the_window_is_set_once_and_zero_turns_it_off),
    CASE(a_world_that_starts_late_remembers_from_its_first_step), CASE(a_body_turns_the_shorter_way),
    CASE(a_body_is_never_found_part_way_through_a_teleport), CASE(shapes_and_membership_are_those_of_the_later_tick),
    CASE(what_was_destroyed_is_hit_under_its_old_handles), CASE(a_body_is_current_if_it_does_not_rewind_or_is_named),
    CASE(ties_go_to_the_older_body_even_if_it_was_destroyed),
    CASE(a_whole_tick_of_the_past_answers_exactly_as_the_present_did),
    CASE(the_answers_are_the_same_after_a_rollback_and_in_a_loaded_world),
    CASE(the_past_costs_only_what_rewinds_and_changes), CASE(a_damaged_past_is_refused),
    CASE(a_recall_hook_stands_in_for_the_past))
