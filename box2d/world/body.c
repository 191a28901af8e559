/* Making, changing and removing bodies. */
#include "box2d/world/geometry.h"
#include "box2d/world/level.h"
#include "box2d/world/world.h"

#include <stdio.h>

BodyCache* body_from_handle(rtk_world* world, rtk_body handle)
{
    return world_holds(world, BODIES, handle.id, handle.generation) ? body_cache(world, handle.id) : NULL;
}

void body_put(rtk_world* world, uint32_t id, const Body* record)
{
    *(Body*)table_edit(&world->tables[BODIES], id) = *record;
    sync_body(world, id);
}

void body_wake(rtk_world* world, BodyCache* body)
{
    if (body->built.type == RTK_STATIC)
        return;
    /* The walk ends at the first body that is awake, so even a broken ring cannot hold it. */
    do {
        Motion* motion = edit_motion(world, body);
        uint32_t next = motion->next_asleep;
        motion->next_asleep = 0;
        motion->rest_seconds = 0;
        sync_motion(world, body);
        body = next ? body_cache(world, next - 1) : body;
    } while (body->glue && body->motion->next_asleep);
}

void body_remove(rtk_world* world, uint32_t id)
{
    BodyCache* body = body_cache(world, id);
    body_wake(world, body);
    while (body->joints.count > 0)
        joint_remove(world, body->joints.items[body->joints.count - 1]);
    while (body->shapes.count > 0)
        shape_remove(world, body->shapes.items[body->shapes.count - 1]);
    *edit_motion(world, body) = (Motion) { 0 };
    if (table_find(&world->tables[NAMES], id))
        *(Name*)table_edit(&world->tables[NAMES], id) = (Name) { 0 };
    properties_remove(world, rtk_of_body((rtk_body) { id, body->built.generation }));
    table_release(&world->tables[BODIES], id, body->built.generation + 1);
    sync_body(world, id);
    release_body(world, id);
}

/* What moves wakes its neighbours by touching them in the next step. A static body has to be helped. */
static void wake_around_static(rtk_world* world, const BodyCache* body)
{
    if (body->built.type == RTK_STATIC)
        FOR_EACH (shape, body->shapes)
            shape_wake_neighbours(world, *shape);
}

void body_move(rtk_world* world, BodyCache* body, Pose pose)
{
    wake_around_static(world, body);
    edit_motion(world, body)->pose = pose;
    sync_motion(world, body);
    wake_around_static(world, body);
    body_wake(world, body);
    FOR_EACH (id, body->joints) {
        body_wake(world, joint_cache(world, *id)->a);
        body_wake(world, joint_cache(world, *id)->b);
    }
}

static Mass mass_of_shapes(const rtk_world* world, const BodyCache* body)
{
    AreaMoments moments[RTK_MAX_MOVING_SHAPES];
    float mass = 0, inertia = 0;
    rtk_vec2 center = { 0, 0 };
    for (uint32_t i = 0; i < body->shapes.count; i++) {
        const ShapeCache* shape = shape_cache(world, body->shapes.items[i]);
        moments[i] = outline_moments(outline_of(shape));
        float share = moments[i].area * shape->built.density;
        mass += share;
        center = share > 0 ? vec_lerp(center, moments[i].centroid, share / mass) : center;
    }
    if (mass == 0)
        return (Mass) { .inverse_mass = 1 };
    for (uint32_t i = 0; i < body->shapes.count; i++) {
        float density = shape_cache(world, body->shapes.items[i])->built.density;
        inertia +=
            density * (moments[i].inertia + moments[i].area * vec_length_squared(vec_sub(moments[i].centroid, center)));
    }
    return (Mass) { center, 1 / max_float(mass, MIN_MASS),
        body->built.fixed_rotation ? 0 : 1 / max_float(inertia, MIN_INERTIA) };
}

void body_update_mass(rtk_world* world, BodyCache* body)
{
    if (body->built.type != RTK_DYNAMIC)
        return;
    Body record = body->built;
    record.mass = mass_of_shapes(world, body);
    /* The velocity is the centre's. A body that has only now got its first shape keeps the one it was given. */
    if (body->built.mass.inverse_inertia > 0) {
        Motion* motion = edit_motion(world, body);
        rtk_vec2 moved = rotate(motion->pose.rotation, vec_sub(record.mass.center, body->built.mass.center));
        motion->velocity = vec_clamp(vec_add_scaled(motion->velocity, vec_left(moved), motion->spin), MAX_SPEED);
    }
    body_put(world, body->id, &record);
}

rtk_body_desc rtk_body_defaults(void)
{
    return (rtk_body_desc) { .type = RTK_DYNAMIC, .gravity_scale = 1, .sleep_speed = 0.05f };
}

static bool accepts_desc(rtk_world* world, const rtk_body_desc* desc)
{
    if (!world_accepts_pointer(world, "the description", desc))
        return false;
    if ((unsigned)desc->type > RTK_DYNAMIC)
        return FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "the type is not an rtk_body_type");
    if (desc->name && strlen(desc->name) > RTK_MAX_NAME_BYTES)
        return FAIL(world_failure(world), RTK_ERROR_LIMIT, "the name \"%.20s...\" is longer than %d bytes", desc->name,
            RTK_MAX_NAME_BYTES);
    return world_accepts_number(world, "angle", desc->angle, MAX_ANGLE);
}

