/* The rules that tie one record to others. The API, snapshots and a server's deltas all pass through them. */
#pragma once

#include "box2d/world/world.h"

/* Each expects a live record that has passed its field table. */
bool check_body(const Body* body, rtk_error* error);
bool check_shape(const Store* store, const Shape* shape, const rtk_vec2* points, rtk_error* error);
bool check_joint(const Store* store, const Joint* joint, rtk_error* error);
