/* The ring, and snapshots as untrusted bytes. */
#include "box2d/base/bytes.h"
#include "box2d/state/layout.h"
#include "box2d/state/snapshot.h"
#include "box2d/world/world.h"
#include "tests/support/random_world.h"
#include "tests/support/worlds.h"

enum { HASH_AT = 16, HEADER_SIZE = 24 };

TEST(every_byte_of_every_record_is_in_its_field_table)
{
    for (uint32_t table = 0; table < WORLD_TABLE_COUNT; table++) {
        const rtk_layout* layout = &WORLD_TABLES[table].layout;
        uint32_t covered = 0;
        for (uint32_t i = 0; i < layout->field_count; i++)
            covered += layout->fields[i].size;
        assert_true(layout_check(layout, NULL));
        assert_int_equal(covered, layout->size);
    }
}

TEST(the_ring_holds_its_history_and_says_what_it_lacks)
{
    rtk_world* world = new_world();
    assert_false(rtk_world_restore(world, 0));
    assert_contains(rtk_world_error(world)->message, "nothing has been saved");
    rtk_body crate = add_crate(world, 0, 0);
    Snapshot old = { 0 };
    for (int tick = 1; tick <= 100; tick++) {
        step(world, 1);
        rtk_world_save(world);
        old = tick == 36 ? take_snapshot(world) : old;
    }
    uint8_t again[1024];
    assert_int_equal(rtk_world_serialize(world, 36, again, sizeof again), old.size);
    assert_memory_equal(again, old.bytes, old.size);
    assert_false(rtk_world_restore(world, 35));
    assert_contains(rtk_world_error(world)->message, "from tick 36 to 100");
    assert_true(rtk_world_restore(world, 36));
    assert_near(rtk_body_velocity(world, crate).y, -6, 1e-4);
    assert_false(rtk_world_restore(world, 37));
    free(old.bytes);
    rtk_world_destroy(world);
}

TEST(saving_a_tick_again_replaces_it)
{
    rtk_world* world = new_world();
    rtk_body crate = add_crate(world, 0, 0);
    uint64_t first = rtk_world_save(world);
    step(world, 1);
    uint64_t plain = rtk_world_save(world);
    rtk_body_teleport(world, crate, vec(5, 5), 0);
    uint64_t moved = rtk_world_save(world);
    assert_int_not_equal(plain, moved);
    step(world, 1);
    assert_true(rtk_world_restore(world, 1) && rtk_world_save(world) == moved);
    assert_true(rtk_world_restore(world, 0) && rtk_world_save(world) == first);
    rtk_world_destroy(world);
}

TEST(ticks_share_the_chunks_that_did_not_change_and_recycle_the_rest)
{
    rtk_world* world = new_world();
    add_floor(world);
    for (int i = 0; i < 1000; i++)
        add_body(world, RTK_DYNAMIC, 0.15f * (float)i - 80, 0.05f, rtk_box(0.1f, 0.1f));
    rtk_body pushed = add_crate(world, 90, 0.5f);
    size_t allocated = 0;
    for (int tick = 0; tick < 400; tick++) {
        rtk_body_apply_force(world, pushed, vec(tick % 40 < 20 ? 7 : -7, 0));
        step(world, 1);
        rtk_world_save(world);
        allocated = tick == 200 ? world->ring.allocated_bytes : allocated;
    }
    /* The clock, and the pushed crate's motion and contact. */
    assert_between(ring_frame(&world->ring, 400)->changes.count, 2, 3);
    assert_int_equal(world->ring.allocated_bytes, allocated);
    rtk_world_destroy(world);
}

static Snapshot busy_snapshot(uint64_t seed)
{
    rtk_world* world = random_world(seed);
    for (int tick = 0; tick < 50; tick++)
        random_tick(world, seed, false);
    Snapshot snapshot = take_snapshot(world);
    rtk_world_destroy(world);
    return snapshot;
}

static void expect_refusal(rtk_world* world, const void* bytes, size_t size, const char* words)
{
    uint64_t before = rtk_world_save(world);
    assert_false(rtk_world_load(world, bytes, size));
    assert_contains(rtk_world_error(world)->message, words);
    assert_int_equal(rtk_world_save(world), before);
}

