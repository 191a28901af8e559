/* Bodies that would cross what they hit within one step. From x = 200 to 240. */
#include "tests/platforms/golden/stage.h"

static void fire(rtk_world* world, const char* name, bool is_bullet, rtk_vec2 from, rtk_vec2 velocity)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.name = name;
    desc.bullet = is_bullet;
    desc.position = from;
    desc.velocity = velocity;
    desc.spin = 3.1f;
    desc.gravity_scale = 0;
    rtk_shape_desc shape = is_bullet ? rtk_circle(0.11f) : rtk_box(0.2f, 0.15f);
    shape.restitution = 0.3f;
    place_described(world, &desc, &shape);
}

static void build(rtk_world* world)
{
    place(world, NULL, RTK_STATIC, vec(200, 20), rtk_box(0.1f, 40));
    place(world, NULL, RTK_STATIC, vec(240, 20), rtk_box(0.1f, 40));
    fire(world, "stone", false, vec(221, 4), vec(170, 3));
    place_weightless(world, "target", vec(220, 10), rtk_box(0.1f, 2));
    fire(world, NULL, true, vec(206.3f, 10.2f), vec(190, 0.7f));
    fire(world, "duellist", true, vec(209, 16), vec(130, 0));
    fire(world, NULL, true, vec(231.4f, 16.03f), vec(-150, 0));
    fire(world, NULL, true, vec(220, 50), vec(0, 300)); /* out of bounds */

    /* A volley ties in the sweep's sort, and each C library's qsort orders ties in its own way. */
    for (int i = 0; i < 9; i++)
        fire(world, NULL, true, vec(i % 2 ? 235 : 205, 24 + 0.125f * (float)i), vec(i % 2 ? -110 : 110, 0));
}

static void play(Stage* stage)
{
    rtk_world* world = stage->world;
    bool is_early = rtk_world_tick(world) < 9;
    expect(stage, "a fast body", "bounced off a thin wall", velocity_of(world, "stone").x < 0);
    expect(stage, "a bullet", "struck a thin body", is_early && velocity_of(world, "target").x > 1);
    expect(stage, "a bullet", "struck another", is_early && velocity_of(world, "duellist").x < 100);
}

const Exhibit BULLETS = { build, play };
