#include "tests/support/random_world.h"

#include "box2d/world/world.h"
#include "tests/support/worlds.h"

static bool chance(Random* random, uint32_t one_in)
{
    return random_below(random, one_in) == 0;
}

static rtk_vec2 random_vector(Random* random, float limit)
{
    float x = random_between(random, -limit, limit);
    return vec(x, random_between(random, -limit, limit));
}

static rtk_vec2 random_place(Random* random)
{
    return vec_add(random_vector(random, 5), vec(0, 5));
}

static rtk_shape_desc random_shape(Random* random)
{
    float size = random_between(random, 0.08f, 0.9f), other = random_between(random, 0.03f, 1.5f);
    rtk_vec2 corners[RTK_MAX_POLYGON_POINTS];
    uint32_t count = 3 + random_below(random, RTK_MAX_POLYGON_POINTS - 2), kind = random_below(random, 3);
    for (uint32_t i = 0; i < count; i++) {
        Rotation at = rotation_from_angle(2 * RTK_PI * (float)i / (float)count);
        corners[i] = vec(size * at.cosine, other * at.sine);
    }
    rtk_shape_desc shape = kind == 0 ? rtk_circle(size)
        : kind == 1                  ? rtk_box(2 * size, other)
                                     : rtk_polygon(corners, count);
    rtk_vec2 offset = chance(random, 4) ? random_vector(random, 1) : vec(0, 0);
    shape.density = chance(random, 20) ? 0 : random_between(random, 0.2f, 5);
    shape.friction = random_between(random, 0, 1);
    shape.restitution = chance(random, 5) ? random_between(random, 0, 0.9f) : 0;
    return shifted(shape, offset.x, offset.y);
}

static void add_random_body(rtk_world* world, Random* random)
{
    rtk_body_desc desc = rtk_body_defaults();
    desc.type = chance(random, 8) ? RTK_STATIC : chance(random, 12) ? RTK_KINEMATIC : RTK_DYNAMIC;
    desc.name = chance(random, 6) ? "named" : NULL;
    desc.position = random_place(random);
    desc.angle = random_between(random, -4, 4);
    desc.bullet = chance(random, 8);
    desc.velocity = random_vector(random, desc.bullet ? 60.0f : chance(random, 2) ? 2.0f : 0.0f);
    desc.spin = chance(random, 3) ? random_between(random, -10, 10) : 0;
    desc.fixed_rotation = chance(random, 10);
    desc.linear_damping = chance(random, 3) ? 4 : 0;
    desc.angular_damping = chance(random, 2) ? 4 : 0;
    desc.gravity_scale = chance(random, 8) ? 0 : 1;
    desc.sleep_speed = chance(random, 8) ? 0.05f : 3; /* so that short runs have much sleeping and waking */
    add_described(world, desc, random_shape(random));
}

static rtk_body random_body(const rtk_world* world, Random* random)
{
    rtk_body chosen = { 0 };
    uint32_t seen = 0;
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);)
        if (body.id != 0 && chance(random, ++seen))
            chosen = body;
    return chosen;
}

static void add_random_joint(rtk_world* world, Random* random, rtk_body body)
{
    rtk_joint_desc desc = rtk_revolute(random_body(world, random), body, rtk_body_position(world, body));
    desc.collide = chance(random, 3);
    desc.limit = chance(random, 3);
    desc.lower = -0.5f;
    desc.upper = 1;
    desc.motor_speed = 3;
    desc.max_motor_torque = chance(random, 4) ? 50 : 0;
    rtk_joint_create(world, &desc);
}

/* What the queries say goes into the state, so that the hashes cover them. */
static void act_on_queries(rtk_world* world, Random* random, rtk_body body)
{
    rtk_ray ray = { .from = random_place(random), .ignore = body };
    ray.to = random_place(random);
    rtk_hit hit;
    if (rtk_world_cast_ray(world, &ray, &hit))
        rtk_body_apply_impulse(world, hit.body, vec_scale(hit.normal, -hit.fraction));
    if (rtk_body_is_grounded(world, body))
        rtk_body_apply_impulse(world, body, vec(0, 1));
    uint32_t count = 0;
    const rtk_event* events = rtk_world_events(world, &count);
    if (count > 0)
        rtk_body_apply_force(world, events[count - 1].body_a, events[0].normal);
}

