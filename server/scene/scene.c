#include "server/scene/scene.h"

#include "box2d/world/world.h"
#include "server/scene/builder.h"
#include "server/scene/tiled/tiled.h"

#include <string.h>

struct Scene {
    json_t* root;
    json_t *bodies, *joints, *markers, *properties;
    rtk_world_desc world;
    TiledMap* map; /* in place of the JSON */
};

static bool build_each(const Builder* builder, const char* key, const json_t* list,
    bool (*build_entry)(const Builder* builder, json_t* json, const char** name))
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char* name = NULL;
        if (!build_entry(builder, json_array_get(list, i), &name))
            return name ? FAIL_AT(builder->error, "%s[%zu] (\"%.64s\")", key, i, name)
                        : FAIL_AT(builder->error, "%s[%zu]", key, i);
    }
    return true;
}

static bool build(const Scene* scene, rtk_world* world, rtk_error* error)
{
    bool has_joints = json_array_size(scene->joints) > 0;
    Builder builder = { world, has_joints ? json_object() : NULL, has_joints ? json_object() : NULL, error };
    bool is_good = build_each(&builder, "bodies", scene->bodies, build_body)
        && build_each(&builder, "joints", scene->joints, build_joint)
        && build_each(&builder, "markers", scene->markers, build_marker)
        && build_properties(&builder, scene->properties, rtk_of_map());
    json_decref(builder.body_ids);
    json_decref(builder.joint_ids);
    return is_good;
}

static bool check_for_heap(rtk_world* world, rtk_error* error)
{
    uint32_t id = world_find_heap(world);
    rtk_vec2 at = id == NO_ID ? vec(0, 0) : body_cache(world, id)->motion->pose.position;
    return id == NO_ID
        || FAIL(error, RTK_ERROR_LIMIT,
            "hundreds of shapes lie on top of each other near (%g, %g); is \"position\" missing?", (double)at.x,
            (double)at.y);
}

static bool read_settings(json_t* json, rtk_world_desc* desc, rtk_error* error)
{
    JsonReader reader = json_reader(json, error);
    rtk_vec2 bounds[2] = { desc->lower_bound, desc->upper_bound };
    read_vector(&reader, "gravity", &desc->gravity);
    read_count(&reader, "substeps", &desc->substeps);
    read_flag(&reader, "sleeping", &desc->sleeping);
    read_number(&reader, "contact_stiffness", &desc->contact_stiffness);
    read_number(&reader, "contact_damping", &desc->contact_damping);
    read_number(&reader, "contact_speed", &desc->contact_speed);
    read_number(&reader, "bounce_speed", &desc->bounce_speed);
    read_number(&reader, "hit_speed", &desc->hit_speed);
    read_number(&reader, "max_speed", &desc->max_speed);
    read_two_points(&reader, "bounds", bounds);
    desc->lower_bound = bounds[0];
    desc->upper_bound = bounds[1];
    return read_finish(&reader);
}

static bool read_scene(Scene* scene, rtk_error* error)
{
    JsonReader top = json_reader(scene->root, error);
    json_t* settings = read_object(&top, "world");
    scene->bodies = read_array(&top, "bodies");
    scene->joints = read_array(&top, "joints");
    scene->markers = read_array(&top, "markers");
    scene->properties = read_object(&top, "properties");
    if (!read_finish(&top))
        return false;
    rtk_world* trial = read_settings(settings, &scene->world, error) ? rtk_world_create(&scene->world, error) : NULL;
    if (!trial)
        return FAIL_AT(error, "world");
    bool builds = build(scene, trial, error) && check_for_heap(trial, error);
    rtk_world_destroy(trial);
    return builds;
}

Scene* scene_parse(const char* text, size_t size, rtk_error* error)
{
    if (size >= 2 && memchr(text, 0, MIN(size, (size_t)4))) {
        error_set(error, RTK_ERROR_FORMAT, "the file is UTF-16 or not text; save it as UTF-8");
        return NULL;
    }
    size_t byte_order_mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t syntax;
    json_t* root = json_loadb(
        text + byte_order_mark, size - byte_order_mark, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &syntax);
    if (!root) {
        bool is_encoding = json_error_code(&syntax) == json_error_invalid_utf8;
        error_set(error, RTK_ERROR_FORMAT, "line %d, column %d: %s%s", syntax.line, syntax.column, syntax.text,
            is_encoding ? "; save the file as UTF-8" : "");
        return NULL;
    }
    Scene* scene = NEW(Scene);
    *scene = (Scene) { .root = root, .world = rtk_world_defaults() };
    if (read_scene(scene, error))
        return scene;
    scene_close(scene);
    return NULL;
}

static Scene* parse_map(const char* path, Text text, rtk_error* error)
{
    Scene* scene = NEW(Scene);
    *scene = (Scene) { .map = tiled_open(path, text, error), .world = rtk_world_defaults() };
    rtk_world* trial = rtk_world_create(&scene->world, NULL);
    bool builds = scene->map && tiled_build(scene->map, trial, error) && check_for_heap(trial, error);
    rtk_world_destroy(trial);
    if (builds)
        return scene;
    scene_close(scene);
    return NULL;
}

/* Frees the text. */
static Scene* parse_file(const char* path, Text text, bool is_read, rtk_error* error)
{
    Scene* scene = NULL;
    if (is_read)
        scene = tiled_is_map(path, text) ? parse_map(path, text, error) : scene_parse(text.items, text.count, error);
    ARRAY_FREE(text);
    if (!scene)
        error_locate(error, "%s", path);
    return scene;
}

Scene* scene_open(const char* path, rtk_error* error)
{
    Text text = { 0 };
    bool is_read = file_read(path, MAX_SCENE_BYTES, &text, error);
    return parse_file(path, text, is_read, error);
}

Scene* scene_from_text(const char* path, const char* text, rtk_error* error)
{
    size_t size = strlen(text);
    bool fits =
        size <= MAX_SCENE_BYTES || FAIL(error, RTK_ERROR_LIMIT, "it may have at most %d MiB", MAX_SCENE_BYTES >> 20);
    Text copy = { fits ? memcpy(memory_allocate(size + 1), text, size + 1) : NULL, (uint32_t)size, (uint32_t)size };
    return parse_file(path, copy, fits, error);
}

void scene_close(Scene* scene)
{
    if (!scene)
        return;
    json_decref(scene->root);
    tiled_close(scene->map);
    memory_free(scene);
}

rtk_world_desc scene_world_desc(const Scene* scene)
{
    return scene ? scene->world : rtk_world_defaults();
}

void scene_build(const Scene* scene, rtk_world* empty_world)
{
    if (scene && scene->map)
        tiled_build(scene->map, empty_world, NULL);
    else if (scene)
        build(scene, empty_world, NULL);
}
