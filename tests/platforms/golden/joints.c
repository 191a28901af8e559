/* Every joint with each setting that it has, hung in the air. From x = 0 to 110. */
#include "tests/platforms/golden/stage.h"

typedef enum { PLAIN, LIMITED, DRIVEN, SPRUNG, BRITTLE, SETTING_COUNT } Setting;

#define SLIDING (1U << PLAIN | 1U << LIMITED | 1U << DRIVEN | 1U << SPRUNG)

static const struct {
    const char* name;
    uint32_t settings;
} TYPES[] = {
    [RTK_REVOLUTE] = { "a revolute joint", SLIDING },
    [RTK_PRISMATIC] = { "a prismatic joint", SLIDING },
    [RTK_DISTANCE] = { "a distance joint", SLIDING | 1U << BRITTLE },
    [RTK_WELD] = { "a weld joint", 1U << PLAIN | 1U << SPRUNG | 1U << BRITTLE },
    [RTK_WHEEL] = { "a wheel joint", SLIDING },
    [RTK_MOTOR] = { "a motor joint", 1U << DRIVEN | 1U << SPRUNG },
    [RTK_MOUSE] = { "a mouse joint", 1U << SPRUNG },
    [RTK_FRICTION] = { "a friction joint", 1U << DRIVEN },
    [RTK_PULLEY] = { "a pulley joint", 1U << PLAIN },
    [RTK_GEAR] = { "a gear joint", 1U << PLAIN },
};

static const char* const DEEDS[] = { "bore a load", "rested on its limit", "ran its motor", "sprang", "broke" };

static rtk_body hang(rtk_world* world, float x, float y)
{
    return place(world, NULL, RTK_DYNAMIC, vec(x, y), rtk_box(0.7f, 0.3f));
}

static rtk_joint join(rtk_world* world, rtk_joint_desc desc)
{
    return rtk_joint_create(world, &desc);
}

static rtk_joint_desc plain_joint(rtk_world* world, rtk_joint_type type, float x)
{
    rtk_body post = rtk_body_find(world, "floor"), load = hang(world, x, 10);
    rtk_vec2 centre = vec(x, 10), beside = vec(x - 0.75f, 10), axis = vec(0.2f, 1);
    switch (type) {
    case RTK_REVOLUTE:
        return rtk_revolute(post, load, beside);
    case RTK_PRISMATIC:
        return rtk_prismatic(post, load, centre, axis);
    case RTK_DISTANCE:
        return rtk_distance(post, load, vec(x - 0.125f, 11), centre);
    case RTK_WELD:
        return rtk_weld(post, load, beside);
    case RTK_WHEEL:
        return rtk_wheel(post, load, vec(x + 0.125f, 10), axis);
    case RTK_MOTOR:
        return rtk_motor(post, load, 30, 10);
    case RTK_MOUSE:
        return rtk_mouse(post, load, vec(x + 0.25f, 10));
    case RTK_FRICTION:
        return rtk_friction(post, load, beside, 1.9f, 0.3f);
    case RTK_PULLEY:
        return rtk_pulley(
            hang(world, x + 1, 10), load, vec(x + 1, 10), centre, vec(x + 1.25f, 14), vec(x - 0.25f, 15), 1.1f);
    default:
        break;
    }
    rtk_joint hinge = join(world, rtk_revolute(post, load, beside));
    rtk_joint slider = join(world, rtk_prismatic(post, hang(world, x, 14), vec(x, 14), axis));
    return rtk_gear(hinge, slider, -1.7f);
}

static void apply_setting(rtk_joint_desc* desc, Setting setting)
{
    bool is_length = desc->type == RTK_DISTANCE;
    if (setting == LIMITED) {
        desc->limit = true;
        desc->lower = is_length ? 0.5f : -0.3f;
        desc->upper = 1.3f;
        desc->hertz = 0;
    } else if (setting == DRIVEN && desc->type != RTK_FRICTION) {
        desc->max_motor = 7;
        desc->motor_speed = 0.4f;
        desc->velocity = vec(0, 0.3f);
    } else if (setting == SPRUNG) {
        desc->hertz = 1.3f;
        desc->damping_ratio = 0.2f;
        desc->target = 0.3f;
        desc->point = vec(desc->point.x, 12);
    } else if (setting == BRITTLE) {
        *(is_length ? &desc->break_force : &desc->break_torque) = 1.1f;
    }
}

