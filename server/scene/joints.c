#include "box2d/base/vec.h"
#include "server/scene/builder.h"

/* In the order of rtk_joint_type. */
static const char* const TYPE_NAMES[] = { "revolute", "prismatic", "distance", "weld", "wheel", "motor", "mouse",
    "friction", "pulley", "gear", NULL };

typedef struct {
    rtk_joint_desc desc;
    const char *a, *b; /* the names of its bodies, or of a gear's joints */
    /* What is left out here depends on where the bodies are. */
    bool has_anchor, has_anchor_b, has_point, has_target;
    const char *idle_key, *needed_key; /* one that was given, and does nothing without the other */
} JointEntry;

static bool has_two_anchors(rtk_joint_type type)
{
    return type == RTK_DISTANCE || type == RTK_PULLEY;
}

static rtk_joint_desc defaults_of(rtk_joint_type type)
{
    const rtk_body none = { 0, 0 };
    switch (type) {
    case RTK_WHEEL:
        return rtk_wheel(none, none, vec(0, 0), vec(0, 1));
    case RTK_MOTOR:
        return rtk_motor(none, none, 0, 0);
    case RTK_MOUSE:
        return rtk_mouse(none, none, vec(0, 0));
    default:
        return (rtk_joint_desc) { .type = type, .ratio = type == RTK_PULLEY || type == RTK_GEAR ? 1 : 0 };
    }
}

static void needs(JointEntry* entry, const char* key, bool is_given, const char* other, bool has_other)
{
    if (is_given && !has_other) {
        entry->idle_key = key;
        entry->needed_key = other;
    }
}

static void read_ends(JsonReader* reader, JointEntry* entry)
{
    rtk_joint_desc* desc = &entry->desc;
    const char *a = desc->type == RTK_GEAR ? "joint_a" : "a", *b = desc->type == RTK_GEAR ? "joint_b" : "b";
    require(reader, a, read_text(reader, a, &entry->a));
    require(reader, b, read_text(reader, b, &entry->b));
    if (has_two_anchors(desc->type)) {
        entry->has_anchor = read_vector(reader, "anchor_a", &desc->anchor);
        entry->has_anchor_b = read_vector(reader, "anchor_b", &desc->anchor_b);
    } else if (desc->type != RTK_GEAR && desc->type != RTK_MOTOR) {
        entry->has_anchor = read_vector(reader, "anchor", &desc->anchor);
    }
}

static void read_limits_and_motor(JsonReader* reader, JointEntry* entry, const char* strength_key)
{
    rtk_joint_desc* desc = &entry->desc;
    rtk_vec2 limits = { 0, 0 };
    desc->limit = read_vector(reader, "limits", &limits);
    desc->lower = limits.x;
    desc->upper = limits.y;
    bool has_speed = read_number(reader, "motor_speed", &desc->motor_speed);
    needs(entry, "motor_speed", has_speed, strength_key, read_number(reader, strength_key, &desc->max_motor));
}

static void read_spring(JsonReader* reader, JointEntry* entry)
{
    bool has_hertz = read_number(reader, "hertz", &entry->desc.hertz) || entry->desc.hertz > 0;
    needs(entry, "damping_ratio", read_number(reader, "damping_ratio", &entry->desc.damping_ratio), "hertz", has_hertz);
}

static void read_spring_and_target(JsonReader* reader, JointEntry* entry)
{
    read_spring(reader, entry);
    entry->has_target = read_number(reader, "target", &entry->desc.target);
    needs(entry, "target", entry->has_target, "hertz", entry->desc.hertz != 0);
}

static void read_motor_joint(JsonReader* reader, JointEntry* entry)
{
    rtk_joint_desc* desc = &entry->desc;
    bool has_force = read_number(reader, "max_motor_force", &desc->max_force);
    bool has_torque = read_number(reader, "max_motor_torque", &desc->max_motor);
    needs(entry, "velocity", read_vector(reader, "velocity", &desc->velocity), "max_motor_force", has_force);
    needs(entry, "motor_speed", read_number(reader, "motor_speed", &desc->motor_speed), "max_motor_torque", has_torque);
    read_spring_and_target(reader, entry);
    entry->has_point = read_vector(reader, "point", &desc->point);
    needs(entry, "point", entry->has_point, "hertz", desc->hertz != 0);
}

