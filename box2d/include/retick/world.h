/* A 2D physics world that can be saved, hashed and rolled back. Units are metres, kilograms, seconds and radians;
 * y is up and angles turn counter-clockwise.
 *
 * A call that cannot be done changes nothing, returns false, zero or a null handle, and leaves its reason in
 * rtk_world_error. A world belongs to one thread at a time. */
#ifndef RETICK_WORLD_H
#define RETICK_WORLD_H

#include <retick/base.h>

#define RTK_MAX_POLYGON_POINTS 16
#define RTK_MAX_NAME_BYTES 63
#define RTK_MAX_MOVING_SHAPES 256 /* on one body that is not static */
#define RTK_MIN_TICK_RATE 15
#define RTK_MAX_TICK_RATE 240

typedef struct rtk_world rtk_world;

/* Handles are plain values that may be kept in game data. All zeros is the null handle. One whose object is gone
 * is refused, even after the id has been used again. */
typedef struct rtk_body {
    uint32_t id, generation;
} rtk_body;

typedef struct rtk_shape {
    uint32_t id, generation;
} rtk_shape;

typedef struct rtk_joint {
    uint32_t id, generation;
} rtk_joint;

#define RTK_IS_NULL(handle) ((handle).generation == 0)
#define RTK_SAME(a, b) ((a).id == (b).id && (a).generation == (b).generation)

/* ---- The world ---- */

typedef struct rtk_world_desc {
    rtk_vec2 gravity; /* (0, -10) */
    uint32_t tick_rate; /* 60 steps a second */
    uint32_t substeps; /* 4, up to 64 */
    bool sleeping; /* true: bodies at rest fall asleep and cost nothing */
    uint32_t history_ticks; /* 64: how far back rtk_world_restore reaches, up to 4,096 */
} rtk_world_desc;

RTK_API rtk_world_desc rtk_world_defaults(void);
RTK_API rtk_world* rtk_world_create(const rtk_world_desc* desc, rtk_error* error);
RTK_API void rtk_world_destroy(rtk_world* world);

/* Why the last failed call failed. Never NULL. */
RTK_API const rtk_error* rtk_world_error(const rtk_world* world);

/* Advances by one tick. A match steps, saves, restores and loads its own world, and refuses those calls from a game. */
RTK_API bool rtk_world_step(rtk_world* world);

/* How many steps have been taken. */
RTK_API uint32_t rtk_world_tick(const rtk_world* world);

/* The settings in force. */
RTK_API rtk_world_desc rtk_world_describe(const rtk_world* world);

/* Wakes every body if the gravity is new. */
RTK_API bool rtk_world_set_gravity(rtk_world* world, rtk_vec2 gravity);

/* ---- Snapshots ---- */

/* Puts the state into the ring under the current tick, replacing an earlier save of that tick, and returns its hash.
 * It costs what has changed since the last save. */
RTK_API uint64_t rtk_world_save(rtk_world* world);

/* Returns to a saved tick and forgets the later ones. */
RTK_API bool rtk_world_restore(rtk_world* world, uint32_t tick);

/* Returns the size of a saved tick's canonical snapshot, and writes it if it fits in `capacity`. */
RTK_API size_t rtk_world_serialize(rtk_world* world, uint32_t tick, void* buffer, size_t capacity);

/* Replaces the state by a snapshot, which need not be trusted. The ring then holds that tick alone. */
RTK_API bool rtk_world_load(rtk_world* world, const void* snapshot, size_t size);

/* ---- Bodies ---- */

typedef enum rtk_body_type {
    RTK_STATIC, /* never moves by itself */
    RTK_KINEMATIC, /* moves by its velocity, whatever is in the way */
    RTK_DYNAMIC /* is moved by gravity, forces and contacts */
} rtk_body_type;

typedef struct rtk_body_desc {
    rtk_body_type type; /* RTK_DYNAMIC */
    const char* name; /* optional, and copied */
    rtk_vec2 position;
    float angle;
    rtk_vec2 velocity; /* of the centre of mass */
    float spin;
    float linear_damping, angular_damping; /* per second */
    float gravity_scale; /* 1 */
    float sleep_speed; /* 0.05: it may sleep after half a second below this */
    bool fixed_rotation;
    bool bullet; /* when fast, it is swept against moving bodies as well as static ones */
} rtk_body_desc;

RTK_API rtk_body_desc rtk_body_defaults(void);

/* A dynamic body weighs what its shapes weigh. While that is nothing, it weighs 1 kg and contacts cannot turn it. */
RTK_API rtk_body rtk_body_create(rtk_world* world, const rtk_body_desc* desc);

/* Takes its shapes and joints with it, and wakes what it touched. */
RTK_API bool rtk_body_destroy(rtk_world* world, rtk_body body);

/* Never an error. */
RTK_API bool rtk_body_exists(const rtk_world* world, rtk_body body);

/* Visits bodies in id order: start from the null handle, and stop at it. Destroying the current one is allowed. */
RTK_API rtk_body rtk_body_next(const rtk_world* world, rtk_body previous);

/* The first body of that name, or the null handle. Its cost grows with the number of names, so keep the result. */
RTK_API rtk_body rtk_body_find(const rtk_world* world, const char* name);

/* The body as it is now. The name is "" if it has none, and lasts until the world next changes. */
RTK_API rtk_body_desc rtk_body_describe(rtk_world* world, rtk_body body);

RTK_API rtk_vec2 rtk_body_position(rtk_world* world, rtk_body body);
RTK_API float rtk_body_angle(rtk_world* world, rtk_body body); /* from -pi to pi */
RTK_API rtk_vec2 rtk_body_velocity(rtk_world* world, rtk_body body);
RTK_API float rtk_body_spin(rtk_world* world, rtk_body body);
RTK_API float rtk_body_mass(rtk_world* world, rtk_body body); /* 0 unless dynamic */
RTK_API bool rtk_body_is_asleep(rtk_world* world, rtk_body body); /* a static body never is */