static void build(rtk_world* world)
{
    float x = 0;
    for (rtk_joint_type type = RTK_REVOLUTE; type <= RTK_GEAR; type++)
        for (Setting setting = PLAIN; setting < SETTING_COUNT; setting++)
            if (TYPES[type].settings >> setting & 1) {
                x += 3.5f;
                rtk_joint_desc desc = plain_joint(world, type, x);
                desc.point = vec(x, 10);
                apply_setting(&desc, setting);
                rtk_joint_create(world, &desc);
            }

    /* A whip is chaotic, so it makes much of the smallest difference. */
    rtk_body previous = rtk_body_find(world, "floor");
    for (int i = 0; i < 8; i++) {
        rtk_body link = hang(world, 103.5f + (float)i, 6);
        join(world, rtk_revolute(previous, link, vec(103 + (float)i, 6)));
        previous = link;
    }
}

static Setting setting_of(const rtk_joint_desc* desc)
{
    if (desc->break_force > 0 || desc->break_torque > 0)
        return BRITTLE;
    if (desc->limit)
        return LIMITED;
    if (desc->hertz > 0 && desc->target == 0.3f)
        return SPRUNG;
    return desc->max_motor > 0 ? DRIVEN : PLAIN;
}

static bool is_at_work(rtk_world* world, const rtk_joint_desc* desc, const rtk_joint_reading* reading)
{
    bool is_at_limit = desc->type == RTK_DISTANCE ? reading->position > 1.28f && reading->position < 1.32f
                                                  : reading->position > -0.34f && reading->position < -0.28f;
    switch (setting_of(desc)) {
    case LIMITED:
        return is_at_limit && rtk_world_tick(world) > SETTLED_TICK;
    case DRIVEN:
        return reading->motor != 0;
    case SPRUNG:
        return !vec_is_zero(reading->force) && rtk_body_velocity(world, desc->b).y > 0.1f;
    case BRITTLE:
        return false;
    default:
        return !vec_is_zero(reading->force) || reading->torque != 0;
    }
}

static void play(Stage* stage)
{
    rtk_world* world = stage->world;
    uint32_t at_work[COUNT_OF(TYPES)] = { 0 }, present[COUNT_OF(TYPES)] = { 0 };
    for (rtk_joint joint = { 0 }; joint = rtk_joint_next(world, joint), !RTK_IS_NULL(joint);) {
        rtk_joint_desc desc = rtk_joint_describe(world, joint);
        rtk_joint_reading reading = rtk_joint_read(world, joint);
        observe_bytes(stage, &reading, sizeof reading);
        observe_vector(stage, desc.anchor);
        observe_vector(stage, desc.axis);
        present[desc.type] |= 1U << setting_of(&desc);
        at_work[desc.type] |= (uint32_t)is_at_work(world, &desc, &reading) << setting_of(&desc);
        if (setting_of(&desc) == DRIVEN && rtk_world_tick(world) % 100 == 99) {
            desc.motor_speed = -desc.motor_speed;
            rtk_joint_change(world, joint, &desc);
        }
    }
    for (rtk_joint_type type = RTK_REVOLUTE; type <= RTK_GEAR; type++) {
        at_work[type] |= ~present[type] & 1U << BRITTLE;
        for (Setting setting = PLAIN; setting < SETTING_COUNT; setting++)
            if (TYPES[type].settings >> setting & 1)
                expect(stage, TYPES[type].name, DEEDS[setting], at_work[type] >> setting & 1);
    }
}

const Exhibit JOINTS = { build, play };
