/* The game and the scenes that a command line names. */
#pragma once

#include "proto/wire/schema.h"
#include "server/cli/options.h"
#include "server/match/levels.h"

typedef struct {
    const char *game_name, *scene_path, *levels_path;
    bool needs_no_scene; /* as a client does not, which is sent the level */
    void* module;
    uint64_t module_hash;
    const rtk_game* game;
    Schema* schema;
    Levels levels;
} GameFiles;

#define DEFAULT_GAME "arena"

// clang-format off
#define GAME_OPTION(files)                                                                                             \
    { "game", "G", "A bundled game's name, or the path of a game module", .text = &(files).game_name }

#define SCENE_OPTIONS(files)                                                                                           \
    { "scene", "FILE", "The JSON scene or Tiled map that each match starts from, in place of the game's own",          \
        .text = &(files).scene_path },                                                                                 \
    { "levels", "DIR", "Scenes and maps that the game can change to, by their file names without the ending",          \
        .text = &(files).levels_path }
// clang-format on

/* Whether or not it succeeds, close it. */
bool game_files_open(GameFiles* files, rtk_error* error);
void game_files_close(GameFiles* files);

/* The folder above the program's own: an installation or a build folder. The bundled games are in its lib/retick. */
bool find_prefix(char* prefix, size_t capacity, rtk_error* error);

bool is_plain_game_name(const char* name);
bool is_bundled_game(const char* name);

/* Whether a --game is a path, and the path that it stands for. */
bool names_a_file(const char* name);
bool find_module(const char* name, char* path, size_t capacity, rtk_error* error);

/* The scene that was given, or else the one that lies beside the module and has its name, or else NULL. */
const char* find_first_scene(const char* game_name, const char* given, char* path, size_t capacity);
