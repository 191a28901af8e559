#include "box2d/glue/box2d_prelude.h"

#include <retick/world.h>

extern "C" {
#include "box2d/base/memory.h"
#include "box2d/glue/glue.h"
}

/* Box2D gets our settings, our trigonometry, and a timer that reads no clock. */
#define B2_USER_SETTINGS
#define sinf(radians) rotation_from_angle(radians).sine
#define cosf(radians) rotation_from_angle(radians).cosine
#define atan2f(y, x) angle_of(y, x)
#define B2_TIMER_H

namespace rtk_box2d {
struct b2Timer {
    static void Reset()
    {
    }
    static float GetMilliseconds()
    {
        return 0;
    }
};
#include "box2d/glue/box2d_sources.h"
}

using namespace rtk_box2d;

static_assert(SKIN == b2_polygonRadius && LINEAR_SLOP == b2_linearSlop, "C assumes Box2D's tolerances");
static_assert(sizeof(Planar) == sizeof(b2Position) && sizeof(Planar) == sizeof(b2Velocity), "C fills Box2D's arrays");
static_assert(MANIFOLD_FACE_A == +b2Manifold::e_faceA && MANIFOLD_FACE_B == +b2Manifold::e_faceB, "types are cast");

struct GlueWorld {
    b2World world { b2Vec2_zero };
    b2DynamicTree statics;
};

namespace {

b2Vec2 to_b2(rtk_vec2 v)
{
    return { v.x, v.y };
}

rtk_vec2 from_b2(b2Vec2 v)
{
    return { v.x, v.y };
}

b2AABB to_b2(Bounds bounds)
{
    return { to_b2(bounds.lower), to_b2(bounds.upper) };
}

b2Transform to_b2(Pose pose)
{
    b2Transform transform;
    transform.p = to_b2(pose.position);
    transform.q.s = pose.rotation.sine;
    transform.q.c = pose.rotation.cosine;
    return transform;
}

b2Body* to_b2(GlueBody* body)
{
    return reinterpret_cast<b2Body*>(body);
}

const b2Shape* to_b2(const GlueShape* shape)
{
    return reinterpret_cast<const b2Fixture*>(shape)->GetShape();
}

b2DynamicTree& tree_of(const GlueWorld* world, Tree tree)
{
    auto* owner = const_cast<GlueWorld*>(world);
    return tree == STATIC_TREE ? owner->statics : owner->world.m_contactManager.m_broadPhase.m_tree;
}

const b2PolygonShape* as_polygon(const b2Shape* shape)
{
    return static_cast<const b2PolygonShape*>(shape);
}

const b2CircleShape* as_circle(const b2Shape* shape)
{
    return static_cast<const b2CircleShape*>(shape);
}

b2CircleShape with_skin(const b2Shape* shape)
{
    b2CircleShape circle = *as_circle(shape);
    circle.m_radius += SKIN;
    return circle;
}

constexpr Pose IDENTITY = { { 0, 0 }, { 0, 1 } };

/* b2PolygonShape::Set would reorder the corners, which are already a checked hull. */
struct ShapeHolder {
    b2CircleShape circle;
    b2PolygonShape polygon;

    const b2Shape* set(Outline outline)
    {
        if (outline.count == 1) {
            circle.m_p = to_b2(outline.points[0]);
            circle.m_radius = outline.radius;
            return &circle;
        }
        polygon.m_count = static_cast<int32>(outline.count);
        for (uint32_t i = 0; i < outline.count; i++) {
            polygon.m_vertices[i] = to_b2(outline.points[i]);
            polygon.m_normals[i] =
                to_b2(vec_unit(vec_left(vec_sub(outline.points[i], outline.points[(i + 1) % outline.count]))));
        }
        return &polygon;
    }
};

template <typename Visitor> struct TreeCallback {
    const b2DynamicTree& tree;
    Visitor* visit;
    void* context;

    uint32_t shape_of(int32 proxy) const
    {
        return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(tree.GetUserData(proxy)));
    }
    bool QueryCallback(int32 proxy)
    {
        visit(context, shape_of(proxy));
        return true;
    }
    float RayCastCallback(const b2RayCastInput& /*ray*/, int32 proxy)
    {
        return visit(context, shape_of(proxy));
    }
};

}

GlueWorld* glue_world_create()
{
    return new (memory_allocate(sizeof(GlueWorld))) GlueWorld;
}

void glue_world_destroy(GlueWorld* world)
{
    world->~GlueWorld();
    memory_free(world);
}

