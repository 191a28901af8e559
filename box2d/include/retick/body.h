/* Rigid bodies. <retick/world.h> says how calls fail. */
#ifndef RETICK_BODY_H
#define RETICK_BODY_H

#include <retick/handles.h>

/* Of any name, key or reason, without its terminator. */
#define RTK_MAX_NAME_BYTES 63

/* What moves a body. */
typedef enum rtk_body_type {
    RTK_STATIC, /* never moves by itself */
    RTK_KINEMATIC, /* moves by its velocity, whatever is in the way */
    RTK_DYNAMIC /* is moved by gravity, forces and contacts */
} rtk_body_type;

/* A body without its shapes. Start from rtk_body_defaults. */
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
    bool bullet; /* it is swept against moving bodies, other bullets too, as well as static ones */
    bool asleep; /* as rtk_body_set_asleep */
    bool disabled; /* it keeps its state, but it does not move, nothing meets it, and its joints are slack */
    bool rewinds; /* a query with an rtk_past finds it, and its shapes, as they were then */
} rtk_body_desc;

/* A dynamic body at rest at the origin. */
RTK_API rtk_body_desc rtk_body_defaults(void);

/* A dynamic body weighs what its shapes weigh. While that is nothing, it weighs 1 kg and contacts cannot turn it. */
RTK_API rtk_body rtk_body_create(rtk_world* world, const rtk_body_desc* desc);

/* Takes its shapes and joints with it, and wakes what it touched. */
RTK_API bool rtk_body_destroy(rtk_world* world, rtk_body body);

/* Never an error. */
RTK_API bool rtk_body_exists(const rtk_world* world, rtk_body body);

/* Visits bodies in id order: start from the null handle, and stop at it. Destroying the current one is allowed. */
RTK_API rtk_body rtk_body_next(const rtk_world* world, rtk_body previous);

/* The first body of that name, or the null handle. Its cost grows with the number of names, so a game keeps the result
 * in its match data, as an RTK_HANDLE. A static variable will not do: clients and recovered matches never run setup. */
RTK_API rtk_body rtk_body_find(const rtk_world* world, const char* name);

/* The body as it is now. The name is "" if it has none, and lasts until the world next changes. */
RTK_API rtk_body_desc rtk_body_describe(rtk_world* world, rtk_body body);

/* Applies what differs from rtk_body_describe, and wakes the body if anything but its name does. With a new type its
 * contacts part and touch again; a body that turns static stops. */
RTK_API bool rtk_body_change(rtk_world* world, rtk_body body, const rtk_body_desc* desc);
RTK_API bool rtk_body_set_type(rtk_world* world, rtk_body body, rtk_body_type type);
RTK_API bool rtk_body_set_enabled(rtk_world* world, rtk_body body, bool enabled);

/* ---- Reading ---- */

/* The position is of its origin, and the velocity of its centre of mass. Spin is in radians a second. */
RTK_API rtk_vec2 rtk_body_position(rtk_world* world, rtk_body body);
RTK_API float rtk_body_angle(rtk_world* world, rtk_body body); /* from -pi to pi */
RTK_API rtk_vec2 rtk_body_velocity(rtk_world* world, rtk_body body);
RTK_API float rtk_body_spin(rtk_world* world, rtk_body body);

/* From the body's frame to the world's, and back. */
RTK_API rtk_vec2 rtk_body_world_point(rtk_world* world, rtk_body body, rtk_vec2 local_point);
RTK_API rtk_vec2 rtk_body_local_point(rtk_world* world, rtk_body body, rtk_vec2 world_point);

/* How fast the part of it that is at this point moves, with its spin. */
RTK_API rtk_vec2 rtk_body_velocity_at(rtk_world* world, rtk_body body, rtk_vec2 world_point);

/* Where a body is. */
typedef struct rtk_body_pose {
    rtk_body body;
    rtk_vec2 position;
    float angle;
} rtk_body_pose;

