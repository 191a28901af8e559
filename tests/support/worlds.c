#include "tests/support/worlds.h"

rtk_world* new_world(void)
{
    rtk_world* world = rtk_world_create(NULL, NULL);
    assert_non_null(world);
    return world;
}

rtk_world* new_weightless_world(void)
{
    rtk_world* world = new_world();
    assert_true(rtk_world_set_gravity(world, vec(0, 0)));
    return world;
}

rtk_body add_described(rtk_world* world, rtk_body_desc desc, rtk_shape_desc shape)
{
    rtk_body body = rtk_body_create(world, &desc);
    if (RTK_IS_NULL(body) || RTK_IS_NULL(rtk_shape_create(world, body, &shape)))
        fail_msg("%s", rtk_world_error(world)->message);
    return body;
}

rtk_body add_body(rtk_world* world, rtk_body_type type, float x, float y, rtk_shape_desc shape)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.type = type;
    desc.position = vec(x, y);
    return add_described(world, desc, shape);
}

rtk_body add_crate(rtk_world* world, float x, float y)
{
    return add_body(world, RTK_DYNAMIC, x, y, rtk_box(1, 1));
}

rtk_body add_floor(rtk_world* world)
{
    return add_body(world, RTK_STATIC, 0, -0.5f, rtk_box(200, 1));
}

rtk_shape_desc with_material(rtk_shape_desc shape, float friction, float restitution)
{
    shape.friction = friction;
    shape.restitution = restitution;
    return shape;
}

rtk_shape_desc shifted(rtk_shape_desc shape, float x, float y)
{
    for (uint32_t i = 0; i < shape.point_count; i++)
        shape.points[i] = vec_add(shape.points[i], vec(x, y));
    return shape;
}

void step(rtk_world* world, uint32_t ticks)
{
    for (uint32_t tick = 0; tick < ticks; tick++)
        assert_true(rtk_world_step(world));
}

Snapshot take_snapshot(rtk_world* world)
{
    rtk_world_save(world);
    Snapshot snapshot = { .size = rtk_world_serialize(world, rtk_world_tick(world), NULL, 0) };
    snapshot.bytes = malloc(snapshot.size);
    assert_int_equal(rtk_world_serialize(world, rtk_world_tick(world), snapshot.bytes, snapshot.size), snapshot.size);
    return snapshot;
}
