/* Asking about bodies. */
#include "box2d/step/contacts.h"
#include "box2d/world/geometry.h"
#include "box2d/world/proxies.h"

#define COSINE_OF_STEEPEST_GROUND 0.6427f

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
        .bullet = record->bullet };
}

static const Motion* motion_or_zeros(rtk_world* world, rtk_body body)
{
    static const Motion zeros;
    const BodyCache* cache = body_from_handle(world, body);
    return cache ? cache->motion : &zeros;
}

rtk_vec2 rtk_body_position(rtk_world* world, rtk_body body)
{
    return motion_or_zeros(world, body)->pose.position;
}

float rtk_body_angle(rtk_world* world, rtk_body body)
{
    STANDARD_FLOAT_MODE;
    return rotation_angle(motion_or_zeros(world, body)->pose.rotation);
}

rtk_vec2 rtk_body_velocity(rtk_world* world, rtk_body body)
{
    return motion_or_zeros(world, body)->velocity;
}

float rtk_body_spin(rtk_world* world, rtk_body body)
{
    return motion_or_zeros(world, body)->spin;
}

bool rtk_body_is_asleep(rtk_world* world, rtk_body body)
{
    return motion_or_zeros(world, body)->next_asleep != 0;
}

float rtk_body_mass(rtk_world* world, rtk_body body)
{
    STANDARD_FLOAT_MODE;
    const BodyCache* cache = body_from_handle(world, body);
    return cache && cache->built.type == RTK_DYNAMIC ? 1 / cache->built.mass.inverse_mass : 0;
}

typedef struct {
    const rtk_world* world;
    uint32_t shape;
    rtk_vec2 up;
    bool found;
} GroundSearch;

static void look_for_ground(void* context, uint32_t neighbour)
{
    GroundSearch* search = context;
    const Contact* contact = contact_between(search->world, search->shape, neighbour);
    if (!contact)
        return;
    /* The contact dates from the start of the last step, and the body may have jumped since. */
    ContactPlace place = contact_place(search->world, contact);
    float upward = vec_dot(place.normal, search->up) * (contact->owner == neighbour ? 1.0f : -1.0f);
    search->found |= upward >= COSINE_OF_STEEPEST_GROUND && place.separation <= CONTACT_MARGIN;
}

bool rtk_body_is_grounded(rtk_world* world, rtk_body body)
{
    STANDARD_FLOAT_MODE;
    const BodyCache* cache = body_from_handle(world, body);
    if (!cache)
        return false;
    rtk_vec2 up = vec_unit(vec_scale(world->settings->gravity, cache->built.gravity_scale < 0 ? 1 : -1));
    GroundSearch search = { .world = world, .up = vec_is_zero(up) ? vec(0, 1) : up };
    proxies_refit(world);
    FOR_EACH (id, cache->shapes) {
        search.shape = *id;
        Bounds near =
            bounds_pad(outline_bounds(outline_of(shape_cache(world, *id)), cache->motion->pose), 2 * CONTACT_MARGIN);
        for (Tree tree = STATIC_TREE; tree <= MOVING_TREE && !search.found; tree++)
            visit_shapes_within(world, tree, near, look_for_ground, &search);
    }
    return search.found;
}
