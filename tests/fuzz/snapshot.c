/* Snapshots. One that loads must be safe to read, query, change, step, roll back and write again. */
#include "box2d/world/world.h"
#include "tests/fuzz/harness/exercise.h"
#include "tests/fuzz/harness/forgery.h"
#include "tests/fuzz/harness/fuzz.h"
#include "tests/support/maps.h"
#include "tests/support/random_world.h"

enum { TICKS = 3, SEEDS = 24, FEW_BODIES = 7 };

/* The verb chooses what is done to the world, and with this one the hash is left as it is. */
enum { UNMENDED = 0xFF };

static void run(rtk_world* world, uint8_t timeline)
{
    uint32_t start = rtk_world_tick(world);
    uint64_t hash = rtk_world_save(world);
    read_all_of(world);
    for (int tick = 0; tick < TICKS && rtk_world_tick(world) < MAX_TICK; tick++) {
        if (timeline > 0)
            change_at_random(world, timeline);
        assert_true(rtk_world_step(world));
        rtk_world_save(world);
    }
    read_all_of(world);
    free(take_snapshot(world).bytes);
    assert_true(rtk_world_restore(world, start));
    assert_int_equal(rtk_world_save(world), hash);
    rtk_world_step(world);
}

void fuzz_run(Slice input)
{
    FuzzPart part;
    if (!take_part(&input, &part))
        return;
    rtk_world* world = new_world();
    set_random_worlds_hook(world);
    uint8_t* snapshot = copy_exactly(part.rest);
    if (part.verb != UNMENDED)
        mend_snapshot(snapshot, part.rest.size, &world->store);
    bool is_loaded = rtk_world_load(world, snapshot, part.rest.size);
    memory_free(snapshot);
    if (is_loaded)
        run(world, part.verb);
    rtk_world_destroy(world);
}

/* ---- Seeds ---- */

static void save_world(rtk_world* world, uint32_t timeline)
{
    Bytes seed = { 0 };
    Snapshot snapshot = take_snapshot(world);
    seed_add(&seed, timeline, snapshot.bytes, snapshot.size);
    seed_save(&seed);
    free(snapshot.bytes);
    rtk_world_destroy(world);
}

/* In a small snapshot, each field is tried more often. The first body, which is the ground, stays too. */
static void keep_few_bodies(rtk_world* world, uint32_t first_id)
{
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);)
        if (body.id > 0 && (body.id < first_id || body.id >= first_id + FEW_BODIES))
            rtk_body_destroy(world, body);
}

void fuzz_make_seeds(void)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        rtk_world* world = random_world(seed);
        if (seed % 8 > 0)
            keep_few_bodies(world, 1);
        for (uint32_t tick = 0; tick < 20 + 3 * seed; tick++)
            random_tick(world, seed, false);
        save_world(world, seed % 2 * seed);
    }
    for (uint32_t first_id = 1; first_id < 40; first_id += FEW_BODIES - 2) {
        rtk_world* world = load_map("tools/scenes/everything.json");
        keep_few_bodies(world, first_id);
        rtk_marker door = rtk_marker_create(world, &(rtk_marker_desc) { "door", "exit", .size = { 1, 2 } });
        rtk_property_set(world, rtk_of_marker(door), "keys", "2");
        step(world, 50);
        save_world(world, 0);
    }
}