/* Disabled, so that Box2D makes no proxies and no contacts of its own. */
GlueBody* glue_body_create(GlueWorld* world)
{
    b2BodyDef def;
    def.enabled = false;
    return reinterpret_cast<GlueBody*>(world->world.CreateBody(&def));
}

void glue_body_destroy(GlueWorld* world, GlueBody* body)
{
    world->world.DestroyBody(to_b2(body));
}

GlueShape* glue_shape_create(GlueBody* body, Outline outline)
{
    ShapeHolder holder;
    return reinterpret_cast<GlueShape*>(to_b2(body)->CreateFixture(holder.set(outline), 0));
}

void glue_shape_destroy(GlueShape* shape)
{
    auto* fixture = reinterpret_cast<b2Fixture*>(shape);
    fixture->GetBody()->DestroyFixture(fixture);
}

const rtk_vec2* glue_shape_points(const GlueShape* shape)
{
    const b2Shape* it = to_b2(shape);
    return reinterpret_cast<const rtk_vec2*>(
        it->m_type == b2Shape::e_circle ? &as_circle(it)->m_p : as_polygon(it)->m_vertices);
}

const rtk_vec2* glue_shape_normals(const GlueShape* polygon)
{
    return reinterpret_cast<const rtk_vec2*>(as_polygon(to_b2(polygon))->m_normals);
}

AreaMoments glue_moments(Outline outline)
{
    ShapeHolder holder;
    b2MassData mass;
    holder.set(outline)->ComputeMass(&mass, 1);
    return { mass.mass, from_b2(mass.center), mass.I };
}

__attribute__((flatten)) void glue_collide(
    const GlueShape* a, const GlueShape* b, const Pose* b_within_a, Manifold* manifold)
{
    const b2Shape *first = to_b2(a), *second = to_b2(b);
    const b2Transform origin = to_b2(IDENTITY), relative = to_b2(*b_within_a);
    b2Manifold found = {};
    if (second->m_type == b2Shape::e_polygon) {
        b2CollidePolygons(&found, as_polygon(first), origin, as_polygon(second), relative);
    } else if (first->m_type == b2Shape::e_polygon) {
        const b2CircleShape circle = with_skin(second);
        b2CollidePolygonAndCircle(&found, as_polygon(first), origin, &circle, relative);
    } else {
        const b2CircleShape circles[] = { with_skin(first), with_skin(second) };
        b2CollideCircles(&found, &circles[0], origin, &circles[1], relative);
    }
    *manifold = { static_cast<ManifoldType>(found.type), static_cast<uint32_t>(found.pointCount),
        from_b2(found.localNormal), from_b2(found.localPoint),
        { from_b2(found.points[0].localPoint), from_b2(found.points[1].localPoint) } };
}

bool glue_contains(const GlueShape* shape, rtk_vec2 point)
{
    return to_b2(shape)->TestPoint(to_b2(IDENTITY), to_b2(point));
}

bool glue_cast_ray(const GlueShape* shape, rtk_vec2 from, rtk_vec2 to, float* fraction, rtk_vec2* normal)
{
    b2RayCastOutput output;
    if (!to_b2(shape)->RayCast(&output, { to_b2(from), to_b2(to), 1 }, to_b2(IDENTITY), 0))
        return false;
    *fraction = output.fraction;
    *normal = from_b2(output.normal);
    return true;
}

float glue_time_of_impact(Outline fixed, Outline moving, rtk_vec2 translation, float turn, float gap)
{
    b2TOIInput input;
    /* Box2D aims three slops inside the sum of the radii. */
    input.proxyA.Set(
        reinterpret_cast<const b2Vec2*>(fixed.points), static_cast<int32>(fixed.count), gap + 3 * b2_linearSlop);
    input.proxyB.Set(reinterpret_cast<const b2Vec2*>(moving.points), static_cast<int32>(moving.count), 0);
    input.sweepA = { b2Vec2_zero, b2Vec2_zero, b2Vec2_zero, 0, 0, 0 };
    input.sweepB = { b2Vec2_zero, b2Vec2_zero, to_b2(translation), 0, turn, 0 };
    input.tMax = 1;
    b2TOIOutput output;
    b2TimeOfImpact(&output, &input);
    return output.t;
}

