/* What is derived from the records: Box2D's objects, the trees, and who is awake. None of it may affect a result.
 *
 * Whoever changes a record, be it the API, a restore or a server's delta, then calls the matching `sync`, which
 * compares the record with what the cache was built from. Bodies come before the shapes and joints on them. */
#pragma once

#include "box2d/base/memory.h"
#include "box2d/glue/glue.h"

/* The poses for which a body's proxies are large enough. */
typedef struct {
    Bounds positions;
    Rotation rotation;
    float rotation_gap_squared;
} Guard;

typedef struct {
    Motion* motion;
    Body built;
    uint32_t id;
    uint32_t solver_index; /* 0 unless it is awake */
    bool is_awake;
    Guard guard;
    /* From the centre of mass: to the furthest corner, which is 0 for a plain ball, and to the furthest surface. */
    float swing, extent;
    float thinnest; /* the least inner radius of its shapes */
    IdList shapes, joints; /* in rising order */
    uint32_t joint_slot; /* its place among this step's jointed bodies */
    GlueBody* glue;
} BodyCache;

typedef struct {
    BodyCache* body; /* NULL unless the shape is live */
    const Motion* motion;
    float swing; /* from the body's origin to the furthest point */
    float precedence; /* the higher of a pair's is the frame of their manifold */
    float drift_limit_squared; /* how far a manifold of it may be carried */
    float friction_root;
    float inner_radius; /* a segment, which has none, gets a nominal one */
    uint32_t point_count; /* of its outline */
    Shape built;
    GlueShape* glue;
    const rtk_vec2 *points, *normals; /* the second for a polygon or capsule only */
    rtk_vec2 centroid;
    Bounds fat;
    int32_t proxy;
    bool has_proxy;
    Tree tree;
} ShapeCache;

typedef struct {
    BodyCache *a, *b;
    uint8_t type;
    bool collide;
    GlueJoint* glue;
} JointCache;

/* Returns whether the body is gone, in which case release_body follows once its shapes and joints are synced. */
bool sync_body(rtk_world* world, uint32_t id);
void release_body(rtk_world* world, uint32_t id);
void sync_motion(rtk_world* world, BodyCache* body);
void sync_shape(rtk_world* world, uint32_t id);
void sync_shape_options(rtk_world* world, uint32_t id);
void sync_joint(rtk_world* world, uint32_t id);
void sync_property(rtk_world* world, uint32_t id);

void caches_free(rtk_world* world);

static inline Outline outline_of(const ShapeCache* shape)
{
    return (Outline) { shape->points, shape->point_count, shape->built.radius };
}

static inline Outline outline_from(const Shape* record, const rtk_vec2* points)
{
    return (Outline) { points, record->kind == RTK_CHAIN_LINK ? 2U : record->point_count, record->radius };
}

static inline bool is_flat(const ShapeCache* shape)
{
    return shape->built.kind >= RTK_SEGMENT;
}

static inline bool is_solid(const ShapeCache* shape)
{
    return !shape->built.sensor && !shape->built.disabled && !shape->body->built.disabled;
}

/* By their layers and kinds. */
static inline bool shapes_can_meet(const ShapeCache* a, const ShapeCache* b)
{
    return (a->built.mask >> b->built.layer & b->built.mask >> a->built.layer & 1) && !(is_flat(a) && is_flat(b));
}

/* A link's solid side, in its body's frame. */
static inline rtk_vec2 link_normal(const ShapeCache* link)
{
    return vec_unit(vec_left(vec_sub(link->points[0], link->points[1])));
}

static inline bool is_in_front_of_link(const ShapeCache* link, rtk_vec2 local_point)
{
    return vec_dot(vec_sub(local_point, link->points[0]), link_normal(link)) > 0;
}

/* Of a point that is given in the body's frame. */
static inline rtk_vec2 velocity_at(const BodyCache* body, rtk_vec2 local)
{
    const Motion* motion = body->motion;
    return vec_add_scaled(motion->velocity,
        vec_left(rotate(motion->pose.rotation, vec_sub(local, body->built.mass.center))), motion->spin);
}

static inline bool guard_allows(const Guard* guard, Pose pose)
{
    return bounds_contain(guard->positions, pose.position)
        && rotation_gap_squared(guard->rotation, pose.rotation) <= guard->rotation_gap_squared;
}
