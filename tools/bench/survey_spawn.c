#include "box2d/base/random.h"
#include "proto/game/match.h"
#include "tools/bench/timed_match.h"
#include "tools/bench/twin.h"

#include <math.h>

#define SPACING 3.0f
#define SIGHT_RADIUS 25.0f

enum { CRATES = 2400, REPLACED_EACH_TICK = 16, TICKS = 300, SETTLE_TICKS = 60 };

/* Crates float apart in a square, so that each is an island and to replace one wakes no other. */
typedef struct {
    BenchGame base;
    uint32_t crate_count;
} Yard;

static rtk_body_desc crate_at(const Yard* yard, uint32_t place)
{
    uint32_t side = (uint32_t)ceil(sqrt(yard->crate_count)), column = place % side, row = place / side;
    rtk_body_desc desc = rtk_body_defaults();
    desc.position = vec(SPACING * (float)column, SPACING * (float)row);
    desc.gravity_scale = 0;
    return desc;
}

static rtk_body add_crate(rtk_world* world, rtk_body_desc desc)
{
    const rtk_shape_desc box = rtk_box(1, 1);
    rtk_body body = rtk_body_create(world, &desc);
    rtk_shape_create(world, body, &box);
    return body;
}

/* All differ, and they are spread over the ids as they are after long play. */
static uint32_t place_to_replace(const Yard* yard, uint32_t tick, uint32_t nth)
{
    Random random = random_stream(tick, nth);
    uint32_t share = yard->crate_count / REPLACED_EACH_TICK;
    return nth * share + random_below(&random, share);
}

/* ---- Bodies, beside stock Box2D ---- */

typedef struct {
    Samples destroying, creating, ticks;
} Costs;

static void replace_ours(const Yard* yard, rtk_world* world, rtk_body* bodies, const uint32_t* places, Costs* costs)
{
    TIME_INTO(costs->destroying, {
        for (uint32_t i = 0; i < REPLACED_EACH_TICK; i++)
            rtk_body_destroy(world, bodies[places[i]]);
    });
    TIME_INTO(costs->creating, {
        for (uint32_t i = 0; i < REPLACED_EACH_TICK; i++)
            bodies[places[i]] = add_crate(world, crate_at(yard, places[i]));
    });
    TIME_INTO(costs->ticks, play_ticks(&(BenchScene) { .world = world }, 1));
}

static StockBody* add_stock_crate(StockWorld* world, rtk_body_desc desc)
{
    const rtk_shape_desc box = rtk_box(1, 1);
    StockBody* body = stock_add_body(world, &desc);
    stock_add_shape(body, &box);
    return body;
}

static void replace_stock(const Yard* yard, StockWorld* world, StockBody** bodies, const uint32_t* places, Costs* costs)
{
    TIME_INTO(costs->destroying, {
        for (uint32_t i = 0; i < REPLACED_EACH_TICK; i++)
            stock_destroy_body(world, bodies[places[i]]);
    });
    TIME_INTO(costs->creating, {
        for (uint32_t i = 0; i < REPLACED_EACH_TICK; i++)
            bodies[places[i]] = add_stock_crate(world, crate_at(yard, places[i]));
    });
    TIME_INTO(costs->ticks, stock_step(world, 1 / 60.0f));
}

static double median_for_each(Samples* samples)
{
    return summarise(samples).median / REPLACED_EACH_TICK;
}

