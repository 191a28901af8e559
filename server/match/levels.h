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

/* Either path may be NULL. Each scene and Tiled map in the folder is named as its file is, without the ending. Whether
 * or not it succeeds, free them. */
bool levels_open(Levels* levels, const char* first, const char* folder, rtk_error* error);
bool levels_add_text(Levels* levels, const char* name, const char* text, rtk_error* error);
void levels_free(Levels* levels);

/* A match that holds the level's scene, and has yet to begin. Its ring holds a second, and at least 64 ticks. */
rtk_match* levels_build(
    const Levels* levels, const char* name, const Rules* rules, uint32_t tick_rate, rtk_error* error);

/* The two halves of that. */
rtk_match* levels_create_match(
    const Levels* levels, const char* name, const Rules* rules, uint32_t tick_rate, rtk_error* error);
void levels_build_scene(const Levels* levels, const char* name, rtk_match* match);

/* As match_begin_level, and a name that should have had a scene is one of the match's failures. */
void levels_begin_next(const Levels* levels, rtk_match* match, const rtk_match* last, const char* name);

typedef struct {
    char text[256];
} LevelNames;

/* As many as fit, or "none". */
LevelNames levels_names(const Levels* levels);
