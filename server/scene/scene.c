#include "server/scene/scene.h"

#include "box2d/world/world.h"
#include "server/scene/json_reader.h"
#include "server/scene/tiled/tiled.h"

#include <string.h>

const char* const BODY_TYPE_NAMES[] = {
    [RTK_STATIC] = "static", [RTK_KINEMATIC] = "kinematic", [RTK_DYNAMIC] = "dynamic", NULL
};

struct Scene {
    json_t* root;
    json_t *bodies, *joints;
    rtk_world_desc world;
    TiledMap* map; /* in place of the JSON */
};

typedef struct {
    rtk_world* world;
    json_t* ids_by_name;
    rtk_error* error;
} Builder;

static bool pass_on_error(const Builder* builder)
{
    return FAIL(builder->error, rtk_world_error(builder->world)->code, "%s", rtk_world_error(builder->world)->message);
}

static bool read_shape(json_t* json, rtk_shape_desc* desc, rtk_error* error)
{
    JsonReader reader = json_reader(json, error);
    rtk_vec2 size = { 0, 0 }, offset = { 0, 0 }, corners[RTK_MAX_POLYGON_POINTS];
    float radius = 0, angle = 0;
    uint32_t count = 0;
    bool is_box = read_vector(&reader, "box", &size), is_circle = read_number(&reader, "circle", &radius);
    bool is_polygon = read_points(&reader, "polygon", corners, RTK_MAX_POLYGON_POINTS, &count);
    *desc = is_box ? rtk_box(size.x, size.y) : is_circle ? rtk_circle(radius) : rtk_polygon(corners, count);
    read_vector(&reader, "offset", &offset);
    read_number(&reader, "angle", &angle);
    read_number(&reader, "density", &desc->density);
    read_number(&reader, "friction", &desc->friction);
    read_number(&reader, "restitution", &desc->restitution);
    if (!read_finish(&reader))
        return false;
    if (is_box + is_circle + is_polygon != 1)
        return FAIL(error, RTK_ERROR_FORMAT, "a shape needs exactly one of \"box\", \"circle\" and \"polygon\"");
    if (is_box && !(size.x >= 0.002f && size.y >= 0.002f))
        return FAIL(error, RTK_ERROR_GEOMETRY, "a box's width and height must be at least 0.002, not %g and %g",
            (double)size.x, (double)size.y);
    for (uint32_t i = 0; i < desc->point_count; i++)
        desc->points[i] = to_world(pose_at(offset, angle), desc->points[i]);
    return true;
}

static bool read_body(json_t* json, rtk_body_desc* desc, json_t** shapes, rtk_error* error)
{
    JsonReader reader = json_reader(json, error);
    uint32_t type = desc->type;
    read_text(&reader, "name", &desc->name);
    read_choice(&reader, "type", BODY_TYPE_NAMES, &type);
    *shapes = read_array(&reader, "shapes");
    read_vector(&reader, "position", &desc->position);
    read_number(&reader, "angle", &desc->angle);
    read_vector(&reader, "velocity", &desc->velocity);
    read_number(&reader, "spin", &desc->spin);
    read_flag(&reader, "bullet", &desc->bullet);
    read_flag(&reader, "fixed_rotation", &desc->fixed_rotation);
    read_number(&reader, "linear_damping", &desc->linear_damping);
    read_number(&reader, "angular_damping", &desc->angular_damping);
    read_number(&reader, "gravity_scale", &desc->gravity_scale);
    read_number(&reader, "sleep_speed", &desc->sleep_speed);
    desc->type = (rtk_body_type)type;
    return read_finish(&reader) && (*shapes || FAIL(error, RTK_ERROR_FORMAT, "\"shapes\" is missing"));
}

/* Names may repeat, as long as no joint has to choose between them. */
static void remember_name(const Builder* builder, const char* name, rtk_body body)
{
    if (name && builder->ids_by_name)
        json_object_set_new(builder->ids_by_name, name,
            json_object_get(builder->ids_by_name, name) ? json_null() : json_integer(body.id));
}

static bool add_body(const Builder* builder, json_t* json, rtk_body_desc* desc)
{
    json_t* shapes = NULL;
    if (!read_body(json, desc, &shapes, builder->error))
        return false;
    rtk_body body = rtk_body_create(builder->world, desc);
    if (RTK_IS_NULL(body))
        return pass_on_error(builder);
    remember_name(builder, desc->name, body);
    for (size_t i = 0; i < json_array_size(shapes); i++) {
        rtk_shape_desc shape;
        if (!read_shape(json_array_get(shapes, i), &shape, builder->error)
            || (RTK_IS_NULL(rtk_shape_create(builder->world, body, &shape)) && !pass_on_error(builder)))
            return FAIL_AT(builder->error, "shapes[%zu]", i);
    }
    /* Each further shape moves the centre of mass, and with it the velocity. The file means the final centre's. */
    return rtk_body_set_velocity(builder->world, body, desc->velocity);
}

