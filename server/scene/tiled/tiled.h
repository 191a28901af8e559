/* Maps made with the Tiled editor. docs/levels.md says what becomes of them. */
#pragma once

#include "server/scene/file.h"

#include <retick/world.h>

typedef struct TiledMap TiledMap;

/* By its name or, since Tiled also exports .json and .xml, by its look. */
bool tiled_is_map(const char* path, Text text);

/* The path is where its tilesets and templates are looked for from. */
TiledMap* tiled_open(const char* path, Text text, rtk_error* error);
void tiled_close(TiledMap* map);

/* The first build reads the files that the map names, and keeps them. If it succeeds, so do all later ones. */
bool tiled_build(TiledMap* map, rtk_world* empty_world, rtk_error* error);
