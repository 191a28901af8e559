/* Asking the world what is where. Queries see every change at once, alter nothing and allocate nothing. Of two shapes
 * as near as each other, that of the older body comes first, and then that of the lower id. */
#ifndef RETICK_QUERY_H
#define RETICK_QUERY_H

#include <retick/shape.h>

/* That a query of the past can take as they are now. */
#define RTK_MAX_CURRENT_BODIES 8

/* A time to ask about. Tick n is the state just after the step that made rtk_world_tick n.
 *
 * Bodies that rewind are found between their poses at `tick` and the next, with the shapes that they had at the later
 * of the two; at a fraction of 0, only `tick` counts. What has been destroyed since is found under its old handles.
 * All other bodies are found as they are now. */
typedef struct rtk_past {
    uint32_t tick;
    float fraction; /* 0 <= fraction < 1 of the way from `tick` to the next */
    rtk_body current[RTK_MAX_CURRENT_BODIES]; /* taken as they are now even if they rewind; null handles are ignored */
} rtk_past;

/* Whether a query can run at that time. Never an error, whereas a query that cannot finds nothing and fails. */
RTK_API bool rtk_world_remembers(const rtk_world* world, const rtk_past* past);

/* All zeros finds every solid shape. */
typedef struct rtk_filter {
    uint32_t mask; /* the layers to find; 0 for all */
    bool sensors; /* find sensors too */
    const rtk_body* ignore; /* bodies to leave out */
    uint32_t ignore_count;
    const rtk_past* past; /* NULL for the present */
} rtk_filter;

/* A line between two points in the world, and what it may meet. */
typedef struct rtk_ray {
    rtk_vec2 from, to;
    rtk_body ignore; /* optional, and besides the filter's */
    rtk_filter filter;
} rtk_ray;

/* Where a cast met a shape. */
typedef struct rtk_hit {
    rtk_body body;
    rtk_shape shape;
    rtk_vec2 point, normal; /* on what was met, and out of it */
    float fraction; /* of the way from `from` to `to` */
} rtk_hit;

/* A ray that starts inside a shape hits it at fraction 0, with a zero normal. A chain is met only from its solid side.
 */
RTK_API bool rtk_world_cast_ray(rtk_world* world, const rtk_ray* ray, rtk_hit* nearest);

/* Returns how many shapes it meets, and writes the nearest that fit, in order. */
RTK_API uint32_t rtk_world_cast_ray_all(rtk_world* world, const rtk_ray* ray, rtk_hit* hits, uint32_t capacity);

/* The same for a shape, as it would be on a body at this angle that went along the ray. Only its geometry counts. One
 * that starts within a millimetre of something is inside it. */
RTK_API bool rtk_world_cast_shape(
    rtk_world* world, const rtk_shape_desc* shape, float angle, const rtk_ray* ray, rtk_hit* nearest);
RTK_API uint32_t rtk_world_cast_shape_all(
    rtk_world* world, const rtk_shape_desc* shape, float angle, const rtk_ray* ray, rtk_hit* hits, uint32_t capacity);

/* A shape that is in a region. */
typedef struct rtk_overlap {
    rtk_body body;
    rtk_shape shape;
} rtk_overlap;

/* Each returns how many shapes overlap or touch the region, exactly, and writes the first that fit. The filter may be
 * NULL. */
RTK_API uint32_t rtk_world_overlap_point(
    rtk_world* world, rtk_vec2 point, const rtk_filter* filter, rtk_overlap* found, uint32_t capacity);
RTK_API uint32_t rtk_world_overlap_box(
    rtk_world* world, rtk_vec2 lower, rtk_vec2 upper, const rtk_filter* filter, rtk_overlap* found, uint32_t capacity);
RTK_API uint32_t rtk_world_overlap_shape(rtk_world* world, const rtk_shape_desc* shape, rtk_vec2 position, float angle,
    const rtk_filter* filter, rtk_overlap* found, uint32_t capacity);

#endif
