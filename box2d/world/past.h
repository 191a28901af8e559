/* What the last few steps left of the bodies that rewind. It is state, so it rolls back and travels in snapshots. */
#pragma once

#include "box2d/world/world.h"

/* One remembered tick. */
typedef struct {
    const PastBody* bodies;
    const PastShape* shapes;
    const rtk_vec2* points;
    uint32_t body_count, shape_count, point_count;
} PastFrame;

/* Each step ends with this. It takes the place of the tick that has just grown too old. */
void remember_tick(rtk_world* world);

/* The tick must be one that is remembered. */
PastFrame past_frame(const rtk_world* world, uint32_t tick);

/* NULL if the frame does not have it. */
const PastBody* find_past_body(const PastFrame* frame, rtk_body body);

/* As much of its record as is remembered. */
static inline Shape shape_from_past(const PastBody* body, const PastShape* shape)
{
    return (Shape) { .generation = shape->shape.generation,
        .kind = shape->kind,
        .point_count = shape->point_count,
        .sensor = shape->sensor,
        .body = body->body,
        .radius = shape->radius,
        .layer = shape->layer };
}

/* For a snapshot whose records have passed their field tables. */
bool check_past(const Store* store, const Settings* settings, rtk_error* error);
