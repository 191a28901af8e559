#include "box2d/base/random.h"
#include "box2d/world/past.h"
#include "tools/bench/survey.h"
#include "tools/bench/twin.h"

#define RAY_LENGTH 20.0f
#define BOX_SIZE 2.0f
#define BALL_RADIUS 0.25f

enum { ROUNDS = 60, SHOTS = 500, REWIND_TICKS = 6 };

typedef struct {
    BenchScene scene;
    Twin twin;
    rtk_past past;
    rtk_shape_desc ball;
    rtk_ray shots[SHOTS];
} Range;

typedef void Query(const Range* range, rtk_ray ray);

static rtk_vec2 box_corner(rtk_ray ray)
{
    return vec_add(ray.from, vec(BOX_SIZE, BOX_SIZE));
}

static void cast_ray(const Range* range, rtk_ray ray)
{
    rtk_world_cast_ray(range->scene.world, &ray, &(rtk_hit) { 0 });
}

static void cast_ball(const Range* range, rtk_ray ray)
{
    rtk_world_cast_shape(range->scene.world, &range->ball, 0, &ray, &(rtk_hit) { 0 });
}

static void overlap_box(const Range* range, rtk_ray ray)
{
    rtk_overlap found[16];
    rtk_world_overlap_box(range->scene.world, ray.from, box_corner(ray), &ray.filter, found, COUNT_OF(found));
}

static void cast_stock_ray(const Range* range, rtk_ray ray)
{
    stock_cast_ray(range->twin.world, ray.from, ray.to);
}

static void overlap_stock_box(const Range* range, rtk_ray ray)
{
    stock_overlap_box(range->twin.world, ray.from, box_corner(ray));
}

/* From open places among the crates in the middle, in any direction. */
static void aim(Range* range, Random* random)
{
    for (rtk_ray* shot = range->shots; shot < range->shots + SHOTS; shot++) {
        do {
            shot->from.x = random_between(random, -50, 50);
            shot->from.y = random_between(random, 0, 8);
        } while (rtk_world_overlap_point(range->scene.world, shot->from, NULL, NULL, 0) > 0);
        float angle = random_between(random, -RTK_PI, RTK_PI);
        shot->to = vec_add_scaled(shot->from, vec(rtk_cos(angle), rtk_sin(angle)), RAY_LENGTH);
    }
}

static void fire(const Range* range, Query* query, const rtk_past* past, Samples* samples)
{
    Stopwatch watch = stopwatch_start();
    for (uint32_t i = 0; i < SHOTS; i++)
        query(range, (rtk_ray) { range->shots[i].from, range->shots[i].to, .filter.past = past });
    double each_us = lap_us(watch) / SHOTS;
    ARRAY_PUSH(*samples) = each_us;
}

static void let_rewind(rtk_world* world, rtk_body body)
{
    rtk_body_desc desc = rtk_body_describe(world, body);
    desc.rewinds = true;
    rtk_body_change(world, body, &desc);
}

enum { RAY, BALL, BOX, KIND_COUNT };

typedef struct {
    double live[KIND_COUNT], rewound[KIND_COUNT], stock[KIND_COUNT];
    double remembering;
} QueryTimes;

/* Each round is a new tick and new shots, which all the kinds take in turn. */
static QueryTimes time_queries(Range* range, uint32_t rounds)
{
    static Query* const ours[] = { cast_ray, cast_ball, overlap_box };
    static Query* const stocks[] = { cast_stock_ray, NULL, overlap_stock_box };
    Samples live[KIND_COUNT] = { 0 }, rewound[KIND_COUNT] = { 0 }, stock[KIND_COUNT] = { 0 }, remembering = { 0 };
    rtk_world* world = range->scene.world;
    Random random = random_stream(1, 0);
    play_ticks(&range->scene, REWIND_TICKS + 1);
    for (uint32_t round = 0; round < rounds; round++) {
        bench_scene_tick(&range->scene, NO_ID);
        TIME_INTO(remembering, remember_tick(world));
        range->past = (rtk_past) { .tick = rtk_world_tick(world) - REWIND_TICKS, .fraction = 0.5f };
        aim(range, &random);
        for (uint32_t kind = 0; kind < KIND_COUNT; kind++) {
            fire(range, ours[kind], NULL, &live[kind]);
            fire(range, ours[kind], &range->past, &rewound[kind]);
            if (stocks[kind])
                fire(range, stocks[kind], NULL, &stock[kind]);
        }
    }
    QueryTimes times = { .remembering = summarise(&remembering).median };
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++) {
        times.live[kind] = summarise(&live[kind]).median;
        times.rewound[kind] = summarise(&rewound[kind]).median;
        times.stock[kind] = summarise(&stock[kind]).median;
    }
    return times;
}

static void add_figures(Sounding* sounding, Range* range)
{
    rtk_world* world = range->scene.world;
    for (uint32_t player = 0; player < range->scene.player_count; player++)
        let_rewind(world, range->scene.players[player]);
    QueryTimes few = time_queries(range, repeats(sounding, ROUNDS));
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);)
        if (rtk_body_mass(world, body) > 0)
            let_rewind(world, body);
    QueryTimes all = time_queries(range, repeats(sounding, ROUNDS / 4));

    ADD_FIGURE(sounding, "ray", few.live[RAY], .baseline_name = "stock RayCast", few.stock[RAY]);
    ADD_FIGURE(sounding, "shape cast", few.live[BALL]);
    ADD_FIGURE(
        sounding, "overlap", few.live[BOX], .baseline_name = "stock QueryAABB and b2TestOverlap", few.stock[BOX]);
    ADD_FIGURE(sounding, "players rewind: ray", few.rewound[RAY], .baseline_name = "live", few.live[RAY]);
    ADD_FIGURE(sounding, "players rewind: shape cast", few.rewound[BALL], .baseline_name = "live", few.live[BALL]);
    ADD_FIGURE(sounding, "players rewind: overlap", few.rewound[BOX], .baseline_name = "live", few.live[BOX]);
    ADD_FIGURE(sounding, "players rewind: remembering a tick", few.remembering);
    ADD_FIGURE(sounding, "all rewind: ray", all.rewound[RAY], .baseline_name = "live", all.live[RAY]);
    ADD_FIGURE(sounding, "all rewind: remembering a tick", all.remembering, .follows_size = true);
}

static bool measure(Sounding* sounding, rtk_error* error)
{
    BenchScene scene = bench_scene_open(&REFERENCE_SCENES[SCENE_BRAWL], sounding->scale, error);
    if (!scene.world)
        return false;
    play_ticks(&scene, scene.settle_ticks);
    sounding->size = count_bodies(scene.world);
    Range* range = NEW(Range);
    range->scene = scene;
    range->ball = rtk_circle(BALL_RADIUS);
    bool has_twin = twin_open(&range->twin, scene.world, error);
    if (has_twin)
        add_figures(sounding, range);
    twin_close(&range->twin);
    memory_free(range);
    bench_scene_close(&scene);
    return has_twin;
}

const Survey QUERY_SURVEY = { "queries", "times rays, shape casts and overlaps, live and rewound",
    "Times a ray of 20 m, a ball cast as far, and an overlap of a 2 m box, from open places among brawl's crates. "
    "Rewound queries go back 6 ticks. Their only preparation is that each step remembers the bodies that rewind.",
    "bodies", measure };