rtk_body rtk_body_create(rtk_world* world, const rtk_body_desc* desc)
{
    STANDARD_FLOAT_MODE;
    if (!accepts_desc(world, desc))
        return (rtk_body) { 0 };
    Body record = { .type = (uint8_t)desc->type,
        .fixed_rotation = desc->fixed_rotation,
        .bullet = desc->bullet,
        .mass.inverse_mass = desc->type == RTK_DYNAMIC ? 1 : 0,
        .linear_damping = desc->linear_damping,
        .angular_damping = desc->angular_damping,
        .gravity_scale = desc->gravity_scale,
        .sleep_speed = desc->sleep_speed };
    Motion motion = { .pose = pose_at(desc->position, desc->angle), .velocity = desc->velocity, .spin = desc->spin };
    if (!world_accepts(world, BODIES, &record) || !world_accepts(world, MOTIONS, &motion))
        return (rtk_body) { 0 };
    uint32_t id = world_new_id(world, BODIES);
    if (id == NO_ID)
        return (rtk_body) { 0 };

    motion.velocity = desc->type == RTK_STATIC ? vec(0, 0) : motion.velocity;
    motion.spin = desc->type == RTK_STATIC || desc->fixed_rotation ? 0 : motion.spin;
    *(Motion*)table_edit(&world->tables[MOTIONS], id) = motion;
    if (desc->name && desc->name[0]) {
        Name* name = table_edit(&world->tables[NAMES], id);
        (void)snprintf(name->text, sizeof name->text, "%s", desc->name);
    }
    record.generation = table_generation(&world->tables[BODIES], id) + 1;
    body_put(world, id, &record);
    return (rtk_body) { id, record.generation };
}

bool rtk_body_destroy(rtk_world* world, rtk_body body)
{
    STANDARD_FLOAT_MODE;
    if (!body_from_handle(world, body))
        return false;
    body_remove(world, body.id);
    return true;
}

bool rtk_body_teleport(rtk_world* world, rtk_body body, rtk_vec2 position, float angle)
{
    STANDARD_FLOAT_MODE;
    BodyCache* cache = body_from_handle(world, body);
    if (!cache || !world_accepts_vector(world, "position", position, MAX_POSITION)
        || !world_accepts_number(world, "angle", angle, MAX_ANGLE))
        return false;
    body_move(world, cache, pose_at(position, angle));
    return true;
}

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
    BodyCache* cache = body_from_handle(world, body);
    if (!cache || !world_accepts_vector(world, "velocity", velocity, MAX_SPEED))
        return false;
    if (cache->built.type != RTK_STATIC)
        edit_pushed(world, cache, vec_is_zero(velocity))->velocity = velocity;
    return true;
}

bool rtk_body_set_spin(rtk_world* world, rtk_body body, float spin)
{
    STANDARD_FLOAT_MODE;
    BodyCache* cache = body_from_handle(world, body);
    if (!cache || !world_accepts_number(world, "spin", spin, MAX_SPIN))
        return false;
    if (cache->built.type != RTK_STATIC && !cache->built.fixed_rotation)
        edit_pushed(world, cache, spin == 0)->spin = spin;
    return true;
}

bool rtk_body_apply_force(rtk_world* world, rtk_body body, rtk_vec2 force)
{
    STANDARD_FLOAT_MODE;
    BodyCache* cache = body_from_handle(world, body);
    if (!cache || !world_accepts_vector(world, "force", force, MAX_FORCE))
        return false;
    if (cache->built.type == RTK_DYNAMIC) {
        Motion* motion = edit_pushed(world, cache, vec_is_zero(force));
        motion->force = vec_clamp(vec_add(motion->force, force), MAX_FORCE);
    }
    return true;
}

bool rtk_body_apply_torque(rtk_world* world, rtk_body body, float torque)
{
    STANDARD_FLOAT_MODE;
    BodyCache* cache = body_from_handle(world, body);
    if (!cache || !world_accepts_number(world, "torque", torque, MAX_FORCE))
        return false;
    if (cache->built.type == RTK_DYNAMIC) {
        Motion* motion = edit_pushed(world, cache, torque == 0);
        motion->torque = clamp_float(motion->torque + torque, -MAX_FORCE, MAX_FORCE);
    }
    return true;
}

bool rtk_body_apply_impulse(rtk_world* world, rtk_body body, rtk_vec2 impulse)
{
    STANDARD_FLOAT_MODE;
    BodyCache* cache = body_from_handle(world, body);
    if (!cache || !world_accepts_vector(world, "impulse", impulse, MAX_FORCE))
        return false;
    if (cache->built.type == RTK_DYNAMIC) {
        Motion* motion = edit_pushed(world, cache, vec_is_zero(impulse));
        motion->velocity =
            vec_clamp(vec_add_scaled(motion->velocity, impulse, cache->built.mass.inverse_mass), MAX_SPEED);
    }
    return true;
}
