/* A scene file, read once and built into any number of worlds. docs/scenes.md has the format. */
#pragma once

#include <retick/world.h>

enum { MAX_SCENE_BYTES = 64 << 20 };

typedef struct Scene Scene;

/* Errors name the file, and the line or the path of keys. A scene that opens always builds. */
Scene* scene_open(const char* path, rtk_error* error);
Scene* scene_from_text(const char* path, const char* text, rtk_error* error); /* as if the file held that */
Scene* scene_parse(const char* text, size_t size, rtk_error* error);
void scene_close(Scene* scene);

/* For these two, NULL is an empty scene. */
rtk_world_desc scene_world_desc(const Scene* scene);
void scene_build(const Scene* scene, rtk_world* empty_world);

/* "static", "kinematic" and "dynamic", then NULL. */
extern const char* const BODY_TYPE_NAMES[];
