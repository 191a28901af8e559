#include "tests/support/maps.h"

#include "tests/support/scratch.h"

#include <stdio.h>
#include <sys/stat.h>

const char* map_folder_path(const char* name)
{
    mkdir(scratch_path("parts"), 0700);
    return scratch_path(name);
}

const char* write_map_file(const char* name, const char* format, ...)
{
    char* text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_true(size >= 0);
    for (char* quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    const char* path = map_folder_path(name);
    FILE* file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
    free(text);
    return path;
}

const char* write_tmx(const char* contents)
{
    return write_map_file("map.tmx",
        "<map orientation='orthogonal' width='4' height='4' tilewidth='16' tileheight='16'>\n%s</map>", contents);
}

rtk_world* build_scene(Scene* scene, const rtk_error* error)
{
    if (!scene)
        fail_msg("%s", error->message);
    rtk_world_desc desc = scene_world_desc(scene);
    rtk_world* world = rtk_world_create(&desc, NULL);
    scene_build(scene, world);
    scene_close(scene);
    return world;
}

rtk_world* load_map(const char* path)
{
    rtk_error error;
    return build_scene(scene_open(path, &error), &error);
}

const char* map_refusal(const char* path)
{
    static rtk_error error;
    assert_null(scene_open(path, &error));
    return error.message;
}

uint32_t count_shapes(rtk_world* world, rtk_body body)
{
    uint32_t count = 0;
    for (rtk_shape shape = { 0 }; shape = rtk_shape_next(world, body, shape), !RTK_IS_NULL(shape);)
        count++;
    return count;
}

rtk_shape_desc first_shape(rtk_world* world, rtk_body body)
{
    return rtk_shape_describe(world, rtk_shape_next(world, body, (rtk_shape) { 0 }));
}

bool is_solid_at(rtk_world* world, float x, float y)
{
    return rtk_world_cast_ray(world, &(rtk_ray) { .from = { x, y }, .to = { x + 0.001f, y } }, NULL);
}
