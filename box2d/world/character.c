/* A character's settings and results. step/characters.c moves it. */
#include "box2d/world/world.h"

rtk_character_desc rtk_character_defaults(void)
{
    return (rtk_character_desc) { .up = { 0, 1 },
        .max_slope = RTK_PI / 4,
        .skin = 0.01f,
        .max_slides = 4,
        .slides_on_ceiling = true,
        .mask = RTK_ALL_LAYERS };
}

bool rtk_character_change(rtk_world* world, rtk_body body, const rtk_character_desc* desc)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    BodyCache* cache = body_to_change(world, body);
    if (!cache || (desc && !world_accepts_vector(world, "up", desc->up, MAX_POSITION)))
        return false;
    Character record = *(const Character*)table_read(&world->tables[CHARACTERS], body.id);
    if (desc) {
        record.up = vec_unit(desc->up);
        record.max_slope = desc->max_slope;
        record.skin = desc->skin;
        record.snap_length = desc->snap_length;
        record.max_slides = desc->max_slides;
        record.mask = desc->mask;
        record.slides_on_ceiling = desc->slides_on_ceiling;
        if (vec_is_zero(record.up))
            return FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "up cannot be zero");
        if (!world_accepts(world, CHARACTERS, &record))
            return false;
    } else if (!vec_is_zero(record.up) && cache->built.type == RTK_KINEMATIC) {
        edit_motion(world, cache)->velocity = vec(0, 0);
    }
    table_write(&world->tables[CHARACTERS], body.id, desc ? &record : NULL);
    body_wake(world, cache);
    return true;
}

static const Character* character_from_handle(rtk_world* world, rtk_body body)
{
    const Character* record = body_from_handle(world, body) ? table_read(&world->tables[CHARACTERS], body.id) : NULL;
    return !record || !vec_is_zero(record->up)
            || FAIL(world_failure(world), RTK_ERROR_STATE, "body %u is not a character", body.id)
        ? record
        : NULL;
}

rtk_character_desc rtk_character_describe(rtk_world* world, rtk_body body)
{
    PUBLIC_CALL(world);
    const Character* it = character_from_handle(world, body);
    return it ? (rtk_character_desc) { it->up, it->max_slope, it->skin, it->max_slides, it->snap_length,
        it->slides_on_ceiling, it->mask }
              : (rtk_character_desc) { .skin = 0 };
}

bool rtk_character_set_velocity(rtk_world* world, rtk_body body, rtk_vec2 velocity)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    if (!world_may_change(world) || !character_from_handle(world, body)
        || !world_accepts_vector(world, "velocity", velocity, MAX_SPEED))
        return false;
    ((Character*)table_edit(&world->tables[CHARACTERS], body.id))->velocity = velocity;
    body_wake(world, body_cache(world, body.id));
    return true;
}

rtk_character rtk_character_read(rtk_world* world, rtk_body body)
{
    PUBLIC_CALL(world);
    const Character* it = character_from_handle(world, body);
    return it ? (rtk_character) { it->velocity, it->real_velocity, it->floor_normal, it->floor, it->on_floor,
        it->on_wall, it->on_ceiling }
              : (rtk_character) { .on_floor = false };
}
