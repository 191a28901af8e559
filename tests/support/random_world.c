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

static rtk_shape_desc random_outline(Random* random)
{
    float size = random_between(random, 0.08f, 0.9f), other = random_between(random, 0.03f, 1.5f);
    rtk_vec2 points[12];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = random_vector(random, size);
    // clang-format off
    switch (random_below(random, 10)) {
    case 0: case 1: return rtk_circle(size);
    case 2: return rtk_capsule(points[0], vec(size, other), other / 3);
    case 3: return rtk_rounded_box(2 * size, other, min_float(size, other / 2) / 2);
    case 4: return rtk_regular_polygon(3 + random_below(random, RTK_MAX_POLYGON_POINTS - 2), size);
    case 5: return rtk_hull(points, COUNT_OF(points));
    case 6: return chance(random, 3) ? rtk_segment(points[0], vec(2, other)) : rtk_circle(other / 2);
    default: return rtk_box(2 * size, other);
    }
    // clang-format on
}

static rtk_effector random_effector(Random* random)
{
    rtk_effector effector = { .kind = (rtk_effector_kind)random_below(random, RTK_SURFACE_EFFECTOR + 1),
        .torque = 0.2f,
        .strength = 5,
        .density = 3,
        .linear_drag = 2,
        .angular_drag = 1 };
    effector.force = random_vector(random, 5);
    effector.velocity = random_vector(random, 3);
    return effector;
}

static rtk_shape_desc random_shape(Random* random)
{
    rtk_shape_desc shape = random_outline(random);
    rtk_vec2 offset = chance(random, 4) ? random_vector(random, 1) : vec(0, 0);
    shape.density = chance(random, 20) ? 0 : random_between(random, 0.2f, 5);
    shape.friction = random_between(random, 0, 1);
    shape.restitution = chance(random, 5) ? random_between(random, 0, 0.9f) : 0;
    shape.layer = random_below(random, 3);
    shape.mask = chance(random, 8) ? 1 + random_below(random, 7) : RTK_ALL_LAYERS;
    shape.disabled = chance(random, 20);
    shape.calls_hook = chance(random, 8);
    shape.one_way = chance(random, 10) ? random_vector(random, 1) : vec(0, 0);
    shape.sensor = chance(random, 8);
    shape.effector = shape.sensor ? random_effector(random) : shape.effector;
    return shifted(shape, offset.x, offset.y);
}

static bool meddle(void* context, rtk_world* world, rtk_contact* contact)
{
    (void)context;
    contact->friction *= 0.5f;
    return (contact->shape_a.id + contact->shape_b.id + rtk_world_tick(world) / 20) % 3 != 0;
}

