#include "server/scene/json_reader.h"

#include "box2d/base/error.h"
#include "box2d/base/memory.h"

#include <math.h>
#include <retick/shape.h>
#include <string.h>

static bool expected(JsonReader* reader, const char* key, const char* what, const json_t* found)
{
    char shown[48];
    size_t length = json_dumpb(found, shown, sizeof shown - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    shown[length < sizeof shown ? length : 0] = '\0';
    const char* instead = shown[0] ? shown
        : json_is_object(found)    ? "an object"
        : json_is_array(found)     ? "this list"
                                   : "this text";
    reader->has_failed = true;
    return key ? FAIL(reader->error, RTK_ERROR_FORMAT, "\"%s\" must be %s, not %s", key, what, instead)
               : FAIL(reader->error, RTK_ERROR_FORMAT, "expected %s, not %s", what, instead);
}

JsonReader json_reader(json_t* object, rtk_error* error)
{
    JsonReader reader = { .object = object, .error = error };
    if (object && !json_is_object(object))
        expected(&reader, NULL, "an object in { }", object);
    return reader;
}

static json_t* take(JsonReader* reader, const char* key)
{
    if (reader->known_count < MAX_OBJECT_KEYS)
        reader->known[reader->known_count++] = key;
    if (reader->has_failed || reader->found_count == json_object_size(reader->object))
        return NULL;
    json_t* value = json_object_get(reader->object, key);
    reader->found_count += value != NULL;
    return value;
}

static bool to_float(const json_t* json, float* value)
{
    if (!json_is_number(json) || fabs(json_number_value(json)) > 1e38)
        return false;
    /* Exporters write -0.0, which would hash differently. */
    *value = (float)json_number_value(json) + 0.0f;
    return true;
}

static bool to_vector(const json_t* json, rtk_vec2* value)
{
    return json_array_size(json) == 2 && to_float(json_array_get(json, 0), &value->x)
        && to_float(json_array_get(json, 1), &value->y);
}

static bool is_whole(const json_t* json, uint32_t most)
{
    double number = json_number_value(json);
    return json_is_number(json) && number >= 0 && number <= most && number == floor(number);
}

bool read_number(JsonReader* reader, const char* key, float* value)
{
    const json_t* json = take(reader, key);
    return json && (to_float(json, value) || expected(reader, key, "a number", json));
}

bool read_count(JsonReader* reader, const char* key, uint32_t* value)
{
    const json_t* json = take(reader, key);
    if (!json)
        return false;
    if (!is_whole(json, UINT32_MAX))
        return expected(reader, key, "a whole number", json);
    *value = (uint32_t)json_number_value(json);
    return true;
}

bool read_flag(JsonReader* reader, const char* key, bool* value)
{
    const json_t* json = take(reader, key);
    if (json_is_boolean(json))
        *value = json_is_true(json);
    return json && (json_is_boolean(json) || expected(reader, key, "true or false", json));
}

bool read_text(JsonReader* reader, const char* key, const char** value)
{
    const json_t* json = take(reader, key);
    if (json_is_string(json))
        *value = json_string_value(json);
    return json && (json_is_string(json) || expected(reader, key, "text in quotes", json));
}

bool read_vector(JsonReader* reader, const char* key, rtk_vec2* value)
{
    const json_t* json = take(reader, key);
    return json && (to_vector(json, value) || expected(reader, key, "two numbers, as [x, y]", json));
}

bool read_points(JsonReader* reader, const char* key, rtk_vec2* points, uint32_t capacity, uint32_t* count)
{
    const json_t* json = read_array(reader, key);
    if (!json)
        return false;
    if (json_array_size(json) > capacity) {
        reader->has_failed = true;
        return FAIL(reader->error, RTK_ERROR_LIMIT, "\"%s\" has %zu points, and the limit is %u", key,
            json_array_size(json), capacity);
    }
    for (*count = 0; *count < json_array_size(json); ++*count)
        if (!to_vector(json_array_get(json, *count), &points[*count]))
            return expected(reader, key, "a list of [x, y] points", json_array_get(json, *count));
    return true;
}

bool read_two_points(JsonReader* reader, const char* key, rtk_vec2 points[2])
{
    const json_t* json = take(reader, key);
    bool is_pair = json_array_size(json) == 2 && to_vector(json_array_get(json, 0), &points[0])
        && to_vector(json_array_get(json, 1), &points[1]);
    return json && (is_pair || expected(reader, key, "two points, as [[x, y], [x, y]]", json));
}

bool read_layers(JsonReader* reader, const char* key, uint32_t* mask)
{
    const json_t* json = read_array(reader, key);
    if (!json)
        return false;
    *mask = 0;
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t* layer = json_array_get(json, i);
        if (!is_whole(layer, RTK_LAYER_COUNT - 1))
            return expected(reader, key, "a list of layers from 0 to 31", layer);
        *mask |= 1U << (uint32_t)json_number_value(layer);
    }
    return true;
}

