/* A reference scene made larger by laying copies of it out in a grid. */
#pragma once

#include "tools/bench/reference_scenes.h"

/* Into the scene's world. The first copy is where the recipe puts it, and has the scene's players. */
void build_copies(BenchScene* scene, const SceneRecipe* recipe, uint32_t count);

/* In a world of its own, which the caller destroys, and which is NULL on error. */
BenchScene scene_of_copies(const SceneRecipe* recipe, uint32_t count, rtk_error* error);

/* Pushes the players, as their bots would. */
void push_players(const BenchScene* scene);

/* Pushes, steps and saves. */
void play_ticks(const BenchScene* scene, uint32_t count);

uint32_t count_bodies(rtk_world* world);
