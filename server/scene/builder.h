/* Turns the parts of a scene's JSON into things in a world. Each error gives the cause, and its caller adds the place.
 */
#pragma once

#include "box2d/base/error.h"
#include "server/scene/json_reader.h"

#include <retick/world.h>

typedef struct {
    rtk_world* world;
    json_t *body_ids, *joint_ids; /* by name; NULL in a scene with no joints, where nothing looks a name up */
    rtk_error* error;
} Builder;

bool build_body(const Builder* builder, json_t* json, const char** name);
bool build_shape(const Builder* builder, json_t* json, rtk_body body);
bool build_joint(const Builder* builder, json_t* json, const char** name);
bool build_marker(const Builder* builder, json_t* json, const char** name);

/* The JSON is an object, or NULL for none. */
bool build_properties(const Builder* builder, json_t* json, rtk_owner owner);

static inline bool pass_on_error(const Builder* builder)
{
    return FAIL(builder->error, rtk_world_error(builder->world)->code, "%s", rtk_world_error(builder->world)->message);
}

/* Names may repeat, as long as no joint has to choose between them. */
static inline void remember_name(json_t* ids, const char* name, uint32_t id)
{
    if (name && ids)
        json_object_set_new(ids, name, json_object_get(ids, name) ? json_null() : json_integer(id));
}