/* Returns how many bodies there are, or how many are awake, and writes as many as fit, in id order. */
RTK_API uint32_t rtk_world_read_poses(rtk_world* world, bool only_awake, rtk_body_pose* poses, uint32_t capacity);

/* ---- Mass ---- */

/* How hard a body is to move and to turn. */
typedef struct rtk_mass {
    float mass;
    float inertia; /* about the centre; 0 if it cannot turn */
    rtk_vec2 center; /* in the body's frame */
} rtk_mass;

/* Zeros unless it is dynamic. */
RTK_API float rtk_body_mass(rtk_world* world, rtk_body body);
RTK_API rtk_mass rtk_body_mass_data(rtk_world* world, rtk_body body);

/* Holds, whatever its shapes weigh, until it is given NULL or its type or fixed_rotation changes. */
RTK_API bool rtk_body_set_mass_data(rtk_world* world, rtk_body body, const rtk_mass* mass);

/* ---- Moving ---- */

/* Puts it somewhere else at once, and wakes it and what it touched or lands on. A query of the past never
 * finds it on the way between the two places. */
RTK_API bool rtk_body_teleport(rtk_world* world, rtk_body body, rtk_vec2 position, float angle);

/* These wake the body unless the value is zero. A static body ignores them. */
RTK_API bool rtk_body_set_velocity(rtk_world* world, rtk_body body, rtk_vec2 velocity);
RTK_API bool rtk_body_set_spin(rtk_world* world, rtk_body body, float spin);

/* These act on a dynamic body, at its centre of mass or at a world point, and wake it unless the value is zero; other
 * bodies ignore them. Forces and torques add up and last for the next step. */
RTK_API bool rtk_body_apply_force(rtk_world* world, rtk_body body, rtk_vec2 force);
RTK_API bool rtk_body_apply_force_at(rtk_world* world, rtk_body body, rtk_vec2 force, rtk_vec2 point);
RTK_API bool rtk_body_apply_torque(rtk_world* world, rtk_body body, float torque);
RTK_API bool rtk_body_apply_impulse(rtk_world* world, rtk_body body, rtk_vec2 impulse);
RTK_API bool rtk_body_apply_impulse_at(rtk_world* world, rtk_body body, rtk_vec2 impulse, rtk_vec2 point);
RTK_API bool rtk_body_apply_angular_impulse(rtk_world* world, rtk_body body, float impulse);

/* ---- Sleep ---- */

/* A static body never is. */
RTK_API bool rtk_body_is_asleep(rtk_world* world, rtk_body body);

/* False wakes it and all that it fell asleep with. True stops it and its island as the next step starts, in the air
 * too and even with sleeping off: whatever else is done to them before then, a push is lost and a teleport is where
 * they sleep. Only something that runs into them in that step keeps them awake. */
RTK_API bool rtk_body_set_asleep(rtk_world* world, rtk_body body, bool asleep);

/* ---- Contacts ---- */

/* Two solid shapes that touch. The points and the normal are in the world's frame. */
typedef struct rtk_contact {
    rtk_body body_a, body_b;
    rtk_shape shape_a, shape_b;
    rtk_vec2 normal; /* from a to b */
    uint32_t point_count; /* 1 or 2 */
    rtk_vec2 points[2];
    float separation; /* negative for an overlap */
    float force; /* along the normal, at the end of the last step */
    float friction, restitution;
} rtk_contact;

/* Returns how many contacts the last step found it to have, and writes as many as fit, in order of shape ids, with
 * this body as a. Left out are those that the hook vetoed, and those that it has since moved well clear of. */
RTK_API uint32_t rtk_body_contacts(rtk_world* world, rtk_body body, rtk_contact* contacts, uint32_t capacity);

/* What holds it up against gravity, at a slope of up to 50 degrees: the flattest if there are several, or null. */
RTK_API rtk_body rtk_body_ground(rtk_world* world, rtk_body body);
RTK_API bool rtk_body_is_grounded(rtk_world* world, rtk_body body);

#endif
