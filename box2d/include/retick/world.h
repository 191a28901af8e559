/* A 2D physics world that can be saved, hashed and rolled back. Units are metres, kilograms, seconds and radians;
 * y is up and angles turn counter-clockwise. Including this brings in all of the physics.
 *
 * A call that cannot be done changes nothing, returns false, zero or a null handle, and leaves its reason in
 * rtk_world_error. A world belongs to one thread at a time.
 *
 * Most things have a description, which starts from a constructor. `describe` reads it back, and `change` applies an
 * edited one, at any tick. */
#ifndef RETICK_WORLD_H
#define RETICK_WORLD_H

#include <retick/body.h>
#include <retick/character.h>
#include <retick/joint.h>
#include <retick/level.h>
#include <retick/maths.h>
#include <retick/query.h>
#include <retick/shape.h>

/* Steps a second. */
#define RTK_MIN_TICK_RATE 15
#define RTK_MAX_TICK_RATE 240

/* A world's settings. Start from rtk_world_defaults. */
typedef struct rtk_world_desc {
    rtk_vec2 gravity; /* (0, -10) */
    uint32_t tick_rate; /* 60 steps a second; it cannot change */
    uint32_t substeps; /* 4, up to 64 */
    bool sleeping; /* true: bodies at rest fall asleep and cost nothing */
    uint32_t history_ticks; /* 64: how far back rtk_world_restore reaches, up to 4,096; it cannot change */
    uint32_t rewind_ticks; /* 30: how far back a query reaches, up to 1,024, or 0 for not at all; it cannot change */
    float contact_stiffness; /* 30 Hz, but never more than an eighth of the sub-step rate */
    float contact_damping; /* 10; under 1, contacts spring */
    float contact_speed; /* 3: the fastest that an overlap is pushed apart */
    float bounce_speed; /* 1: shapes that meet slower do not bounce */
    float hit_speed; /* 1: shapes that meet slower raise no hit event */
    float max_speed; /* 400, up to 4,000 */
    rtk_vec2 lower_bound, upper_bound; /* 100 km each way: a body that moves outside is disabled, with an event */
} rtk_world_desc;

/* A description with the defaults above. */
RTK_API rtk_world_desc rtk_world_defaults(void);

/* An empty world at tick 0, for physics with no match. A NULL description is the defaults. NULL if it is bad. */
RTK_API rtk_world* rtk_world_create(const rtk_world_desc* desc, rtk_error* error);

/* Frees all that is in it. It does nothing to NULL, and refuses a match's world. */
RTK_API void rtk_world_destroy(rtk_world* world);

/* Why the last failed call failed. Never NULL. */
RTK_API const rtk_error* rtk_world_error(const rtk_world* world);

/* Advances by one tick. A match steps, saves, restores and loads its own world, and refuses those calls from a game. */
RTK_API bool rtk_world_step(rtk_world* world);

/* How many steps have been taken. */
RTK_API uint32_t rtk_world_tick(const rtk_world* world);

/* The settings as they are now. */
RTK_API rtk_world_desc rtk_world_describe(const rtk_world* world);

/* A new gravity, or turning sleep off, wakes every body. */
RTK_API bool rtk_world_change(rtk_world* world, const rtk_world_desc* desc);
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

/* ---- Events ---- */

/* Handles say what it was even if that has been destroyed. */
typedef enum rtk_event_kind {
    RTK_TOUCH = 1, /* two solid shapes met, or are about to; it has a point and normal */
    RTK_PART, /* they moved apart, or one was destroyed, disabled or changed */
    RTK_HIT, /* they met faster than the world's hit_speed; it has a point, normal, speed and impulse */
    RTK_JOINT_BROKE, /* it has the joint, which is gone, and its bodies */
    RTK_OUT_OF_BOUNDS, /* body_a left the world's bounds at `point`, and is now disabled */
    RTK_SENSOR_ENTER, /* a is the sensor, and b the visitor */
    RTK_SENSOR_LEAVE
} rtk_event_kind;

