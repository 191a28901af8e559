/* The options with which a physics benchmark is told what to time. */
#pragma once

#include "tools/bench/reference_scenes.h"
#include "tools/cli/commands.h"

typedef struct {
    const char *path, *only;
    uint32_t scale;
    bool as_json;
} SceneChoice;

// clang-format off
#define SCENE_CHOICE_OPTIONS(choice)                                                                                   \
    { "scene", "FILE", "Time this scene, in place of those built in", .text = &(choice)->path },                       \
    { "only", "NAME", "Time one of those built in", .text = &(choice)->only },                                         \
    { "scale", "N", "Build them at this many times their size", .whole = &(choice)->scale, .min = 1, .max = 100 },     \
    JSON_OPTION(&(choice)->as_json)
// clang-format on

typedef struct {
    const char *title, *key;
    int decimals;
} SceneColumn;

typedef struct {
    const char* name; /* as typed */
    const SceneColumn* columns; /* up to one with no title */
    /* Returns an object of figures, or NULL. It may open the scene again. */
    json_t* (*measure)(const SceneChoice* choice, const SceneRecipe* recipe, const void* context, rtk_error* error);
    const void* context;
} SceneBenchmark;

/* With no recipe it is the chosen file. The world is NULL on error. */
BenchScene chosen_scene_open(const SceneChoice* choice, const SceneRecipe* recipe, rtk_error* error);

/* Returns the exit status. */
int bench_each_scene(const SceneChoice* choice, const SceneBenchmark* benchmark);
