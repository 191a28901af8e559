/* The scenes on which retick's physics is timed: six that it was designed against, and six that are like games. */
#pragma once

#include "box2d/base/id_set.h"

#include <retick/world.h>

#define PLAYER_RADIUS 0.7f
#define PLAYER_FORCE 60.0f

enum { MAX_SCENE_PLAYERS = 8 };
enum { SCENE_DUEL, SCENE_BRAWL, SCENE_STACKS, SCENE_QUIET, SCENE_PILE, SCENE_ROPES, REFERENCE_SCENE_COUNT };
enum { GAME_SCENE_COUNT = 6, SCENE_COUNT = REFERENCE_SCENE_COUNT + GAME_SCENE_COUNT };

typedef struct {
    const char* name;
    rtk_world* world;
    uint32_t settle_ticks; /* before timing starts */
    uint32_t player_count;
    rtk_body players[MAX_SCENE_PLAYERS];
    float player_force;
    ARRAY(rtk_body) walkers; /* characters */
} BenchScene;

typedef struct {
    const char* name;
    void (*build)(BenchScene* scene, uint32_t scale); /* into its world, at that many times its usual size */
    uint32_t settle_ticks;
    bool sleeping;
} SceneRecipe;

extern const SceneRecipe REFERENCE_SCENES[REFERENCE_SCENE_COUNT], GAME_SCENES[GAME_SCENE_COUNT];

/* Counts through both lists. */
const SceneRecipe* scene_recipe(uint32_t index);

/* The world is NULL on error. */
BenchScene bench_scene_open(const SceneRecipe* recipe, uint32_t scale, rtk_error* error);
void bench_scene_close(BenchScene* scene);

/* Steers, steps and saves. Unless it is NO_ID, one player pushes the other way, as if a server had guessed wrong. */
void bench_scene_tick(const BenchScene* scene, uint32_t contrary_player);

/* For a scene that has none. It is dropped between the last of the scene and its right-hand wall. */
void add_player_by_the_wall(BenchScene* scene);

/* What pushes a player on a tick. */
rtk_vec2 bench_player_force(const BenchScene* scene, uint32_t player, uint32_t tick);

/* Before gravity. */
rtk_vec2 bench_walker_velocity(uint32_t walker, uint32_t tick, float rising_speed);
