/* Making, changing and removing bodies. */
#include "box2d/world/level.h"

BodyCache* body_from_handle(rtk_world* world, rtk_body handle)
{
    return world_holds(world, BODIES, handle.id, handle.generation) ? body_cache(world, handle.id) : NULL;
}

BodyCache* body_to_change(rtk_world* world, rtk_body handle)
{
    return world_may_change(world) ? body_from_handle(world, handle) : NULL;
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
    table_write(&world->tables[NAMES], id, NULL);
    table_write(&world->tables[CHARACTERS], id, NULL);
    properties_remove(world, rtk_of_body((rtk_body) { id, body->built.generation }));
    table_release(&world->tables[BODIES], id, body->built.generation + 1);
    sync_body(world, id);
    release_body(world, id);
}

/* What moves wakes its neighbours by touching them in the next step. A static body or an effector has to be helped. */
static void wake_unreached_neighbours(rtk_world* world, const BodyCache* body)
{
    FOR_EACH (shape, body->shapes)
        if (body->built.type == RTK_STATIC || shape_options(world, *shape)->effector.kind != RTK_NO_EFFECTOR)
            shape_wake_neighbours(world, *shape);
}

static void wake_with_partners(rtk_world* world, BodyCache* body)
{
    wake_unreached_neighbours(world, body);
    body_wake(world, body);
    FOR_EACH (id, body->joints) {
        body_wake(world, joint_cache(world, *id)->a);
        body_wake(world, joint_cache(world, *id)->b);
    }
}

void body_transform(rtk_world* world, BodyCache* body, const Body* record)
{
    body_wake(world, body);
    FOR_EACH (shape, body->shapes)
        shape_reset_contacts(world, *shape);
    if (record->type == RTK_STATIC)
        *edit_motion(world, body) = (Motion) { .pose = body->motion->pose };
    body_put(world, body->id, record);
    wake_with_partners(world, body);
}

void body_move(rtk_world* world, BodyCache* body, Pose pose)
{
    wake_unreached_neighbours(world, body);
    edit_motion(world, body)->pose = pose;
    sync_motion(world, body);
    wake_with_partners(world, body);
}

/* Nothing is derived from the count, so the cache's copy is all that there is to sync. */
static void teleport(rtk_world* world, BodyCache* body, Pose pose)
{
    ((Body*)table_edit(&world->tables[BODIES], body->id))->teleports = ++body->built.teleports;
    body_move(world, body, pose);
}

rtk_body_desc rtk_body_defaults(void)
{
    return (rtk_body_desc) { .type = RTK_DYNAMIC, .gravity_scale = 1, .sleep_speed = 0.05f };
}

/* Fills in what a description says, and leaves the rest of the record. */
static bool read_desc(rtk_world* world, const rtk_body_desc* desc, Body* record, Motion* motion, Name* name)
{
    if (!world_accepts_pointer(world, "the description", desc)
        || !world_accepts_number(world, "angle", desc->angle, MAX_ANGLE))
        return false;
    if ((unsigned)desc->type > RTK_DYNAMIC)
        return FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "the type is not an rtk_body_type");
    if (desc->name && strlen(desc->name) > RTK_MAX_NAME_BYTES)
        return FAIL(world_failure(world), RTK_ERROR_LIMIT, "the name \"%.20s...\" is longer than %d bytes", desc->name,
            RTK_MAX_NAME_BYTES);
    *name = (Name) { 0 };
    if (desc->name)
        memcpy(name->text, desc->name, strlen(desc->name));
    if (record->generation == 0 || record->type != desc->type || record->fixed_rotation != desc->fixed_rotation) {
        record->mass = (Mass) { .inverse_mass = desc->type == RTK_DYNAMIC ? 1 : 0 };
        record->has_own_mass = false;
    }
    record->type = (uint8_t)desc->type;
    record->fixed_rotation = desc->fixed_rotation;
    record->bullet = desc->bullet;
    record->disabled = desc->disabled;
    record->rewinds = desc->rewinds;
    record->linear_damping = desc->linear_damping;
    record->angular_damping = desc->angular_damping;
    record->gravity_scale = desc->gravity_scale;
    record->sleep_speed = desc->sleep_speed;
    *motion = (Motion) { .pose = pose_at(desc->position, desc->angle), .velocity = desc->velocity, .spin = desc->spin };
    if (!world_accepts(world, BODIES, record) || !world_accepts(world, MOTIONS, motion))
        return false;
    motion->velocity = desc->type == RTK_STATIC ? vec(0, 0) : motion->velocity;
    motion->spin = desc->type == RTK_STATIC || desc->fixed_rotation ? 0 : motion->spin;
    return true;
}

