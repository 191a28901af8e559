#include "tools/bench/reference_scenes.h"

#include "box2d/base/vec.h"
#include "tools/bench/scene_parts.h"

#include <math.h>

static void stack_crates(rtk_world* world, uint32_t columns, uint32_t rows)
{
    for (uint32_t i = 0; i < columns * rows; i++)
        place_body(world, RTK_DYNAMIC, centred(i / rows, columns, 2.5f), (float)(i % rows) + 0.5f, rtk_box(1, 1));
}

static void drop_players(BenchScene* scene, uint32_t count, float spacing)
{
    for (uint32_t i = 0; i < count; i++)
        place_player(scene, centred(i, count, spacing), 8);
}

void add_player_by_the_wall(BenchScene* scene)
{
    rtk_vec2 place = { 0, 8 };
    for (rtk_body body = { 0 }; body = rtk_body_next(scene->world, body), !RTK_IS_NULL(body);)
        place.x = fmaxf(place.x, rtk_body_position(scene->world, body).x - 2);
    place_player(scene, place.x, place.y);
}

static void duel(BenchScene* scene, uint32_t scale)
{
    enclose(scene->world, 4 + 12.5f * (float)scale);
    stack_crates(scene->world, 5 * scale, 4);
    drop_players(scene, 2, 2.5f);
}

static void brawl(BenchScene* scene, uint32_t scale)
{
    enclose(scene->world, 4 + 100 * (float)scale);
    stack_crates(scene->world, 40 * scale, 5);
    drop_players(scene, 8, 12.5f * (float)scale);
}

static void stacks(BenchScene* scene, uint32_t scale)
{
    enclose(scene->world, 10 + 600 * (float)scale);
    stack_crates(scene->world, 240 * scale, 10);
}

static void quiet(BenchScene* scene, uint32_t scale)
{
    enclose(scene->world, 50 + 600 * (float)scale);
    stack_crates(scene->world, 240 * scale, 10);
    scene->players[scene->player_count++] =
        place_body(scene->world, RTK_DYNAMIC, 15 + 300 * (float)scale, 0.5f, rtk_box(1, 1));
    scene->player_force = 8;
}

static void pile(BenchScene* scene, uint32_t scale)
{
    const int columns = 50 * (int)scale, middle = columns / 2;
    enclose(scene->world, 1 + 55 * (float)scale);
    for (int row = 0; row < 40; row++)
        for (int column = 0; column < columns; column++) {
            float x = 1.1f * (float)(column - middle) + 0.3f * (float)(row % 2) + 0.3f, y = 0.6f + 1.1f * (float)row;
            place_body(
                scene->world, RTK_DYNAMIC, x, y, (row * columns + column) % 3 == 0 ? rtk_circle(0.5f) : rtk_box(1, 1));
        }
}

static void ropes(BenchScene* scene, uint32_t scale)
{
    rtk_body floor = enclose(scene->world, 1000 * (float)scale);
    for (int rope = -10 * (int)scale; rope < 10 * (int)scale; rope++) {
        rtk_body above = floor;
        for (int bead = 0; bead < 20; bead++) {
            rtk_vec2 anchor = { (float)(45 * rope + bead), 30 };
            rtk_joint_desc hinge = rtk_revolute(
                above, place_body(scene->world, RTK_DYNAMIC, anchor.x + 0.5f, anchor.y, rtk_circle(0.4f)), anchor);
            rtk_joint_create(scene->world, &hinge);
            above = hinge.b;
        }
    }
}

const SceneRecipe REFERENCE_SCENES[REFERENCE_SCENE_COUNT] = {
    [SCENE_DUEL] = { "duel", duel, 120, true },
    [SCENE_BRAWL] = { "brawl", brawl, 120, true },
    [SCENE_STACKS] = { "stacks", stacks, 120, false },
    [SCENE_QUIET] = { "quiet", quiet, 600, true },
    [SCENE_PILE] = { "pile", pile, 300, false },
    [SCENE_ROPES] = { "ropes", ropes, 120, false },
};

const SceneRecipe* scene_recipe(uint32_t index)
{
    return index < REFERENCE_SCENE_COUNT ? &REFERENCE_SCENES[index] : &GAME_SCENES[index - REFERENCE_SCENE_COUNT];
}

BenchScene bench_scene_open(const SceneRecipe* recipe, uint32_t scale, rtk_error* error)
{
    rtk_world_desc desc = rtk_world_defaults();
    desc.sleeping = recipe->sleeping;
    BenchScene scene = {
        .name = recipe->name, .world = rtk_world_create(&desc, error), .settle_ticks = recipe->settle_ticks
    };
    if (scene.world)
        recipe->build(&scene, scale);
    return scene;
}

void bench_scene_close(BenchScene* scene)
{
    rtk_world_destroy(scene->world);
    ARRAY_FREE(scene->walkers);
}

/* Left or right for half a second at a time, and upwards too in one such spell of four. */
static rtk_vec2 stick_of(uint32_t player, uint32_t tick)
{
    uint32_t spell = tick / 30 * MAX_SCENE_PLAYERS + player + 1, bits = spell * 0x9E3779B1U;
    bits = (bits ^ bits >> 15) * 0x85EBCA77U;
    bool goes_right = bits & 1U << 20, lifts = (bits & 3U << 24) == 0;
    return (rtk_vec2) { goes_right ? 1 : -1, lifts ? 0.4f : 0 };
}

rtk_vec2 bench_player_force(const BenchScene* scene, uint32_t player, uint32_t tick)
{
    return vec_scale(stick_of(player, tick), scene->player_force);
}

rtk_vec2 bench_walker_velocity(uint32_t walker, uint32_t tick, float rising_speed)
{
    const rtk_vec2 stick = stick_of(walker, tick);
    return (rtk_vec2) { 5 * stick.x, stick.y > 0 && fabsf(rising_speed) < 0.01f ? 7 : rising_speed };
}

void bench_scene_tick(const BenchScene* scene, uint32_t contrary_player)
{
    rtk_world* world = scene->world;
    const uint32_t tick = rtk_world_tick(world);
    for (uint32_t i = 0; i < scene->player_count; i++) {
        rtk_vec2 force = bench_player_force(scene, i, tick);
        force.x = i == contrary_player ? -force.x : force.x;
        rtk_body_apply_force(world, scene->players[i], force);
    }
    for (uint32_t i = 0; i < scene->walkers.count; i++) {
        const rtk_body walker = scene->walkers.items[i];
        rtk_vec2 velocity = bench_walker_velocity(i, tick, rtk_character_read(world, walker).velocity.y);
        rtk_character_set_velocity(world, walker, (rtk_vec2) { velocity.x, velocity.y - 10 / 60.0f });
    }
    rtk_world_step(world);
    rtk_world_save(world);
}
