/* Reads the keys of one JSON object. The first problem sticks, so callers read on and ask once at the end, when any
 * key that they never asked for is a problem too. */
#pragma once

#include <jansson.h>
#include <retick/base.h>

enum { MAX_OBJECT_KEYS = 32 };

typedef struct {
    json_t* object;
    rtk_error* error;
    bool has_failed;
    const char* known[MAX_OBJECT_KEYS];
    size_t known_count, found_count;
    const char* missing;
} JsonReader;

/* NULL stands for an empty object. */
JsonReader json_reader(json_t* object, rtk_error* error);

/* Each leaves the value as it is if the key is absent, and returns whether it was read. */
bool read_number(JsonReader* reader, const char* key, float* value);
bool read_count(JsonReader* reader, const char* key, uint32_t* value);
bool read_flag(JsonReader* reader, const char* key, bool* value);
bool read_text(JsonReader* reader, const char* key, const char** value);
bool read_vector(JsonReader* reader, const char* key, rtk_vec2* value);
bool read_points(JsonReader* reader, const char* key, rtk_vec2* points, uint32_t capacity, uint32_t* count);
bool read_two_points(JsonReader* reader, const char* key, rtk_vec2 points[2]);
bool read_layers(JsonReader* reader, const char* key, uint32_t* mask);

/* `names` ends with NULL. */
bool read_choice(JsonReader* reader, const char* key, const char* const* names, uint32_t* index);

/* The choice under "type". It decides which other keys are known, so reading cannot go on without it. */
bool read_type(JsonReader* reader, const char* const* names, uint32_t* index);

/* NULL if absent. */
json_t* read_array(JsonReader* reader, const char* key);
json_t* read_object(JsonReader* reader, const char* key);

/* Takes the result of a read. An absent key is reported after any unknown one, which may be its misspelling. */
void require(JsonReader* reader, const char* key, bool was_read);

/* Whether all was well. */
bool read_finish(JsonReader* reader);

/* Writes:  "a", "b" or "c" */
void list_names(const char* const* names, size_t count, char* text, size_t capacity);
