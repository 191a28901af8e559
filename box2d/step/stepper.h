/* The working memory of a step, and its phases in the order that step.c runs them. */
#pragma once

#include "box2d/step/solver.h"
#include "box2d/world/world.h"

typedef struct {
    uint32_t solver_index;
    const BodyCache* body;
    Planar start; /* its centre and angle when the step began */
} JointedBody;

typedef struct {
    uint32_t id;
    GlueJoint* glue;
    Joint* record;
    uint32_t slot_a, slot_b;
    float first_angle;
} ActiveJoint;

typedef struct {
    IdSet ids;
    ARRAY(ActiveJoint) active;
    ARRAY(JointedBody) bodies;
    ARRAY(Planar) positions, velocities;
    ARRAY(GlueJoint*) order;
} JointWork;

/* Sorts constraints into rounds, within which no two share a body. */
typedef struct {
    IdList rounds; /* of each constraint */
    IdList starts; /* of each round */
    IdList taken, levels; /* by body */
} Schedule;

struct Stepper {
    const Kernels* kernels;
    ARRAY(BodyCache*) bodies; /* by solver index; NULL at 0, and for those that fall asleep */
    bool has_drowsy_body;
    ARRAY(Contact) new_contacts;
    IdList to_wake;
    ARRAY(Link) links;
    ARRAY(rtk_event) events;
    IdList islands;
    IdList bullets;
    JointWork joints;
    Schedule schedule;
    Solver solver;
    Scratch body_memory, batch_memory, lane_memory;

    /* What empty lanes work on. */
    Link idle_link;
    Contact idle_contact;
    BodyCache idle_body;
    Motion idle_motion;
};

Stepper* stepper_create(const Kernels* kernels);
void stepper_destroy(Stepper* stepper);

/* pairs.c: fills new_contacts, and wakes what they touch. */
void find_new_contacts(rtk_world* world);

/* contacts.c: brings the contacts of awake bodies up to date, and fills links and the world's events. */
void update_contacts(rtk_world* world);

/* joints.c */
void find_active_joints(rtk_world* world);
void prepare_joints(rtk_world* world);
void solve_joint_velocities(Stepper* stepper);
void solve_joint_positions(Stepper* stepper);
void store_joints(Stepper* stepper);

/* sleep.c: takes islands that have come to rest out of the bodies and links. */
void sleep_resting_islands(rtk_world* world);

/* schedule.c */
void schedule_contacts(Stepper* stepper);
void schedule_joints(rtk_world* world);

/* advance.c: writes the solver's results to the bodies. */
void advance_bodies(rtk_world* world);

/* sweep.c: the share of a motion that a body can make from `start` before it would pass into something. */
float sweep_body(rtk_world* world, const BodyCache* body, Pose start, rtk_vec2 translation, float turn);
