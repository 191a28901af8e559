/* What bodies touch with, and sensors and effectors. <retick/world.h> says how calls fail. */
#ifndef RETICK_SHAPE_H
#define RETICK_SHAPE_H

#include <retick/handles.h>

/* Limits of shapes, and the mask that has every layer. */
#define RTK_MAX_POLYGON_POINTS 16
#define RTK_MAX_MOVING_SHAPES 256 /* on one body that is not static */
#define RTK_LAYER_COUNT 32
#define RTK_ALL_LAYERS UINT32_MAX

/* What the points of a description mean. */
typedef enum rtk_shape_kind {
    RTK_CIRCLE = 1, /* one point, and a radius */
    RTK_POLYGON, /* 3 to 16 corners; a radius rounds it, outwards */
    RTK_CAPSULE, /* two points, and a radius */
    RTK_SEGMENT, /* two points, solid on both sides. It has no weight, and meets no other segment or link. */
    RTK_CHAIN_LINK /* four points: a one-sided segment between the middle two, and its neighbours' far ends */
} rtk_shape_kind;

/* What a sensor does to the bodies in it. */
typedef enum rtk_effector_kind {
    RTK_NO_EFFECTOR,
    RTK_AREA_EFFECTOR, /* wind: `force` and `torque` on each body */
    RTK_POINT_EFFECTOR, /* `strength` / distance squared away from the region's centre; negative pulls */
    RTK_BUOYANCY_EFFECTOR, /* a fluid of `density`, whose surface is the region's highest point against gravity */
    RTK_SURFACE_EFFECTOR /* a conveyor: drags bodies towards `velocity`, along it only, with at most `strength` */
} rtk_effector_kind;

/* It acts on the awake dynamic bodies that are inside its sensor, and wakes them when they enter or it changes. */
typedef struct rtk_effector {
    rtk_effector_kind kind;
    rtk_vec2 force, velocity; /* in the world's frame */
    float torque;
    float strength;
    float min_distance; /* nearer than this, a point effector gets no stronger; 0 stands for 0.1 */
    float density;
    float linear_drag, angular_drag; /* per second, for a body of the fluid's density that is wholly under */
} rtk_effector;

/* In the body's frame. */
typedef struct rtk_shape_desc {
    rtk_shape_kind kind;
    uint32_t point_count;
    rtk_vec2 points[RTK_MAX_POLYGON_POINTS];
    float radius;
    float density; /* 1 kg per square metre; a sensor weighs too */
    float friction; /* 0.6; a contact uses the geometric mean of the two */
    float restitution; /* 0; a contact uses the larger of the two */
    uint32_t layer; /* 0, up to 31 */
    uint32_t mask; /* RTK_ALL_LAYERS. Two shapes meet, or sense, when each one's layer is a bit of the other's mask. */
    bool sensor; /* stops nothing, and reports the solid shapes of other bodies that are in it after each step */
    bool disabled; /* nothing meets it, and it has no weight */
    bool calls_hook; /* its contacts go through the world's contact hook */
    rtk_vec2 one_way; /* unless zero, it is solid only from this side, in the world's frame: (0, 1) for a ledge */
    rtk_effector effector; /* needs a sensor */
} rtk_shape_desc;

/* Descriptions with the defaults above. */
RTK_API rtk_shape_desc rtk_circle(float radius);
RTK_API rtk_shape_desc rtk_box(float width, float height);
RTK_API rtk_shape_desc rtk_rounded_box(float width, float height, float radius); /* of that size overall */
RTK_API rtk_shape_desc rtk_capsule(rtk_vec2 from, rtk_vec2 to, float radius); /* between its two ends' centres */
RTK_API rtk_shape_desc rtk_segment(rtk_vec2 from, rtk_vec2 to);
RTK_API rtk_shape_desc rtk_regular_polygon(uint32_t sides, float radius); /* to its corners; it stands on a side */

/* The corners may come in any order, but must be convex. */
RTK_API rtk_shape_desc rtk_polygon(const rtk_vec2* corners, uint32_t count);

/* The convex hull of up to 1,024 points, which may have at most 16 corners. */
RTK_API rtk_shape_desc rtk_hull(const rtk_vec2* points, uint32_t count);

/* The description, turned about the body's origin and then moved. */
RTK_API rtk_shape_desc rtk_offset(rtk_shape_desc desc, rtk_vec2 offset, float angle);

/* Copies the description onto the body, and updates the body's mass. */
RTK_API rtk_shape rtk_shape_create(rtk_world* world, rtk_body body, const rtk_shape_desc* desc);

/* Adds a link for each edge of a smooth line or loop, and returns the first. It is solid on its right-hand side: ground
 * runs from right to left, and a counter-clockwise loop is solid from outside. All but the geometry comes from
 * `like`, which may be NULL. A line has at least 2 points and a loop 3. */
RTK_API rtk_shape rtk_chain_create(
    rtk_world* world, rtk_body body, const rtk_vec2* points, uint32_t count, bool loop, const rtk_shape_desc* like);

/* Updates its body's mass, and wakes what it touched. */
RTK_API bool rtk_shape_destroy(rtk_world* world, rtk_shape shape);

/* Never an error. */
RTK_API bool rtk_shape_exists(const rtk_world* world, rtk_shape shape);

/* The body that it is on. */
RTK_API rtk_body rtk_shape_body(rtk_world* world, rtk_shape shape);

/* A polygon's corners come back counter-clockwise. */
RTK_API rtk_shape_desc rtk_shape_describe(rtk_world* world, rtk_shape shape);

/* Anything may change, and what it touches wakes. Unless only its material or effector changed, its contacts part and
 * are found again. */
RTK_API bool rtk_shape_change(rtk_world* world, rtk_shape shape, const rtk_shape_desc* desc);

/* Visits a body's shapes as rtk_body_next visits bodies. */
RTK_API rtk_shape rtk_shape_next(rtk_world* world, rtk_body body, rtk_shape previous);

/* Returns how many bodies the last step found in a sensor, and writes as many as fit, each once and oldest first. */
RTK_API uint32_t rtk_sensor_visitors(rtk_world* world, rtk_shape sensor, rtk_body* bodies, uint32_t capacity);

#endif
