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
static_assert(sizeof(TreeNode) == sizeof(b2TreeNode) && offsetof(TreeNode, height) == offsetof(b2TreeNode, height),
    "C regroups the trees");
static_assert(MANIFOLD_FACE_A == +b2Manifold::e_faceA && MANIFOLD_FACE_B == +b2Manifold::e_faceB, "types are cast");

struct GlueWorld {
    b2World world { b2Vec2_zero };
    b2DynamicTree statics, sensors;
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
    return tree == MOVING_TREE ? owner->world.m_contactManager.m_broadPhase.m_tree
        : tree == STATIC_TREE  ? owner->statics
                               : owner->sensors;
}

const b2PolygonShape* as_polygon(const b2Shape* shape)
{
    return static_cast<const b2PolygonShape*>(shape);
}

const b2CircleShape* as_circle(const b2Shape* shape)
{
    return static_cast<const b2CircleShape*>(shape);
}

const b2EdgeShape* as_edge(const b2Shape* shape)
{
    return static_cast<const b2EdgeShape*>(shape);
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
    b2EdgeShape edge;

    const b2Shape* set(Outline outline, bool is_link = false)
    {
        if (is_link) {
            edge.SetOneSided(
                to_b2(outline.points[2]), to_b2(outline.points[0]), to_b2(outline.points[1]), to_b2(outline.points[3]));
            return &edge;
        }
        if (outline.count == 1) {
            circle.m_p = to_b2(outline.points[0]);
            circle.m_radius = outline.radius;
            return &circle;
        }
        polygon.m_count = static_cast<int32>(outline.count);
        polygon.m_radius = outline.radius + SKIN;
        for (uint32_t i = 0; i < outline.count; i++) {
            polygon.m_vertices[i] = to_b2(outline.points[i]);
            polygon.m_centroid += 1 / static_cast<float>(outline.count) * polygon.m_vertices[i];
            polygon.m_normals[i] =
                to_b2(vec_unit(vec_left(vec_sub(outline.points[i], outline.points[(i + 1) % outline.count]))));
        }
        return &polygon;
    }
};

/* Out of line, to keep the common pairs' path short. */
__attribute__((noinline)) void collide_edge(
    b2Manifold* found, const b2Shape* first, const b2Shape* second, const b2Transform& relative)
{
    b2EdgeShape edge;
    if (first->m_type == b2Shape::e_edge)
        edge = *as_edge(first);
    else
        edge.SetTwoSided(as_polygon(first)->m_vertices[0], as_polygon(first)->m_vertices[1]);
    edge.m_radius = first->m_radius;
    if (second->m_type == b2Shape::e_polygon) {
        b2CollideEdgeAndPolygon(found, &edge, to_b2(IDENTITY), as_polygon(second), relative);
    } else {
        const b2CircleShape circle = with_skin(second);
        b2CollideEdgeAndCircle(found, &edge, to_b2(IDENTITY), &circle, relative);
    }
}

b2DistanceProxy proxy_of(Outline outline, float radius)
{
    b2DistanceProxy proxy;
    proxy.Set(reinterpret_cast<const b2Vec2*>(outline.points), static_cast<int32>(outline.count), radius);
    return proxy;
}

b2Sweep to_b2(const Swept* swept)
{
    return { b2Vec2_zero, to_b2(swept->pivot), to_b2(vec_add(swept->pivot, swept->translation)), 0, swept->turn, 0 };
}

struct TreeCallback {
    const b2DynamicTree& tree;
    ShapeVisitor* visit;
    void* context;

    bool QueryCallback(int32 proxy) const
    {
        visit(context, static_cast<uint32_t>(reinterpret_cast<uintptr_t>(tree.GetUserData(proxy))));
        return true;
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

GlueShape* glue_shape_create(GlueBody* body, Outline outline, bool is_link)
{
    ShapeHolder holder;
    return reinterpret_cast<GlueShape*>(to_b2(body)->CreateFixture(holder.set(outline, is_link), 0));
}

void glue_shape_destroy(GlueShape* shape)
{
    auto* fixture = reinterpret_cast<b2Fixture*>(shape);
    fixture->GetBody()->DestroyFixture(fixture);
}

const rtk_vec2* glue_shape_points(const GlueShape* shape)
{
    const b2Shape* it = to_b2(shape);
    if (it->m_type == b2Shape::e_edge)
        return reinterpret_cast<const rtk_vec2*>(&as_edge(it)->m_vertex1);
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
    const bool is_circle_on_stick =
        second->m_type == b2Shape::e_circle && first->m_type == b2Shape::e_polygon && as_polygon(first)->m_count == 2;
    if (first->m_type == b2Shape::e_edge || is_circle_on_stick) {
        collide_edge(&found, first, second, relative);
    } else if (second->m_type == b2Shape::e_polygon) {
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

bool glue_cast_ray(Outline outline, rtk_vec2 from, rtk_vec2 to, float* fraction, rtk_vec2* normal)
{
    ShapeHolder holder;
    const b2Shape* shape = holder.set(outline);
    if (shape->TestPoint(to_b2(IDENTITY), to_b2(from)))
        return true;
    b2RayCastOutput output;
    if (!shape->RayCast(&output, { to_b2(from), to_b2(to), 1 }, to_b2(IDENTITY), 0))
        return false;
    *fraction = output.fraction;
    *normal = from_b2(output.normal);
    return true;
}

Closest glue_closest(Outline a, Outline b, Pose b_within_a)
{
    const b2DistanceInput input = { proxy_of(a, 0), proxy_of(b, 0), to_b2(IDENTITY), to_b2(b_within_a), false };
    b2SimplexCache cache = {};
    b2DistanceOutput output;
    b2Distance(&output, &cache, &input);
    return { from_b2(output.pointA), from_b2(output.pointB), output.distance };
}

float glue_time_of_impact(const Swept* a, const Swept* b, float gap)
{
    /* Box2D aims three slops inside the sum of the radii. */
    const b2TOIInput input = { proxy_of(a->outline, gap + 3 * b2_linearSlop), proxy_of(b->outline, 0), to_b2(a),
        to_b2(b), 1 };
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
    TreeCallback callback = { tree_of(world, tree), visit, context };
    callback.tree.Query(&callback, to_b2(bounds));
}

TreeParts glue_tree_parts(GlueWorld* world, Tree tree)
{
    b2DynamicTree& it = tree_of(world, tree);
    return { reinterpret_cast<TreeNode*>(it.m_nodes), static_cast<uint32_t>(it.m_nodeCount), &it.m_root,
        &it.m_insertionCount };
}

#include "box2d/glue/glue_joints.h"
