/* Asking the world what is where. Queries see every change at once, alter nothing and allocate nothing. Of two shapes
 * as near as each other, that of the older body comes first, and then that of the lower id. */
#ifndef RETICK_QUERY_H
#define RETICK_QUERY_H

#include <retick/shape.h>

/* All zeros finds every solid shape. */
typedef struct rtk_filter {
    uint32_t mask; /* the layers to find; 0 for all */
    bool sensors; /* find sensors too */
    const rtk_body* ignore; /* bodies to leave out */
    uint32_t ignore_count;
} rtk_filter;

typedef struct rtk_ray {
    rtk_vec2 from, to;
    rtk_body ignore; /* optional, and besides the filter's */
    rtk_filter filter;
} rtk_ray;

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
