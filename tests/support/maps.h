/* Tiled files in a folder that lasts as long as the test program. Single quotes stand for double ones. */
#pragma once

#include "server/scene/scene.h"
#include "tests/support/worlds.h"

/* Each returns a path that lasts until the next call of either. The name may start with "parts/". */
const char* map_folder_path(const char* name);
__attribute__((format(printf, 2, 3))) const char* write_map_file(const char* name, const char* format, ...);

/* Builds and closes it, or fails the test with the error if it is NULL. */
rtk_world* build_scene(Scene* scene, const rtk_error* error);

/* Opens and builds it, or fails the test. */
rtk_world* load_map(const char* path);

/* A .tmx of 4 by 4 tiles of 16 pixels, with this inside. */
const char* write_tmx(const char* contents);

/* Why it does not open. It fails the test if it does. */
const char* map_refusal(const char* path);

uint32_t count_shapes(rtk_world* world, rtk_body body);
rtk_shape_desc first_shape(rtk_world* world, rtk_body body);
bool is_solid_at(rtk_world* world, float x, float y);
