/* Where the bodies that rewind were at a time in the past, for queries. */
#pragma once

#include "box2d/world/world.h"

#include <math.h>

/* Whether that time is remembered. The rest of this file expects that it is. */
bool check_past_time(const rtk_world* world, const rtk_past* past, rtk_error* error);

/* Whether a live body is left to visit_past_shapes, and so must not be found where it is now. */
bool is_rewound(const rtk_past* past, const BodyCache* body);

/* Of a body that a query has found, which may since have been destroyed if there is a `past`. */
uint64_t seniority_of(const rtk_world* world, const rtk_past* past, rtk_body body);

/* The shape may be a stand-in, which lasts for the call and has only what cast.h needs. */
typedef void PastVisitor(void* context, const ShapeCache* shape, uint32_t id);

/* All that is within a radius of a segment. */
typedef struct {
    rtk_vec2 from, to;
    float radius;
} Corridor;

/* More than any rounding of what is in it, and than the gaps that count as touching. */
static inline float corridor_slack(Corridor it)
{
    return SKIN + 4e-6f * (fabsf(it.from.x) + fabsf(it.from.y) + fabsf(it.to.x) + fabsf(it.to.y) + it.radius);
}

typedef struct {
    Corridor corridor; /* a cheap first test, for whole bodies */
    bool (*is_near)(const void* context, Bounds bounds);
    PastVisitor* visit;
    void* context;
} PastSearch;

/* Visits the rewound shapes whose own bounds are near. */
void visit_past_shapes(const rtk_world* world, const rtk_past* past, const PastSearch* search);
