/* A falling crate, and the world around it, changed in every way while they run. From x = -150 to -130. */
#include "tests/platforms/golden/stage.h"

enum {
    WEIGH_TICK = 10,
    FREEZE_TICK = 30,
    THAW_TICK = 40,
    DISABLE_TICK = 50,
    ENABLE_TICK = 60,
    LULL_TICK = 70,
    WAKE_TICK = 80,
    RESHAPE_TICK = 90,
    RETUNE_TICK = 330,
};

static void build(rtk_world* world)
{
    rtk_body crate = place(world, "crate", RTK_DYNAMIC, vec(-140, 9), rtk_box(0.9f, 0.7f));
    rtk_shape_desc handle = rtk_offset(rtk_circle(0.2f), vec(0.5f, 0.3f), 0);
    rtk_shape_create(world, crate, &handle);
    rtk_body_set_spin(world, crate, 1.3f);
}

static void reshape(rtk_world* world, rtk_body crate)
{
    rtk_shape box = rtk_shape_next(world, crate, (rtk_shape) { 0 });
    rtk_shape_desc slab = rtk_rounded_box(1.3f, 0.5f, 0.07f);
    rtk_body_set_mass_data(world, crate, NULL);
    rtk_shape_destroy(world, rtk_shape_next(world, crate, box));
    rtk_shape_change(world, box, &slab);
    rtk_body_desc desc = rtk_body_describe(world, crate);
    desc.angle = 0.7f;
    desc.linear_damping = 0.3f;
    rtk_body_change(world, crate, &desc);
}

static void retune(rtk_world* world)
{
    rtk_world_desc desc = rtk_world_describe(world);
    desc.substeps = 3;
    desc.contact_stiffness = 17.3f;
    desc.sleeping = false;
    rtk_world_change(world, &desc);
}

static void change(rtk_world* world, rtk_body crate, uint32_t tick)
{
    if (tick == WEIGH_TICK)
        rtk_body_set_mass_data(world, crate, &(rtk_mass) { 3.7f, 0.3f, { 0.1f, -0.2f } });
    if (tick == FREEZE_TICK || tick == THAW_TICK)
        rtk_body_set_type(world, crate, tick == FREEZE_TICK ? RTK_STATIC : RTK_DYNAMIC);
    if (tick == DISABLE_TICK || tick == ENABLE_TICK)
        rtk_body_set_enabled(world, crate, tick == ENABLE_TICK);
    if (tick == LULL_TICK || tick == WAKE_TICK)
        rtk_body_set_asleep(world, crate, tick == LULL_TICK);
    if (tick == RESHAPE_TICK)
        reshape(world, crate);
    if (tick > RESHAPE_TICK)
        rtk_body_apply_force(world, crate, vec(0.3f, 0.1f));
    if (tick == RETUNE_TICK)
        retune(world);
}

static void play(Stage* stage)
{
    rtk_world* world = stage->world;
    rtk_body crate = rtk_body_find(world, "crate");
    observe(stage, rtk_body_mass(world, crate));
    observe(stage, rtk_body_spin(world, crate));
    expect(stage, "the crate", "took the mass that it was given", rtk_body_mass(world, crate) > 3);
    expect(
        stage, "the crate", "slept in the air", rtk_world_tick(world) == WAKE_TICK && rtk_body_is_asleep(world, crate));
    expect(stage, "the crate", "landed", !RTK_IS_NULL(rtk_body_ground(world, crate)));
    change(world, crate, rtk_world_tick(world));
}

const Exhibit CHANGES = { build, play };
