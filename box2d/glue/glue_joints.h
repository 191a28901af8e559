/* The second half of glue.cpp, which has to share its translation unit with Box2D: copying joints in and out. */
#pragma once

// NOLINTBEGIN(cert-dcl59-cpp,misc-definitions-in-headers): it is included once
namespace {

template <typename Class> Class* as(const GlueJoint* joint)
{
    return static_cast<Class*>(reinterpret_cast<b2Joint*>(const_cast<GlueJoint*>(joint)));
}

template <typename Def> GlueJoint* create(GlueWorld* world, GlueBody* a, GlueBody* b, Def def = Def())
{
    def.bodyA = to_b2(a);
    def.bodyB = to_b2(b);
    def.collideConnected = true;
    return reinterpret_cast<GlueJoint*>(world->world.CreateJoint(&def));
}

/* Its constructor reads two joints. All that it takes from them is replaced on every step. */
GlueJoint* create_gear(GlueWorld* world, GlueBody* a, GlueBody* b)
{
    b2RevoluteJointDef sides[2];
    sides[0].bodyA = sides[1].bodyB = to_b2(b);
    sides[0].bodyB = sides[1].bodyA = to_b2(a);
    b2RevoluteJoint first(&sides[0]), second(&sides[1]);
    b2GearJointDef def;
    def.joint1 = &first;
    def.joint2 = &second;
    return create(world, a, b, def);
}

/* One list of what is state in each joint serves for both loading and storing. */
template <typename Move> void move_impulses(const GlueJoint* joint, Joint* record, Move move)
{
    const auto pair = [&](b2Vec2& theirs) { move(theirs.x, record->impulse.x), move(theirs.y, record->impulse.y); };
    const auto limits = [&](auto* it) {
        move(it->m_lowerImpulse, record->lower_impulse), move(it->m_upperImpulse, record->upper_impulse);
    };
    const auto hinge_or_slider = [&](auto* it) {
        pair(it->m_impulse), move(it->m_motorImpulse, record->motor_impulse), limits(it);
    };
    const auto drag = [&](auto* it) { pair(it->m_linearImpulse), move(it->m_angularImpulse, record->motor_impulse); };
    // clang-format off
    switch (record->type) {
    case RTK_REVOLUTE: return hinge_or_slider(as<b2RevoluteJoint>(joint));
    case RTK_PRISMATIC: return hinge_or_slider(as<b2PrismaticJoint>(joint));
    case RTK_MOTOR: return drag(as<b2MotorJoint>(joint));
    case RTK_FRICTION: return drag(as<b2FrictionJoint>(joint));
    case RTK_MOUSE: return pair(as<b2MouseJoint>(joint)->m_impulse);
    case RTK_PULLEY: return move(as<b2PulleyJoint>(joint)->m_impulse, record->impulse.x);
    case RTK_GEAR: return move(as<b2GearJoint>(joint)->m_impulse, record->impulse.x);
    case RTK_DISTANCE:
        move(as<b2DistanceJoint>(joint)->m_impulse, record->impulse.x);
        return limits(as<b2DistanceJoint>(joint));
    case RTK_WELD:
        move(as<b2WeldJoint>(joint)->m_impulse.x, record->impulse.x);
        move(as<b2WeldJoint>(joint)->m_impulse.y, record->impulse.y);
        return move(as<b2WeldJoint>(joint)->m_impulse.z, record->motor_impulse);
    default:
        move(as<b2WheelJoint>(joint)->m_impulse, record->impulse.x);
        move(as<b2WheelJoint>(joint)->m_springImpulse, record->impulse.y);
        move(as<b2WheelJoint>(joint)->m_motorImpulse, record->motor_impulse);
        return limits(as<b2WheelJoint>(joint));
    }
    // clang-format on
}

struct JointLoader {
    const Joint* record;
    const JointOptions* options;
    const JointTuning& tuning;

