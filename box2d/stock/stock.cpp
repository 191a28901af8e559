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

void stock_add_shape(StockBody* body, const rtk_shape_desc* desc)
{
    b2CircleShape circle;
    b2PolygonShape polygon;
    b2FixtureDef def;
    if (desc->kind == RTK_CIRCLE) {
        circle.m_p = to_b2(desc->points[0]);
        circle.m_radius = desc->radius;
        def.shape = &circle;
    } else {
        polygon.Set(reinterpret_cast<const b2Vec2*>(desc->points), static_cast<int32>(desc->point_count));
        def.shape = &polygon;
    }
    def.density = desc->density;
    def.friction = desc->friction;
    def.restitution = desc->restitution;
    reinterpret_cast<b2Body*>(body)->CreateFixture(&def);
}

void stock_add_joint(StockWorld* world, StockBody* a, StockBody* b, const rtk_joint_desc* desc)
{
    b2RevoluteJointDef def;
    def.Initialize(reinterpret_cast<b2Body*>(a), reinterpret_cast<b2Body*>(b), to_b2(desc->anchor));
    def.collideConnected = desc->collide;
    def.enableLimit = desc->limit;
    def.lowerAngle = desc->lower;
    def.upperAngle = desc->upper;
    def.enableMotor = desc->max_motor > 0;
    def.motorSpeed = desc->motor_speed;
    def.maxMotorTorque = desc->max_motor;
    world->CreateJoint(&def);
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
