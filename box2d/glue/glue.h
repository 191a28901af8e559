/* Box2D, as C sees it. Each call is a thin wrapper; what to call and when is decided in C. */
#pragma once

#include "box2d/world/records.h"

typedef struct GlueWorld GlueWorld; /* a b2World, and trees for static shapes and sensors */
typedef struct GlueBody GlueBody; /* b2Body */
typedef struct GlueShape GlueShape; /* b2Fixture */
typedef struct GlueJoint GlueJoint; /* b2Joint */

/* Box2D's polygon skin, which is our speculative margin. */
#define SKIN 0.01f
#define LINEAR_SLOP 0.005f

/* All that is within a radius of a point, a segment, or a convex polygon counter-clockwise. */
typedef struct {
    const rtk_vec2* points;
    uint32_t count;
    float radius;
} Outline;

GlueWorld* glue_world_create(void);
void glue_world_destroy(GlueWorld* world);

GlueBody* glue_body_create(GlueWorld* world);
void glue_body_destroy(GlueWorld* world, GlueBody* body);

/* ---- Shapes ---- */

/* A link's outline is followed by its neighbours' points, here and in glue_shape_points. */
GlueShape* glue_shape_create(GlueBody* body, Outline outline, bool is_link);
void glue_shape_destroy(GlueShape* shape);
const rtk_vec2* glue_shape_points(const GlueShape* shape);
const rtk_vec2* glue_shape_normals(const GlueShape* polygon);

/* Of a circle or a sharp polygon at a density of one, with the inertia about the origin. */
typedef struct {
    float area;
    rtk_vec2 centroid;
    float inertia;
} AreaMoments;

AreaMoments glue_moments(Outline outline);

typedef enum { MANIFOLD_CIRCLES, MANIFOLD_FACE_A, MANIFOLD_FACE_B } ManifoldType;

/* As b2Manifold: a point and normal on the shape that has the face, and points on the other, each in its own frame. */
typedef struct {
    ManifoldType type;
    uint32_t count;
    rtk_vec2 normal, face_point, points[2];
} Manifold;

/* A link is `a`, and a circle `b`. Box2D takes a polygon's radius for a skin, so its corners stay sharp. */
void glue_collide(const GlueShape* a, const GlueShape* b, const Pose* b_within_a, Manifold* manifold);

/* Between two outlines without their radii, in a's frame. */
typedef struct {
    rtk_vec2 on_a, on_b;
    float distance;
} Closest;

Closest glue_closest(Outline a, Outline b, Pose b_within_a);

/* For a circle or a sharp polygon, and in its frame. A ray that starts inside hits, and writes no result. */
bool glue_cast_ray(Outline outline, rtk_vec2 from, rtk_vec2 to, float* fraction, rtk_vec2* normal);

/* Points about a pivot that moves and turns evenly. */
typedef struct {
    Outline outline;
    rtk_vec2 pivot, translation;
    float turn;
} Swept;

/* The fraction of the motion at which the two come within `gap`: 0 if they start so, and 1 if they never do. Radii
 * are ignored, and the gap is at least LINEAR_SLOP. */
float glue_time_of_impact(const Swept* a, const Swept* b, float gap);

/* ---- The broad phase ---- */

typedef enum { STATIC_TREE, MOVING_TREE, SENSOR_TREE } Tree;

int32_t glue_proxy_create(GlueWorld* world, Tree tree, Bounds bounds, uint32_t shape);
void glue_proxy_move(GlueWorld* world, Tree tree, int32_t proxy, Bounds bounds);
void glue_proxy_destroy(GlueWorld* world, Tree tree, int32_t proxy);

typedef void ShapeVisitor(void* context, uint32_t shape);
void glue_query(const GlueWorld* world, Tree tree, Bounds bounds, ShapeVisitor* visit, void* context);

/* Laid out as b2TreeNode. */
typedef struct {
    Bounds bounds;
    uintptr_t shape;
    int32_t parent, children[2];
    int32_t height; /* 0 for a proxy, and -1 for a node that is free */
    bool unused;
} TreeNode;

/* They last until the tree next changes. */
typedef struct {
    TreeNode* nodes;
    uint32_t node_count; /* that are not free */
    int32_t *root, *insertions;
} TreeParts;

TreeParts glue_tree_parts(GlueWorld* world, Tree tree);

/* ---- Joints ---- */

GlueJoint* glue_joint_create(GlueWorld* world, rtk_joint_type type, GlueBody* a, GlueBody* b);
void glue_joint_destroy(GlueWorld* world, GlueJoint* joint);

/* Laid out as b2Position and b2Velocity. */
typedef struct {
    rtk_vec2 linear;
    float angular;
} Planar;

/* Tells a body's joints its mass, and its place in the arrays of glue_joints_solve. */
void glue_body_enter_solver(GlueBody* body, uint32_t index, Mass mass);

/* For the solver, which may see other bodies in place of its own. */
void glue_joint_attach(GlueJoint* joint, GlueBody* a, GlueBody* b);

/* What Box2D needs besides the records. */
typedef struct {
    float reference_angle; /* in place of the record's, so that it can carry whole turns */
    float stiffness, damping;
} JointTuning;

void glue_joint_load(GlueJoint* joint, const Joint* record, const JointOptions* options, const JointTuning* tuning);

/* One of a gear's two sides, from the hinge or slider whose body a is `base`. */
void glue_gear_load(
    GlueJoint* gear, bool is_second, GlueBody* base, const Joint* record, rtk_vec2 axis, float reference_angle);

/* After JOINTS_BEGIN, makes a motor joint seek a velocity and not an offset. */
void glue_motor_aim(GlueJoint* motor, Planar velocity, float seconds);

void glue_joint_store(const GlueJoint* joint, Joint* record);

typedef enum { JOINTS_BEGIN, JOINTS_VELOCITY, JOINTS_POSITION } JointPass;

void glue_joints_solve(
    GlueJoint* const* joints, uint32_t count, JointPass pass, float seconds, Planar* positions, Planar* velocities);