    template <typename Class> Class* anchors(Class* it) const
    {
        it->m_localAnchorA = to_b2(record->anchor_a);
        it->m_localAnchorB = to_b2(record->anchor_b);
        return it;
    }
    template <typename Class> Class* spring(Class* it) const
    {
        it->m_stiffness = tuning.stiffness;
        it->m_damping = tuning.damping;
        return it;
    }
    template <typename Class> Class* motor(Class* it) const
    {
        it->m_enableLimit = record->limit;
        it->m_enableMotor = record->max_motor > 0;
        it->m_motorSpeed = record->motor_speed;
        return it;
    }
    template <typename Class> Class* slide(Class* it) const
    {
        it->m_localXAxisA = to_b2(options->axis);
        it->m_localYAxisA = to_b2(vec_left(options->axis));
        it->m_lowerTranslation = record->lower;
        it->m_upperTranslation = record->upper;
        return it;
    }
    template <typename Class> Class* drag(Class* it) const
    {
        it->m_maxForce = options->max_force;
        it->m_maxTorque = record->max_motor;
        return it;
    }
    void load(b2RevoluteJoint* it) const
    {
        motor(anchors(it))->m_maxMotorTorque = record->max_motor;
        it->m_referenceAngle = tuning.reference_angle;
        it->m_lowerAngle = record->lower;
        it->m_upperAngle = record->upper;
    }
    void load(b2PrismaticJoint* it) const
    {
        slide(motor(anchors(it)))->m_maxMotorForce = record->max_motor;
        it->m_referenceAngle = tuning.reference_angle;
    }
    void load(b2DistanceJoint* it) const
    {
        spring(anchors(it))->m_length = options->target;
        it->m_minLength = record->lower;
        it->m_maxLength = record->upper;
    }
    void load(b2MouseJoint* it) const
    {
        spring(it)->m_localAnchorB = to_b2(record->anchor_b);
        it->m_targetA = to_b2(options->point);
        it->m_maxForce = options->max_force;
    }
    void load(b2PulleyJoint* it) const
    {
        anchors(it)->m_ratio = options->ratio;
        it->m_constant = options->constant;
        it->m_groundAnchorA = to_b2(options->ground_a);
        it->m_groundAnchorB = to_b2(options->ground_b);
    }
    void load(b2GearJoint* it) const
    {
        it->m_ratio = options->ratio;
        it->m_constant = options->constant;
    }
};

}

// NOLINTBEGIN(misc-definitions-in-headers): only glue.cpp includes this

GlueJoint* glue_joint_create(GlueWorld* world, rtk_joint_type type, GlueBody* a, GlueBody* b)
{
    // clang-format off
    switch (type) {
    case RTK_REVOLUTE: return create<b2RevoluteJointDef>(world, a, b);
    case RTK_PRISMATIC: return create<b2PrismaticJointDef>(world, a, b);
    case RTK_DISTANCE: return create<b2DistanceJointDef>(world, a, b);
    case RTK_WELD: return create<b2WeldJointDef>(world, a, b);
    case RTK_WHEEL: return create<b2WheelJointDef>(world, a, b);
    case RTK_MOTOR: return create<b2MotorJointDef>(world, a, b);
    case RTK_MOUSE: return create<b2MouseJointDef>(world, a, b);
    case RTK_FRICTION: return create<b2FrictionJointDef>(world, a, b);
    case RTK_PULLEY: return create<b2PulleyJointDef>(world, a, b);
    default: return create_gear(world, a, b);
    }
    // clang-format on
}

void glue_joint_destroy(GlueWorld* world, GlueJoint* joint)
{
    auto* it = as<b2Joint>(joint);
    it->m_bodyA = it->m_edgeB.other;
    it->m_bodyB = it->m_edgeA.other;
    world->world.DestroyJoint(it);
}

void glue_joint_attach(GlueJoint* joint, GlueBody* a, GlueBody* b)
{
    as<b2Joint>(joint)->m_bodyA = to_b2(a);
    as<b2Joint>(joint)->m_bodyB = to_b2(b);
}

