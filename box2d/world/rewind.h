/* Where the bodies that rewind were at a time in the past, for queries. */
#pragma once

#include "box2d/world/world.h"

/* Whether that time is remembered. The rest of this file expects that it is. */
bool check_past_time(const rtk_world* world, const rtk_past* past, rtk_error* error);

/* Whether a live body is left to visit_past_shapes, and so must not be found where it is now. */
bool is_rewound(const rtk_past* past, const BodyCache* body);

/* Of a body that a query has found, which may since have been destroyed if there is a `past`. */
uint64_t seniority_of(const rtk_world* world, const rtk_past* past, rtk_body body);

/* The shape may be a stand-in, which lasts for the call and has only what cast.h needs. */
typedef void PastVisitor(void* context, const ShapeCache* shape, uint32_t id);

typedef struct {
    bool (*is_near)(const void* context, Bounds bounds);
    PastVisitor* visit;
    void* context;
} PastSearch;

/* Visits the rewound shapes whose own bounds are near. */
void visit_past_shapes(const rtk_world* world, const rtk_past* past, const PastSearch* search);