static void read_keys_of_type(JsonReader* reader, JointEntry* entry)
{
    rtk_joint_desc* desc = &entry->desc;
    switch (desc->type) {
    case RTK_REVOLUTE:
        read_limits_and_motor(reader, entry, "max_motor_torque");
        read_spring_and_target(reader, entry);
        break;
    case RTK_PRISMATIC:
        require(reader, "axis", read_vector(reader, "axis", &desc->axis));
        read_limits_and_motor(reader, entry, "max_motor_force");
        read_spring_and_target(reader, entry);
        break;
    case RTK_DISTANCE:
        entry->has_target = read_number(reader, "length", &desc->target);
        read_limits_and_motor(reader, entry, "max_motor_force");
        read_spring(reader, entry);
        break;
    case RTK_WELD:
        read_spring_and_target(reader, entry);
        break;
    case RTK_WHEEL:
        read_vector(reader, "axis", &desc->axis);
        read_limits_and_motor(reader, entry, "max_motor_torque");
        read_spring(reader, entry);
        break;
    case RTK_MOTOR:
        read_motor_joint(reader, entry);
        break;
    case RTK_MOUSE:
        entry->has_point = read_vector(reader, "point", &desc->point);
        read_number(reader, "max_force", &desc->max_force);
        read_spring(reader, entry);
        break;
    case RTK_FRICTION:
        read_number(reader, "max_force", &desc->max_force);
        read_number(reader, "max_torque", &desc->max_motor);
        break;
    case RTK_PULLEY:
        require(reader, "ground_a", read_vector(reader, "ground_a", &desc->ground_a));
        require(reader, "ground_b", read_vector(reader, "ground_b", &desc->ground_b));
        read_number(reader, "ratio", &desc->ratio);
        break;
    case RTK_GEAR:
        read_number(reader, "ratio", &desc->ratio);
        break;
    }
}

static bool read_joint(json_t* json, JointEntry* entry, const char** name, rtk_error* error)
{
    JsonReader reader = json_reader(json, error);
    uint32_t index = 0;
    read_text(&reader, "name", name);
    if (!read_type(&reader, TYPE_NAMES, &index))
        return false;
    entry->desc = defaults_of((rtk_joint_type)(RTK_REVOLUTE + index));
    read_ends(&reader, entry);
    read_keys_of_type(&reader, entry);
    read_flag(&reader, "collide", &entry->desc.collide);
    read_number(&reader, "break_force", &entry->desc.break_force);
    read_number(&reader, "break_torque", &entry->desc.break_torque);
    return read_finish(&reader)
        && (!entry->idle_key
            || FAIL(error, RTK_ERROR_FORMAT, "\"%s\" does nothing without \"%s\"", entry->idle_key, entry->needed_key));
}

static bool find_id(
    const json_t* ids, const char* what, const char* key, const char* name, uint32_t* id, rtk_error* error)
{
    const json_t* found = json_object_get(ids, name);
    *id = (uint32_t)json_integer_value(found);
    return json_is_integer(found)
        || FAIL(error, RTK_ERROR_FORMAT, "\"%s\": %s %s is named \"%.70s\"", key, found ? "more than one" : "no", what,
            name);
}

/* The world started empty, so everything in it is of the first generation. */
static bool find_ends(const Builder* builder, JointEntry* entry)
{
    rtk_joint_desc* desc = &entry->desc;
    if (desc->type == RTK_GEAR) {
        desc->joint_a.generation = desc->joint_b.generation = 1;
        return find_id(builder->joint_ids, "earlier joint", "joint_a", entry->a, &desc->joint_a.id, builder->error)
            && find_id(builder->joint_ids, "earlier joint", "joint_b", entry->b, &desc->joint_b.id, builder->error);
    }
    desc->a.generation = desc->b.generation = 1;
    return find_id(builder->body_ids, "body", "a", entry->a, &desc->a.id, builder->error)
        && find_id(builder->body_ids, "body", "b", entry->b, &desc->b.id, builder->error);
}

/* A joint holds its bodies as they are, unless the file says otherwise. */
static void fill_in_from_bodies(rtk_world* world, JointEntry* entry)
{
    rtk_joint_desc* desc = &entry->desc;
    rtk_vec2 at_b = rtk_body_position(world, desc->b);
    if (!entry->has_anchor && desc->type != RTK_MOTOR)
        desc->anchor = has_two_anchors(desc->type) ? rtk_body_position(world, desc->a) : at_b;
    if (!entry->has_anchor_b && has_two_anchors(desc->type))
        desc->anchor_b = at_b;
    if (!entry->has_target && desc->type == RTK_DISTANCE)
        desc->target = rtk_distance(desc->a, desc->b, desc->anchor, desc->anchor_b).target;
    if (!entry->has_point && desc->type == RTK_MOUSE)
        desc->point = desc->anchor;
    if (!entry->has_point && desc->type == RTK_MOTOR)
        desc->point = rtk_body_local_point(world, desc->a, at_b);
    if (!entry->has_target && desc->type == RTK_MOTOR)
        desc->target = angle_wrap(rtk_body_angle(world, desc->b) - rtk_body_angle(world, desc->a));
}

bool build_joint(const Builder* builder, json_t* json, const char** name)
{
    JointEntry entry = { 0 };
    if (!read_joint(json, &entry, name, builder->error) || !find_ends(builder, &entry))
        return false;
    if (entry.desc.type != RTK_GEAR)
        fill_in_from_bodies(builder->world, &entry);
    rtk_joint joint = rtk_joint_create(builder->world, &entry.desc);
    if (RTK_IS_NULL(joint))
        return pass_on_error(builder);
    remember_name(builder->joint_ids, *name, joint.id);
    return true;
}
