#include "server/json/record.h"

#include "box2d/base/error.h"
#include "box2d/state/layout.h"
#include "proto/game/input.h"

#include <errno.h>
#include <math.h>
#include <sodium.h>

#define BASE64 sodium_base64_VARIANT_ORIGINAL_NO_PADDING

static json_t* json_of_characters(const void* bytes, size_t size)
{
    char* text = memcpy(memory_zeroed(size + 1), bytes, size);
    text_make_printable(text);
    json_t* json = json_string(text);
    memory_free(text);
    return json;
}

json_t* json_of_scalar(const rtk_field* field, const uint8_t* scalar)
{
    if (field->type == RTK_TEXT)
        return json_of_characters(scalar, field->size);
    double value = field_read(field, scalar);
    if (field->type == RTK_BOOL && value <= 1)
        return json_boolean(value == 1);
    if (!isfinite(value) || (!field_is_float(field) && fabs(value) >= 0x1p53))
        return json_string(field_scalar_text(field, scalar).text);
    return field_is_float(field) ? json_real(value) : json_integer((json_int_t)value);
}

static json_t* json_of_element(const rtk_field* field, const uint8_t* at)
{
    if (field->type == RTK_HANDLE && memory_is_zero(at, sizeof(rtk_body)))
        return json_null();
    if (field_element_size(field) == field_scalar_size(field))
        return json_of_scalar(field, at);
    json_t *first = json_of_scalar(field, at), *second = json_of_scalar(field, at + field_scalar_size(field));
    if (field->type == RTK_VEC2)
        return json_pack("[o, o]", first, second);
    bool is_handle = field->type == RTK_HANDLE;
    return json_pack("{s:o, s:o}", is_handle ? "id" : "sine", first, is_handle ? "generation" : "cosine", second);
}

static json_t* json_of_field(const rtk_field* field, const uint8_t* record)
{
    if (field->type == RTK_TEXT || field->size == field_element_size(field))
        return json_of_element(field, record + field->offset);
    json_t* array = json_array();
    for (uint32_t at = 0; at < field->size; at += field_element_size(field))
        json_array_append_new(array, json_of_element(field, record + field->offset + at));
    return array;
}

json_t* json_with_record(json_t* object, const rtk_layout* layout, const uint8_t* record, bool without_server_only)
{
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const rtk_field* field = &layout->fields[i];
        char name[300];
        (void)snprintf(name, sizeof name, json_object_get(object, field->name) ? "data.%s" : "%s", field->name);
        if (!without_server_only || !field->server_only)
            json_object_set_new(object, name, json_of_field(field, record));
    }
    return object;
}

json_t* json_of_text(const char* text)
{
    return json_of_characters(text, strlen(text));
}

/* ---- Reading ---- */

/* A string carries the 64-bit integers that a JSON number cannot. */
static bool wide_from_json(const rtk_field* field, const json_t* json, uint8_t* scalar)
{
    const char* text = json_is_string(json) ? json_string_value(json) : "";
    char* end = NULL;
    errno = 0;
    uint64_t value = field->type == RTK_U64 ? strtoull(text, &end, 10) : (uint64_t)strtoll(text, &end, 10);
    value = json_is_integer(json) ? (uint64_t)json_integer_value(json) : value;
    memcpy(scalar, &value, sizeof value);
    return json_is_integer(json) ? field->type == RTK_I64 || json_integer_value(json) >= 0
                                 : end != text && !*end && !errno && (field->type == RTK_I64 || !strchr(text, '-'));
}

static bool scalar_from_json(const rtk_field* field, const json_t* json, uint8_t* scalar, rtk_error* error)
{
    if (field->type == RTK_BOOL) {
        *scalar = json_is_true(json);
        return json_is_boolean(json) || FAIL(error, RTK_ERROR_ARGUMENT, "it must be true or false");
    }
    double value = json_number_value(json);
    bool is_wide = field->type == RTK_U64 || field->type == RTK_I64;
    if (!is_wide && fabs(value) < 3e38)
        field_write(field, scalar, value);
    bool fits = is_wide
        ? wide_from_json(field, json, scalar)
        : json_is_number(json) && fabs(value) < 3e38 && (field_is_float(field) || field_read(field, scalar) == value);
    if (!fits)
        return FAIL(error, RTK_ERROR_ARGUMENT, "it must be a %snumber that fits in %u bits",
            field_is_float(field) ? "" : "whole ", 8 * field_scalar_size(field));
    value = is_wide ? field_read(field, scalar) : value;
    return !field_has_range(field) || (value >= field->min && value <= field->max)
        || FAIL(error, RTK_ERROR_ARGUMENT, "it is %g, and must be from %g to %g", value, field->min, field->max);
}