/* Box2D's CreateProxy and MoveProxy would pad the bounds again. */
int32_t glue_proxy_create(GlueWorld* world, Tree tree, Bounds bounds, uint32_t shape)
{
    b2DynamicTree& nodes = tree_of(world, tree);
    const int32 proxy = nodes.AllocateNode();
    nodes.m_nodes[proxy].aabb = to_b2(bounds);
    nodes.m_nodes[proxy].userData =
        reinterpret_cast<void*>(static_cast<uintptr_t>(shape)); // NOLINT(performance-no-int-to-ptr)
    nodes.InsertLeaf(proxy);
    return proxy;
}

void glue_proxy_move(GlueWorld* world, Tree tree, int32_t proxy, Bounds bounds)
{
    b2DynamicTree& nodes = tree_of(world, tree);
    nodes.RemoveLeaf(proxy);
    nodes.m_nodes[proxy].aabb = to_b2(bounds);
    nodes.InsertLeaf(proxy);
}

void glue_proxy_destroy(GlueWorld* world, Tree tree, int32_t proxy)
{
    tree_of(world, tree).DestroyProxy(proxy);
}

void glue_query(const GlueWorld* world, Tree tree, Bounds bounds, ShapeVisitor* visit, void* context)
{
    TreeCallback<ShapeVisitor> callback = { tree_of(world, tree), visit, context };
    callback.tree.Query(&callback, to_b2(bounds));
}

void glue_query_ray(
    const GlueWorld* world, Tree tree, rtk_vec2 from, rtk_vec2 to, float fraction, RayVisitor* visit, void* context)
{
    TreeCallback<RayVisitor> callback = { tree_of(world, tree), visit, context };
    callback.tree.RayCast(&callback, { to_b2(from), to_b2(to), fraction });
}

GlueJoint* glue_joint_create(GlueWorld* world, GlueBody* a, GlueBody* b)
{
    b2RevoluteJointDef def;
    def.bodyA = to_b2(a);
    def.bodyB = to_b2(b);
    return reinterpret_cast<GlueJoint*>(world->world.CreateJoint(&def));
}

void glue_joint_destroy(GlueWorld* world, GlueJoint* joint)
{
    world->world.DestroyJoint(reinterpret_cast<b2Joint*>(joint));
}

void glue_body_enter_solver(GlueBody* body, uint32_t index, Mass mass)
{
    to_b2(body)->m_islandIndex = static_cast<int32>(index);
    to_b2(body)->m_sweep.localCenter = to_b2(mass.center);
    to_b2(body)->m_invMass = mass.inverse_mass;
    to_b2(body)->m_invI = mass.inverse_inertia;
}

void glue_joint_load(GlueJoint* joint, const Joint* record, float reference_angle)
{
    auto* hinge = reinterpret_cast<b2RevoluteJoint*>(joint);
    hinge->m_localAnchorA = to_b2(record->anchor_a);
    hinge->m_localAnchorB = to_b2(record->anchor_b);
    hinge->m_referenceAngle = reference_angle;
    hinge->m_enableLimit = record->limit;
    hinge->m_lowerAngle = record->lower;
    hinge->m_upperAngle = record->upper;
    hinge->m_enableMotor = record->max_motor_torque > 0;
    hinge->m_motorSpeed = record->motor_speed;
    hinge->m_maxMotorTorque = record->max_motor_torque;
    hinge->m_impulse = to_b2(record->impulse);
    hinge->m_motorImpulse = record->motor_impulse;
    hinge->m_lowerImpulse = record->lower_impulse;
    hinge->m_upperImpulse = record->upper_impulse;
}

void glue_joint_store(const GlueJoint* joint, Joint* record)
{
    const auto* hinge = reinterpret_cast<const b2RevoluteJoint*>(joint);
    record->impulse = from_b2(hinge->m_impulse);
    record->motor_impulse = hinge->m_motorImpulse;
    record->lower_impulse = hinge->m_lowerImpulse;
    record->upper_impulse = hinge->m_upperImpulse;
}

void glue_joints_solve(
    GlueJoint* const* joints, uint32_t count, JointPass pass, float seconds, Planar* positions, Planar* velocities)
{
    const b2SolverData data = { { seconds, 1 / seconds, 1, 1, 1, true }, reinterpret_cast<b2Position*>(positions),
        reinterpret_cast<b2Velocity*>(velocities) };
    for (uint32_t i = 0; i < count; i++) {
        auto* joint = reinterpret_cast<b2Joint*>(joints[i]);
        if (pass == JOINTS_BEGIN)
            joint->InitVelocityConstraints(data);
        else if (pass == JOINTS_VELOCITY)
            joint->SolveVelocityConstraints(data);
        else
            joint->SolvePositionConstraints(data);
    }
}
