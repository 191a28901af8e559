/* Levels. The game plays on whatever scene the server gives it, and builds a yard of its own if that is empty. */
#include "rules.h"

#include <string.h>

#define FALL_DEPTH 25.0f

static rtk_body add_box(rtk_world* world, rtk_body_type type, rtk_vec2 position, float width, float height)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.type = type;
    desc.position = position;
    rtk_shape_desc box = rtk_box(width, height);
    rtk_body body = rtk_body_create(world, &desc);
    rtk_shape_create(world, body, &box);
    return body;
}

static void add_crates(rtk_world* world, rtk_vec2 foot, int count)
{
    for (int crate = 0; crate < count; crate++)
        add_box(world, RTK_DYNAMIC, (rtk_vec2) { foot.x, foot.y + 0.5f + (float)crate }, 1, 1);
}

static void add_spawn_strip(rtk_world* world, rtk_vec2 centre, float width)
{
    rtk_marker_create(world, &(rtk_marker_desc) { .name = "spawn", .position = centre, .size = { width, 0 } });
}

/* A closed hall, with stacks of crates for cover and a roof to swing from. */
static void build_warehouse(rtk_world* world)
{
    add_box(world, RTK_STATIC, (rtk_vec2) { 0, -0.5f }, 82, 1);
    add_box(world, RTK_STATIC, (rtk_vec2) { 0, 13.5f }, 82, 1);
    for (int side = -1; side <= 1; side += 2) {
        add_box(world, RTK_STATIC, (rtk_vec2) { 40.5f * (float)side, 6.5f }, 1, 13);
        add_box(world, RTK_STATIC, (rtk_vec2) { 15 * (float)side, 2.25f }, 4, 0.3f);
        add_box(world, RTK_STATIC, (rtk_vec2) { 27 * (float)side, 6 }, 6, 0.3f);
    }
    for (int stack = -3; stack <= 3; stack++)
        add_crates(world, (rtk_vec2) { 10 * (float)stack, 0 }, 3);
    add_spawn_strip(world, (rtk_vec2) { 0, 1 }, 76);
}

/* Three islands over a drop, with a seesaw across each gap and a beam above it. */
static void build_islands(rtk_world* world)
{
    for (int island = -1; island <= 1; island++) {
        float x = 24 * (float)island;
        add_box(world, RTK_STATIC, (rtk_vec2) { x, -1 }, 17, 2);
        add_box(world, RTK_STATIC, (rtk_vec2) { x, 11 }, 10, 0.5f);
        add_crates(world, (rtk_vec2) { x, 0 }, 2);
        add_spawn_strip(world, (rtk_vec2) { x, 1 }, 12);
    }
    for (int side = -1; side <= 1; side += 2) {
        rtk_vec2 pivot = { 12 * (float)side, -0.2f };
        add_box(world, RTK_STATIC, (rtk_vec2) { 33 * (float)side, 2 }, 1, 8);
        rtk_body beam = add_box(world, RTK_STATIC, (rtk_vec2) { pivot.x, 9 }, 8, 0.5f);
        rtk_joint_desc hinge = rtk_revolute(beam, add_box(world, RTK_DYNAMIC, pivot, 6, 0.4f), pivot);
        hinge.hertz = 1.5f;
        hinge.damping_ratio = 0.5f;
        rtk_joint_create(world, &hinge);
    }
}

static const struct {
    const char* name;
    void (*build)(rtk_world* world);
} YARDS[] = { { "warehouse", build_warehouse }, { "islands", build_islands } };

enum { YARD_COUNT = sizeof YARDS / sizeof YARDS[0] };

/* The first level has no name, and counts as the first yard. */
static uint32_t current_yard(rtk_match* match)
{
    for (uint32_t yard = 0; yard < YARD_COUNT; yard++)
        if (strcmp(YARDS[yard].name, rtk_match_level(match)) == 0)
            return yard;
    return 0;
}

/* A scene can name the one that follows it. */
const char* yard_next_name(rtk_match* match)
{
    const char* usual = YARDS[(current_yard(match) + 1) % YARD_COUNT].name;
    const char* named = rtk_property_text(rtk_match_world(match), rtk_of_map(), "next_level", usual);
    return strlen(named) <= RTK_MAX_NAME_BYTES ? named : usual;
}

static void cover_shape(ArenaMatch* arena, rtk_world* world, rtk_body body, rtk_shape shape)
{
    rtk_shape_desc desc = rtk_shape_describe(world, shape);
    for (uint32_t i = 0; i < desc.point_count; i++) {
        rtk_vec2 point = rtk_body_world_point(world, body, desc.points[i]);
        arena->lower.x = rtk_min(arena->lower.x, point.x - desc.radius);
        arena->lower.y = rtk_min(arena->lower.y, point.y - desc.radius);
        arena->upper.x = rtk_max(arena->upper.x, point.x + desc.radius);
        arena->upper.y = rtk_max(arena->upper.y, point.y + desc.radius);
    }
}

void yard_set_up(rtk_match* match)
{
    rtk_world* world = rtk_match_world(match);
    if (RTK_IS_NULL(rtk_body_next(world, (rtk_body) { 0 })))
        YARDS[current_yard(match)].build(world);
    ArenaMatch* arena = rtk_match_data(match);
    arena->lower = arena->upper = rtk_body_position(world, rtk_body_next(world, (rtk_body) { 0 }));
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);)
        for (rtk_shape shape = { 0 }; shape = rtk_shape_next(world, body, shape), !RTK_IS_NULL(shape);)
            cover_shape(arena, world, body, shape);
}

/* What flies high may yet come down. */
bool yard_has_lost(const ArenaMatch* arena, rtk_vec2 position)
{
    return position.y < arena->lower.y - FALL_DEPTH || position.y > arena->upper.y + 4 * FALL_DEPTH
        || position.x < arena->lower.x - FALL_DEPTH || position.x > arena->upper.x + FALL_DEPTH;
}
