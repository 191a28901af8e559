/* Searching a tree along a line, the nearest boxes first, so that a hit rules out all that lies behind it. Box2D's own
 * RayCast goes in no order, and takes only rays. */
#pragma once

#include "box2d/glue/glue.h"

typedef struct {
    rtk_vec2 from, to;
    Bounds around; /* of what is cast, about the line */
    float fraction; /* of the way, beyond which shapes no longer matter; the visitor may lower it */
    ShapeVisitor* visit;
    void* context;
} TreeCast;

/* Visits at least every shape that could be met by then. */
void tree_cast(GlueWorld* world, Tree tree, const TreeCast* cast);
