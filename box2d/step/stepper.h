/* The working memory of a step, and its phases in the order that step.c runs them. */
#pragma once

#include "box2d/step/reuse.h"
#include "box2d/world/joint_axis.h"

typedef struct {
    uint32_t solver_index;
    bool is_pushable;
    const BodyCache* body;
    GlueBody* glue; /* its own, or a stand-in */
    Mass mass; /* as joints may move it */
    Planar start; /* its centre and angle when the step began */
} JointedBody;

typedef struct {
    uint32_t id;
    GlueJoint* glue;
    Joint* record;
    uint32_t slot_a, slot_b;
    float first_angle;
    JointTuning tuning;
} ActiveJoint;

/* A joint that needs our help besides Box2D's. */
typedef struct {
    uint32_t joint; /* among the active ones */
    JointOptions* options;
    JointAxis axis;
} Drive;

typedef struct {
    uint32_t link;
    Contact* contact;
} Review;

typedef struct {
    uint32_t link;
    rtk_event event;
} Hit;

typedef struct {
    BodyCache* body;
    Bounds path;
    float share;
} Bullet;

typedef struct {
    IdSet ids;
    ARRAY(ActiveJoint) active;
    ARRAY(Drive) drives;
    IdList breakable;
    ARRAY(JointedBody) bodies;
    ARRAY(Planar) positions, velocities;
    ARRAY(GlueJoint*) order;
    IdList round_ends; /* in that order */
    ARRAY(GlueBody*) stand_ins;
    uint32_t stand_ins_used;
    bool has_gear;
} JointWork;

/* A sensor and a solid shape that are close, and what was found when they were last looked at. */
typedef struct {
    Overlap overlap;
    Pose sensor_pose, visitor_pose;
    bool is_inside;
} SensorPair;

/* Each list is in the order of the overlaps' table. */
typedef struct {
    ARRAY(SensorPair) watched, found;
    ARRAY(Overlap) active, idle, scratch; /* the first two are those that are watched, and the rest */
    IdSet idle_shapes; /* at least those of the rest */
} Sensing;

/* Sorts constraints into rounds, within which no two share a body. */
typedef struct {
    IdList rounds; /* of each constraint */
    IdList starts; /* of each round */
    IdList batch_ends; /* of each round of contacts that has any */
    IdList taken, levels; /* by body */
} Schedule;

/* What one part of a shared loop found. Whoever shared it out takes all of this again. */
typedef struct {
    ARRAY(Pair) pairs;
    ARRAY(Contact) contacts;
    ARRAY(Review) reviews;
    ARRAY(rtk_event) events;
    ARRAY(Bullet) bullets;
    IdList unfitted, strays;
    uint32_t first_kept, end_kept; /* of the list that it was given a stretch of */
    uint32_t swept_bodies;
    bool has_drowsy_body, has_bullet;
    char apart[64]; /* from the next part's cache line */
} Findings;

/* A page to be visited, and where in a step's list its results begin. */
typedef struct {
    uint32_t page, first;
} Stretch;

struct Stepper {
    const Kernels* kernels;
    const rtk_threads* threads; /* NULL unless this step uses them */
    ARRAY(Findings) findings;
    ARRAY(Stretch) stretches;
    IdList searchers;
    ARRAY(BodyCache*) bodies; /* by solver index; NULL at 0, and for those that fall asleep */
    bool has_drowsy_body, has_bullet;
    ARRAY(Contact) new_contacts;
    IdList nearby, to_wake;
    ARRAY(Link) links; /* one that drops out becomes the idle link, so that places in it hold */
    IdList lanes_of_links;
    ARRAY(Review) reviews;
    ARRAY(Hit) hits;
    ARRAY(rtk_event) events;
    IdList islands;
    ARRAY(Travel) travels; /* by solver index, if there is a bullet */
    ARRAY(Bullet) bullets;
    IdSet strays;
    Reuse reuse;
    Sensing sensing;
    JointWork joints;
    Schedule schedule;
    Solver solver;
    Scratch body_memory, batch_memory, lane_memory, tree_memory;

    /* What empty lanes work on. */
    Link idle_link;
    Contact idle_contact;
    BodyCache idle_body;
    Motion idle_motion;
};

Stepper* stepper_create(const Kernels* kernels, uint32_t frame_count);
void stepper_destroy(Stepper* stepper);

void move_characters(rtk_world* world);

/* effectors.c. The first gives each overlap of an awake shape with an effector: start from NULL, and stop at it. */
const Overlap* next_affected(const rtk_world* world, const Overlap* previous);
void apply_effectors(rtk_world* world);

/* trees.c */
void regroup_trees(rtk_world* world);

/* pairs.c: fills new_contacts, and wakes what they touch. */
void find_new_contacts(rtk_world* world);

/* contacts.c: brings the contacts of awake bodies up to date, and fills links, reviews and events. */
void update_contacts(rtk_world* world);

/* hits.c */
void review_contacts(rtk_world* world);
void report_hits(rtk_world* world);

/* joints.c, joint_passes.c and drives.c */
void find_active_joints(rtk_world* world);
void prepare_joints(rtk_world* world);
void solve_joint_velocities(Stepper* stepper, bool is_first_substep);
void solve_joint_positions(Stepper* stepper);
void store_joints(Stepper* stepper);
void break_joints(rtk_world* world);
void begin_drives(JointWork* work, float seconds, bool is_first_substep);
void solve_drives(JointWork* work, float seconds);

/* sleep.c: takes islands that have come to rest, or were told to, out of the bodies and links. */
void sleep_resting_islands(rtk_world* world);

/* solve.c */
void solve(rtk_world* world);

/* schedule.c */
uint32_t schedule_contacts(Stepper* stepper); /* returns their number */
void schedule_joints(rtk_world* world);

/* advance.c: writes the solver's results to the bodies. */
void advance_bodies(rtk_world* world);
void advance_bullets(rtk_world* world);
void disable_strays(rtk_world* world);

/* bullets.c: cuts their travels short. */
void sweep_bullets(rtk_world* world);

void update_sensors(rtk_world* world);
void sensing_free(Sensing* sensing);
