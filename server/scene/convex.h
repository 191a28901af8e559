/* Cuts a polygon into convex pieces that a shape can hold. */
#pragma once

#include "box2d/base/memory.h"

#include <retick/shape.h>

typedef struct {
    rtk_vec2 corners[RTK_MAX_POLYGON_POINTS];
    uint32_t count;
} Piece;

typedef ARRAY(Piece) Pieces;

/* The outline may run either way, but not cross itself. Slivers too thin for a shape are left out. It costs the square
 * of the count, and the caller frees the pieces even after a failure. */
bool convex_pieces(const rtk_vec2* outline, uint32_t count, Pieces* pieces, rtk_error* error);
