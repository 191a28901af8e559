/* A character that rides a platform, climbs a ramp, meets a wall and jumps into a ceiling. From x = 250 to 270. */
#include "tests/platforms/golden/stage.h"

enum { WALK_TICK = 40, JUMP_TICK = 260 };

static void build(rtk_world* world)
{
    rtk_body_set_velocity(
        world, place(world, "lift", RTK_KINEMATIC, vec(252, 0.3f), rtk_box(2, 0.2f)), vec(-0.3f, 0.1f));
    const rtk_vec2 ramp[] = { { 255, 0 }, { 258, 1.3f }, { 263, 1.3f }, { 263, 0 } };
    place(world, NULL, RTK_STATIC, vec(0, 0), rtk_polygon(ramp, COUNT_OF(ramp)));
    place(world, NULL, RTK_STATIC, vec(262, 3), rtk_box(0.5f, 6));
    place(world, NULL, RTK_STATIC, vec(261, 3.6f), rtk_offset(rtk_box(3, 0.3f), vec(0, 0), 0.1f));

    rtk_body walker =
        place(world, "walker", RTK_KINEMATIC, vec(252, 1.3f), rtk_capsule(vec(0, -0.4f), vec(0, 0.4f), 0.3f));
    rtk_character_desc desc = rtk_character_defaults();
    desc.snap_length = 0.2f;
    rtk_character_change(world, walker, &desc);
}

static void play(Stage* stage)
{
    rtk_world* world = stage->world;
    rtk_body walker = rtk_body_find(world, "walker");
    rtk_character state = rtk_character_read(world, walker);
    expect(stage, "the character", "rode a platform", state.on_floor && state.real_velocity.x < -0.2f);
    expect(stage, "the character", "climbed a slope", state.on_floor && state.floor_normal.x < -0.3f);
    expect(stage, "the character", "met a wall", state.on_wall);
    expect(stage, "the character", "met a ceiling", state.on_ceiling);

    uint32_t tick = rtk_world_tick(world);
    bool is_jumping = tick >= JUMP_TICK && tick < JUMP_TICK + 20;
    rtk_character_set_velocity(world, walker, vec(tick < WALK_TICK ? 0 : 3.7f, is_jumping ? 4.3f : -1.9f));
}

const Exhibit CHARACTERS = { build, play };