static void set_asleep(rtk_world* world, BodyCache* body, bool is_asleep)
{
    if (!is_asleep)
        body_wake(world, body);
    Body record = body->built;
    record.wants_sleep = is_asleep && body->is_awake;
    if (record.wants_sleep != body->built.wants_sleep)
        body_put(world, body->id, &record);
}

rtk_body rtk_body_create(rtk_world* world, const rtk_body_desc* desc)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    Body record = { 0 };
    Motion motion;
    Name name;
    uint32_t id = world_may_change(world) && read_desc(world, desc, &record, &motion, &name)
        ? world_new_id(world, BODIES)
        : NO_ID;
    if (id == NO_ID)
        return (rtk_body) { 0 };
    *(Motion*)table_edit(&world->tables[MOTIONS], id) = motion;
    table_write(&world->tables[NAMES], id, &name);
    record.generation = table_generation(&world->tables[BODIES], id) + 1;
    record.birth = ++((Settings*)table_edit(&world->tables[SETTINGS], 0))->births;
    body_put(world, id, &record);
    if (desc->asleep)
        set_asleep(world, body_cache(world, id), true);
    return (rtk_body) { id, record.generation };
}

static void apply_record(rtk_world* world, BodyCache* body, const Body* record)
{
    bool is_reweighed =
        !same_bytes(&record->mass, &body->built.mass) || record->fixed_rotation != body->built.fixed_rotation;
    if (record->type != body->built.type || record->disabled != body->built.disabled) {
        Body changed = *record;
        changed.wants_sleep &= record->type != RTK_STATIC;
        body_transform(world, body, &changed);
    } else if (!same_bytes(record, &body->built)) {
        body_put(world, body->id, record);
        body_wake(world, body);
    }
    if (is_reweighed)
        body_update_mass(world, body);
}

bool rtk_body_change(rtk_world* world, rtk_body body, const rtk_body_desc* desc)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    BodyCache* cache = body_to_change(world, body);
    if (!cache)
        return false;
    const rtk_body_desc old = rtk_body_describe(world, body);
    Body record = cache->built;
    Motion motion;
    Name name;
    if (!read_desc(world, desc, &record, &motion, &name))
        return false;
    if (record.type != RTK_STATIC && cache->shapes.count > RTK_MAX_MOVING_SHAPES)
        return FAIL(
            world_failure(world), RTK_ERROR_LIMIT, "a body that moves has at most %d shapes", RTK_MAX_MOVING_SHAPES);

    table_write(&world->tables[NAMES], body.id, &name);
    apply_record(world, cache, &record);
    /* An angle that was only read back must not come round as a slightly different rotation. */
    if (!same_bytes(&desc->position, &old.position) || desc->angle != old.angle)
        teleport(world, cache,
            (Pose) {
                motion.pose.position, desc->angle == old.angle ? cache->motion->pose.rotation : motion.pose.rotation });
    if (!same_bytes(&motion.velocity, &cache->motion->velocity) || motion.spin != cache->motion->spin) {
        body_wake(world, cache);
        edit_motion(world, cache)->velocity = motion.velocity;
        cache->motion->spin = motion.spin;
    }
    if (desc->asleep != old.asleep)
        set_asleep(world, cache, desc->asleep);
    return true;
}

bool rtk_body_set_type(rtk_world* world, rtk_body body, rtk_body_type type)
{
    PUBLIC_CALL(world);
    rtk_body_desc desc = rtk_body_describe(world, body);
    desc.type = type;
    return rtk_body_change(world, body, &desc);
}

bool rtk_body_set_enabled(rtk_world* world, rtk_body body, bool enabled)
{
    PUBLIC_CALL(world);
    rtk_body_desc desc = rtk_body_describe(world, body);
    desc.disabled = !enabled;
    return rtk_body_change(world, body, &desc);
}

bool rtk_body_set_asleep(rtk_world* world, rtk_body body, bool asleep)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    BodyCache* cache = body_to_change(world, body);
    if (cache)
        set_asleep(world, cache, asleep);
    return cache != NULL;
}

bool rtk_body_destroy(rtk_world* world, rtk_body body)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    if (!body_to_change(world, body))
        return false;
    body_remove(world, body.id);
    return true;
}

bool rtk_body_teleport(rtk_world* world, rtk_body body, rtk_vec2 position, float angle)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    BodyCache* cache = body_to_change(world, body);
    if (!cache || !world_accepts_vector(world, "position", position, MAX_POSITION)
        || !world_accepts_number(world, "angle", angle, MAX_ANGLE))
        return false;
    teleport(world, cache, pose_at(position, angle));
    return true;
}