/* Something that happened in a step. Its kind says which members count. */
typedef struct rtk_event {
    rtk_event_kind kind;
    rtk_body body_a, body_b;
    rtk_shape shape_a, shape_b;
    rtk_joint joint;
    rtk_vec2 point, normal; /* the normal points from a to b */
    float speed; /* at which they closed */
    float impulse; /* that parted them in this step */
} rtk_event;

/* The last step's events: touches and parts, then hits, broken joints, bodies out of bounds, and sensors, each in
 * order of id. They are part of the snapshot, and the array lasts until the next step, restore or load. */
RTK_API const rtk_event* rtk_world_events(const rtk_world* world, uint32_t* count);

/* ---- The contact hook ---- */

/* Called in each step for each contact of an awake shape that has `calls_hook`, in order of id, before it is solved.
 * It may change the contact's friction and restitution for this step, and returns whether the contact acts at all.
 * It may read the world but not change it, and must depend on nothing else. */
typedef bool rtk_contact_hook(void* context, rtk_world* world, rtk_contact* contact);

/* The hook is code, not state, so give it to every world that loads the snapshot. A game sets rtk_game.contact. */
RTK_API bool rtk_world_set_contact_hook(rtk_world* world, rtk_contact_hook* hook, void* context);

/* ---- Threads ---- */

/* For one world. */
#define RTK_MAX_THREADS 16

/* One part of a job. It never waits for another part, and never calls a hook other than the allocator. */
typedef void rtk_task(void* job, uint32_t part);

/* Your job system, lent to a world. */
typedef struct rtk_threads {
    uint32_t count; /* of threads that can work at once, with the caller's */
    /* Calls task(job, part) once for each part below `parts`, in any order and on any threads, and returns when all
     * are done. A step calls it about a hundred times, so its threads should spin a little before they sleep. */
    void (*run)(void* context, rtk_task* task, void* job, uint32_t parts);
    void* context;
} rtk_threads;

/* Steps and saves use them while 1,000 bodies or more are awake. No result depends on them. NULL takes them away. */
RTK_API bool rtk_world_set_threads(rtk_world* world, const rtk_threads* threads);

/* ---- Looking inside ---- */

/* What a world holds, and what its last step cost. */
typedef struct rtk_profile {
    /* Of the last step, in the clock's unit; zero without a clock. */
    uint64_t characters, broad_phase, contacts, sleep, solve, move, sensors, total;
    uint32_t bodies, shapes, joints; /* that exist */
    uint32_t awake_bodies, solved_contacts, solved_joints, swept_bodies; /* in the last step */
    uint32_t reused_bodies; /* of those awake: taken from before a restore, where nothing had changed for them */
} rtk_profile;

/* retick reads no clock of its own. NULL stops the timing. */
RTK_API void rtk_world_set_clock(rtk_world* world, uint64_t (*now)(void));
RTK_API rtk_profile rtk_world_profile(const rtk_world* world);

/* What is being drawn, for a pen to choose a colour by. */
typedef enum rtk_ink {
    RTK_INK_STATIC,
    RTK_INK_KINEMATIC,
    RTK_INK_AWAKE,
    RTK_INK_ASLEEP,
    RTK_INK_SENSOR,
    RTK_INK_DISABLED,
    RTK_INK_JOINT,
    RTK_INK_CONTACT,
    RTK_INK_VELOCITY
} rtk_ink;

/* Your drawing functions, for rtk_world_draw. */
typedef struct rtk_pen {
    void* context;
    /* All that is within `radius` of the convex figure of these world points: one for a circle, two for a capsule or a
     * segment, more for a polygon. */
    void (*shape)(void* context, const rtk_vec2* points, uint32_t count, float radius, rtk_ink ink, rtk_shape shape);
    /* Joints, contact normals and a tenth of a second of each velocity. Either function may be NULL. */
    void (*line)(void* context, rtk_vec2 from, rtk_vec2 to, rtk_ink ink);
} rtk_pen;

/* The pen may read the world but not change it. */
RTK_API bool rtk_world_draw(rtk_world* world, const rtk_pen* pen);

#endif