/* Whether it touches something that holds it up against gravity, at a slope of up to 50 degrees. */
RTK_API bool rtk_body_is_grounded(rtk_world* world, rtk_body body);

/* Puts it somewhere else at once, and wakes it and what it touched or lands on. */
RTK_API bool rtk_body_teleport(rtk_world* world, rtk_body body, rtk_vec2 position, float angle);

/* These wake the body unless the value is zero. A static body ignores them. */
RTK_API bool rtk_body_set_velocity(rtk_world* world, rtk_body body, rtk_vec2 velocity);
RTK_API bool rtk_body_set_spin(rtk_world* world, rtk_body body, float spin);

/* These act at the centre of mass of a dynamic body, and wake it unless the value is zero; other bodies ignore them.
 * Forces and torques add up and last for the next step. */
RTK_API bool rtk_body_apply_force(rtk_world* world, rtk_body body, rtk_vec2 force);
RTK_API bool rtk_body_apply_torque(rtk_world* world, rtk_body body, float torque);
RTK_API bool rtk_body_apply_impulse(rtk_world* world, rtk_body body, rtk_vec2 impulse);

/* ---- Shapes ---- */

typedef enum rtk_shape_kind { RTK_CIRCLE = 1, RTK_POLYGON } rtk_shape_kind;

/* In the body's frame. A circle has its centre as its one point. */
typedef struct rtk_shape_desc {
    rtk_shape_kind kind;
    uint32_t point_count;
    rtk_vec2 points[RTK_MAX_POLYGON_POINTS];
    float radius;
    float density; /* 1 kg per square metre */
    float friction; /* 0.6; a contact uses the geometric mean of the two */
    float restitution; /* 0; a contact uses the larger of the two */
} rtk_shape_desc;

/* Descriptions with the default material. A polygon's corners may come in any order, but must be convex. */
RTK_API rtk_shape_desc rtk_box(float width, float height);
RTK_API rtk_shape_desc rtk_circle(float radius);
RTK_API rtk_shape_desc rtk_polygon(const rtk_vec2* corners, uint32_t count);

RTK_API rtk_shape rtk_shape_create(rtk_world* world, rtk_body body, const rtk_shape_desc* desc);
RTK_API bool rtk_shape_destroy(rtk_world* world, rtk_shape shape);
RTK_API bool rtk_shape_exists(const rtk_world* world, rtk_shape shape);
RTK_API rtk_body rtk_shape_body(rtk_world* world, rtk_shape shape);

/* A polygon's corners come back counter-clockwise. */
RTK_API rtk_shape_desc rtk_shape_describe(rtk_world* world, rtk_shape shape);

/* Visits a body's shapes as rtk_body_next visits bodies. */
RTK_API rtk_shape rtk_shape_next(rtk_world* world, rtk_body body, rtk_shape previous);

/* ---- Joints ---- */

typedef enum rtk_joint_type { RTK_REVOLUTE = 1 } rtk_joint_type;

typedef struct rtk_joint_desc {
    rtk_joint_type type;
    rtk_body a, b;
    rtk_vec2 anchor; /* in the world, with the bodies where they are now */
    bool collide; /* whether the two bodies still collide with each other */
    bool limit;
    float lower, upper; /* b's angle against a's, counted from when the joint is made */
    float motor_speed;
    float max_motor_torque; /* 0 for no motor */
} rtk_joint_desc;

/* A hinge with no limit and no motor. */
RTK_API rtk_joint_desc rtk_revolute(rtk_body a, rtk_body b, rtk_vec2 anchor);

RTK_API rtk_joint rtk_joint_create(rtk_world* world, const rtk_joint_desc* desc);
RTK_API bool rtk_joint_destroy(rtk_world* world, rtk_joint joint);
RTK_API bool rtk_joint_exists(const rtk_world* world, rtk_joint joint);
RTK_API rtk_joint rtk_joint_next(const rtk_world* world, rtk_joint previous);
RTK_API rtk_joint_desc rtk_joint_describe(rtk_world* world, rtk_joint joint);

/* How far b has turned against a since the joint was made, counting whole turns. */
RTK_API float rtk_joint_angle(rtk_world* world, rtk_joint joint);

/* ---- Events ---- */

typedef enum rtk_event_kind {
    RTK_TOUCH = 1, /* two shapes came within 2 cm of each other */
    RTK_PART /* they moved apart, or one was destroyed; its handles still say which it was */
} rtk_event_kind;

typedef struct rtk_event {
    rtk_event_kind kind;
    rtk_body body_a, body_b;
    rtk_shape shape_a, shape_b;
    rtk_vec2 point, normal; /* of a touch; the normal points from a to b */
} rtk_event;

/* The last step's events, in an order that is the same everywhere. They are part of the snapshot, and the array
 * lasts until the next step, restore or load. */
RTK_API const rtk_event* rtk_world_events(const rtk_world* world, uint32_t* count);

/* ---- Queries ---- */

typedef struct rtk_ray {
    rtk_vec2 from, to;
    rtk_body ignore; /* optional */
} rtk_ray;

typedef struct rtk_hit {
    rtk_body body;
    rtk_shape shape;
    rtk_vec2 point, normal;
    float fraction; /* of the way from `from` to `to` */
} rtk_hit;

/* Finds the nearest hit. A ray that starts inside a shape hits it at fraction 0, with a zero normal. */
RTK_API bool rtk_world_cast_ray(rtk_world* world, const rtk_ray* ray, rtk_hit* hit);

#endif
