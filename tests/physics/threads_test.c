/* However a step is cut up, and in whatever order or on whatever threads the parts run, its result is the same. */
#include "box2d/world/world.h"
#include "server/match/crew.h"
#include "tests/support/random_world.h"
#include "tests/support/worlds.h"
#include "tools/bench/reference_scenes.h"

enum { TICKS = 60, MAX_ORDER = 64 };

typedef struct {
    Random random;
    uint32_t jobs;
} Shuffler;

static void run_shuffled(void* context, rtk_task* task, void* job, uint32_t parts)
{
    Shuffler* shuffler = context;
    uint32_t order[MAX_ORDER] = { 0 };
    assert_in_range(parts, 2, MAX_ORDER);
    for (uint32_t i = 0; i < parts; i++) {
        const uint32_t place = random_below(&shuffler->random, i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    for (uint32_t i = 0; i < parts; i++)
        task(job, order[i]);
    shuffler->jobs++;
}

/* Beside the random pen: a heap that bounces, columns that fall asleep, bullets, and things that leave the world. */
static rtk_world* large_random_world(uint64_t seed)
{
    rtk_world* world = random_world(seed);
    Random random = random_stream(seed, 1);
    add_body(world, RTK_STATIC, 210, -0.5f, rtk_box(400, 1));
    rtk_body_set_spin(world, add_body(world, RTK_KINEMATIC, 60, 3, rtk_box(30, 0.5f)), 0.3f);
    for (uint32_t i = 0; i < 1500; i++) {
        const bool is_heaped = i < 1200;
        const uint32_t column = is_heaped ? i / 12 : i / 2 - 400, row = is_heaped ? i % 12 : i % 2;
        rtk_body_desc desc = rtk_body_defaults();
        desc.position = vec(15 + 1.05f * (float)column, 0.5f + (float)row);
        desc.bullet = is_heaped && random_below(&random, 20) == 0;
        desc.velocity = vec_scale(vec(random_between(&random, -1, 1), random_between(&random, -1, 1)),
            desc.bullet ? 80 : 2 * (float)is_heaped);
        const rtk_shape_desc shape =
            is_heaped && i % 3 == 0 ? with_material(rtk_circle(0.5f), 0.5f, 0.6f) : rtk_box(1, 1);
        add_described(world, desc, shape);
    }
    rtk_world_desc desc = rtk_world_describe(world);
    desc.upper_bound.y = 30;
    assert_true(rtk_world_change(world, &desc));
    return world;
}

/* With a wrong turn and a rollback now and then. */
static void play(uint64_t seed, const rtk_threads* threads, uint32_t lanes, uint64_t* hashes)
{
    rtk_world* world = large_random_world(seed);
    world_limit_lanes(world, lanes);
    assert_true(rtk_world_set_threads(world, threads));
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        hashes[tick] = rtk_world_save(world);
        for (uint32_t wrong = 0; threads && tick % 16 == 15 && wrong < 3; wrong++) {
            random_tick(world, ~seed, false);
            rtk_world_save(world);
        }
        assert_true(rtk_world_restore(world, tick));
        random_tick(world, seed, false);
    }
    rtk_world_destroy(world);
}

TEST(random_worlds_hash_alike_on_any_number_of_threads)
{
    for (uint64_t seed = 0; seed < seed_count(4); seed++) {
        uint64_t alone[TICKS], shared[TICKS];
        play(seed, NULL, 16, alone);
        Shuffler shuffler = { random_stream(seed, 2), 0 };
        const uint32_t count = 2 + random_below(&shuffler.random, RTK_MAX_THREADS - 1);
        play(seed, &(rtk_threads) { count, run_shuffled, &shuffler }, 4U << seed % 3, shared);
        assert_true(shuffler.jobs > 10 * TICKS);
        assert_memory_equal(alone, shared, sizeof alone);

        Crew* crew = crew_create(2 + (uint32_t)seed % 4, NULL);
        const rtk_threads threads = crew_threads(crew);
        play(seed, &threads, 16, shared);
        crew_destroy(crew);
        assert_memory_equal(alone, shared, sizeof alone);
    }
}

static uint64_t hash_of_scene(const SceneRecipe* recipe, uint32_t scale, const rtk_threads* threads)
{
    BenchScene scene = bench_scene_open(recipe, scale, NULL);
    assert_true(rtk_world_set_threads(scene.world, threads));
    for (uint32_t tick = 0; tick < TICKS; tick++)
        bench_scene_tick(&scene, NO_ID);
    const uint64_t hash = rtk_world_save(scene.world);
    bench_scene_close(&scene);
    return hash;
}

TEST(scenes_like_games_hash_alike_too)
{
    Crew* crew = crew_create(3, NULL);
    const rtk_threads threads = crew_threads(crew);
    const uint32_t scales[GAME_SCENE_COUNT] = { 3, 3, 6, 3, 11, 4 };
    for (uint32_t i = 0; i < GAME_SCENE_COUNT; i++)
        assert_int_equal(
            hash_of_scene(&GAME_SCENES[i], scales[i], &threads), hash_of_scene(&GAME_SCENES[i], scales[i], NULL));
    const SceneRecipe* ropes = &REFERENCE_SCENES[SCENE_ROPES];
    assert_int_equal(hash_of_scene(ropes, 8, &threads), hash_of_scene(ropes, 8, NULL));
    crew_destroy(crew);
}

TEST(a_small_world_hands_out_nothing)
{
    Shuffler shuffler = { random_stream(0, 0), 0 };
    const rtk_threads threads = { 4, run_shuffled, &shuffler };
    hash_of_scene(&REFERENCE_SCENES[SCENE_BRAWL], 4, &threads);
    assert_int_equal(shuffler.jobs, 0);
    hash_of_scene(&REFERENCE_SCENES[SCENE_BRAWL], 6, &threads);
    assert_int_not_equal(shuffler.jobs, 0);
}

TEST(threads_that_cannot_work_are_refused)
{
    rtk_world* world = new_world();
    assert_false(rtk_world_set_threads(world, &(rtk_threads) { .count = 2 }));
    assert_false(rtk_world_set_threads(world, &(rtk_threads) { RTK_MAX_THREADS + 1, run_shuffled, NULL }));
    assert_contains(rtk_world_error(world)->message, "from 1 to 16");
    rtk_world_destroy(world);
}

RUN_TESTS(CASE(random_worlds_hash_alike_on_any_number_of_threads), CASE(scenes_like_games_hash_alike_too),
    CASE(a_small_world_hands_out_nothing), CASE(threads_that_cannot_work_are_refused))
