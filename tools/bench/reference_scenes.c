#include "tools/bench/reference_scenes.h"

#include <math.h>

static rtk_body add(rtk_world* world, rtk_body_type type, float x, float y, rtk_shape_desc shape)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.type = type;
    desc.position = (rtk_vec2) { x, y };
    rtk_body body = rtk_body_create(world, &desc);
    rtk_shape_create(world, body, &shape);
    return body;
}

/* A floor with its top at zero, between two tall walls. Returns the floor. */
static rtk_body enclose(rtk_world* world, float width)
{
    rtk_body floor = add(world, RTK_STATIC, 0, -0.5f, rtk_box(width + 2, 1));
    add(world, RTK_STATIC, -(width + 1) / 2, 50, rtk_box(1, 100));
    add(world, RTK_STATIC, (width + 1) / 2, 50, rtk_box(1, 100));
    return floor;
}

/* The place of one of `count` things that are spread evenly about zero. */
static float centred(uint32_t index, uint32_t count, float spacing)
{
    return spacing * ((float)index - (float)(count - 1) / 2);
}

static void stack_crates(rtk_world* world, uint32_t columns, uint32_t rows)
{
    for (uint32_t i = 0; i < columns * rows; i++)
        add(world, RTK_DYNAMIC, centred(i / rows, columns, 2.5f), (float)(i % rows) + 0.5f, rtk_box(1, 1));
}

static void drop_players(BenchScene* scene, uint32_t count, float spacing)
{
    scene->player_force = PLAYER_FORCE;
    for (; scene->player_count < count; scene->player_count++)
        scene->players[scene->player_count] =
            add(scene->world, RTK_DYNAMIC, centred(scene->player_count, count, spacing), 8, rtk_circle(PLAYER_RADIUS));
}

void add_player_by_the_wall(BenchScene* scene)
{
    rtk_vec2 place = { 0, 8 };
    for (rtk_body body = { 0 }; body = rtk_body_next(scene->world, body), !RTK_IS_NULL(body);)
        place.x = fmaxf(place.x, rtk_body_position(scene->world, body).x - 2);
    scene->player_force = PLAYER_FORCE;
    scene->players[scene->player_count++] = add(scene->world, RTK_DYNAMIC, place.x, place.y, rtk_circle(PLAYER_RADIUS));
}

static void duel(BenchScene* scene)
{
    enclose(scene->world, 16.5f);
    stack_crates(scene->world, 5, 4);
    drop_players(scene, 2, 2.5f);
}

static void brawl(BenchScene* scene)
{
    enclose(scene->world, 104);
    stack_crates(scene->world, 40, 5);
    drop_players(scene, 8, 12.5f);
}

static void stacks(BenchScene* scene)
{
    enclose(scene->world, 610);
    stack_crates(scene->world, 240, 10);
}

static void quiet(BenchScene* scene)
{
    enclose(scene->world, 650);
    stack_crates(scene->world, 240, 10);
    scene->players[scene->player_count++] = add(scene->world, RTK_DYNAMIC, 315, 0.5f, rtk_box(1, 1));
    scene->player_force = 8;
}

static void pile(BenchScene* scene)
{
    enclose(scene->world, 56);
    for (int row = 0; row < 40; row++)
        for (int column = 0; column < 50; column++) {
            float x = 1.1f * (float)(column - 25) + 0.3f * (float)(row % 2) + 0.3f, y = 0.6f + 1.1f * (float)row;
            add(scene->world, RTK_DYNAMIC, x, y, (row * 50 + column) % 3 == 0 ? rtk_circle(0.5f) : rtk_box(1, 1));
        }
}

static void ropes(BenchScene* scene)
{
    rtk_body floor = enclose(scene->world, 1000);
    for (int rope = -10; rope < 10; rope++) {
        rtk_body above = floor;
        for (int bead = 0; bead < 20; bead++) {
            rtk_vec2 anchor = { (float)(45 * rope + bead), 30 };
            rtk_joint_desc hinge = rtk_revolute(
                above, add(scene->world, RTK_DYNAMIC, anchor.x + 0.5f, anchor.y, rtk_circle(0.4f)), anchor);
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

BenchScene reference_scene(uint32_t index, rtk_error* error)
{
    const SceneRecipe* recipe = &REFERENCE_SCENES[index];
    rtk_world_desc desc = rtk_world_defaults();
    desc.sleeping = recipe->sleeping;
    BenchScene scene = {
        .name = recipe->name, .world = rtk_world_create(&desc, error), .settle_ticks = recipe->settle_ticks
    };
    if (scene.world)
        recipe->build(&scene);
    return scene;
}

/* Left or right for half a second at a time, and upwards too in one such spell of four. */
rtk_vec2 bench_player_force(const BenchScene* scene, uint32_t player, uint32_t tick)
{
    uint32_t spell = tick / 30 * MAX_SCENE_PLAYERS + player + 1, bits = spell * 0x9E3779B1U;
    bits = (bits ^ bits >> 15) * 0x85EBCA77U;
    bool goes_right = bits & 1U << 20, lifts = (bits & 3U << 24) == 0;
    return (
        rtk_vec2) { goes_right ? scene->player_force : -scene->player_force, lifts ? 0.4f * scene->player_force : 0 };
}
