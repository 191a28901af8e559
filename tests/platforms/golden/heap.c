/* Every kind of shape tumbling in a bowl, a crowded plank, and a stack that sleeps and is woken. From x = -60 to 0. */
#include "tests/platforms/golden/stage.h"

enum { PLANK_LOAD = 40, SHOVE_TICK = 200 };

static rtk_shape_desc outline(uint32_t number, rtk_random* random)
{
    float size = rtk_random_between(random, 0.2f, 0.5f);
    rtk_vec2 cloud[12];
    for (size_t i = 0; i < COUNT_OF(cloud); i++)
        cloud[i] = rtk_rotate(vec(size, 0.1f), rtk_random_between(random, -4, 4));
    switch (number % 6) {
    case 0:
        return rtk_circle(size);
    case 1:
        return rtk_capsule(vec(-0.3f, 0), vec(size, 0.1f), 0.17f);
    case 2:
        return rtk_rounded_box(0.9f, size, 0.07f);
    case 3:
        return rtk_regular_polygon(3 + rtk_random_below(random, RTK_MAX_POLYGON_POINTS - 2), size);
    case 4:
        return rtk_hull(cloud, COUNT_OF(cloud));
    default:
        return rtk_offset(rtk_box(size, 0.7f), vec(0.1f, 0.05f), size);
    }
}

static void build_bowl(rtk_world* world)
{
    const rtk_vec2 rim[] = { { -3, 9 }, { -5, 2.1f }, { -8, 0.9f }, { -12, 0.7f }, { -15, 2.3f }, { -17, 9 } };
    rtk_body bowl = place(world, NULL, RTK_STATIC, vec(0, 0), rtk_segment(vec(-14, 5.2f), vec(-11, 4.1f)));
    rtk_chain_create(world, bowl, rim, COUNT_OF(rim), false, NULL);
    rtk_body_set_spin(world, place(world, NULL, RTK_KINEMATIC, vec(-9, 2.4f), rtk_box(2.3f, 0.3f)), 1.3f);

    rtk_random random = { 1 };
    for (uint32_t i = 0; i < 56; i++) {
        rtk_shape_desc shape = outline(i, &random);
        shape.density = rtk_random_between(&random, 0.5f, 4);
        shape.friction = rtk_random_between(&random, 0, 1);
        shape.restitution = i % 5 == 0 ? 0.6f : 0;
        shape.layer = i % 3;
        shape.mask = i % 11 == 0 ? 1 : RTK_ALL_LAYERS;
        uint32_t row = i / 7;
        rtk_body_desc desc = rtk_body_defaults();
        desc.position = vec(-14 + 1.25f * (float)(i % 7), 6 + 1.25f * (float)row);
        desc.angle = rtk_random_between(&random, -4, 4);
        desc.linear_damping = i % 4 == 0 ? 0.3f : 0;
        desc.angular_damping = 0.1f;
        desc.fixed_rotation = i % 13 == 0;
        place_described(world, &desc, &shape);
    }
}

static void build(rtk_world* world)
{
    build_bowl(world);

    /* More contacts on one body than the solver has colours. */
    place(world, "plank", RTK_DYNAMIC, vec(-30, 0.1f), rtk_box(11, 0.2f));
    for (int i = 0; i < PLANK_LOAD; i++)
        place(world, NULL, RTK_DYNAMIC, vec(-35 + 0.25f * (float)i, 0.33f), rtk_box(0.2f, 0.2f));

    const uint8_t cells[] = { 1, 0, 0, 0, 1, 1, 1, 1 };
    rtk_tiles_create(world, rtk_body_find(world, "floor"),
        &(rtk_tile_grid) { cells, .columns = 4, .rows = 2, .top_left = { -53, 2 }, .cell_size = { 1.1f, 1 } });
    for (int i = 0; i < 4; i++)
        place(world, i == 0 ? "sleeper" : NULL, RTK_DYNAMIC, vec(-50, 1.5f + (float)i), rtk_box(0.9f, 0.95f));
}

static bool has_kind(rtk_world* world, const rtk_event* event, rtk_shape_kind kind)
{
    return rtk_shape_describe(world, event->shape_a).kind == kind
        || rtk_shape_describe(world, event->shape_b).kind == kind;
}

static void watch_hits(Stage* stage)
{
    static const char* const kinds[] = { NULL, "a circle", "a polygon", "a capsule", "a segment", "a chain" };
    uint32_t count = 0;
    const rtk_event* events = rtk_world_events(stage->world, &count);
    for (rtk_shape_kind kind = RTK_CIRCLE; kind <= RTK_CHAIN_LINK; kind++) {
        bool was_hit = false;
        for (uint32_t i = 0; i < count; i++)
            was_hit |= events[i].kind == RTK_HIT && has_kind(stage->world, &events[i], kind);
        expect(stage, kinds[kind], "was hit", was_hit);
    }
}

static void play(Stage* stage)
{
    rtk_world* world = stage->world;
    watch_hits(stage);
    expect(stage, "the plank", "bore all its load",
        rtk_body_contacts(world, rtk_body_find(world, "plank"), NULL, 0) > PLANK_LOAD);

    rtk_body sleeper = rtk_body_find(world, "sleeper");
    uint32_t tick = rtk_world_tick(world);
    bool is_asleep = rtk_body_is_asleep(world, sleeper);
    expect(stage, "the stack", "fell asleep", tick == SHOVE_TICK && is_asleep);
    expect(stage, "the stack", "was woken", tick > SHOVE_TICK && !is_asleep);
    if (tick == SHOVE_TICK)
        rtk_body_set_velocity(world, place(world, NULL, RTK_DYNAMIC, vec(-47, 4), rtk_circle(0.4f)), vec(-9, 0));
}

const Exhibit HEAP = { build, play };
