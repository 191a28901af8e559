/* The physics state, as it lies in a snapshot. No record has pointers or padding; records.c describes each.
 * Also compiled as C++, for the glue. */
#pragma once

#include "box2d/base/vec.h"

#include <retick/world.h>

/* Floats stay finite, and fit the wire, while everything is within these. */
#define MAX_POSITION 1e6f
#define MAX_SPEED 400.0f
#define MAX_SPIN 1e3f
#define MAX_ANGLE 1e6f
#define MAX_FORCE 1e12f
#define MAX_IMPULSE 1e18f
#define MAX_SHAPE_EXTENT 1e5f
#define MIN_SHAPE_RADIUS 1e-3f

typedef struct {
    uint32_t tick, tick_rate, substeps;
    rtk_vec2 gravity;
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
    bool fixed_rotation, bullet;
    uint8_t spare;
    Mass mass;
    float linear_damping, angular_damping, gravity_scale, sleep_speed;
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

/* Its points are in the point list of its page, after those of the shapes before it. */
typedef struct {
    uint32_t generation;
    uint8_t kind, point_count;
    /* The next step drops its contacts. A destroyed shape keeps this, its body and its slot until then, so that
     * the part events can name it. */
    bool resets_contacts;
    uint8_t spare;
    rtk_body body;
    float radius, density, friction, restitution;
} Shape;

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
    bool is_new; /* only within a step */
    uint8_t spare;
} Contact;

typedef struct {
    uint32_t generation;
    uint8_t type;
    bool collide, limit;
    uint8_t spare;
    rtk_body a, b;
    rtk_vec2 anchor_a, anchor_b; /* in each body's frame */
    float reference_angle, lower, upper, motor_speed, max_motor_torque;
    float angle; /* after the last step; poses alone cannot count whole turns */
    rtk_vec2 impulse;
    float motor_impulse, lower_impulse, upper_impulse;
} Joint;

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

enum {
    SETTINGS,
    BODIES,
    MOTIONS,
    NAMES,
    SHAPES,
    POINTS,
    JOINTS,
    MARKERS,
    PROPERTIES,
    CONTACTS,
    EVENTS,
    WORLD_TABLE_COUNT
};
