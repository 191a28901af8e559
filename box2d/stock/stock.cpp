#include "box2d/glue/box2d_prelude.h"

#include <retick/world.h>
#include <sys/time.h>

extern "C" {
#include "box2d/base/memory.h"
#include "box2d/stock/stock.h"
}

namespace stock_box2d {
#include "box2d/glue/box2d_sources.h"
#include <common/b2_timer.cpp> // NOLINT(bugprone-suspicious-include)
}

using namespace stock_box2d;

static_assert(STOCK_MAX_POLYGON_POINTS == b2_maxPolygonVertices, "callers check polygons against this");
static_assert(RTK_KINEMATIC == +b2_kinematicBody && RTK_DYNAMIC == +b2_dynamicBody, "types are cast");

struct StockWorld : b2World {
    using b2World::b2World;
};

static b2Vec2 to_b2(rtk_vec2 v)
{
    return { v.x, v.y };
}

StockWorld* stock_create(const rtk_world_desc* desc)
{
    auto* world = new (memory_allocate(sizeof(StockWorld))) StockWorld(to_b2(desc->gravity));
    world->SetAllowSleeping(desc->sleeping);
    return world;
}

void stock_destroy(StockWorld* world)
{
    world->~StockWorld();
    memory_free(world);
}

StockBody* stock_add_body(StockWorld* world, const rtk_body_desc* desc)
{
    b2BodyDef def;
    def.type = static_cast<b2BodyType>(desc->type);
    def.position = to_b2(desc->position);
    def.angle = desc->angle;
    def.linearVelocity = to_b2(desc->velocity);
    def.angularVelocity = desc->spin;
    def.linearDamping = desc->linear_damping;
    def.angularDamping = desc->angular_damping;
    def.gravityScale = desc->gravity_scale;
    def.fixedRotation = desc->fixed_rotation;
    def.bullet = desc->bullet;
    return reinterpret_cast<StockBody*>(world->CreateBody(&def));
}

void stock_destroy_body(StockWorld* world, StockBody* body)
{
    reinterpret_cast<b2World*>(world)->DestroyBody(reinterpret_cast<b2Body*>(body));
}

static void set_octagon(b2PolygonShape* polygon, const rtk_shape_desc* capsule)
{
    b2Vec2 along = to_b2(capsule->points[1]) - to_b2(capsule->points[0]), corners[8];
    along *= capsule->radius / along.Length();
    for (int i = 0; i < 8; i++) {
        const int end = i / 4;
        corners[i] =
            to_b2(capsule->points[end]) + b2Mul(b2Rot(b2_pi * (0.5f + static_cast<float>(i - end) / 3)), along);
    }
    polygon->Set(corners, 8);
}

void stock_add_shape(StockBody* body, const rtk_shape_desc* desc)
{
    const auto* points = reinterpret_cast<const b2Vec2*>(desc->points);
    b2CircleShape circle;
    b2PolygonShape polygon;
    b2EdgeShape edge;
    b2FixtureDef def;
    def.shape = &polygon;
    if (desc->kind == RTK_CIRCLE) {
        circle.m_p = points[0];
        circle.m_radius = desc->radius;
        def.shape = &circle;
    } else if (desc->kind == RTK_CAPSULE) {
        set_octagon(&polygon, desc);
    } else if (desc->kind == RTK_POLYGON) {
        polygon.Set(points, static_cast<int32>(desc->point_count));
    } else {
        desc->kind == RTK_SEGMENT ? edge.SetTwoSided(points[0], points[1])
                                  : edge.SetOneSided(points[0], points[1], points[2], points[3]);
        def.shape = &edge;
    }
    def.density = desc->density;
    def.friction = desc->friction;
    def.restitution = desc->restitution;
    def.isSensor = desc->sensor;
    reinterpret_cast<b2Body*>(body)->CreateFixture(&def);
}