void glue_body_enter_solver(GlueBody* body, uint32_t index, Mass mass)
{
    to_b2(body)->m_islandIndex = static_cast<int32>(index);
    to_b2(body)->m_sweep.localCenter = to_b2(mass.center);
    to_b2(body)->m_invMass = mass.inverse_mass;
    to_b2(body)->m_invI = mass.inverse_inertia;
}

void glue_joint_load(GlueJoint* joint, const Joint* record, const JointOptions* options, const JointTuning* tuning)
{
    const JointLoader loader = { record, options, *tuning };
    // clang-format off
    switch (record->type) {
    case RTK_REVOLUTE: loader.load(as<b2RevoluteJoint>(joint)); break;
    case RTK_PRISMATIC: loader.load(as<b2PrismaticJoint>(joint)); break;
    case RTK_DISTANCE: loader.load(as<b2DistanceJoint>(joint)); break;
    case RTK_MOUSE: loader.load(as<b2MouseJoint>(joint)); break;
    case RTK_PULLEY: loader.load(as<b2PulleyJoint>(joint)); break;
    case RTK_GEAR: loader.load(as<b2GearJoint>(joint)); break;
    case RTK_WELD: loader.spring(loader.anchors(as<b2WeldJoint>(joint)))->m_referenceAngle = tuning->reference_angle; break;
    case RTK_MOTOR: loader.drag(as<b2MotorJoint>(joint))->m_linearOffset = to_b2(record->anchor_a); break;
    case RTK_FRICTION: loader.drag(loader.anchors(as<b2FrictionJoint>(joint))); break;
    default: loader.spring(loader.slide(loader.motor(loader.anchors(as<b2WheelJoint>(joint)))))->m_maxMotorTorque = record->max_motor;
    }
    // clang-format on
    move_impulses(joint, const_cast<Joint*>(record), [](float& theirs, const float& ours) { theirs = ours; });
}

void glue_joint_store(const GlueJoint* joint, Joint* record)
{
    move_impulses(joint, record, [](const float& theirs, float& ours) { ours = theirs; });
}

void glue_gear_load(
    GlueJoint* gear, bool is_second, GlueBody* base, const Joint* record, rtk_vec2 axis, float reference_angle)
{
    auto* it = as<b2GearJoint>(gear);
    (is_second ? it->m_bodyD : it->m_bodyC) = to_b2(base);
    (is_second ? it->m_typeB : it->m_typeA) = record->type == RTK_REVOLUTE ? e_revoluteJoint : e_prismaticJoint;
    (is_second ? it->m_localAnchorD : it->m_localAnchorC) = to_b2(record->anchor_a);
    (is_second ? it->m_localAnchorB : it->m_localAnchorA) = to_b2(record->anchor_b);
    (is_second ? it->m_localAxisD : it->m_localAxisC) = to_b2(axis);
    (is_second ? it->m_referenceAngleB : it->m_referenceAngleA) = reference_angle;
}

void glue_motor_aim(GlueJoint* motor, Planar velocity, float seconds)
{
    auto* it = as<b2MotorJoint>(motor);
    it->m_correctionFactor = 1;
    it->m_linearError = -seconds * to_b2(velocity.linear);
    it->m_angularError = -seconds * velocity.angular;
}

void glue_joints_solve(
    GlueJoint* const* joints, uint32_t count, JointPass pass, float seconds, Planar* positions, Planar* velocities)
{
    const b2SolverData data = { { seconds, 1 / seconds, 1, 1, 1, true }, reinterpret_cast<b2Position*>(positions),
        reinterpret_cast<b2Velocity*>(velocities) };
    for (uint32_t i = 0; i < count; i++) {
        auto* joint = as<b2Joint>(joints[i]);
        if (pass == JOINTS_BEGIN)
            joint->InitVelocityConstraints(data);
        else if (pass == JOINTS_VELOCITY)
            joint->SolveVelocityConstraints(data);
        else
            joint->SolvePositionConstraints(data);
    }
}

// NOLINTEND(misc-definitions-in-headers)
// NOLINTEND(cert-dcl59-cpp,misc-definitions-in-headers)
