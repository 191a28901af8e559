#include "tests/platforms/golden/stage.h"

#include "box2d/base/hash.h"

#include <string.h>

rtk_body place_described(rtk_world* world, const rtk_body_desc* desc, const rtk_shape_desc* shape)
{
    rtk_body body = rtk_body_create(world, desc);
    rtk_shape_create(world, body, shape);
    return body;
}

rtk_body place(rtk_world* world, const char* name, rtk_body_type type, rtk_vec2 position, rtk_shape_desc shape)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.name = name;
    desc.type = type;
    desc.position = position;
    return place_described(world, &desc, &shape);
}

rtk_body place_weightless(rtk_world* world, const char* name, rtk_vec2 position, rtk_shape_desc shape)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.name = name;
    desc.position = position;
    desc.gravity_scale = 0;
    desc.sleep_speed = 0;
    return place_described(world, &desc, &shape);
}

rtk_vec2 position_of(rtk_world* world, const char* name)
{
    return rtk_body_position(world, rtk_body_find(world, name));
}

rtk_vec2 velocity_of(rtk_world* world, const char* name)
{
    return rtk_body_velocity(world, rtk_body_find(world, name));
}

void expect(Stage* stage, const char* subject, const char* deed, bool happened)
{
    FOR_EACH (known, stage->expectations)
        if (strcmp(known->subject, subject) == 0 && strcmp(known->deed, deed) == 0) {
            known->happened |= happened;
            return;
        }
    ARRAY_PUSH(stage->expectations) = (Expectation) { subject, deed, happened };
}

const Expectation* unmet_expectation(const Stage* stage)
{
    FOR_EACH (expectation, stage->expectations)
        if (!expectation->happened)
            return expectation;
    return NULL;
}

void observe_bytes(Stage* stage, const void* bytes, size_t size)
{
    stage->digest = hash_bytes(bytes, size, stage->digest);
}

void observe(Stage* stage, float value)
{
    observe_bytes(stage, &value, sizeof value);
}

void observe_vector(Stage* stage, rtk_vec2 value)
{
    observe_bytes(stage, &value, sizeof value);
}
