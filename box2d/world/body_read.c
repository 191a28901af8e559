/* Asking about bodies. */
#include "box2d/world/world.h"

bool rtk_body_exists(const rtk_world* world, rtk_body body)
{
    return world && table_holds(&world->tables[BODIES], body.id, body.generation);
}

static rtk_body handle_of(const rtk_world* world, uint32_t id)
{
    return id == NO_ID ? (rtk_body) { 0 } : (rtk_body) { id, table_generation(&world->tables[BODIES], id) };
}

rtk_body rtk_body_next(const rtk_world* world, rtk_body previous)
{
    return handle_of(
        world, world ? table_next_live(&world->tables[BODIES], RTK_IS_NULL(previous) ? 0 : previous.id + 1) : NO_ID);
}

static const char* name_of(const rtk_world* world, uint32_t id)
{
    const Name* name = table_find(&world->tables[NAMES], id);
    return name ? name->text : "";
}

rtk_body rtk_body_find(const rtk_world* world, const char* name)
{
    if (!world || !name || !name[0])
        return (rtk_body) { 0 };
    const Table* names = &world->tables[NAMES];
    for (uint32_t page = 0; page < names->pages.count; page++)
        for (uint32_t id = page * PAGE_SLOTS; table_find(names, id) && id / PAGE_SLOTS == page; id++)
            if (strcmp(name_of(world, id), name) == 0 && rtk_body_exists(world, handle_of(world, id)))
                return handle_of(world, id);
    return (rtk_body) { 0 };
}

rtk_body_desc rtk_body_describe(rtk_world* world, rtk_body body)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    const BodyCache* cache = body_from_handle(world, body);
    if (!cache)
        return (rtk_body_desc) { .name = "" };
    const Body* record = &cache->built;
    return (rtk_body_desc) { .type = (rtk_body_type)record->type,
        .name = name_of(world, body.id),
        .position = cache->motion->pose.position,
        .angle = rotation_angle(cache->motion->pose.rotation),
        .velocity = cache->motion->velocity,
        .spin = cache->motion->spin,
        .linear_damping = record->linear_damping,
        .angular_damping = record->angular_damping,
        .gravity_scale = record->gravity_scale,
        .sleep_speed = record->sleep_speed,
        .fixed_rotation = record->fixed_rotation,
        .bullet = record->bullet,
        .asleep = rtk_body_is_asleep(world, body),
        .disabled = record->disabled,
        .rewinds = record->rewinds };
}

static const Motion* motion_or_zeros(rtk_world* world, rtk_body body)
{
    static const Motion zeros;
    const BodyCache* cache = body_from_handle(world, body);
    return cache ? cache->motion : &zeros;
}

rtk_vec2 rtk_body_position(rtk_world* world, rtk_body body)
{
    PUBLIC_CALL(world);
    return motion_or_zeros(world, body)->pose.position;
}

float rtk_body_angle(rtk_world* world, rtk_body body)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    return FINISHED(rotation_angle(motion_or_zeros(world, body)->pose.rotation));
}

rtk_vec2 rtk_body_velocity(rtk_world* world, rtk_body body)
{
    PUBLIC_CALL(world);
    return motion_or_zeros(world, body)->velocity;
}

float rtk_body_spin(rtk_world* world, rtk_body body)
{
    PUBLIC_CALL(world);
    return motion_or_zeros(world, body)->spin;
}

bool rtk_body_is_asleep(rtk_world* world, rtk_body body)
{
    PUBLIC_CALL(world);
    const BodyCache* cache = body_from_handle(world, body);
    return cache && (cache->motion->next_asleep != 0 || cache->built.wants_sleep);
}

static const BodyCache* body_for_point(rtk_world* world, rtk_body body, rtk_vec2 point)
{
    const BodyCache* cache = body_from_handle(world, body);
    return cache && world_accepts_vector(world, "point", point, 2 * MAX_POSITION) ? cache : NULL;
}

rtk_vec2 rtk_body_world_point(rtk_world* world, rtk_body body, rtk_vec2 local_point)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    const BodyCache* cache = body_for_point(world, body, local_point);
    return FINISHED(cache ? to_world(cache->motion->pose, local_point) : vec(0, 0));
}

rtk_vec2 rtk_body_local_point(rtk_world* world, rtk_body body, rtk_vec2 world_point)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    const BodyCache* cache = body_for_point(world, body, world_point);
    return FINISHED(cache ? to_local(cache->motion->pose, world_point) : vec(0, 0));
}

rtk_vec2 rtk_body_velocity_at(rtk_world* world, rtk_body body, rtk_vec2 world_point)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    const BodyCache* cache = body_for_point(world, body, world_point);
    return FINISHED(cache ? velocity_at(cache, to_local(cache->motion->pose, world_point)) : vec(0, 0));
}

static uint32_t next_to_read(const rtk_world* world, bool only_awake, uint32_t id)
{
    return only_awake ? id_set_next(&world->awake_bodies, id) : table_next_live(&world->tables[BODIES], id);
}

uint32_t rtk_world_read_poses(rtk_world* world, bool only_awake, rtk_body_pose* poses, uint32_t capacity)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    uint32_t count = 0;
    for (uint32_t id = world ? next_to_read(world, only_awake, 0) : NO_ID; id != NO_ID;
         id = next_to_read(world, only_awake, id + 1), count++) {
        const BodyCache* body = body_cache(world, id);
        if (poses && count < capacity)
            poses[count] = (rtk_body_pose) { handle_of_body(body), body->motion->pose.position,
                rotation_angle(body->motion->pose.rotation) };
    }
    return count;
}