static void change_something(rtk_world* world, Random* random)
{
    rtk_body body = random_body(world, random);
    rtk_shape_desc shape = random_shape(random);
    rtk_vec2 place = random_place(random), push = random_vector(random, 20);
    world->range = chance(random, 3) ? random_below(random, RANGE_COUNT) : 0;
    // clang-format off
    switch (random_below(random, 15)) {
    case 0: case 1: add_random_body(world, random); break;
    case 2: rtk_body_destroy(world, body); break;
    case 3: rtk_shape_create(world, body, &shape); break;
    case 4: rtk_shape_destroy(world, rtk_shape_next(world, body, (rtk_shape) { 0 })); break;
    case 5: add_random_joint(world, random, body); break;
    case 6: rtk_joint_destroy(world, rtk_joint_next(world, (rtk_joint) { 0 })); break;
    case 7: rtk_body_teleport(world, body, place, push.x); break;
    case 8: rtk_body_set_velocity(world, body, push); break;
    case 9: rtk_body_set_spin(world, body, push.x); break;
    case 10: rtk_body_apply_force(world, body, push); rtk_body_apply_torque(world, body, place.x); break;
    case 11: rtk_body_apply_impulse(world, body, push); break;
    case 12: rtk_world_set_gravity(world, chance(random, 6) ? vec(place.x, -10) : rtk_world_describe(world).gravity); break;
    default: act_on_queries(world, random, body);
    }
    // clang-format on
}

rtk_world* random_world(uint64_t seed)
{
    Random random = random_stream(seed, 0);
    rtk_world_desc desc = rtk_world_defaults();
    desc.tick_rate = (uint32_t[]) { 15, 30, 60, 60 }[random_below(&random, 4)];
    desc.substeps = chance(&random, 4) ? 1 + random_below(&random, 6) : 4;
    desc.sleeping = !chance(&random, 6);
    desc.history_ticks = 24;
    rtk_world* world = rtk_world_create(&desc, NULL);

    rtk_body pen = add_body(world, RTK_STATIC, 0, 0, shifted(rtk_box(1, 40), -8.5f, 20));
    for (int tile = -8; tile <= 8; tile++) {
        rtk_shape_desc shape =
            tile < 8 ? shifted(rtk_box(1, 1), (float)tile + 0.5f, -0.5f) : shifted(rtk_box(1, 40), 8.5f, 20);
        rtk_shape_create(world, pen, &shape);
    }
    /* More contacts on one body than there are colours. */
    if (chance(&random, 4)) {
        add_body(world, RTK_DYNAMIC, 0, 0.1f, rtk_box(14, 0.2f));
        for (int i = 0; i < 44; i++)
            add_body(world, RTK_DYNAMIC, 0.3f * (float)(i - 22), 0.3f, rtk_box(0.2f, 0.2f));
    }
    for (uint32_t count = 5 + random_below(&random, 45); count > 0; count--)
        add_random_body(world, &random);
    return world;
}

static void change_some_things(rtk_world* world, uint64_t timeline, bool disturbs_caches)
{
    Random random = random_stream(timeline, rtk_world_tick(world));
    if (disturbs_caches)
        world_disturb_caches(world);
    /* Calm spells let things fall asleep. */
    bool is_calm = scramble(rtk_world_tick(world) / 32 + timeline / 4) % 2;
    while (chance(&random, is_calm ? 16 : 2))
        change_something(world, &random);
}

void random_tick(rtk_world* world, uint64_t timeline, bool disturbs_caches)
{
    change_some_things(world, 2 * timeline, disturbs_caches);
    if (disturbs_caches)
        world_disturb_caches(world);
    assert_true(rtk_world_step(world));
    change_some_things(world, 2 * timeline + 1, false);
}
