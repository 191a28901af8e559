#include "server/scene/builder.h"
#include "server/scene/scene.h"

const char* const BODY_TYPE_NAMES[] = {
    [RTK_STATIC] = "static", [RTK_KINEMATIC] = "kinematic", [RTK_DYNAMIC] = "dynamic", NULL
};

typedef struct {
    rtk_body_desc desc;
    json_t *shapes, *character, *properties;
    rtk_mass mass;
    bool has_mass, has_inertia, has_center;
} BodyEntry;

static bool read_body(json_t* json, BodyEntry* entry, rtk_error* error)
{
    JsonReader reader = json_reader(json, error);
    rtk_body_desc* desc = &entry->desc;
    uint32_t type = desc->type;
    read_text(&reader, "name", &desc->name);
    read_choice(&reader, "type", BODY_TYPE_NAMES, &type);
    entry->shapes = read_array(&reader, "shapes");
    require(&reader, "shapes", entry->shapes != NULL);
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
    read_flag(&reader, "asleep", &desc->asleep);
    read_flag(&reader, "disabled", &desc->disabled);
    read_flag(&reader, "rewinds", &desc->rewinds);
    entry->has_mass = read_number(&reader, "mass", &entry->mass.mass);
    entry->has_inertia = read_number(&reader, "inertia", &entry->mass.inertia);
    entry->has_center = read_vector(&reader, "center", &entry->mass.center);
    entry->character = read_object(&reader, "character");
    entry->properties = read_object(&reader, "properties");
    desc->type = (rtk_body_type)type;
    return read_finish(&reader);
}

static bool set_mass(const Builder* builder, const BodyEntry* entry, rtk_body body)
{
    if (!entry->has_mass && !entry->has_inertia && !entry->has_center)
        return true;
    if (entry->desc.type != RTK_DYNAMIC)
        return FAIL(builder->error, RTK_ERROR_FORMAT, "only a dynamic body has \"mass\", \"inertia\" or \"center\"");
    rtk_mass of_shapes = rtk_body_mass_data(builder->world, body), mass = entry->mass;
    mass.mass = entry->has_mass ? mass.mass : of_shapes.mass;
    /* As if the shapes were denser, so that a heavier body is also harder to turn. */
    mass.inertia = entry->has_inertia ? mass.inertia : of_shapes.inertia / of_shapes.mass * mass.mass;
    mass.center = entry->has_center ? mass.center : of_shapes.center;
    return rtk_body_set_mass_data(builder->world, body, &mass) || pass_on_error(builder);
}

static bool add_character(const Builder* builder, const BodyEntry* entry, rtk_body body)
{
    JsonReader reader = json_reader(entry->character, builder->error);
    rtk_character_desc desc = rtk_character_defaults();
    read_vector(&reader, "up", &desc.up);
    read_number(&reader, "max_slope", &desc.max_slope);
    read_number(&reader, "skin", &desc.skin);
    read_count(&reader, "max_slides", &desc.max_slides);
    read_number(&reader, "snap_length", &desc.snap_length);
    read_flag(&reader, "slides_on_ceiling", &desc.slides_on_ceiling);
    read_layers(&reader, "mask", &desc.mask);
    if (!read_finish(&reader))
        return false;
    if (entry->desc.type != RTK_KINEMATIC)
        return FAIL(builder->error, RTK_ERROR_FORMAT, "the body's \"type\" must be \"kinematic\"");
    return (rtk_character_change(builder->world, body, &desc)
               && rtk_character_set_velocity(builder->world, body, entry->desc.velocity))
        || pass_on_error(builder);
}

bool build_body(const Builder* builder, json_t* json, const char** name)
{
    BodyEntry entry = { .desc = rtk_body_defaults() };
    bool is_read = read_body(json, &entry, builder->error);
    *name = entry.desc.name;
    if (!is_read)
        return false;
    rtk_body body = rtk_body_create(builder->world, &entry.desc);
    if (RTK_IS_NULL(body))
        return pass_on_error(builder);
    remember_name(builder->body_ids, *name, body.id);
    for (size_t i = 0; i < json_array_size(entry.shapes); i++)
        if (!build_shape(builder, json_array_get(entry.shapes, i), body))
            return FAIL_AT(builder->error, "shapes[%zu]", i);
    if (!set_mass(builder, &entry, body) || !build_properties(builder, entry.properties, rtk_of_body(body)))
        return false;
    if (entry.character && !add_character(builder, &entry, body))
        return FAIL_AT(builder->error, "character");
    /* Each further shape moves the centre of mass, and with it the velocity. The file means the final centre's. */
    return entry.desc.asleep || rtk_body_set_velocity(builder->world, body, entry.desc.velocity)
        || pass_on_error(builder);
}
