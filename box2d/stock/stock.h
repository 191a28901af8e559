/* Unmodified Box2D with its own step: the tests' oracle and the benchmarks' baseline. It is no part of the library. */
#pragma once

#include <retick/world.h>

typedef struct StockWorld StockWorld;
typedef struct StockBody StockBody;

StockWorld* stock_create(const rtk_world_desc* desc);
void stock_destroy(StockWorld* world);
StockBody* stock_add_body(StockWorld* world, const rtk_body_desc* desc);
void stock_destroy_body(StockWorld* world, StockBody* body);

/* Box2D has no capsules or rounded polygons, so a capsule becomes an octagon, and a polygon stays sharp. */
void stock_add_shape(StockBody* body, const rtk_shape_desc* desc);

/* A hinge or a wheel. */
void stock_add_joint(StockWorld* world, StockBody* a, StockBody* b, const rtk_joint_desc* desc);

void stock_set_velocity(StockBody* body, rtk_vec2 velocity);
rtk_vec2 stock_velocity(const StockBody* body);
void stock_apply_force(StockBody* body, rtk_vec2 force);
rtk_vec2 stock_position(const StockBody* body);
float stock_angle(const StockBody* body);

/* Looks for the nearest hit, and returns whether there is one. */
bool stock_cast_ray(const StockWorld* world, rtk_vec2 from, rtk_vec2 to);

/* Counts the shapes that overlap a box: QueryAABB, and then b2TestOverlap. */
uint32_t stock_overlap_box(const StockWorld* world, rtk_vec2 lower, rtk_vec2 upper);

/* With 8 velocity and 3 position iterations. */
void stock_step(StockWorld* world, float seconds);

/* Box2D's default, which is lower than ours. */
enum { STOCK_MAX_POLYGON_POINTS = 8 };
