/* What the surveys ask of stock Box2D, besides a step. */
#pragma once

#include "box2d/stock/stock.h"

/* Looks for the nearest hit, and returns whether there is one. */
bool stock_cast_ray(const StockWorld* world, rtk_vec2 from, rtk_vec2 to);

/* Counts the shapes that overlap a box: QueryAABB, and then b2TestOverlap. */
uint32_t stock_overlap_box(const StockWorld* world, rtk_vec2 lower, rtk_vec2 upper);

void stock_destroy_body(StockWorld* world, StockBody* body);
