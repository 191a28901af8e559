/* Pinball at ten times life size: a 27 cm ball at 30 to 200 m/s, at 240 Hz and at 60. No shot may pass through. */
#include "box2d/base/random.h"
#include "tests/support/worlds.h"

#define BALL_RADIUS 0.135f
enum { SHOTS = 2500 };

static rtk_world* new_table(uint32_t shot)
{
    rtk_world_desc desc = rtk_world_defaults();
    desc.gravity = vec(0, 0);
    desc.tick_rate = shot % 2 ? 240 : 60;
    return rtk_world_create(&desc, NULL);
}

static rtk_body fire(rtk_world* world, Random* random, rtk_vec2 at, float direction, bool is_bullet)
{
    rtk_body_desc desc = rtk_body_defaults();
    rtk_vec2 along = rtk_rotate(vec(1, 0), direction);
    desc.position = vec_add_scaled(at, along, -random_between(random, 1.5f, 5));
    desc.velocity = vec_scale(along, random_between(random, 30, 200));
    desc.bullet = is_bullet;
    return add_described(world, desc, with_material(rtk_circle(BALL_RADIUS), 0.2f, 0.3f));
}

static void shoot_at(rtk_shape_desc wall)
{
    Random random = { 1 };
    for (uint32_t shot = 0; shot < SHOTS; shot++) {
        rtk_world* world = new_table(shot);
        add_body(world, RTK_STATIC, 0, 0, wall);
        rtk_body ball = fire(world, &random, vec(0, 0), random_between(&random, -1.2f, 1.2f), shot % 4 < 2);
        step(world, rtk_world_describe(world).tick_rate / 4);
        assert_between(rtk_body_position(world, ball).x, -100, 0);
        assert_between(rtk_body_velocity(world, ball).x, -100, 0);
        rtk_world_destroy(world);
    }
}

TEST(no_shot_passes_a_thin_wall)
{
    shoot_at(rtk_box(0.02f, 200));
}

TEST(no_shot_passes_a_segment)
{
    shoot_at(rtk_segment(vec(0, -100), vec(0, 100)));
}

/* Whether the ball's centre goes from above the blade to below it, as both move through a tick. */
static bool crosses_blade(rtk_vec2 from, rtk_vec2 to, float first_angle, float last_angle)
{
    rtk_vec2 before = rtk_rotate(from, -first_angle);
    for (int i = 1; i <= 64; i++) {
        float share = (float)i / 64;
        rtk_vec2 now = rtk_rotate(vec_lerp(from, to, share), -first_angle - share * (last_angle - first_angle));
        if (before.y > 0 && now.y <= 0 && now.x >= 0 && now.x <= 0.7f)
            return true;
        before = now;
    }
    return false;
}

/* The flipper swings up at 40 rad/s to meet a ball that comes down on it, or that hangs in its way. */
TEST(no_shot_passes_a_swinging_flipper)
{
    Random random = { 2 };
    uint32_t struck = 0;
    for (uint32_t shot = 0; shot < SHOTS; shot++) {
        rtk_world* world = new_table(shot);
        rtk_shape_desc blade = rtk_capsule(vec(0, 0), vec(0.7f, 0), 0.06f);
        blade.density = 2;
        rtk_body flipper = add_body(world, RTK_DYNAMIC, 0, 0, blade);
        rtk_joint_desc hinge =
            rtk_revolute(rtk_body_create(world, &(rtk_body_desc) { .type = RTK_STATIC }), flipper, vec(0, 0));
        hinge.limit = true;
        hinge.upper = 1;
        hinge.motor_speed = 40;
        rtk_joint joint = rtk_joint_create(world, &hinge);
        rtk_vec2 aim = rtk_rotate(vec(random_between(&random, 0.3f, 0.65f), 0), random_between(&random, 0.7f, 0.9f));
        rtk_body ball = fire(world, &random, aim, random_between(&random, -1.6f, -0.8f), true);
        float arrival =
            vec_length(vec_sub(aim, rtk_body_position(world, ball))) / vec_length(rtk_body_velocity(world, ball));
        if (shot % 10 < 2) {
            rtk_body_teleport(world, ball, aim, 0);
            rtk_body_set_velocity(world, ball, vec(0, 0));
        }
        float rate = (float)rtk_world_describe(world).tick_rate, swing_at = arrival - random_between(&random, 0, 0.03f);
        bool was_struck = false;
        for (uint32_t tick = 0; (float)tick < (arrival + 0.1f) * rate; tick++) {
            hinge.max_motor = (float)tick >= swing_at * rate ? 1e3f : 0;
            rtk_joint_change(world, joint, &hinge);
            rtk_vec2 start = rtk_body_position(world, ball);
            float first_angle = rtk_body_angle(world, flipper);
            step(world, 1);
            assert_false(
                crosses_blade(start, rtk_body_position(world, ball), first_angle, rtk_body_angle(world, flipper)));
            uint32_t events = 0;
            rtk_world_events(world, &events);
            was_struck |= events > 0;
        }
        struck += was_struck;
        rtk_world_destroy(world);
    }
    assert_between(struck, 0.95 * SHOTS, SHOTS);
}

TEST(no_bullet_passes_another)
{
    Random random = { 3 };
    for (uint32_t shot = 0; shot < SHOTS; shot++) {
        rtk_world* world = new_table(shot);
        float direction = random_between(&random, -RTK_PI, RTK_PI);
        rtk_vec2 along = rtk_rotate(vec(1, 0), direction),
                 miss = vec_scale(vec_left(along), random_between(&random, -0.02f, 0.02f));
        rtk_body first = fire(world, &random, vec(0, 0), direction, true),
                 second = fire(world, &random, miss, direction + RTK_PI, true);
        step(world, rtk_world_describe(world).tick_rate / 4);
        assert_true(vec_dot(vec_sub(rtk_body_position(world, second), rtk_body_position(world, first)), along) > 0);
        rtk_world_destroy(world);
    }
}

RUN_TESTS(CASE(no_shot_passes_a_thin_wall), CASE(no_shot_passes_a_segment), CASE(no_shot_passes_a_swinging_flipper),
    CASE(no_bullet_passes_another))
