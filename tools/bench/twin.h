/* A copy of a world in stock Box2D, to step beside it. A character becomes a dynamic body that cannot turn. */
#pragma once

#include "box2d/base/memory.h"
#include "box2d/stock/stock.h"

typedef struct {
    StockWorld* world;
    ARRAY(StockBody*) bodies; /* by our body's id */
} Twin;

/* Whether or not it succeeds, close it. */
bool twin_open(Twin* twin, rtk_world* original, rtk_error* error);
void twin_close(Twin* twin);
