/* The six scenes on which retick's physics is timed. */
#pragma once

#include <retick/world.h>

#define PLAYER_RADIUS 0.7f
#define PLAYER_FORCE 60.0f

enum { MAX_SCENE_PLAYERS = 8 };
enum { SCENE_DUEL, SCENE_BRAWL, SCENE_STACKS, SCENE_QUIET, SCENE_PILE, SCENE_ROPES, REFERENCE_SCENE_COUNT };

typedef struct {
    const char* name;
    rtk_world* world;
    uint32_t settle_ticks; /* before timing starts */
    uint32_t player_count;
    rtk_body players[MAX_SCENE_PLAYERS];
    float player_force;
} BenchScene;

typedef struct {
    const char* name;
    void (*build)(BenchScene* scene); /* into its world */
    uint32_t settle_ticks;
    bool sleeping;
} SceneRecipe;

extern const SceneRecipe REFERENCE_SCENES[REFERENCE_SCENE_COUNT];

/* The caller destroys the world, which is NULL on error. */
BenchScene reference_scene(uint32_t index, rtk_error* error);

/* For a scene that has none. It is dropped between the last of the scene and its right-hand wall. */
void add_player_by_the_wall(BenchScene* scene);

/* What pushes a player on a tick. */
rtk_vec2 bench_player_force(const BenchScene* scene, uint32_t player, uint32_t tick);
