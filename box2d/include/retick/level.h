/* What a level holds besides bodies: markers, custom properties and grids of tiles. Markers and properties are state,
 * so they roll back and reach clients. <retick/world.h> says how calls fail. */
#ifndef RETICK_LEVEL_H
#define RETICK_LEVEL_H

#include <retick/body.h>
#include <retick/shape.h>

/* Of a property's value, and of one grid of tiles. */
#define RTK_MAX_VALUE_BYTES 255
#define RTK_MAX_GRID_CELLS (1 << 24)

/* ---- Markers: places that nothing collides with, such as spawn points ---- */

/* All zeros is a valid start. */
typedef struct rtk_marker_desc {
    const char *name, *class_name; /* optional, copied, and up to RTK_MAX_NAME_BYTES */
    rtk_vec2 position; /* of its centre */
    float angle;
    rtk_vec2 size; /* zero for a point */
} rtk_marker_desc;

/* Names need not be unique. */
RTK_API rtk_marker rtk_marker_create(rtk_world* world, const rtk_marker_desc* desc);

/* Takes its properties with it. */
RTK_API bool rtk_marker_destroy(rtk_world* world, rtk_marker marker);

/* These work as they do for bodies. */
RTK_API bool rtk_marker_exists(const rtk_world* world, rtk_marker marker);
RTK_API rtk_marker rtk_marker_next(const rtk_world* world, rtk_marker previous);
RTK_API rtk_marker rtk_marker_find(const rtk_world* world, const char* name);
RTK_API rtk_marker_desc rtk_marker_describe(rtk_world* world, rtk_marker marker);

/* ---- Properties ---- */

/* The map stands for the level as a whole. */
typedef enum rtk_owner_kind { RTK_OWNER_MAP, RTK_OWNER_BODY, RTK_OWNER_MARKER } rtk_owner_kind;

/* What a property is on. It goes when its body or marker does. */
typedef struct rtk_owner {
    rtk_owner_kind kind;
    uint32_t id, generation;
} rtk_owner;

/* Owners, for the calls below, which check them. */
RTK_API rtk_owner rtk_of_map(void);
RTK_API rtk_owner rtk_of_body(rtk_body body);
RTK_API rtk_owner rtk_of_marker(rtk_marker marker);

/* Copies a key of 1 to RTK_MAX_NAME_BYTES and a value of up to RTK_MAX_VALUE_BYTES. A NULL value removes it. */
RTK_API bool rtk_property_set(rtk_world* world, rtk_owner owner, const char* key, const char* value);

/* Each gives the fallback if there is no such property, which is not an error. A value that is not a finite number, or
 * not "true" or "false", gives the fallback and is one. Text lasts until the world next changes. */
RTK_API const char* rtk_property_text(rtk_world* world, rtk_owner owner, const char* key, const char* fallback);
RTK_API float rtk_property_number(rtk_world* world, rtk_owner owner, const char* key, float fallback);
RTK_API bool rtk_property_flag(rtk_world* world, rtk_owner owner, const char* key, bool fallback);

/* Visits an owner's keys in strcmp's order: start from NULL, and stop at it. */
RTK_API const char* rtk_property_next(rtk_world* world, rtk_owner owner, const char* previous_key);

/* ---- Tiles ---- */

/* Cells to make solid. Nothing that it points to is kept. */
typedef struct rtk_tile_grid {
    const uint8_t* cells; /* row by row from the top; 0 is empty */
    uint32_t columns, rows; /* up to RTK_MAX_GRID_CELLS in all */
    rtk_vec2 top_left; /* in the body's frame */
    rtk_vec2 cell_size;
    /* Optional. A cell of value n takes all but its geometry from materials[n - 1]. */
    const rtk_shape_desc* materials;
    uint32_t material_count;
} rtk_tile_grid;

/* Covers the solid cells with few boxes: a floor is one, and a wall is one. Only cells of one material merge, and
 * one-way cells only across their solid side, so that each row of ledges can be stood on. */
RTK_API bool rtk_tiles_create(rtk_world* world, rtk_body body, const rtk_tile_grid* grid);

#endif