TEST(a_cut_damaged_or_foreign_snapshot_is_refused_and_changes_nothing)
{
    Snapshot snapshot = busy_snapshot(1);
    rtk_world* world = random_world(2);
    for (size_t size = 0; size < snapshot.size; size += 1 + size / 50)
        expect_refusal(world, snapshot.bytes, size, "snapshot");
    const struct {
        size_t at;
        const char* words;
    } damages[] = { { 0, "not a retick snapshot" }, { 5, "simulation version" }, { 9, "other field tables" },
        { snapshot.size - 1, "damaged" } };
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        snapshot.bytes[damages[i].at] ^= 1;
        expect_refusal(world, snapshot.bytes, snapshot.size, damages[i].words);
        snapshot.bytes[damages[i].at] ^= 1;
    }
    free(snapshot.bytes);
    rtk_world_destroy(world);
}

/* Changes one word of a record and mends the hash, as someone who meant harm would. */
static void forge(Snapshot snapshot, Random* random, HashFunction* hash)
{
    uint32_t words[] = { 0, 1, 2, 33, 0x100, 0x10000, 0x1000000, UINT32_MAX, 0x7FC00000, 0x49742400, 0x00000400,
        (uint32_t)random_next(random) };
    uint64_t sum = 0;
    size_t target = HEADER_SIZE + 4 * (size_t)random_below(random, (uint32_t)(snapshot.size - HEADER_SIZE) / 4);
    for (size_t at = HEADER_SIZE; at < snapshot.size;) {
        uint32_t place = load_u32(snapshot.bytes + at), table = place & 0xFFFF;
        size_t size = (size_t)load_u32(snapshot.bytes + at + 4) * WORLD_TABLES[table].layout.size;
        at += 8;
        if (target >= at && target < at + size)
            store_u32(snapshot.bytes + target, words[random_below(random, COUNT_OF(words))]);
        sum += chunk_share(table, place >> 16, hash(snapshot.bytes + at, size));
        at += size;
    }
    memcpy(snapshot.bytes + HASH_AT, &sum, sizeof sum);
}

static void query_all_of_the_past(rtk_world* world)
{
    rtk_overlap found[4];
    for (rtk_past past = { .tick = rtk_world_tick(world) - 1, .fraction = 0.5f }; rtk_world_remembers(world, &past);
         past.tick--) {
        const rtk_filter filter = { .sensors = true, .past = &past };
        rtk_world_overlap_box(world, vec(-9, -1), vec(9, 20), &filter, found, COUNT_OF(found));
        rtk_world_cast_ray_all(world, &(rtk_ray) { { -9, 0 }, { 9, 2 }, .filter = filter }, NULL, 0);
    }
}

TEST(a_forged_snapshot_is_refused_or_runs_safely)
{
    uint32_t refused = 0, accepted = 0;
    for (uint64_t seed = 0; seed < seed_count(12); seed++) {
        Random random = random_stream(seed, 9);
        Snapshot good = busy_snapshot(seed), forged = { malloc(good.size), good.size };
        rtk_world* world = new_world();
        for (int attempt = 0; attempt < 250; attempt++) {
            memcpy(forged.bytes, good.bytes, good.size);
            forge(forged, &random, world->ring.hash);
            bool loads = rtk_world_load(world, forged.bytes, forged.size);
            refused += !loads;
            accepted += loads;
            uint32_t start = rtk_world_tick(world);
            query_all_of_the_past(world);
            for (int tick = 0; loads && tick < 4; tick++)
                random_tick(world, random_next(&random), false);
            assert_true(!loads || rtk_world_restore(world, start));
        }
        rtk_world_destroy(world);
        free(good.bytes);
        free(forged.bytes);
    }
    assert_true(refused > 300 && accepted > 300);
}

RUN_TESTS(CASE(every_byte_of_every_record_is_in_its_field_table),
    CASE(the_ring_holds_its_history_and_says_what_it_lacks), CASE(saving_a_tick_again_replaces_it),
    CASE(ticks_share_the_chunks_that_did_not_change_and_recycle_the_rest),
    CASE(a_cut_damaged_or_foreign_snapshot_is_refused_and_changes_nothing),
    CASE(a_forged_snapshot_is_refused_or_runs_safely))