void list_names(const char* const* names, size_t count, char* text, size_t capacity)
{
    size_t used = 0;
    for (size_t i = 0; i < count && used < capacity; i++)
        used += (size_t)snprintf(text + used, capacity - used, "%s\"%s\"",
            i == 0               ? ""
                : i + 1 == count ? " or "
                                 : ", ",
            names[i]);
}

bool read_choice(JsonReader* reader, const char* key, const char* const* names, uint32_t* index)
{
    const json_t* json = take(reader, key);
    if (!json)
        return false;
    uint32_t count = 0;
    for (; names[count]; count++)
        if (json_is_string(json) && strcmp(json_string_value(json), names[count]) == 0) {
            *index = count;
            return true;
        }
    char choices[256] = "";
    list_names(names, count, choices, sizeof choices);
    return expected(reader, key, choices, json);
}

bool read_type(JsonReader* reader, const char* const* names, uint32_t* index)
{
    if (read_choice(reader, "type", names, index) || reader->has_failed)
        return !reader->has_failed;
    char choices[256] = "";
    size_t count = 0;
    while (names[count])
        count++;
    list_names(names, count, choices, sizeof choices);
    reader->has_failed = true;
    return FAIL(reader->error, RTK_ERROR_FORMAT, "\"type\" is missing; expected %s", choices);
}

json_t* read_array(JsonReader* reader, const char* key)
{
    json_t* json = take(reader, key);
    return !json || json_is_array(json) || expected(reader, key, "a list in [ ]", json) ? json : NULL;
}

json_t* read_object(JsonReader* reader, const char* key)
{
    json_t* json = take(reader, key);
    return !json || json_is_object(json) || expected(reader, key, "an object in { }", json) ? json : NULL;
}

void require(JsonReader* reader, const char* key, bool was_read)
{
    if (!was_read && !reader->missing)
        reader->missing = key;
}

static bool is_known(const JsonReader* reader, const char* key)
{
    for (size_t i = 0; i < reader->known_count; i++)
        if (strcmp(reader->known[i], key) == 0)
            return true;
    return false;
}

bool read_finish(JsonReader* reader)
{
    if (reader->has_failed)
        return false;
    if (reader->found_count == json_object_size(reader->object))
        return !reader->missing || FAIL(reader->error, RTK_ERROR_FORMAT, "\"%s\" is missing", reader->missing);
    void* entry = json_object_iter(reader->object);
    while (entry && is_known(reader, json_object_iter_key(entry)))
        entry = json_object_iter_next(reader->object, entry);
    char keys[320] = "";
    list_names(reader->known, reader->known_count, keys, sizeof keys);
    return FAIL(
        reader->error, RTK_ERROR_FORMAT, "unknown key \"%.40s\"; expected %s", json_object_iter_key(entry), keys);
}
