/* Short ways to build worlds. Each fails the test if the world refuses. */
#pragma once

#include "box2d/base/vec.h"
#include "tests/support/test.h"

#include <retick/world.h>

rtk_world* new_world(void);
rtk_world* new_weightless_world(void);
rtk_body add_described(rtk_world* world, rtk_body_desc desc, rtk_shape_desc shape);
rtk_body add_body(rtk_world* world, rtk_body_type type, float x, float y, rtk_shape_desc shape);
rtk_body add_crate(rtk_world* world, float x, float y);

/* 200 m wide, with its top at zero. */
rtk_body add_floor(rtk_world* world);

rtk_shape_desc with_material(rtk_shape_desc shape, float friction, float restitution);
rtk_shape_desc shifted(rtk_shape_desc shape, float x, float y);
void step(rtk_world* world, uint32_t ticks);

typedef struct {
    uint8_t* bytes;
    size_t size;
} Snapshot;

/* Saves first. The caller frees the bytes. */
Snapshot take_snapshot(rtk_world* world);
