/* Scenes of the kinds that games are made of, to find what the reference scenes leave out. */
#include "box2d/base/random.h"
#include "box2d/base/vec.h"
#include "tools/bench/scene_parts.h"

#include <math.h>

static void hinge_limb(rtk_world* world, rtk_body parent, rtk_body limb, rtk_vec2 anchor, float lower, float upper)
{
    rtk_joint_desc hinge = rtk_revolute(parent, limb, anchor);
    hinge.limit = true;
    hinge.lower = lower;
    hinge.upper = upper;
    hinge.max_motor = 0.01f; /* as friction */
    rtk_joint_create(world, &hinge);
}

/* Two capsules that hang from a point of the torso. */
static void add_limb(rtk_world* world, rtk_body torso, rtk_vec2 root, float length)
{
    const rtk_shape_desc bone = rtk_capsule(vec(0, -length / 2), vec(0, length / 2), 0.06f);
    rtk_body upper = place_body(world, RTK_DYNAMIC, root.x, root.y - length / 2, bone);
    rtk_body lower = place_body(world, RTK_DYNAMIC, root.x, root.y - 3 * length / 2, bone);
    hinge_limb(world, torso, upper, root, -1.5f, 1.5f);
    hinge_limb(world, upper, lower, vec(root.x, root.y - length), -2, 0);
}

static void add_ragdoll(rtk_world* world, float x, float y)
{
    rtk_body torso = place_body(world, RTK_DYNAMIC, x, y, rtk_capsule(vec(0, -0.2f), vec(0, 0.2f), 0.16f));
    rtk_body head = place_body(world, RTK_DYNAMIC, x, y + 0.52f, rtk_circle(0.14f));
    hinge_limb(world, torso, head, vec(x, y + 0.38f), -0.5f, 0.5f);
    for (int side = -1; side <= 1; side += 2) {
        add_limb(world, torso, vec(x + 0.25f * (float)side, y + 0.25f), 0.3f);
        add_limb(world, torso, vec(x + 0.09f * (float)side, y - 0.35f), 0.42f);
    }
}

/* Ten to each paddle, which keeps tossing them. */
static void ragdolls(BenchScene* scene, uint32_t scale)
{
    const uint32_t paddles = 4 * scale;
    enclose(scene->world, 5 * (float)paddles);
    for (uint32_t i = 0; i < paddles; i++) {
        const float x = centred(i, paddles, 5);
        rtk_body_set_spin(
            scene->world, place_body(scene->world, RTK_KINEMATIC, x, 1.7f, rtk_box(2.4f, 0.2f)), i % 2 ? 1 : -1);
        for (uint32_t doll = 0; doll < 10; doll++)
            add_ragdoll(scene->world, x + centred(doll % 5, 5, 0.9f), doll < 5 ? 4.5f : 7);
    }
}

/* A drum on a motor: one dynamic body that touches many. */
static void tumbler(BenchScene* scene, uint32_t scale)
{
    rtk_world* world = scene->world;
    const uint32_t count = 500 * scale, columns = (uint32_t)ceilf(sqrtf((float)count));
    const float radius = 0.3f * (float)columns;
    rtk_shape_desc wall = rtk_box(1, 2 * radius + 1);
    wall.density = 5;
    rtk_body drum = place_body(world, RTK_DYNAMIC, 0, 0, rtk_offset(wall, vec(radius, 0), 0));
    for (int side = 1; side < 4; side++) {
        rtk_shape_desc turned = rtk_offset(rtk_offset(wall, vec(radius, 0), 0), vec(0, 0), (float)side * RTK_PI / 2);
        rtk_shape_create(world, drum, &turned);
    }
    rtk_joint_desc motor = rtk_revolute(place_body(world, RTK_STATIC, 0, -3 * radius, rtk_box(1, 1)), drum, vec(0, 0));
    motor.motor_speed = 3 / radius;
    motor.max_motor = 1e8f;
    rtk_joint_create(world, &motor);
    for (uint32_t i = 0; i < count; i++)
        place_body(world, RTK_DYNAMIC, centred(i % columns, columns, 0.4f), centred(i / columns, columns, 0.4f),
            rtk_box(0.3f, 0.3f));
}

static float hill_at(float x)
{
    return 1.2f * rotation_from_angle(0.11f * x).sine + 0.3f * rotation_from_angle(0.47f * x).sine;
}

static void add_car(rtk_world* world, float x, float wheel_speed)
{
    const float y = hill_at(x) + 1.2f;
    rtk_body chassis = place_body(world, RTK_DYNAMIC, x, y, rtk_box(3, 0.5f));
    const rtk_shape_desc cabin = rtk_offset(rtk_box(1.4f, 0.4f), vec(-0.2f, 0.45f), 0);
    rtk_shape_create(world, chassis, &cabin);
    for (int end = -1; end <= 1; end += 2) {
        const rtk_vec2 hub = { x + 1.1f * (float)end, y - 0.45f };
        rtk_joint_desc axle =
            rtk_wheel(chassis, place_body(world, RTK_DYNAMIC, hub.x, hub.y, rtk_circle(0.4f)), hub, vec(0, 1));
        axle.limit = true;
        axle.lower = -0.25f;
        axle.upper = 0.25f;
        axle.motor_speed = -wheel_speed;
        axle.max_motor = 4;
        rtk_joint_create(world, &axle);
    }
}

