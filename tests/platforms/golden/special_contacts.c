/* Contacts that do not always act: a one-way ledge, and shapes that call the hook. From x = 160 to 180. */
#include "tests/platforms/golden/stage.h"

enum { TRAPDOOR_OPENS_TICK = 90 };

bool golden_contact_hook(void* context, rtk_world* world, rtk_contact* contact)
{
    (void)context;
    contact->friction = rtk_exp(contact->normal.x);
    contact->restitution = 0.7f;
    return rtk_world_tick(world) < TRAPDOOR_OPENS_TICK;
}

static void build(rtk_world* world)
{
    rtk_shape_desc ledge = rtk_box(4, 0.3f);
    ledge.one_way = vec(0, 1);
    place(world, NULL, RTK_STATIC, vec(164, 3), ledge);
    rtk_body_set_velocity(world, place(world, "jumper", RTK_DYNAMIC, vec(164, 1), rtk_box(0.5f, 0.7f)), vec(0.3f, 9));

    rtk_shape_desc trapdoor = rtk_offset(rtk_box(8, 0.3f), vec(0, 0), 0.03f);
    trapdoor.calls_hook = true;
    place(world, NULL, RTK_STATIC, vec(174, 3), trapdoor);
    place(world, "guest", RTK_DYNAMIC, vec(174, 5), rtk_circle(0.3f));
}

static void play(Stage* stage)
{
    rtk_world* world = stage->world;
    expect(stage, "the one-way ledge", "let a body up and held it",
        rtk_world_tick(world) > SETTLED_TICK && position_of(world, "jumper").y > 3);
    expect(stage, "the hook", "made a contact bounce", velocity_of(world, "guest").y > 2);
    expect(stage, "the hook", "vetoed a contact", position_of(world, "guest").y < 1);
}

const Exhibit SPECIAL_CONTACTS = { build, play };
