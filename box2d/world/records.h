/* The physics state, as it lies in a snapshot. No record has pointers or padding; records.c describes each.
 * Also compiled as C++, for the glue. */
#pragma once

#include "box2d/base/vec.h"

#include <retick/world.h>

/* Floats stay finite, and fit the wire, while everything is within these. */
#define MAX_POSITION 1e6f
#define MAX_SPEED 4e3f
#define MAX_SPIN 1e3f
#define MAX_ANGLE 1e6f
#define MAX_FORCE 1e12f
#define MAX_IMPULSE 1e18f
#define MAX_SHAPE_EXTENT 1e5f
#define MIN_SHAPE_RADIUS 1e-3f

#define MAX_REWIND_TICKS 1024

typedef struct {
    uint32_t tick, tick_rate, substeps;
    rtk_vec2 gravity;
    float contact_stiffness, contact_damping, contact_speed, bounce_speed, hit_speed, max_speed;
    Bounds bounds;
    uint32_t births;
    uint32_t rewind_ticks;
    uint32_t start_tick; /* no step led to it, so the past begins with the next */
    bool sleeping;
    uint8_t spare[3];
} Settings;

typedef struct {
    rtk_vec2 center; /* in the body's frame */
    float inverse_mass, inverse_inertia;
} Mass;

/* What seldom changes. */
typedef struct {
    uint32_t generation;
    uint8_t type;
    bool fixed_rotation, bullet, disabled;
    Mass mass;
    float linear_damping, angular_damping, gravity_scale, sleep_speed;
    uint32_t birth; /* lower is older */
    bool has_own_mass;
    bool wants_sleep; /* at the start of the next step */
    bool rewinds;
    uint8_t teleports; /* it wraps: all that matters is whether two ticks differ in it */
} Body;

/* What changes on every tick that the body is awake. */
typedef struct {
    Pose pose;
    rtk_vec2 velocity;
    float spin, rest_seconds;
    rtk_vec2 force;
    float torque;
    /* 0 while awake. Bodies that fell asleep together form a ring, and this is the next one's id plus one. */
    uint32_t next_asleep;
} Motion;

typedef struct {
    char text[RTK_MAX_NAME_BYTES + 1];
} Name;

/* Its points are in the point list of its page, after those of the shapes before it. A link's own two come first,
 * then the one before and the one after. */
typedef struct {
    uint32_t generation;
    uint8_t kind, point_count;
    /* The next step drops its contacts. A destroyed shape keeps this, its body and its slot until then, so that
     * the part events can name it. */
    bool resets_contacts;
    bool sensor;
    rtk_body body;
    float radius, density, friction, restitution;
    uint32_t mask;
    uint8_t layer;
    bool disabled, calls_hook, is_one_way;
} Shape;

/* Apart from the shape, since few have any. */
typedef struct {
    rtk_vec2 one_way;
    rtk_effector effector;
} ShapeOptions;

/* A solid shape in a sensor. They are one list, in order of the two ids. */
typedef struct {
    rtk_shape sensor, visitor;
    rtk_body sensor_body, visitor_body;
} Overlap;

/* By body. There is one if `up` is not zero. */
typedef struct {
    rtk_vec2 up;
    float max_slope, skin, snap_length;
    uint32_t max_slides, mask;
    rtk_vec2 velocity, real_velocity, floor_normal;
    rtk_body floor;
    bool slides_on_ceiling, on_floor, on_wall, on_ceiling;
} Character;

enum {
    CONTACT_SETTLED,
    CONTACT_APPROACHING, /* it may yet be a hit */
    CONTACT_NEW /* only within a step */
};

/* Two shapes that touch. It is listed on the page of its owner, the lower of the two that are dynamic, in order of
 * (owner, other). The manifold is a face of one shape and up to two points of the other, both without their radii. */
typedef struct {
    uint32_t owner, other;
    Pose measured_at; /* the relative pose for which the manifold was computed */
    rtk_vec2 normal; /* in the frame of the body that has the face */
    float plane; /* the face's distance from that body's origin */
    rtk_vec2 points[2]; /* in the other body's frame */
    float normal_impulses[2], tangent_impulse;
    uint8_t point_count;
    bool face_is_others;
    uint8_t phase;
    bool is_vetoed;
} Contact;

typedef struct {
    uint32_t generation;
    uint8_t type;
    bool collide, limit;
    uint8_t spare;
    rtk_body a, b;
    rtk_vec2 anchor_a, anchor_b; /* in each body's frame */
    float reference_angle, lower, upper, motor_speed, max_motor;
    float angle; /* between the bodies after the last step; poses alone cannot count whole turns */
    rtk_vec2 impulse;
    float motor_impulse, lower_impulse, upper_impulse;
} Joint;

/* Apart from the joint, since a plain hinge has none. */
typedef struct {
    rtk_vec2 axis; /* in a's frame */
    rtk_vec2 ground_a, ground_b, point, velocity;
    rtk_joint joint_a, joint_b;
    float ratio, constant; /* of a pulley or gear */
    float hertz, damping_ratio, target, max_force, break_force, break_torque;
    float spring_impulse;
} JointOptions;

typedef struct {
    uint32_t generation;
    rtk_vec2 position;
    float angle;
    rtk_vec2 size;
    char name[RTK_MAX_NAME_BYTES + 1], class_name[RTK_MAX_NAME_BYTES + 1];
} Marker;

typedef struct {
    uint32_t generation;
    rtk_owner owner;
    char key[RTK_MAX_NAME_BYTES + 1], value[RTK_MAX_VALUE_BYTES + 1];
} Property;

/* A body that rewinds, as a step left it. Each remembered tick has a page of these, in order of id. Their shapes, and
 * those shapes' points, follow one another on the same page of two more tables, which seldom change. */
typedef struct {
    rtk_body body;
    Pose pose;
    float reach; /* from its origin to its furthest surface */
    uint32_t birth, shape_count, point_count;
    uint8_t teleports;
    uint8_t spare[3];
} PastBody;

typedef struct {
    rtk_shape shape;
    float radius;
    uint8_t kind, point_count, layer;
    bool sensor;
} PastShape;

enum {
    SETTINGS,
    /* Early, because a difference is sought from the last table back, and these only echo the others. */
    PAST_BODIES,
    PAST_SHAPES,
    PAST_POINTS,
    BODIES,
    MOTIONS,
    NAMES,
    SHAPES,
    POINTS,
    JOINTS,
    SHAPE_OPTIONS,
    JOINT_OPTIONS,
    CHARACTERS,
    MARKERS,
    PROPERTIES,
    CONTACTS,
    OVERLAPS,
    EVENTS,
    WORLD_TABLE_COUNT
};
