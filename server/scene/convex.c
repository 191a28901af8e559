/* Clips ears, and joins each to the pieces behind its two sides for as long as the result stays convex. */
#include "server/scene/convex.h"

#include "box2d/base/error.h"
#include "box2d/base/vec.h"

#include <math.h>
#include <string.h>

#define WELD_DISTANCE 1e-3f
#define LEAST_INNER_RADIUS 1.6e-3

typedef struct {
    rtk_vec2 point;
    uint32_t previous, next;
    bool is_ear;
    Piece behind; /* what was cut off along the edge to the next corner: it starts here, and ends there */
} Corner;

typedef struct {
    Corner* corners;
    uint32_t count, first; /* of those that are left */
    Pieces* pieces;
} Ring;

/* Twice the signed area, in doubles so that its sign can be trusted. */
static double turn(rtk_vec2 a, rtk_vec2 b, rtk_vec2 c)
{
    return ((double)b.x - (double)a.x) * ((double)c.y - (double)a.y)
        - ((double)b.y - (double)a.y) * ((double)c.x - (double)a.x);
}

static double twice_area(const rtk_vec2* points, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 2; i < count; i++)
        sum += turn(points[0], points[i - 1], points[i]);
    return sum;
}

static bool are_welded(rtk_vec2 a, rtk_vec2 b)
{
    return vec_length_squared(vec_sub(a, b)) < square(WELD_DISTANCE);
}

/* Drops repeated points, and those on a straight line. */
static uint32_t simplify(rtk_vec2* points, uint32_t count)
{
    for (uint32_t i = 0, kept_in_a_row = 0; count >= 3 && kept_in_a_row < count; i %= count) {
        rtk_vec2 before = points[(i + count - 1) % count], after = points[(i + 1) % count];
        if (are_welded(points[i], after) || turn(before, points[i], after) == 0) {
            memmove(points + i, points + i + 1, (--count - i) * sizeof *points);
            kept_in_a_row = 0;
        } else {
            i++;
            kept_in_a_row++;
        }
    }
    return count;
}

static bool crosses_itself(const rtk_vec2* points, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = i + 2; j < count; j++) {
            rtk_vec2 a = points[i], b = points[i + 1], c = points[j], d = points[(j + 1) % count];
            if (turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0)
                return true;
        }
    return false;
}

static bool is_ear(const Ring* ring, const Corner* tip)
{
    const Corner* corners = ring->corners;
    rtk_vec2 a = corners[tip->previous].point, b = tip->point, c = corners[tip->next].point;
    if (turn(a, b, c) <= 0)
        return false;
    for (uint32_t i = corners[tip->next].next; i != tip->previous; i = corners[i].next) {
        rtk_vec2 point = corners[i].point;
        /* An outline may come back to one of its corners, as one with a hole does. */
        if (turn(a, b, point) >= 0 && turn(b, c, point) >= 0 && turn(c, a, point) >= 0 && !are_welded(point, a)
            && !are_welded(point, b) && !are_welded(point, c))
            return false;
    }
    return true;
}

/* The shortest cut leaves the fewest slivers. NULL if there is no ear. */
static Corner* best_ear(const Ring* ring)
{
    Corner *best = NULL, *corner = &ring->corners[ring->first];
    float shortest = 0;
    for (uint32_t i = 0; i < ring->count; i++, corner = &ring->corners[corner->next]) {
        float cut =
            vec_length_squared(vec_sub(ring->corners[corner->next].point, ring->corners[corner->previous].point));
        if (corner->is_ear && (!best || cut < shortest)) {
            best = corner;
            shortest = cut;
        }
    }
    return best;
}

static void emit(const Ring* ring, const Piece* piece)
{
    double perimeter = 0;
    for (uint32_t i = 0; i < piece->count; i++)
        perimeter += (double)vec_length(vec_sub(piece->corners[i], piece->corners[(i + 1) % piece->count]));
    if (twice_area(piece->corners, piece->count) > LEAST_INNER_RADIUS * perimeter)
        ARRAY_PUSH(*ring->pieces) = *piece;
}

static bool is_convex(const Piece* piece)
{
    const rtk_vec2* corners = piece->corners;
    for (uint32_t i = 0; i < piece->count; i++)
        if (turn(corners[i], corners[(i + 1) % piece->count], corners[(i + 2) % piece->count]) < 0)
            return false;
    return true;
}

/* Takes in the piece that lies behind the edge after corner `edge`, or else emits that one. */
static void absorb(const Ring* ring, Piece* piece, uint32_t edge, const Piece* behind)
{
    if (behind->count == 0)
        return;
    uint32_t added = behind->count - 2;
    Piece joined = { .count = piece->count + added };
    bool fits = joined.count <= RTK_MAX_POLYGON_POINTS;
    for (uint32_t i = 0; fits && i < joined.count; i++)
        joined.corners[i] = i <= edge ? piece->corners[i]
            : i <= edge + added       ? behind->corners[i - edge]
                                      : piece->corners[i - added];
    if (fits && is_convex(&joined))
        *piece = joined;
    else
        emit(ring, behind);
}

static void clip(Ring* ring, const Corner* tip)
{
    Corner *before = &ring->corners[tip->previous], *after = &ring->corners[tip->next];
    Piece piece = { { before->point, tip->point, after->point }, 3 };
    absorb(ring, &piece, 1, &tip->behind);
    absorb(ring, &piece, 0, &before->behind);
    before->behind = piece;
    before->next = ring->first = tip->next;
    after->previous = tip->previous;
    if (--ring->count == 2) {
        absorb(ring, &piece, piece.count - 1, &after->behind);
        emit(ring, &piece);
        return;
    }
    before->is_ear = is_ear(ring, before);
    after->is_ear = is_ear(ring, after);
}

static bool cut_up(const rtk_vec2* points, uint32_t count, Pieces* pieces)
{
    Ring ring = { memory_zeroed(count * sizeof(Corner)), count, 0, pieces };
    bool is_clockwise = twice_area(points, count) < 0;
    for (uint32_t i = 0; i < count; i++)
        ring.corners[i] =
            (Corner) { points[is_clockwise ? count - 1 - i : i], (i + count - 1) % count, .next = (i + 1) % count };
    for (uint32_t i = 0; i < count; i++)
        ring.corners[i].is_ear = is_ear(&ring, &ring.corners[i]);
    for (const Corner* tip = NULL; ring.count > 2 && (tip = best_ear(&ring));)
        clip(&ring, tip);
    memory_free(ring.corners);
    return ring.count == 2;
}

bool convex_pieces(const rtk_vec2* outline, uint32_t count, Pieces* pieces, rtk_error* error)
{
    rtk_vec2* points = memory_allocate((count + 1) * sizeof *points);
    memcpy(points, outline, count * sizeof *points);
    count = simplify(points, count);
    bool is_simple = count < 3 || (!crosses_itself(points, count) && cut_up(points, count, pieces));
    memory_free(points);
    if (!is_simple)
        return FAIL(error, RTK_ERROR_GEOMETRY, "the polygon crosses itself");
    return pieces->count > 0
        || FAIL(error, RTK_ERROR_GEOMETRY,
            "the polygon is degenerate: it needs three corners, and to be at least 4 mm thick");
}
