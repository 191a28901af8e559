/* The scenes that a server's matches are played in. */
#pragma once

#include "proto/game/match.h"
#include "server/scene/scene.h"

typedef struct {
    char name[RTK_MAX_NAME_BYTES + 1];
    Scene* scene;
} NamedScene;

/* All zeros leaves the game to build its own. */
typedef struct {
    Scene* first; /* also that of a level with no scene of its own */
    ARRAY(NamedScene) named;
} Levels;

/* Adds each scene and Tiled map in a folder, named as its file is without the ending. */
bool levels_add_folder(Levels* levels, const char* folder, rtk_error* error);
void levels_free(Levels* levels);

/* A match that holds the level's scene, and has yet to begin. Its ring holds a second, and at least 64 ticks. */
rtk_match* levels_build(
    const Levels* levels, const char* name, const Rules* rules, uint32_t tick_rate, rtk_error* error);