/* Cars at different speeds on hills of one-metre links, with a crate ahead of each. */
static void vehicles(BenchScene* scene, uint32_t scale)
{
    Random random = random_stream(0, 0);
    const uint32_t count = 50 * scale, point_count = 12 * count + 300;
    rtk_vec2* ground = memory_allocate(point_count * sizeof *ground);
    for (uint32_t i = 0; i < point_count; i++) {
        const float x = -centred(i, point_count, 1);
        ground[i] = vec(x, hill_at(x));
    }
    rtk_chain_create(
        scene->world, place_body(scene->world, RTK_STATIC, 0, -9, rtk_box(1, 1)), ground, point_count, false, NULL);
    memory_free(ground);
    for (uint32_t i = 0; i < count; i++) {
        const float x = centred(i, count, 12);
        add_car(scene->world, x, random_between(&random, 12, 24));
        place_body(scene->world, RTK_DYNAMIC, x + 6, hill_at(x + 6) + 0.5f, rtk_box(0.5f, 0.5f));
    }
}

/* Seen from above: bullets of 60 m/s that bounce for ever between pillars, crates and each other. */
static void bullets(BenchScene* scene, uint32_t scale)
{
    rtk_world* world = scene->world;
    Random random = random_stream(0, 0);
    const uint32_t columns = (uint32_t)ceilf(sqrtf(500 * (float)scale));
    const float half = 2 * (float)columns + 1;
    rtk_world_set_gravity(world, vec(0, 0));
    for (int side = -1; side <= 1; side += 2) {
        place_body(world, RTK_STATIC, half * (float)side, 0, rtk_box(1, 2 * half + 1));
        place_body(world, RTK_STATIC, 0, half * (float)side, rtk_box(2 * half + 1, 1));
    }
    rtk_shape_desc ball = rtk_circle(0.1f);
    ball.restitution = 1;
    ball.friction = 0;
    for (uint32_t i = 0; i < 500 * scale; i++) {
        const float x = centred(i % columns, columns, 4), y = centred(i / columns, columns, 4);
        if (i % 5 == 0) {
            place_body(world, i % 2 ? RTK_DYNAMIC : RTK_STATIC, x, y, rtk_box(1.5f, 1.5f));
            continue;
        }
        rtk_body bullet = place_body(world, RTK_DYNAMIC, x, y, ball);
        rtk_body_desc desc = rtk_body_describe(world, bullet);
        desc.bullet = true;
        desc.velocity = rotate(rotation_from_angle(random_between(&random, -RTK_PI, RTK_PI)), vec(60, 0));
        rtk_body_change(world, bullet, &desc);
    }
}

/* Characters that run and jump among ledges, each with a sensor around it, through sensors that stand for pickups. */
static void crowd(BenchScene* scene, uint32_t scale)
{
    rtk_world* world = scene->world;
    const uint32_t count = 100 * scale;
    enclose(world, 4 * (float)count + 4);
    rtk_shape_desc pickup = rtk_circle(0.3f), reach = rtk_circle(1.5f);
    pickup.sensor = reach.sensor = true;
    reach.density = 0;
    const rtk_character_desc controller = rtk_character_defaults();
    for (uint32_t i = 0; i < count; i++) {
        const float x = centred(i, count, 4);
        place_body(world, RTK_STATIC, x, 2.2f + 0.4f * (float)(i % 3), rtk_box(2, 0.3f));
        for (uint32_t j = 0; j < 4; j++)
            place_body(world, RTK_STATIC, x + (float)j, 0.8f + 1.1f * (float)j, pickup);
        rtk_body walker = place_body(world, RTK_KINEMATIC, x, 1, rtk_capsule(vec(0, -0.5f), vec(0, 0.5f), 0.35f));
        rtk_shape_create(world, walker, &reach);
        rtk_character_change(world, walker, &controller);
        ARRAY_PUSH(scene->walkers) = walker;
    }
}

/* Caves of 512 by 128 cells with rough floors, in which balls keep bouncing and eight players roam. */
static void tiles(BenchScene* scene, uint32_t scale)
{
    enum { ROWS = 128, STOREY = 16 };
    Random random = random_stream(0, 0);
    const uint32_t columns = 512 * scale;
    uint8_t* cells = memory_zeroed((size_t)columns * ROWS);
    for (uint32_t i = 0; i < columns * ROWS; i++) {
        const uint32_t column = i % columns, depth = i / columns % STOREY;
        const bool is_edge = column == 0 || column == columns - 1 || depth == 0 || depth == STOREY - 1;
        cells[i] = is_edge || (depth > 11 && (cells[i - columns] || random_below(&random, 4) == 0));
    }
    const float left = -(float)columns / 2;
    const rtk_tile_grid grid = { cells, columns, ROWS, .top_left = { left, ROWS }, .cell_size = { 1, 1 } };
    rtk_tiles_create(
        scene->world, place_body(scene->world, RTK_STATIC, 0, 0, rtk_offset(rtk_box(1, 1), vec(0, -9), 0)), &grid);
    memory_free(cells);

    rtk_shape_desc ball = rtk_circle(0.4f);
    ball.restitution = 0.95f;
    for (uint32_t i = 0; i < 320 * scale; i++)
        place_body(scene->world, RTK_DYNAMIC, centred(i / 8, 40 * scale, 12.3f), (float)(i % 8 * STOREY + 12),
            i % 3 ? ball : rtk_box(0.8f, 0.8f));
    for (uint32_t i = 0; i < MAX_SCENE_PLAYERS; i++)
        place_player(scene, centred(i, MAX_SCENE_PLAYERS, 50), (float)(i * STOREY + 8));
}

const SceneRecipe GAME_SCENES[GAME_SCENE_COUNT] = {
    { "ragdolls", ragdolls, 180, true },
    { "tumbler", tumbler, 180, true },
    { "vehicles", vehicles, 60, true },
    { "bullets", bullets, 60, true },
    { "crowd", crowd, 60, true },
    { "tiles", tiles, 60, true },
};