static bool find_body(const Builder* builder, const char* key, const char* name, rtk_body* body)
{
    if (!name)
        return FAIL(builder->error, RTK_ERROR_FORMAT, "\"%s\" is missing", key);
    const json_t* id = json_object_get(builder->ids_by_name, name);
    if (!json_is_integer(id))
        return FAIL(builder->error, RTK_ERROR_FORMAT, "\"%s\": %s body is named \"%.70s\"", key,
            id ? "more than one" : "no", name);
    *body = (rtk_body) { (uint32_t)json_integer_value(id), 1 };
    return true;
}

static bool add_joint(const Builder* builder, json_t* json)
{
    JsonReader reader = json_reader(json, builder->error);
    rtk_joint_desc desc = { .type = RTK_REVOLUTE };
    const char *a = NULL, *b = NULL;
    uint32_t type = 0;
    rtk_vec2 limits = { 0, 0 };
    bool has_type = read_choice(&reader, "type", (const char* const[]) { "revolute", NULL }, &type);
    read_text(&reader, "a", &a);
    read_text(&reader, "b", &b);
    bool has_anchor = read_vector(&reader, "anchor", &desc.anchor);
    read_flag(&reader, "collide", &desc.collide);
    desc.limit = read_vector(&reader, "limits", &limits);
    bool has_motor = read_number(&reader, "motor_speed", &desc.motor_speed);
    bool has_torque = read_number(&reader, "max_motor_torque", &desc.max_motor);
    if (!read_finish(&reader) || !find_body(builder, "a", a, &desc.a) || !find_body(builder, "b", b, &desc.b))
        return false;
    if (!has_type)
        return FAIL(builder->error, RTK_ERROR_FORMAT, "\"type\" is missing");
    if (has_motor && !has_torque)
        return FAIL(builder->error, RTK_ERROR_FORMAT, "\"motor_speed\" does nothing without \"max_motor_torque\"");
    desc.anchor = has_anchor ? desc.anchor : rtk_body_position(builder->world, desc.b);
    desc.lower = limits.x;
    desc.upper = limits.y;
    return !RTK_IS_NULL(rtk_joint_create(builder->world, &desc)) || pass_on_error(builder);
}

static bool build(const Scene* scene, rtk_world* world, rtk_error* error)
{
    Builder builder = { world, json_array_size(scene->joints) > 0 ? json_object() : NULL, error };
    bool is_good = true;
    for (size_t i = 0; is_good && i < json_array_size(scene->bodies); i++) {
        rtk_body_desc desc = rtk_body_defaults();
        is_good = add_body(&builder, json_array_get(scene->bodies, i), &desc)
            || (desc.name ? FAIL_AT(error, "bodies[%zu] (\"%.64s\")", i, desc.name) : FAIL_AT(error, "bodies[%zu]", i));
    }
    for (size_t i = 0; is_good && i < json_array_size(scene->joints); i++)
        is_good = add_joint(&builder, json_array_get(scene->joints, i)) || FAIL_AT(error, "joints[%zu]", i);
    json_decref(builder.ids_by_name);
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

static bool read_scene(Scene* scene, rtk_error* error)
{
    JsonReader top = json_reader(scene->root, error);
    json_t* settings = read_object(&top, "world");
    scene->bodies = read_array(&top, "bodies");
    scene->joints = read_array(&top, "joints");
    if (!read_finish(&top))
        return false;
    JsonReader reader = json_reader(settings, error);
    read_vector(&reader, "gravity", &scene->world.gravity);
    read_count(&reader, "substeps", &scene->world.substeps);
    read_flag(&reader, "sleeping", &scene->world.sleeping);
    rtk_world* trial = read_finish(&reader) ? rtk_world_create(&scene->world, error) : NULL;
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

Scene* scene_open(const char* path, rtk_error* error)
{
    Text text = { 0 };
    Scene* scene = NULL;
    if (text_read_file(path, &text, error))
        scene = tiled_is_map(path, text) ? parse_map(path, text, error) : scene_parse(text.items, text.count, error);
    ARRAY_FREE(text);
    if (!scene)
        error_locate(error, "%s", path);
    return scene;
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
