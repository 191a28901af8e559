/* Handles are plain values that may be kept in game data. All zeros is the null handle. One whose object is gone is
 * refused, even after the id has been used again. */
#ifndef RETICK_HANDLES_H
#define RETICK_HANDLES_H

#include <retick/base.h>

/* Bodies, their shapes and their joints: see <retick/world.h>. */
typedef struct rtk_world rtk_world;

/* What moves as one. */
typedef struct rtk_body {
    uint32_t id, generation;
} rtk_body;

/* A part of a body's outline. */
typedef struct rtk_shape {
    uint32_t id, generation;
} rtk_shape;

/* What holds two bodies together. */
typedef struct rtk_joint {
    uint32_t id, generation;
} rtk_joint;

/* A place in a level: see <retick/level.h>. */
typedef struct rtk_marker {
    uint32_t id, generation;
} rtk_marker;

/* A thing of one of a game's kinds: see <retick/match.h>. */
typedef struct rtk_entity {
    uint32_t id, generation;
} rtk_entity;

/* For handles of any kind. */
#define RTK_IS_NULL(handle) ((handle).generation == 0)
#define RTK_SAME(a, b) ((a).id == (b).id && (a).generation == (b).generation)

#endif
