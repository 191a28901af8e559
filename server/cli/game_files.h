/* The game and the scene that a command line names. */
#pragma once

#include "proto/wire/schema.h"
#include "server/cli/options.h"
#include "server/scene/scene.h"

typedef struct {
    const char *game_name, *scene_path;
    void* module;
    const rtk_game* game;
    Schema* schema;
    Scene* scene; /* NULL without a path */
} GameFiles;

#define DEFAULT_GAME "arena"

#define GAME_OPTION(files)                                                                                             \
    {                                                                                                                  \
        "game", "G", "A bundled game's name, or the path of a game module", .text = &(files).game_name                 \
    }

#define SCENE_OPTION(files)                                                                                            \
    {                                                                                                                  \
        "scene", "FILE",                                                                                               \
            "The JSON scene or Tiled map that each match starts from; without one, the game builds its own",           \
            .text = &(files).scene_path                                                                                \
    }

/* Whether or not it succeeds, close it. */
bool game_files_open(GameFiles* files, rtk_error* error);
void game_files_close(GameFiles* files);
