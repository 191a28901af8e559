/* A game that plays a benchmark's scene: its players are bodies of the scene, and their input is a push. */
#pragma once

#include "tools/bench/reference_scenes.h"

#include <retick/game.h>

/* The callbacks find the rest from `game`, so this must not move while it is played. */
typedef struct {
    rtk_game game;
    const SceneRecipe* recipe; /* NULL plays the server's own scene */
    uint32_t scale; /* of the recipe */
    bool is_analog; /* bots move both axes on every tick, as a thumb on a stick does */
    uint32_t drifter_count; /* of a large world */
} BenchGame;

/* Bots push as bench_player_force does. A scene with too few players gets more, above its highest loose body. */
BenchGame bench_game(const SceneRecipe* recipe, uint32_t player_count);

/* A square without gravity, in which crates and balls drift and bounce, one to 8 square metres, and bots roam. */
BenchGame large_world_game(uint32_t drifter_count, uint32_t player_count);
