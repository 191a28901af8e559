/* Every query in the past, at bodies that turn, teleport, change shape and are destroyed. From x = -120 to -80. */
#include "tests/platforms/golden/stage.h"

enum { LAP_TICKS = 40, MAYFLY_TICKS = 8, MOULT_TICK = 20, LOOK_BACK_TICKS = 12 };

static const rtk_vec2 START = { -110, 20 }, NEST = { -90, 20 };

static rtk_body place_rewinding(rtk_world* world, const char* name, rtk_vec2 position, rtk_shape_desc shape)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.name = name;
    desc.position = position;
    desc.spin = 4.3f;
    desc.gravity_scale = 0;
    desc.rewinds = true;
    return place_described(world, &desc, &shape);
}

static void build(rtk_world* world)
{
    rtk_body runner = place_rewinding(world, "runner", START, rtk_rounded_box(1.3f, 0.9f, 0.1f));
    rtk_shape_desc arm = rtk_capsule(vec(0.3f, 0), vec(0.9f, 0.1f), 0.17f);
    rtk_shape_create(world, runner, &arm);
    rtk_body_set_velocity(world, runner, vec(17.3f, 0));
}

static void make_history(rtk_world* world, rtk_body runner)
{
    uint32_t in_lap = rtk_world_tick(world) % LAP_TICKS;
    if (in_lap == 0) {
        rtk_body_teleport(world, runner, START, 0.3f);
        place_rewinding(world, "mayfly", NEST, rtk_regular_polygon(7, 0.6f));
    }
    if (in_lap == MAYFLY_TICKS)
        rtk_body_destroy(world, rtk_body_find(world, "mayfly"));
    if (in_lap == MOULT_TICK) {
        rtk_shape_desc trunk =
            rtk_world_tick(world) / LAP_TICKS % 2 ? rtk_rounded_box(1.3f, 0.9f, 0.1f) : rtk_circle(0.55f);
        rtk_shape_change(world, rtk_shape_next(world, runner, (rtk_shape) { 0 }), &trunk);
    }
}

static void observe_hits(Stage* stage, const char* query, const rtk_hit* hits, uint32_t count)
{
    expect(stage, query, "hit something in the past", count > 0);
    observe_bytes(stage, hits, count * sizeof *hits);
}

static void observe_overlaps(Stage* stage, const char* query, const rtk_overlap* found, uint32_t count)
{
    expect(stage, query, "found something in the past", count > 0);
    observe_bytes(stage, found, count * sizeof *found);
}

static void cast_along_the_track(Stage* stage, const rtk_past* past)
{
    rtk_world* world = stage->world;
    const rtk_ray ray = { .from = { -119.7f, 19.9f }, .to = { -80.3f, 20.2f }, .filter.past = past };
    const rtk_shape_desc probe = rtk_box(0.3f, 0.7f);
    rtk_hit hits[3]; /* as many as there are shapes */
    observe_hits(stage, "the nearest ray", hits, rtk_world_cast_ray(world, &ray, hits));
    observe_hits(stage, "the nearest shape cast", hits, rtk_world_cast_shape(world, &probe, 0.4f, &ray, hits));
    observe_hits(stage, "the ray through all", hits, rtk_world_cast_ray_all(world, &ray, hits, COUNT_OF(hits)));
    observe_hits(stage, "the shape cast through all", hits,
        rtk_world_cast_shape_all(world, &probe, 0.4f, &ray, hits, COUNT_OF(hits)));
}

static void search_the_track(Stage* stage, rtk_past past, rtk_body runner)
{
    rtk_world* world = stage->world;
    const rtk_filter filter = { .past = &past };
    const rtk_vec2 spot = { -105.3f, 20.1f };
    const rtk_shape_desc probe = rtk_circle(0.7f);
    rtk_overlap found[3];
    observe_overlaps(stage, "the box overlap", found,
        rtk_world_overlap_box(world, spot, vec(-89.9f, 20.3f), &filter, found, COUNT_OF(found)));
    observe_overlaps(stage, "the shape overlap", found,
        rtk_world_overlap_shape(world, &probe, spot, 0, &filter, found, COUNT_OF(found)));
    uint32_t count = rtk_world_overlap_point(world, NEST, &filter, found, COUNT_OF(found));
    observe_overlaps(stage, "the point overlap", found, count);
    expect(stage, "a destroyed body", "was found in the past", count > 0 && !rtk_body_exists(world, found->body));

    bool was_elsewhere = rtk_world_overlap_point(world, rtk_body_position(world, runner), &filter, NULL, 0) == 0;
    past.current[0] = runner;
    expect(stage, "a body", "was kept current",
        was_elsewhere && rtk_world_overlap_point(world, rtk_body_position(world, runner), &filter, NULL, 0) > 0);
}

static void play(Stage* stage)
{
    rtk_world* world = stage->world;
    uint32_t tick = rtk_world_tick(world);
    rtk_body runner = rtk_body_find(world, "runner");
    make_history(world, runner);

    /* A host that flushes would take the denormal for no fraction at all, and so ask about another tick. */
    rtk_random random = { tick };
    const float fractions[] = { 0, 1e-40f, rtk_random_between(&random, 0.01f, 0.99f) };
    for (size_t i = 0; i < COUNT_OF(fractions); i++) {
        rtk_past past = { tick - MIN(tick, rtk_random_below(&random, LOOK_BACK_TICKS)), .fraction = fractions[i] };
        bool is_remembered = rtk_world_remembers(world, &past);
        observe_bytes(stage, &is_remembered, sizeof is_remembered);
        expect(stage, "a time", "was remembered", is_remembered);
        if (is_remembered) {
            cast_along_the_track(stage, &past);
            search_the_track(stage, past, runner);
        }
    }
}

const Exhibit PAST = { build, play };
