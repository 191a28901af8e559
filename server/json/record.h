/* Records to and from JSON, by their field tables. A vector is [x, y], a rotation {sine, cosine}, a handle
 * {id, generation} or null, and a member with several values an array. */
#pragma once

#include <jansson.h>
#include <retick/field.h>

/* One scalar, or for text all of the field. What JSON cannot hold exactly, such as NaN or 2^63, is a string. */
json_t* json_of_scalar(const rtk_field* field, const uint8_t* scalar);

/* Adds the fields to the object, and returns it. One whose name is taken gets "data." before that. */
json_t* json_with_record(json_t* object, const rtk_layout* layout, const uint8_t* record, bool without_server_only);

/* Fills a zeroed record from an object, or from NULL for none. An unknown name or a value out of range is an error. */
bool record_from_json(const rtk_layout* layout, const json_t* object, void* record, rtk_error* error);

/* The same from text, which may be NULL too. */
bool record_from_text(const rtk_layout* layout, const char* text, void* record, rtk_error* error);

/* As record_from_json, but it leaves alone whatever the object does not name. */
bool fields_from_json(const rtk_layout* layout, const json_t* object, void* record, rtk_error* error);

/* As json_unpack, but a member that the format does not name is an error. */
bool unpack_strictly(const json_t* json, rtk_error* error, const char* format, ...);

/* Whatever the bytes, as printable text. */
json_t* json_of_text(const char* text);

/* "" unless the member is a string. */
static inline const char* json_text_at(const json_t* object, const char* key)
{
    const char* text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline json_int_t json_whole_at(const json_t* object, const char* key)
{
    return json_integer_value(json_object_get(object, key));
}

/* As base64. The second fails unless it has exactly that many bytes. */
json_t* json_of_bytes(const void* bytes, size_t size);
bool bytes_from_json(const json_t* json, void* bytes, size_t size);

/* How many bytes that would be. */
size_t json_bytes_size(const json_t* json);