static bool element_from_json(const rtk_field* field, const json_t* json, uint8_t* at, rtk_error* error)
{
    uint32_t size = field_scalar_size(field);
    if (field_element_size(field) == size)
        return scalar_from_json(field, json, at, error);
    bool is_handle = field->type == RTK_HANDLE, is_vector = field->type == RTK_VEC2;
    const json_t *first = is_vector ? json_array_get(json, 0) : json_object_get(json, is_handle ? "id" : "sine"),
                 *second =
                     is_vector ? json_array_get(json, 1) : json_object_get(json, is_handle ? "generation" : "cosine");
    if (!first || !second || json_array_size(json) > 2)
        return (is_handle && json_is_null(json))
            || FAIL(error, RTK_ERROR_ARGUMENT, "it must be %s",
                is_vector       ? "[x, y]"
                    : is_handle ? "{id, generation} or null"
                                : "{sine, cosine}");
    return scalar_from_json(field, first, at, error) && scalar_from_json(field, second, at + size, error);
}

static bool field_from_json(const rtk_field* field, const json_t* json, uint8_t* at, rtk_error* error)
{
    uint32_t size = field_element_size(field);
    if (field->type == RTK_TEXT && (!json_is_string(json) || json_string_length(json) >= field->size))
        return FAIL(error, RTK_ERROR_ARGUMENT, "it must be a string of at most %u bytes", field->size - 1);
    if (field->type == RTK_TEXT)
        return memcpy(at, json_string_value(json), json_string_length(json));
    if (field->size == size)
        return element_from_json(field, json, at, error);
    if (!json_is_array(json) || json_array_size(json) > field->size / size)
        return FAIL(error, RTK_ERROR_ARGUMENT, "it must be an array of at most %u", field->size / size);
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!element_from_json(field, json_array_get(json, i), at + i * size, error))
            return FAIL_AT(error, "item %zu", i);
    return true;
}

static bool fail_with_names(const rtk_layout* layout, const char* key, rtk_error* error)
{
    char names[200] = "none";
    for (size_t i = 0, used = 0; i < layout->field_count && used < sizeof names; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, i ? ", %s" : "%s", layout->fields[i].name);
    return FAIL(error, RTK_ERROR_ARGUMENT, "there is no field \"%.60s\"; there is: %s", key, names);
}

bool fields_from_json(const rtk_layout* layout, const json_t* object, void* record, rtk_error* error)
{
    if (object && !json_is_object(object))
        return FAIL(error, RTK_ERROR_ARGUMENT, "it must be an object");
    const char* key = NULL;
    json_t* value = NULL;
    json_object_foreach ((json_t*)object, key, value) {
        const rtk_field* field = field_named(layout, key);
        if (!field)
            return fail_with_names(layout, key, error);
        if (!field_from_json(field, value, (uint8_t*)record + field->offset, error))
            return FAIL_AT(error, "%s", key);
    }
    return true;
}

bool record_from_json(const rtk_layout* layout, const json_t* object, void* record, rtk_error* error)
{
    input_fill_defaults(layout, record, false);
    bool is_read = fields_from_json(layout, object, record, error);
    input_sanitize(layout, record);
    return is_read;
}

bool record_from_text(const rtk_layout* layout, const char* text, void* record, rtk_error* error)
{
    json_error_t syntax;
    json_t* json = text ? json_loads(text, JSON_REJECT_DUPLICATES, &syntax) : NULL;
    bool is_read =
        (json || !text || FAIL(error, RTK_ERROR_FORMAT, "it is not JSON: column %d: %s", syntax.column, syntax.text))
        && record_from_json(layout, json, record, error);
    json_decref(json);
    return is_read;
}

bool unpack_strictly(const json_t* json, rtk_error* error, const char* format, ...)
{
    json_error_t mismatch;
    va_list arguments;
    va_start(arguments, format);
    int status = json_vunpack_ex((json_t*)json, &mismatch, JSON_STRICT, format, arguments);
    va_end(arguments);
    const char* unknown = status != 0 ? strstr(mismatch.text, "left unpacked: ") : NULL;
    return status == 0
        || FAIL(error, RTK_ERROR_ARGUMENT, unknown ? "there is no such key here: %s" : "%s",
            unknown ? unknown + strlen("left unpacked: ") : mismatch.text);
}

json_t* json_of_bytes(const void* bytes, size_t size)
{
    size_t capacity = sodium_base64_ENCODED_LEN(size, BASE64);
    char* text = sodium_bin2base64(memory_allocate(capacity), capacity, bytes, size, BASE64);
    json_t* json = json_string_nocheck(text);
    memory_free(text);
    return json;
}

size_t json_bytes_size(const json_t* json)
{
    return json_string_length(json) * 3 / 4;
}

bool bytes_from_json(const json_t* json, void* bytes, size_t size)
{
    return json_is_string(json) && json_bytes_size(json) == size
        && sodium_base642bin(bytes, size, json_string_value(json), json_string_length(json), NULL, NULL, NULL, BASE64)
        == 0;
}
