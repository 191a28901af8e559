#include "tools/bench/copies.h"

#include "box2d/world/world.h"

/* More than any scene's extent. */
#define COPY_WIDTH 1100.0f
#define COPY_HEIGHT 120.0f

enum { COPIES_IN_A_COLUMN = 30 };

void build_copies(BenchScene* scene, const SceneRecipe* recipe, uint32_t count)
{
    rtk_world* world = scene->world;
    rtk_body last = { 0 };
    for (uint32_t copy = count; copy-- > 0;) {
        scene->player_count = 0;
        recipe->build(scene);
        uint32_t column = copy / COPIES_IN_A_COLUMN, row = copy % COPIES_IN_A_COLUMN;
        rtk_vec2 offset = { COPY_WIDTH * (float)column, COPY_HEIGHT * (float)row };
        for (rtk_body body = last; body = rtk_body_next(world, body), copy > 0 && !RTK_IS_NULL(body); last = body)
            rtk_body_teleport(world, body, vec_add(rtk_body_position(world, body), offset), rtk_body_angle(world, body));
    }
}

BenchScene scene_of_copies(const SceneRecipe* recipe, uint32_t count, rtk_error* error)
{
    rtk_world_desc desc = rtk_world_defaults();
    desc.sleeping = recipe->sleeping;
    BenchScene scene = {
        .name = recipe->name, .world = rtk_world_create(&desc, error), .settle_ticks = recipe->settle_ticks
    };
    if (scene.world)
        build_copies(&scene, recipe, count);
    return scene;
}

void push_players(const BenchScene* scene)
{
    for (uint32_t player = 0; player < scene->player_count; player++)
        rtk_body_apply_force(
            scene->world, scene->players[player], bench_player_force(scene, player, rtk_world_tick(scene->world)));
}

void play_ticks(const BenchScene* scene, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        push_players(scene);
        rtk_world_step(scene->world);
        rtk_world_save(scene->world);
    }
}

uint32_t count_bodies(rtk_world* world)
{
    uint32_t count = 0;
    FOR_EACH_LIVE (id, &world->tables[BODIES])
        count++;
    return count;
}
