/* Markers, and the properties of a scene, a body or a marker. */
#include "server/scene/builder.h"

#include <string.h>

static bool set_property(const Builder* builder, rtk_owner owner, const char* key, const json_t* value)
{
    char number[32];
    const char* text = json_is_boolean(value) ? json_is_true(value) ? "true" : "false" : json_string_value(value);
    if (json_is_number(value)) {
        /* Unlike printf, jansson writes a point in every locale. */
        size_t size = json_dumpb(value, number, sizeof number - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        size -= size > 2 && memcmp(number + size - 2, ".0", 2) == 0 ? 2 : 0;
        number[size] = '\0';
        text = number;
    }
    if (!text)
        return FAIL(builder->error, RTK_ERROR_FORMAT, "it must be a string, a number, true or false");
    return rtk_property_set(builder->world, owner, key, text) || pass_on_error(builder);
}

bool build_properties(const Builder* builder, json_t* json, rtk_owner owner)
{
    const char* key = NULL;
    json_t* value = NULL;
    json_object_foreach (json, key, value)
        if (!set_property(builder, owner, key, value))
            return FAIL_AT(builder->error, "properties: \"%.64s\"", key);
    return true;
}

bool build_marker(const Builder* builder, json_t* json, const char** name)
{
    JsonReader reader = json_reader(json, builder->error);
    rtk_marker_desc desc = { 0 };
    read_text(&reader, "name", &desc.name);
    read_text(&reader, "class", &desc.class_name);
    read_vector(&reader, "position", &desc.position);
    read_number(&reader, "angle", &desc.angle);
    read_vector(&reader, "size", &desc.size);
    json_t* properties = read_object(&reader, "properties");
    *name = desc.name;
    if (!read_finish(&reader))
        return false;
    rtk_marker marker = rtk_marker_create(builder->world, &desc);
    return RTK_IS_NULL(marker) ? pass_on_error(builder) : build_properties(builder, properties, rtk_of_marker(marker));
}
