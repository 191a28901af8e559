/* The property that everything else stands on: a world's future depends on its snapshot and nothing else. */
#include "box2d/state/snapshot.h"
#include "box2d/world/world.h"
#include "tests/support/random_world.h"
#include "tests/support/worlds.h"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

enum { TICKS = 140, SNAPSHOT_EVERY = 35, SEEDS = 40 };

typedef struct {
    uint64_t seed;
    uint64_t hashes[TICKS + 1];
    Snapshot snapshots[TICKS / SNAPSHOT_EVERY + 1];
    uint32_t sleepers_seen, event_kinds_seen;
} Original;

static Original record_original(uint64_t seed)
{
    Original original = { .seed = seed };
    rtk_world* world = random_world(seed);
    for (uint32_t tick = 0; tick <= TICKS; tick++) {
        original.hashes[tick] = rtk_world_save(world);
        if (tick % SNAPSHOT_EVERY == 0)
            original.snapshots[tick / SNAPSHOT_EVERY] = take_snapshot(world);
        random_tick(world, seed, false);
        uint32_t events = 0;
        for (const rtk_event* event = rtk_world_events(world, &events); events-- > 0; event++)
            original.event_kinds_seen |= 1U << event->kind;
        for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);)
            original.sleepers_seen += rtk_body_is_asleep(world, body);
    }
    rtk_world_destroy(world);
    return original;
}

static void free_original(Original* original)
{
    for (size_t i = 0; i < COUNT_OF(original->snapshots); i++)
        free(original->snapshots[i].bytes);
}

static void expect_original_state(const Original* original, rtk_world* world)
{
    uint32_t tick = rtk_world_tick(world);
    if (rtk_world_save(world) != original->hashes[tick]) {
        rtk_world* expected = random_world(original->seed);
        while (rtk_world_tick(expected) < tick)
            random_tick(expected, original->seed, false);
        char difference[512] = "only the hash";
        store_describe_difference(&world->store, &expected->store, difference, sizeof difference);
        fail_msg("seed %u differs at tick %u: %s", (unsigned)original->seed, tick, difference);
    }
    if (tick % SNAPSHOT_EVERY == 0) {
        Snapshot snapshot = take_snapshot(world);
        assert_int_equal(snapshot.size, original->snapshots[tick / SNAPSHOT_EVERY].size);
        assert_memory_equal(snapshot.bytes, original->snapshots[tick / SNAPSHOT_EVERY].bytes, snapshot.size);
        free(snapshot.bytes);
    }
}

static void follow_with_wrong_turns(const Original* original, uint32_t lanes, bool disturbs_caches)
{
    rtk_world* world = random_world(original->seed);
    world_limit_lanes(world, lanes);
    Random random = random_stream(original->seed, lanes + disturbs_caches);
    expect_original_state(original, world);
    while (rtk_world_tick(world) < TICKS) {
        uint32_t fork = rtk_world_tick(world);
        if (random_below(&random, 12) == 0) {
            uint64_t wrong_timeline = random_next(&random);
            for (uint32_t left = random_below(&random, 13); left > 0; left--) {
                random_tick(world, wrong_timeline, false);
                if (random_below(&random, 8) != 0)
                    rtk_world_save(world);
            }
            uint32_t back = random_below(&random, 5);
            assert_true(rtk_world_restore(world, MAX(fork - MIN(back, fork), ring_oldest_tick(&world->ring))));
        } else {
            random_tick(world, original->seed, disturbs_caches);
        }
        expect_original_state(original, world);
    }
    rtk_world_destroy(world);
}

TEST(restoring_after_any_wrong_timeline_continues_with_the_original_hashes)
{
    uint32_t sleepers = 0, event_kinds = 0;
    for (uint64_t seed = 0; seed < seed_count(SEEDS); seed++) {
        Original original = record_original(seed);
        for (uint32_t lanes = 4; lanes <= 16; lanes *= 2) {
            follow_with_wrong_turns(&original, lanes, false);
            follow_with_wrong_turns(&original, lanes, true);
        }
        sleepers += original.sleepers_seen;
        event_kinds |= original.event_kinds_seen;
        free_original(&original);
    }
    assert_true(sleepers > 1000 && event_kinds == (2U << RTK_SENSOR_LEAVE) - 2);
}

