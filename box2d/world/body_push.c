/* Velocities, forces and impulses. */
#include "box2d/world/world.h"

/* A push that is not zero wakes the body. */
static Motion* edit_pushed(rtk_world* world, BodyCache* body, bool is_zero)
{
    if (!is_zero)
        body_wake(world, body);
    return edit_motion(world, body);
}

bool rtk_body_set_velocity(rtk_world* world, rtk_body body, rtk_vec2 velocity)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    BodyCache* cache = body_to_change(world, body);
    if (!cache || !world_accepts_vector(world, "velocity", velocity, MAX_SPEED))
        return false;
    if (cache->built.type != RTK_STATIC)
        edit_pushed(world, cache, vec_is_zero(velocity))->velocity = velocity;
    return true;
}

bool rtk_body_set_spin(rtk_world* world, rtk_body body, float spin)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    BodyCache* cache = body_to_change(world, body);
    if (!cache || !world_accepts_number(world, "spin", spin, MAX_SPIN))
        return false;
    if (cache->built.type != RTK_STATIC && !cache->built.fixed_rotation)
        edit_pushed(world, cache, spin == 0)->spin = spin;
    return true;
}

void body_add_force(rtk_world* world, const BodyCache* body, rtk_vec2 force, float torque)
{
    Motion* motion = edit_motion(world, body);
    motion->force = vec_clamp(vec_add(motion->force, force), MAX_FORCE);
    motion->torque = clamp_float(motion->torque + torque, -MAX_FORCE, MAX_FORCE);
}

typedef enum { AS_FORCE, AS_IMPULSE } PushKind;

/* With no point, at the centre of mass. */
static bool push(
    rtk_world* world, rtk_body handle, PushKind kind, rtk_vec2 linear, float angular, const rtk_vec2* point)
{
    STANDARD_FLOAT_MODE;
    BodyCache* body = body_to_change(world, handle);
    if (!body || !world_accepts_vector(world, kind == AS_FORCE ? "force" : "impulse", linear, MAX_FORCE)
        || !world_accepts_number(world, kind == AS_FORCE ? "torque" : "impulse", angular, MAX_FORCE)
        || (point && !world_accepts_vector(world, "point", *point, 2 * MAX_POSITION)))
        return false;
    if (body->built.type != RTK_DYNAMIC || body->built.disabled || (vec_is_zero(linear) && angular == 0))
        return true;
    const Mass mass = body->built.mass;
    Motion* motion = edit_pushed(world, body, false);
    angular += point ? vec_cross(vec_sub(*point, to_world(motion->pose, mass.center)), linear) : 0;
    if (kind == AS_FORCE) {
        body_add_force(world, body, linear, angular);
    } else {
        motion->velocity = vec_clamp(vec_add_scaled(motion->velocity, linear, mass.inverse_mass), MAX_SPEED);
        motion->spin = clamp_float(motion->spin + angular * mass.inverse_inertia, -MAX_SPIN, MAX_SPIN);
    }
    return true;
}

bool rtk_body_apply_force(rtk_world* world, rtk_body body, rtk_vec2 force)
{
    PUBLIC_CALL(world);
    return push(world, body, AS_FORCE, force, 0, NULL);
}

bool rtk_body_apply_force_at(rtk_world* world, rtk_body body, rtk_vec2 force, rtk_vec2 point)
{
    PUBLIC_CALL(world);
    return push(world, body, AS_FORCE, force, 0, &point);
}

bool rtk_body_apply_torque(rtk_world* world, rtk_body body, float torque)
{
    PUBLIC_CALL(world);
    return push(world, body, AS_FORCE, vec(0, 0), torque, NULL);
}

bool rtk_body_apply_impulse(rtk_world* world, rtk_body body, rtk_vec2 impulse)
{
    PUBLIC_CALL(world);
    return push(world, body, AS_IMPULSE, impulse, 0, NULL);
}

bool rtk_body_apply_impulse_at(rtk_world* world, rtk_body body, rtk_vec2 impulse, rtk_vec2 point)
{
    PUBLIC_CALL(world);
    return push(world, body, AS_IMPULSE, impulse, 0, &point);
}

bool rtk_body_apply_angular_impulse(rtk_world* world, rtk_body body, float impulse)
{
    PUBLIC_CALL(world);
    return push(world, body, AS_IMPULSE, vec(0, 0), impulse, NULL);
}
