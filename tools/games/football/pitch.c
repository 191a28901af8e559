/* The pitch and the ball. */
#include "rules.h"

/* The right half, from the roof down. A ramp leads up to the goal, so a ball must be struck and not just nudged, and
 * nothing can come to rest in a corner. */
static const rtk_vec2 HALF_OUTLINE[] = { { 16, 13 }, { 18.8f, 11.8f }, { GOAL_LINE, 9 }, { GOAL_LINE, 5.5f },
    { 23, 5.5f }, { 23.5f, 5 }, { 23.5f, 2.7f }, { 23, 2.2f }, { GOAL_LINE, 1.9f }, { 19, 1.1f }, { 17.8f, 0.45f },
    { 16.5f, 0.1f }, { 15, 0 } };

enum { HALF_COUNT = sizeof HALF_OUTLINE / sizeof HALF_OUTLINE[0] };

/* A chain has no seams for a wheel to catch on. Clockwise, it is solid from inside. */
static void build_walls(rtk_world* world)
{
    rtk_vec2 outline[2 * HALF_COUNT];
    for (int i = 0; i < HALF_COUNT; i++) {
        outline[i] = HALF_OUTLINE[i];
        outline[2 * HALF_COUNT - 1 - i] = (rtk_vec2) { -HALF_OUTLINE[i].x, HALF_OUTLINE[i].y };
    }
    rtk_body_desc desc = rtk_body_defaults();
    desc.type = RTK_STATIC;
    desc.name = "pitch";
    rtk_chain_create(world, rtk_body_create(world, &desc), outline, 2 * HALF_COUNT, true, NULL);
}

static rtk_body create_ball(rtk_match* match)
{
    rtk_world* world = rtk_match_world(match);
    rtk_body_desc desc = rtk_body_defaults();
    desc.gravity_scale = BALL_GRAVITY / GRAVITY;
    desc.linear_damping = 0.55f;
    desc.angular_damping = 0.5f;
    rtk_shape_desc shape = rtk_circle(BALL_RADIUS);
    shape.density = 0.3f;
    shape.friction = 0.2f;
    shape.restitution = 0.6f;
    rtk_body ball = rtk_body_create(world, &desc);
    rtk_shape_create(world, ball, &shape);
    rtk_entity_spawn(match, FOOTBALL_BALL, ball);
    /* Otherwise it would be shown in the past until the player's car came near, and then hurry to catch up. */
    rtk_body_set_showing(match, ball, RTK_SHOW_PREDICTED);
    return ball;
}

void pitch_build(rtk_match* match)
{
    rtk_world* world = rtk_match_world(match);
    rtk_world_set_gravity(world, (rtk_vec2) { 0, -GRAVITY });
    build_walls(world);
    ((FootballMatch*)rtk_match_data(match))->ball = create_ball(match);
}
