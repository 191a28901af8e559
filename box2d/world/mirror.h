/* Writing records that come from a server into a client's world, at the server's ids. They are not trusted: each call
 * checks its record, and changes nothing if it is bad. A record whose generation is not live removes what is there. */
#pragma once

#include "box2d/world/world.h"

bool mirror_settings(rtk_world* world, const Settings* record, rtk_error* error);

/* A body that is new starts with this motion. */
bool mirror_body(rtk_world* world, uint32_t id, const Body* record, const Motion* motion, rtk_error* error);

/* Does nothing if the body is not there. A kinematic one sleeps by itself for any `next_asleep` but zero. */
bool mirror_motion(rtk_world* world, rtk_body body, const Motion* motion, uint8_t teleports, rtk_error* error);

/* Does nothing if the body has no room, since the removal that makes room may be yet to come. */
bool mirror_shape(rtk_world* world, uint32_t id, const Shape* record, const rtk_vec2* points, rtk_error* error);
bool mirror_joint(rtk_world* world, uint32_t id, const Joint* record, rtk_error* error);

/* For any other table. It cleans the record. */
bool mirror_plain(rtk_world* world, uint32_t table, uint32_t id, void* record, rtk_error* error);

/* Stops these bodies, and leaves them awake but ready to sleep as the next step starts. */
void mirror_lull(rtk_world* world, const IdList* bodies);

/* Declares the present state to be that of another tick, and starts the ring again from it. */
void mirror_set_tick(rtk_world* world, uint32_t tick);