static bool time_bodies(Sounding* sounding, const Yard* yard, rtk_error* error)
{
    rtk_world_desc desc = rtk_world_defaults();
    rtk_world* world = rtk_world_create(&desc, error);
    if (!world)
        return false;
    StockWorld* stock = stock_create(&desc);
    rtk_body* bodies = memory_allocate(yard->crate_count * sizeof(rtk_body));
    StockBody** stock_bodies = memory_allocate(yard->crate_count * sizeof(StockBody*));
    for (uint32_t place = 0; place < yard->crate_count; place++) {
        bodies[place] = add_crate(world, crate_at(yard, place));
        stock_bodies[place] = add_stock_crate(stock, crate_at(yard, place));
    }
    for (uint32_t tick = 0; tick < SETTLE_TICKS; tick++)
        stock_step(stock, 1 / 60.0f);
    play_ticks(&(BenchScene) { .world = world }, SETTLE_TICKS);

    /* One after the other, since a stock step sweeps the whole world through the cache. */
    Costs ours = { 0 }, stocks = { 0 };
    for (uint32_t turn = 0, ticks = repeats(sounding, TICKS); turn < 2 * ticks; turn++) {
        uint32_t places[REPLACED_EACH_TICK];
        for (uint32_t i = 0; i < REPLACED_EACH_TICK; i++)
            places[i] = place_to_replace(yard, turn % ticks, i);
        if (turn < ticks)
            replace_ours(yard, world, bodies, places, &ours);
        else
            replace_stock(yard, stock, stock_bodies, places, &stocks);
    }
    ADD_FIGURE(sounding, "create a body with a box", median_for_each(&ours.creating), .baseline_name = "stock",
        median_for_each(&stocks.creating));
    ADD_FIGURE(sounding, "destroy it", median_for_each(&ours.destroying), .baseline_name = "stock",
        median_for_each(&stocks.destroying));
    ADD_FIGURE(sounding, "the tick that follows", summarise(&ours.ticks).median, .baseline_name = "a stock step",
        summarise(&stocks.ticks).median);
    memory_free(bodies);
    memory_free(stock_bodies);
    stock_destroy(stock);
    rtk_world_destroy(world);
    return true;
}

/* ---- Entities, in a match ---- */

static const rtk_kind KINDS[] = { { .name = "crate" } };

static const Yard* yard_of(const rtk_match* match)
{
    return (const Yard*)match->rules->game;
}

static void spawn_crate(rtk_match* match, uint32_t place)
{
    rtk_entity_spawn(match, 0, add_crate(rtk_match_world(match), crate_at(yard_of(match), place)));
}

static void fill_yard(rtk_match* match)
{
    for (uint32_t place = 0; place < yard_of(match)->crate_count; place++)
        spawn_crate(match, place);
}

static void join_yard(rtk_match* match, rtk_player player)
{
    rtk_body_desc desc = crate_at(yard_of(match), 0);
    desc.position = vec(-SPACING, -SPACING);
    rtk_player_set_body(match, player, add_crate(rtk_match_world(match), desc));
}

static void replace_entities(rtk_match* match)
{
    rtk_world* world = rtk_match_world(match);
    for (uint32_t i = 0; i < REPLACED_EACH_TICK; i++) {
        uint32_t place = place_to_replace(yard_of(match), rtk_world_tick(world), i);
        rtk_overlap found;
        if (rtk_world_overlap_point(world, crate_at(yard_of(match), place).position, NULL, &found, 1) > 0)
            rtk_entity_destroy(match, rtk_body_entity(match, found.body));
        spawn_crate(match, place);
    }
}

static const struct {
    rtk_mode mode;
    float sight_radius;
    const char *tick, *frame;
} CASES[] = {
    { RTK_THIN, 0, "entities, thin: server tick", "entities, thin: frame" },
    { RTK_THIN, SIGHT_RADIUS, "entities, thin, sight radius: server tick", "entities, thin, sight radius: frame" },
    { RTK_EXACT, 0, "entities, exact: server tick", "entities, exact: frame" },
};

static bool measure(Sounding* sounding, rtk_error* error)
{
    Yard yard = { bench_game(NULL, 1), sounding->size = CRATES * sounding->scale };
    rtk_game* game = &yard.base.game;
    game->kinds = KINDS;
    game->kind_count = COUNT_OF(KINDS);
    game->setup = fill_yard;
    game->join = join_yard;
    game->before_step = replace_entities;
    if (!time_bodies(sounding, &yard, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        game->sight_radius = CASES[i].sight_radius;
        MatchTimes times;
        if (!time_match(
                timed_match_desc(&yard.base, 1, CASES[i].mode), SETTLE_TICKS, repeats(sounding, TICKS), &times, error))
            return false;
        ADD_FIGURE(sounding, CASES[i].tick, times.tick.median);
        ADD_FIGURE(sounding, CASES[i].frame, times.update.median + times.poses.median);
    }
    return true;
}

const Survey SPAWN_SURVEY = { "spawn", "times creating and destroying bodies and entities, and the ticks that follow",
    "On each tick, 16 of a world's sleeping crates are destroyed and 16 are created, which stay awake for half a "
    "second. They are bodies in a world alone, and then entities in a match with one client.",
    "bodies", measure };
