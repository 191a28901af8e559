/* Each effector, with a body that nothing else would move that way. From x = 120 to 160. */
#include "tests/platforms/golden/stage.h"

static void place_region(rtk_world* world, const char* name, rtk_vec2 position, rtk_shape_desc shape, rtk_effector with)
{
    shape.sensor = true;
    shape.effector = with;
    place(world, name, RTK_STATIC, position, shape);
}

static void build(rtk_world* world)
{
    place_region(world, NULL, vec(122, 5), rtk_box(3, 3),
        (rtk_effector) { RTK_AREA_EFFECTOR, .force = { 0.1f, 0.7f }, .torque = 0.03f });
    place_weightless(world, "leaf", vec(122, 5), rtk_box(0.7f, 0.3f));

    place_region(world, NULL, vec(132, 9), rtk_circle(4), (rtk_effector) { RTK_POINT_EFFECTOR, .strength = -1.3f });
    rtk_body_set_velocity(world, place_weightless(world, "moon", vec(134, 9), rtk_circle(0.3f)), vec(0, 1.4f));

    place_region(world, "pool", vec(142, 2), rtk_box(7, 4),
        (rtk_effector) { RTK_BUOYANCY_EFFECTOR, .density = 2.1f, .linear_drag = 1.3f, .angular_drag = 0.7f });
    place(world, "raft", RTK_DYNAMIC, vec(140, 1), rtk_offset(rtk_box(1.3f, 0.4f), vec(0, 0), 0.6f));
    place(world, NULL, RTK_DYNAMIC, vec(142, 6), rtk_circle(0.45f));
    place(world, NULL, RTK_DYNAMIC, vec(144, 5), rtk_capsule(vec(-0.4f, -0.2f), vec(0.4f, 0.3f), 0.2f));

    place_region(world, NULL, vec(152, 0), rtk_box(6, 0.4f),
        (rtk_effector) { RTK_SURFACE_EFFECTOR, .velocity = { 1.7f, 0 }, .strength = 30 });
    place(world, "parcel", RTK_DYNAMIC, vec(150, 0.4f), rtk_box(0.6f, 0.6f));
}

static void play(Stage* stage)
{
    rtk_world* world = stage->world;
    expect(stage, "the area effector", "blew", position_of(world, "leaf").y > 6);
    expect(stage, "the point effector", "pulled", position_of(world, "moon").x < 133);
    expect(stage, "the buoyancy effector", "lifted", position_of(world, "raft").y > 3);
    expect(stage, "the surface effector", "dragged", position_of(world, "parcel").x > 152);
    rtk_shape pool = rtk_shape_next(world, rtk_body_find(world, "pool"), (rtk_shape) { 0 });
    expect(stage, "a sensor", "listed its visitors", rtk_sensor_visitors(world, pool, NULL, 0) == 3);
}

const Exhibit EFFECTORS = { build, play };