static void load_and_follow(const Original* original, rtk_world* world, uint32_t snapshot, bool disturbs_caches)
{
    if (!rtk_world_load(world, original->snapshots[snapshot].bytes, original->snapshots[snapshot].size))
        fail_msg("seed %u: %s", (unsigned)original->seed, rtk_world_error(world)->message);
    expect_original_state(original, world);
    for (uint32_t tick = 0; tick < SNAPSHOT_EVERY; tick++) {
        random_tick(world, original->seed, disturbs_caches);
        expect_original_state(original, world);
    }
    rtk_world_destroy(world);
}

TEST(loading_into_a_fresh_or_a_used_world_continues_with_the_original_hashes)
{
    for (uint64_t seed = 0; seed < seed_count(SEEDS); seed++) {
        Original original = record_original(seed);
        for (uint32_t snapshot = 0; snapshot < TICKS / SNAPSHOT_EVERY; snapshot++) {
            for (uint32_t variant = 0; variant < 6; variant++) {
                rtk_world* fresh = new_world();
                set_random_worlds_hook(fresh);
                world_limit_lanes(fresh, 4U << variant / 2);
                load_and_follow(&original, fresh, snapshot, variant % 2);
            }
            rtk_world* used = random_world(seed + 1000);
            for (uint32_t tick = 0; tick < 10; tick++)
                random_tick(used, seed, false);
            load_and_follow(&original, used, snapshot, false);
        }
        free_original(&original);
    }
}

static uint64_t hash_after_falling_dust(void)
{
    rtk_world* world = new_world();
    rtk_body_desc desc = rtk_body_defaults();
    desc.velocity = vec(1e-39f, 0.1f);
    rtk_body body = add_described(world, desc, rtk_circle(0.3f));
    rtk_body_apply_impulse(world, body, vec(1e-40f, 0.3f));
    uint64_t hash = rtk_world_save(world);
    step(world, 30);
    hash ^= rtk_world_save(world);
    rtk_world_destroy(world);
    return hash;
}

TEST(the_hosts_floating_point_mode_changes_nothing_and_is_kept)
{
#ifdef __SSE2__
    enum { CONTROLS = 0xFFC0, FLUSH_AND_ROUND_UP = 0x8040 | 0x4000 };
    uint64_t expected = hash_after_falling_dust();
    unsigned usual = _mm_getcsr();
    _mm_setcsr(usual | FLUSH_AND_ROUND_UP);
    uint64_t hash = hash_after_falling_dust();
    unsigned after = _mm_getcsr();
    _mm_setcsr(usual);
    assert_int_equal(hash, expected);
    assert_int_equal(after & CONTROLS, (usual | FLUSH_AND_ROUND_UP) & CONTROLS);
#else
    (void)hash_after_falling_dust;
    skip();
#endif
}

TEST(an_island_does_not_feel_other_islands)
{
    rtk_world* worlds[2] = { new_world(), new_world() };
    rtk_body top = { 0 };
    for (int w = 0; w < 2; w++) {
        add_floor(worlds[w]);
        for (int i = 0; i < 12; i++)
            top = add_crate(worlds[w], 0.2f * (float)i, 0.6f + 1.1f * (float)i);
    }
    for (int i = 0; i < 60; i++)
        add_body(
            worlds[1], RTK_DYNAMIC, 50 + 0.1f * (float)i, 1 + (float)i, with_material(rtk_circle(0.4f), 0.5f, 0.5f));
    step(worlds[0], 200);
    step(worlds[1], 200);
    assert_true(rtk_body_position(worlds[0], top).y < 5);
    assert_memory_equal(body_cache(worlds[0], top.id)->motion, body_cache(worlds[1], top.id)->motion, sizeof(Motion));
    rtk_world_destroy(worlds[0]);
    rtk_world_destroy(worlds[1]);
}

RUN_TESTS(CASE(restoring_after_any_wrong_timeline_continues_with_the_original_hashes),
    CASE(loading_into_a_fresh_or_a_used_world_continues_with_the_original_hashes),
    CASE(the_hosts_floating_point_mode_changes_nothing_and_is_kept), CASE(an_island_does_not_feel_other_islands))
