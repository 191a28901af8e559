/* Debug drawing and the profile. */
#include "box2d/step/contacts.h"

#define CONTACT_NORMAL_LENGTH 0.2f
#define VELOCITY_SECONDS 0.1f

void rtk_world_set_clock(rtk_world* world, uint64_t (*now)(void))
{
    PUBLIC_CALL(world);
    if (world)
        world->clock = now;
}

static uint32_t count_live(const Table* table)
{
    uint32_t count = 0;
    FOR_EACH_LIVE (id, table)
        count++;
    return count;
}

rtk_profile rtk_world_profile(const rtk_world* world)
{
    if (!world)
        return (rtk_profile) { 0 };
    rtk_profile profile = world->profile;
    profile.bodies = count_live(&world->tables[BODIES]);
    profile.shapes = count_live(&world->tables[SHAPES]);
    profile.joints = count_live(&world->tables[JOINTS]);
    return profile;
}

static rtk_ink ink_for(const ShapeCache* shape)
{
    const BodyCache* body = shape->body;
    if (shape->built.disabled || body->built.disabled)
        return RTK_INK_DISABLED;
    if (shape->built.sensor)
        return RTK_INK_SENSOR;
    if (body->built.type != RTK_DYNAMIC)
        return body->built.type == RTK_STATIC ? RTK_INK_STATIC : RTK_INK_KINEMATIC;
    return body->is_awake && !body->built.wants_sleep ? RTK_INK_AWAKE : RTK_INK_ASLEEP;
}

static void draw_shapes(const rtk_world* world, const rtk_pen* pen)
{
    FOR_EACH_LIVE (id, &world->tables[SHAPES]) {
        const ShapeCache* shape = shape_cache(world, id);
        rtk_vec2 points[RTK_MAX_POLYGON_POINTS];
        for (uint32_t i = 0; i < shape->point_count; i++)
            points[i] = to_world(shape->motion->pose, shape->points[i]);
        pen->shape(pen->context, points, shape->point_count, shape->built.radius, ink_for(shape),
            (rtk_shape) { id, shape->built.generation });
    }
}

static rtk_vec2 center_of(const BodyCache* body)
{
    return to_world(body->motion->pose, body->built.mass.center);
}

static void draw_joint(rtk_world* world, const rtk_pen* pen, uint32_t id)
{
    rtk_joint_desc desc = rtk_joint_describe(world, (rtk_joint) { id, table_generation(&world->tables[JOINTS], id) });
    const JointCache* joint = joint_cache(world, id);
    ARRAY(rtk_vec2) path = { (rtk_vec2[6]) { { 0, 0 } }, 0, 6 };
    if (joint->a->built.type != RTK_STATIC && desc.type != RTK_MOUSE)
        path.items[path.count++] = center_of(joint->a);
    path.items[path.count++] = desc.type == RTK_MOUSE ? desc.point : desc.anchor;
    if (desc.type == RTK_PULLEY) {
        path.items[path.count++] = desc.ground_a;
        path.items[path.count++] = desc.ground_b;
    }
    path.items[path.count++] = desc.anchor_b;
    if (joint->b->built.type != RTK_STATIC)
        path.items[path.count++] = center_of(joint->b);
    for (uint32_t i = 1; i < path.count; i++)
        pen->line(pen->context, path.items[i - 1], path.items[i], RTK_INK_JOINT);
}

static void draw_lines(rtk_world* world, const rtk_pen* pen)
{
    FOR_EACH_LIVE (id, &world->tables[JOINTS])
        draw_joint(world, pen, id);
    FOR_EACH (page, world->tables[CONTACTS].pages)
        for (uint32_t i = 0; i < page->count; i++) {
            const Contact* contact = (const Contact*)page->records + i;
            if (!shape_cache(world, contact->owner)->body || !shape_cache(world, contact->other)->body
                || contact->is_vetoed)
                continue;
            rtk_contact drawn = contact_describe(world, contact, true);
            for (uint32_t point = 0; point < drawn.point_count; point++)
                pen->line(pen->context, drawn.points[point],
                    vec_add_scaled(drawn.points[point], drawn.normal, CONTACT_NORMAL_LENGTH), RTK_INK_CONTACT);
        }
    FOR_EACH_ID (id, &world->awake_bodies) {
        const BodyCache* body = body_cache(world, id);
        pen->line(pen->context, center_of(body),
            vec_add_scaled(center_of(body), body->motion->velocity, VELOCITY_SECONDS), RTK_INK_VELOCITY);
    }
}

bool rtk_world_draw(rtk_world* world, const rtk_pen* pen)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    if (!world_accepts_pointer(world, "the pen", pen))
        return false;
    bool was_locked = world->is_locked;
    world->is_locked = true;
    if (pen->shape)
        draw_shapes(world, pen);
    if (pen->line)
        draw_lines(world, pen);
    world->is_locked = was_locked;
    return true;
}
