#include "tools/bench/scene_parts.h"

rtk_body place_body(rtk_world* world, rtk_body_type type, float x, float y, rtk_shape_desc shape)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.type = type;
    desc.position = (rtk_vec2) { x, y };
    rtk_body body = rtk_body_create(world, &desc);
    rtk_shape_create(world, body, &shape);
    return body;
}

rtk_body enclose(rtk_world* world, float width)
{
    rtk_body floor = place_body(world, RTK_STATIC, 0, -0.5f, rtk_box(width + 2, 1));
    place_body(world, RTK_STATIC, -(width + 1) / 2, 50, rtk_box(1, 100));
    place_body(world, RTK_STATIC, (width + 1) / 2, 50, rtk_box(1, 100));
    return floor;
}

float centred(uint32_t index, uint32_t count, float spacing)
{
    return spacing * ((float)index - (float)(count - 1) / 2);
}

void place_player(BenchScene* scene, float x, float y)
{
    scene->player_force = PLAYER_FORCE;
    scene->players[scene->player_count++] = place_body(scene->world, RTK_DYNAMIC, x, y, rtk_circle(PLAYER_RADIUS));
}