void set_random_worlds_hook(rtk_world* world)
{
    rtk_world_set_contact_hook(world, meddle, NULL);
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
    desc.asleep = chance(random, 10);
    desc.disabled = chance(random, 20);
    desc.rewinds = chance(random, 4);
    rtk_body body = add_described(world, desc, random_shape(random));
    rtk_character_desc character = rtk_character_defaults();
    character.snap_length = 0.3f;
    if (desc.type == RTK_KINEMATIC && chance(random, 2)) {
        rtk_character_change(world, body, &character);
        rtk_character_set_velocity(world, body, vec(desc.angle, -3));
    }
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

static rtk_joint random_joint(const rtk_world* world, Random* random)
{
    rtk_joint chosen = { 0 };
    uint32_t seen = 0;
    for (rtk_joint joint = { 0 }; joint = rtk_joint_next(world, joint), !RTK_IS_NULL(joint);)
        chosen = chance(random, ++seen) ? joint : chosen;
    return chosen;
}

/* Some of this suits no joint of the type, and is refused. */
static void tune_at_random(rtk_joint_desc* desc, Random* random)
{
    desc->collide = chance(random, 3);
    desc->limit = chance(random, 4);
    desc->lower = desc->type == RTK_DISTANCE ? 0.5f : -0.5f;
    desc->upper = 2;
    desc->motor_speed = 3;
    desc->max_motor = chance(random, 4) ? 50 : 0;
    desc->hertz = chance(random, 4) || desc->type == RTK_MOUSE ? 2 : 0;
    desc->damping_ratio = 0.5f;
    desc->target = random_between(random, 0, 2);
    desc->point = random_place(random);
    desc->velocity = random_vector(random, 1);
    desc->max_force = 100;
    desc->break_force = chance(random, 4) ? 200 : 0;
}

static void add_random_joint(rtk_world* world, Random* random, rtk_body body)
{
    rtk_joint_desc desc = rtk_revolute(random_body(world, random), body, rtk_body_position(world, body));
    desc.type = (rtk_joint_type)(1 + random_below(random, chance(random, 3) ? RTK_PRISMATIC : RTK_GEAR));
    desc.anchor_b = vec_add(desc.anchor, random_vector(random, 1));
    desc.axis = random_vector(random, 1);
    desc.ground_a = random_place(random);
    desc.ground_b = random_place(random);
    desc.joint_a = random_joint(world, random);
    desc.joint_b = random_joint(world, random);
    desc.ratio = 1.5f;
    if (chance(random, 2))
        tune_at_random(&desc, random);
    rtk_joint_create(world, &desc);
}

static void change_random_joint(rtk_world* world, Random* random)
{
    rtk_joint joint = random_joint(world, random);
    rtk_joint_desc desc = rtk_joint_describe(world, joint);
    tune_at_random(&desc, random);
    rtk_joint_change(world, joint, &desc);
    rtk_body_apply_torque(world, desc.b, clamp_float(rtk_joint_read(world, joint).speed, -1, 1));
}

static void change_random_body(rtk_world* world, Random* random, rtk_body body)
{
    rtk_body_desc desc = rtk_body_describe(world, body);
    desc.type = chance(random, 3) ? (rtk_body_type)random_below(random, 3) : desc.type;
    desc.disabled = chance(random, 5);
    desc.bullet = chance(random, 5);
    desc.fixed_rotation = chance(random, 5);
    desc.rewinds = chance(random, 3);
    desc.name = chance(random, 2) ? "renamed" : desc.name;
    rtk_body_change(world, body, &desc);
    if (chance(random, 4))
        rtk_body_set_mass_data(world, body, chance(random, 2) ? NULL : &(rtk_mass) { 2, 1, { 0.1f, 0 } });
}

static void change_settings(rtk_world* world, Random* random)
{
    rtk_world_desc desc = rtk_world_describe(world);
    desc.gravity.x = chance(random, 6) ? random_between(random, -3, 3) : desc.gravity.x;
    desc.sleeping = chance(random, 8) ? !desc.sleeping : desc.sleeping;
    desc.contact_damping = random_between(random, 1, 10);
    desc.max_speed = random_between(random, 30, 400);
    desc.upper_bound.y = random_between(random, 12, 40);
    rtk_world_change(world, &desc);
}

/* What the queries say goes into the state, so that the hashes cover them. */
static void act_on_queries(rtk_world* world, Random* random, rtk_body body)
{
    rtk_ray ray = { .from = random_place(random), .ignore = body };
    ray.to = random_place(random);
    rtk_past past = { .tick = rtk_world_tick(world) - random_below(random, 5) };
    past.fraction = chance(random, 3) ? 0 : random_between(random, 0, 1);
    past.current[0] = random_body(world, random);
    ray.filter.past = chance(random, 2) && rtk_world_remembers(world, &past) ? &past : NULL;
    rtk_hit hit;
    if (rtk_world_cast_ray(world, &ray, &hit))
        rtk_body_apply_impulse(world, hit.body, vec_scale(hit.normal, -hit.fraction));
    if (rtk_body_is_grounded(world, body))
        rtk_body_apply_impulse(world, body, vec(0, 1));
    rtk_shape_desc probe = random_outline(random);
    rtk_hit hits[3];
    rtk_overlap found[2];
    rtk_contact contact;
    rtk_body visitor;
    ray.filter.sensors = chance(random, 2);
    if (rtk_world_cast_shape_all(world, &probe, 1, &ray, hits, 3) > 1)
        rtk_body_apply_impulse_at(world, hits[1].body, hits[0].normal, hits[1].point);
    if (rtk_world_overlap_shape(world, &probe, ray.from, 0, &ray.filter, found, 2) > 0
        && rtk_sensor_visitors(world, found[0].shape, &visitor, 1) > 0)
        rtk_body_apply_angular_impulse(world, visitor, 0.1f);
    if (rtk_body_contacts(world, body, &contact, 1) > 0)
        rtk_body_apply_force_at(world, contact.body_b, contact.normal, contact.points[0]);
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
    switch (random_below(random, 21)) {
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
    case 12: change_settings(world, random); break;
    case 13: change_random_body(world, random, body); break;
    case 14: change_random_joint(world, random); break;
    case 15: rtk_shape_change(world, rtk_shape_next(world, body, (rtk_shape) { 0 }), &shape); break;
    case 16: rtk_body_set_asleep(world, body, push.x > -10); break;
    case 17: rtk_chain_create(world, body, (rtk_vec2[]) { { 2, 0 }, { 0.5f, 0.3f }, { -1, -0.5f } }, 3, push.x > 0, &shape); break;
    case 18: add_random_joint(world, random, body); break;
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
    desc.rewind_ticks = 4;
    rtk_world* world = rtk_world_create(&desc, NULL);

    set_random_worlds_hook(world);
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
    for (uint32_t count = random_below(&random, 12); count > 0; count--)
        add_random_joint(world, &random, random_body(world, &random));
    return world;
}

static void change_the_level(rtk_world* world, Random random)
{
    if (!chance(&random, 4))
        return;
    world->range = random_below(&random, 2);
    rtk_marker marker = rtk_marker_next(world, (rtk_marker) { 0 });
    const rtk_owner owners[] = { rtk_of_map(), rtk_of_marker(marker), rtk_of_body(random_body(world, &random)) };
    const char* const texts[] = { "a", "bb", NULL };
    rtk_owner owner = owners[random_below(&random, 3)];
    const char* key = texts[random_below(&random, 2)];
    rtk_property_set(world, owner, key, texts[random_below(&random, 3)]);
    if (chance(&random, 4))
        rtk_marker_create(world, &(rtk_marker_desc) { key, .position = random_place(&random) });
    if (chance(&random, 5))
        rtk_marker_destroy(world, marker);
}

void change_at_random(rtk_world* world, uint64_t seed)
{
    Random random = random_stream(seed, rtk_world_tick(world));
    add_random_body(world, &random);
    for (int i = 0; i < 3; i++)
        change_something(world, &random);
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
    change_the_level(world, random);
}

void random_tick(rtk_world* world, uint64_t timeline, bool disturbs_caches)
{
    change_some_things(world, 2 * timeline, disturbs_caches);
    if (disturbs_caches)
        world_disturb_caches(world);
    assert_true(rtk_world_step(world));
    change_some_things(world, 2 * timeline + 1, false);
}