template <typename Def> static void add_with_motor(StockWorld* world, Def def, const rtk_joint_desc* desc)
{
    def.collideConnected = desc->collide;
    def.enableLimit = desc->limit;
    def.enableMotor = desc->max_motor > 0;
    def.motorSpeed = desc->motor_speed;
    def.maxMotorTorque = desc->max_motor;
    world->CreateJoint(&def);
}

void stock_add_joint(StockWorld* world, StockBody* a, StockBody* b, const rtk_joint_desc* desc)
{
    auto *first = reinterpret_cast<b2Body*>(a), *second = reinterpret_cast<b2Body*>(b);
    if (desc->type == RTK_WHEEL) {
        b2WheelJointDef wheel;
        wheel.Initialize(first, second, to_b2(desc->anchor), to_b2(desc->axis));
        wheel.lowerTranslation = desc->lower;
        wheel.upperTranslation = desc->upper;
        b2LinearStiffness(wheel.stiffness, wheel.damping, desc->hertz, desc->damping_ratio, first, second);
        add_with_motor(world, wheel, desc);
    } else {
        b2RevoluteJointDef hinge;
        hinge.Initialize(first, second, to_b2(desc->anchor));
        hinge.lowerAngle = desc->lower;
        hinge.upperAngle = desc->upper;
        add_with_motor(world, hinge, desc);
    }
}

void stock_set_velocity(StockBody* body, rtk_vec2 velocity)
{
    reinterpret_cast<b2Body*>(body)->SetLinearVelocity(to_b2(velocity));
}

rtk_vec2 stock_velocity(const StockBody* body)
{
    const b2Vec2 velocity = reinterpret_cast<const b2Body*>(body)->GetLinearVelocity();
    return { velocity.x, velocity.y };
}

void stock_apply_force(StockBody* body, rtk_vec2 force)
{
    reinterpret_cast<b2Body*>(body)->ApplyForceToCenter(to_b2(force), true);
}

rtk_vec2 stock_position(const StockBody* body)
{
    const b2Vec2 position = reinterpret_cast<const b2Body*>(body)->GetPosition();
    return { position.x, position.y };
}

float stock_angle(const StockBody* body)
{
    return reinterpret_cast<const b2Body*>(body)->GetAngle();
}

void stock_step(StockWorld* world, float seconds)
{
    world->Step(seconds, 8, 3);
}

/* ---- Queries ---- */

namespace {

struct NearestHit : b2RayCastCallback {
    bool is_found = false;

    float ReportFixture(
        b2Fixture* /*fixture*/, const b2Vec2& /*point*/, const b2Vec2& /*normal*/, float fraction) override
    {
        is_found = true;
        return fraction;
    }
};

struct BoxOverlaps : b2QueryCallback {
    b2PolygonShape box;
    b2Transform place;
    uint32_t count = 0;

    bool ReportFixture(b2Fixture* fixture) override
    {
        count += b2TestOverlap(&box, 0, fixture->GetShape(), 0, place, fixture->GetBody()->GetTransform());
        return true;
    }
};

}

bool stock_cast_ray(const StockWorld* world, rtk_vec2 from, rtk_vec2 to)
{
    NearestHit hit;
    reinterpret_cast<const b2World*>(world)->RayCast(&hit, { from.x, from.y }, { to.x, to.y });
    return hit.is_found;
}

uint32_t stock_overlap_box(const StockWorld* world, rtk_vec2 lower, rtk_vec2 upper)
{
    const b2AABB bounds = { { lower.x, lower.y }, { upper.x, upper.y } };
    BoxOverlaps overlaps;
    overlaps.box.SetAsBox(bounds.GetExtents().x, bounds.GetExtents().y);
    overlaps.place.SetIdentity();
    overlaps.place.p = bounds.GetCenter();
    reinterpret_cast<const b2World*>(world)->QueryAABB(&overlaps, bounds);
    return overlaps.count;
}
