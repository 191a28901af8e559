#include "tests/support/maps.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

static char folder[256];

static int remove_entry(const char* path, __attribute__((unused)) const struct stat* status,
    __attribute__((unused)) int kind, __attribute__((unused)) struct FTW* place)
{
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char* map_folder_path(const char* name)
{
    static char path[512];
    if (!folder[0]) {
        (void)snprintf(folder, sizeof folder, "%s/retick-maps-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
        assert_non_null(mkdtemp(folder));
        assert_int_equal(atexit(remove_folder), 0);
        (void)snprintf(path, sizeof path, "%s/parts", folder);
        assert_int_equal(mkdir(path, 0700), 0);
    }
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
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
