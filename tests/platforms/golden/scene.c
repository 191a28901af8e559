#include "tests/platforms/golden/scene.h"

#include "box2d/base/error.h"
#include "tests/platforms/golden/stage.h"

enum { ROLLBACK_EVERY = 23, WRONG_TICKS = 4, RELOAD_EVERY = 67 };

static const Exhibit* const EXHIBITS[] = { &HEAP, &JOINTS, &EFFECTORS, &SPECIAL_CONTACTS, &BULLETS, &CHARACTERS,
    &QUERIES, &PAST, &CHANGES, &NUMBERS };

static rtk_world* empty_world(rtk_error* error)
{
    rtk_world_desc desc = rtk_world_defaults();
    desc.gravity.y = -9.81f;
    desc.upper_bound.y = 100;
    rtk_world* world = rtk_world_create(&desc, error);
    rtk_world_set_contact_hook(world, golden_contact_hook, NULL);
    return world;
}

static void watch_events(Stage* stage)
{
    static const char* const kinds[] = { NULL, "a touch", "a parting", "a hit", "a broken joint",
        "a body out of bounds", "a sensor's entry", "a sensor's exit" };
    uint32_t count = 0, seen = 0;
    const rtk_event* events = rtk_world_events(stage->world, &count);
    for (uint32_t i = 0; i < count; i++)
        seen |= 1U << events[i].kind;
    for (uint32_t kind = RTK_TOUCH; kind < COUNT_OF(kinds); kind++)
        expect(stage, kinds[kind], "was reported", seen >> kind & 1);
}

static void advance(Stage* stage)
{
    for (size_t i = 0; i < COUNT_OF(EXHIBITS); i++)
        EXHIBITS[i]->play(stage);
    rtk_world_step(stage->world);
    watch_events(stage);
}

/* What happens on the wrong timeline is observed, but meets no expectation. */
static void take_a_wrong_turn(Stage* stage)
{
    Stage wrong = { stage->world, .digest = stage->digest };
    uint32_t fork = rtk_world_tick(wrong.world);
    rtk_world_set_gravity(wrong.world, vec(3.3f, 1.7f));
    for (int i = 0; i < WRONG_TICKS; i++) {
        advance(&wrong);
        uint64_t hash = rtk_world_save(wrong.world);
        observe_bytes(&wrong, &hash, sizeof hash);
    }
    rtk_body_destroy(wrong.world, rtk_body_find(wrong.world, "floor"));
    rtk_world_restore(wrong.world, fork);
    stage->digest = wrong.digest;
    ARRAY_FREE(wrong.expectations);
}

static void move_to_a_new_world(Stage* stage)
{
    uint32_t tick = rtk_world_tick(stage->world);
    size_t size = rtk_world_serialize(stage->world, tick, NULL, 0);
    void* snapshot = memory_allocate(size);
    rtk_world_serialize(stage->world, tick, snapshot, size);
    observe_bytes(stage, snapshot, size);
    rtk_world_destroy(stage->world);
    stage->world = empty_world(NULL);
    rtk_world_load(stage->world, snapshot, size);
    memory_free(snapshot);
}

static bool nothing_was_refused(const Stage* stage, uint32_t tick, rtk_error* error)
{
    const rtk_error* refusal = rtk_world_error(stage->world);
    return refusal->code == RTK_OK || FAIL(error, refusal->code, "by tick %u: %s", tick, refusal->message);
}

static bool play_all_ticks(Stage* stage, uint64_t* hashes, rtk_error* error)
{
    for (uint32_t tick = 0; tick <= GOLDEN_TICKS; tick++) {
        uint64_t state = rtk_world_save(stage->world);
        observe_bytes(stage, &state, sizeof state);
        hashes[tick] = stage->digest;
        if (tick % ROLLBACK_EVERY == ROLLBACK_EVERY - 1)
            take_a_wrong_turn(stage);
        if (!nothing_was_refused(stage, tick, error))
            return false;
        if (tick % RELOAD_EVERY == RELOAD_EVERY - 1)
            move_to_a_new_world(stage);
        if (rtk_world_save(stage->world) != state)
            return FAIL(error, RTK_ERROR_STATE, "tick %u did not come back as it was saved", tick);
        if (tick < GOLDEN_TICKS)
            advance(stage);
    }
    const Expectation* unmet = unmet_expectation(stage);
    return !unmet || FAIL(error, RTK_ERROR_STATE, "expected, but never seen: %s %s", unmet->subject, unmet->deed);
}

bool golden_scene_run(uint64_t hashes[GOLDEN_TICKS + 1], rtk_error* error)
{
    Stage stage = { .world = empty_world(error) };
    if (!stage.world)
        return false;
    place(stage.world, "floor", RTK_STATIC, vec(0, 0), rtk_offset(rtk_box(600, 1), vec(0, -0.5f), 0));
    for (size_t i = 0; i < COUNT_OF(EXHIBITS); i++)
        EXHIBITS[i]->build(stage.world);
    bool is_sound = play_all_ticks(&stage, hashes, error);
    rtk_world_destroy(stage.world);
    ARRAY_FREE(stage.expectations);
    return is_sound;
}
