#include "box2d/world/world.h"

#define UP_TO(limit) .min = 0, .max = (double)(limit)
#define WITHIN(limit) .min = -(double)(limit), .max = (double)(limit)
#define LOCAL .server_only = true

#define POSITION_STEP (1.0f / 1024)
#define TURN_STEP (1.0f / 4096)
#define SPEED_STEP (1.0f / 64)

static const rtk_field SETTINGS_FIELDS[] = {
    { RTK_FIELD(Settings, tick, RTK_U32), UP_TO(MAX_TICK), LOCAL },
    { RTK_FIELD(Settings, tick_rate, RTK_U32), .min = RTK_MIN_TICK_RATE, .max = RTK_MAX_TICK_RATE },
    { RTK_FIELD(Settings, substeps, RTK_U32), .min = 1, .max = 64 },
    { RTK_FIELD(Settings, gravity, RTK_VEC2), WITHIN(1e4) },
    { RTK_FIELD(Settings, contact_stiffness, RTK_FLOAT), .min = 0.5, .max = 1e4 },
    { RTK_FIELD(Settings, contact_damping, RTK_FLOAT), UP_TO(1e3) },
    { RTK_FIELD(Settings, contact_speed, RTK_FLOAT), UP_TO(MAX_SPEED) },
    { RTK_FIELD(Settings, bounce_speed, RTK_FLOAT), UP_TO(MAX_SPEED) },
    { RTK_FIELD(Settings, hit_speed, RTK_FLOAT), UP_TO(MAX_SPEED) },
    { RTK_FIELD(Settings, max_speed, RTK_FLOAT), .min = 0.125, .max = (double)MAX_SPEED },
    { RTK_FIELD(Settings, bounds.lower, RTK_VEC2), WITHIN(MAX_POSITION) },
    { RTK_FIELD(Settings, bounds.upper, RTK_VEC2), WITHIN(MAX_POSITION) },
    { RTK_FIELD(Settings, births, RTK_U32), LOCAL },
    { RTK_FIELD(Settings, rewind_ticks, RTK_U32), UP_TO(MAX_REWIND_TICKS), LOCAL },
    { RTK_FIELD(Settings, start_tick, RTK_U32), UP_TO(MAX_TICK), LOCAL },
    { RTK_FIELD(Settings, sleeping, RTK_BOOL) },
    { RTK_FIELD(Settings, spare, RTK_U8), LOCAL },
};

static const rtk_field BODY_FIELDS[] = {
    { RTK_FIELD(Body, generation, RTK_U32) },
    { RTK_FIELD(Body, type, RTK_U8), UP_TO(RTK_DYNAMIC) },
    { RTK_FIELD(Body, fixed_rotation, RTK_BOOL) },
    { RTK_FIELD(Body, bullet, RTK_BOOL) },
    { RTK_FIELD(Body, disabled, RTK_BOOL) },
    { RTK_FIELD(Body, mass.center, RTK_VEC2), WITHIN(2 * MAX_SHAPE_EXTENT) },
    { RTK_FIELD(Body, mass.inverse_mass, RTK_FLOAT), UP_TO(1 / MIN_MASS) },
    { RTK_FIELD(Body, mass.inverse_inertia, RTK_FLOAT), UP_TO(1 / MIN_INERTIA) },
    { RTK_FIELD(Body, linear_damping, RTK_FLOAT), UP_TO(1e6) },
    { RTK_FIELD(Body, angular_damping, RTK_FLOAT), UP_TO(1e6) },
    { RTK_FIELD(Body, gravity_scale, RTK_FLOAT), WITHIN(1e3) },
    { RTK_FIELD(Body, sleep_speed, RTK_FLOAT), UP_TO(MAX_SPEED) },
    { RTK_FIELD(Body, birth, RTK_U32), LOCAL },
    { RTK_FIELD(Body, has_own_mass, RTK_BOOL) },
    { RTK_FIELD(Body, wants_sleep, RTK_BOOL), LOCAL },
    { RTK_FIELD(Body, rewinds, RTK_BOOL) },
    { RTK_FIELD(Body, teleports, RTK_U8), LOCAL },
};

static const rtk_field MOTION_FIELDS[] = {
    { "position", RTK_VEC2, offsetof(Motion, pose.position), sizeof(rtk_vec2), WITHIN(MAX_POSITION),
        .precision = POSITION_STEP },
    { "rotation", RTK_ROTATION, offsetof(Motion, pose.rotation), sizeof(Rotation), WITHIN(1), .precision = TURN_STEP },
    { RTK_FIELD(Motion, velocity, RTK_VEC2), WITHIN(MAX_SPEED), .precision = SPEED_STEP },
    { RTK_FIELD(Motion, spin, RTK_FLOAT), WITHIN(MAX_SPIN), .precision = SPEED_STEP },
    { RTK_FIELD(Motion, rest_seconds, RTK_FLOAT), UP_TO(SECONDS_TO_SLEEP), LOCAL },
    { RTK_FIELD(Motion, force, RTK_VEC2), WITHIN(MAX_FORCE), LOCAL },
    { RTK_FIELD(Motion, torque, RTK_FLOAT), WITHIN(MAX_FORCE), LOCAL },
    { RTK_FIELD(Motion, next_asleep, RTK_U32), UP_TO(MAX_IDS), LOCAL },
};

static const rtk_field NAME_FIELDS[] = { { RTK_FIELD(Name, text, RTK_TEXT) } };

static const rtk_field SHAPE_FIELDS[] = {
    { RTK_FIELD(Shape, generation, RTK_U32) },
    { RTK_FIELD(Shape, kind, RTK_U8), UP_TO(RTK_CHAIN_LINK) },
    { RTK_FIELD(Shape, point_count, RTK_U8), UP_TO(RTK_MAX_POLYGON_POINTS) },
    { RTK_FIELD(Shape, resets_contacts, RTK_BOOL), LOCAL },
    { RTK_FIELD(Shape, sensor, RTK_BOOL) },
    { RTK_FIELD(Shape, body, RTK_HANDLE) },
    { RTK_FIELD(Shape, radius, RTK_FLOAT), UP_TO(MAX_SHAPE_EXTENT) },
    { RTK_FIELD(Shape, density, RTK_FLOAT), UP_TO(1e6) },
    { RTK_FIELD(Shape, friction, RTK_FLOAT), UP_TO(1e3) },
    { RTK_FIELD(Shape, restitution, RTK_FLOAT), UP_TO(10) },
    { RTK_FIELD(Shape, mask, RTK_U32) },
    { RTK_FIELD(Shape, layer, RTK_U8), UP_TO(RTK_LAYER_COUNT - 1) },
    { RTK_FIELD(Shape, disabled, RTK_BOOL) },
    { RTK_FIELD(Shape, calls_hook, RTK_BOOL) },
    { RTK_FIELD(Shape, is_one_way, RTK_BOOL) },
};

static const rtk_field SHAPE_OPTION_FIELDS[] = {
    { RTK_FIELD(ShapeOptions, one_way, RTK_VEC2), WITHIN(1e6) },
    { RTK_FIELD(ShapeOptions, effector.kind, RTK_U32), UP_TO(RTK_SURFACE_EFFECTOR) },
    { RTK_FIELD(ShapeOptions, effector.force, RTK_VEC2), WITHIN(MAX_FORCE) },
    { RTK_FIELD(ShapeOptions, effector.velocity, RTK_VEC2), WITHIN(MAX_SPEED) },
    { RTK_FIELD(ShapeOptions, effector.torque, RTK_FLOAT), WITHIN(MAX_FORCE) },
    { RTK_FIELD(ShapeOptions, effector.strength, RTK_FLOAT), WITHIN(MAX_FORCE) },
    { RTK_FIELD(ShapeOptions, effector.min_distance, RTK_FLOAT), UP_TO(MAX_POSITION) },
    { RTK_FIELD(ShapeOptions, effector.density, RTK_FLOAT), UP_TO(1e6) },
    { RTK_FIELD(ShapeOptions, effector.linear_drag, RTK_FLOAT), UP_TO(1e6) },
    { RTK_FIELD(ShapeOptions, effector.angular_drag, RTK_FLOAT), UP_TO(1e6) },
};

static const rtk_field OVERLAP_FIELDS[] = {
    { RTK_FIELD(Overlap, sensor, RTK_HANDLE) },
    { RTK_FIELD(Overlap, visitor, RTK_HANDLE) },
    { RTK_FIELD(Overlap, sensor_body, RTK_HANDLE) },
    { RTK_FIELD(Overlap, visitor_body, RTK_HANDLE) },
};

static const rtk_field CHARACTER_FIELDS[] = {
    { RTK_FIELD(Character, up, RTK_VEC2), WITHIN(1.01) },
    { RTK_FIELD(Character, max_slope, RTK_FLOAT), UP_TO(1.57) },
    { RTK_FIELD(Character, skin, RTK_FLOAT), .min = 0x1p-10, .max = 1 },
    { RTK_FIELD(Character, snap_length, RTK_FLOAT), UP_TO(100) },
    { RTK_FIELD(Character, max_slides, RTK_U32), .min = 1, .max = 16 },
    { RTK_FIELD(Character, mask, RTK_U32) },
    { RTK_FIELD(Character, velocity, RTK_VEC2), WITHIN(MAX_SPEED), .precision = POSITION_STEP },
    { RTK_FIELD(Character, real_velocity, RTK_VEC2), WITHIN(MAX_SPEED), .precision = SPEED_STEP },
    { RTK_FIELD(Character, floor_normal, RTK_VEC2), WITHIN(1.01), .precision = POSITION_STEP },
    { RTK_FIELD(Character, floor, RTK_HANDLE) },
    { RTK_FIELD(Character, slides_on_ceiling, RTK_BOOL) },
    { RTK_FIELD(Character, on_floor, RTK_BOOL) },
    { RTK_FIELD(Character, on_wall, RTK_BOOL) },
    { RTK_FIELD(Character, on_ceiling, RTK_BOOL) },
};

static const rtk_field JOINT_OPTION_FIELDS[] = {
    { RTK_FIELD(JointOptions, axis, RTK_VEC2), WITHIN(1.01) },
    { RTK_FIELD(JointOptions, ground_a, RTK_VEC2), WITHIN(MAX_POSITION) },
    { RTK_FIELD(JointOptions, ground_b, RTK_VEC2), WITHIN(MAX_POSITION) },
    { RTK_FIELD(JointOptions, point, RTK_VEC2), WITHIN(MAX_POSITION) },
    { RTK_FIELD(JointOptions, velocity, RTK_VEC2), WITHIN(MAX_SPEED) },
    { RTK_FIELD(JointOptions, joint_a, RTK_HANDLE) },
    { RTK_FIELD(JointOptions, joint_b, RTK_HANDLE) },
    { RTK_FIELD(JointOptions, ratio, RTK_FLOAT), WITHIN(1e4) },
    { RTK_FIELD(JointOptions, constant, RTK_FLOAT), WITHIN(1e11) },
    { RTK_FIELD(JointOptions, hertz, RTK_FLOAT), UP_TO(1e4) },
    { RTK_FIELD(JointOptions, damping_ratio, RTK_FLOAT), UP_TO(1e3) },
    { RTK_FIELD(JointOptions, target, RTK_FLOAT), WITHIN(MAX_ANGLE) },
    { RTK_FIELD(JointOptions, max_force, RTK_FLOAT), UP_TO(MAX_FORCE) },
    { RTK_FIELD(JointOptions, break_force, RTK_FLOAT), UP_TO(MAX_FORCE) },
    { RTK_FIELD(JointOptions, break_torque, RTK_FLOAT), UP_TO(MAX_FORCE) },
    { RTK_FIELD(JointOptions, spring_impulse, RTK_FLOAT), WITHIN(MAX_IMPULSE), LOCAL },
};

static const rtk_field POINT_FIELDS[] = { { "point", RTK_VEC2, 0, sizeof(rtk_vec2), WITHIN(MAX_SHAPE_EXTENT) } };

static const rtk_field JOINT_FIELDS[] = {
    { RTK_FIELD(Joint, generation, RTK_U32) },
    { RTK_FIELD(Joint, type, RTK_U8), UP_TO(RTK_GEAR) },
    { RTK_FIELD(Joint, collide, RTK_BOOL) },
    { RTK_FIELD(Joint, limit, RTK_BOOL) },
    { RTK_FIELD(Joint, spare, RTK_U8), LOCAL },
    { RTK_FIELD(Joint, a, RTK_HANDLE) },
    { RTK_FIELD(Joint, b, RTK_HANDLE) },
    { RTK_FIELD(Joint, anchor_a, RTK_VEC2), WITHIN(MAX_SHAPE_EXTENT) },
    { RTK_FIELD(Joint, anchor_b, RTK_VEC2), WITHIN(MAX_SHAPE_EXTENT) },
    { RTK_FIELD(Joint, reference_angle, RTK_FLOAT), WITHIN(7) },
    { RTK_FIELD(Joint, lower, RTK_FLOAT), WITHIN(MAX_ANGLE) },
    { RTK_FIELD(Joint, upper, RTK_FLOAT), WITHIN(MAX_ANGLE) },
    { RTK_FIELD(Joint, motor_speed, RTK_FLOAT), WITHIN(MAX_SPIN) },
    { RTK_FIELD(Joint, max_motor, RTK_FLOAT), UP_TO(MAX_FORCE) },
    /* A client needs only enough of it to count turns. */
    { RTK_FIELD(Joint, angle, RTK_FLOAT), WITHIN(MAX_ANGLE), .precision = 1 },
    { RTK_FIELD(Joint, impulse, RTK_VEC2), WITHIN(MAX_IMPULSE), LOCAL },
    { RTK_FIELD(Joint, motor_impulse, RTK_FLOAT), WITHIN(MAX_IMPULSE), LOCAL },
    { RTK_FIELD(Joint, lower_impulse, RTK_FLOAT), WITHIN(MAX_IMPULSE), LOCAL },
    { RTK_FIELD(Joint, upper_impulse, RTK_FLOAT), WITHIN(MAX_IMPULSE), LOCAL },
};

static const rtk_field CONTACT_FIELDS[] = {
    { RTK_FIELD(Contact, owner, RTK_U32), UP_TO(MAX_IDS - 1) },
    { RTK_FIELD(Contact, other, RTK_U32), UP_TO(MAX_IDS - 1) },
    { RTK_FIELD(Contact, measured_at.position, RTK_VEC2), WITHIN(MAX_POSITION) },
    { RTK_FIELD(Contact, measured_at.rotation, RTK_ROTATION) },
    { RTK_FIELD(Contact, normal, RTK_VEC2), WITHIN(1.01) },
    { RTK_FIELD(Contact, plane, RTK_FLOAT), WITHIN(MAX_POSITION) },
    { RTK_FIELD(Contact, points, RTK_VEC2), WITHIN(MAX_POSITION) },
    { RTK_FIELD(Contact, normal_impulses, RTK_FLOAT), UP_TO(MAX_IMPULSE) },
    { RTK_FIELD(Contact, tangent_impulse, RTK_FLOAT), WITHIN(MAX_IMPULSE) },
    { RTK_FIELD(Contact, point_count, RTK_U8), .min = 1, .max = 2 },
    { RTK_FIELD(Contact, face_is_others, RTK_BOOL) },
    { RTK_FIELD(Contact, phase, RTK_U8), UP_TO(CONTACT_APPROACHING) },
    { RTK_FIELD(Contact, is_vetoed, RTK_BOOL) },
};

static const rtk_field EVENT_FIELDS[] = {
    { RTK_FIELD(rtk_event, kind, RTK_U32), .min = RTK_TOUCH, .max = RTK_SENSOR_LEAVE },
    { RTK_FIELD(rtk_event, body_a, RTK_HANDLE) },
    { RTK_FIELD(rtk_event, body_b, RTK_HANDLE) },
    { RTK_FIELD(rtk_event, shape_a, RTK_HANDLE) },
    { RTK_FIELD(rtk_event, shape_b, RTK_HANDLE) },
    { RTK_FIELD(rtk_event, joint, RTK_HANDLE) },
    { RTK_FIELD(rtk_event, point, RTK_VEC2), WITHIN(2 * MAX_POSITION) },
    { RTK_FIELD(rtk_event, normal, RTK_VEC2), WITHIN(1.02) },
    { RTK_FIELD(rtk_event, speed, RTK_FLOAT), UP_TO(MAX_IMPULSE) },
    { RTK_FIELD(rtk_event, impulse, RTK_FLOAT), UP_TO(MAX_IMPULSE) },
};

static const rtk_field MARKER_FIELDS[] = {
    { RTK_FIELD(Marker, generation, RTK_U32) },
    { RTK_FIELD(Marker, position, RTK_VEC2), WITHIN(MAX_POSITION) },
    { RTK_FIELD(Marker, angle, RTK_FLOAT), WITHIN(MAX_ANGLE) },
    { RTK_FIELD(Marker, size, RTK_VEC2), UP_TO(MAX_POSITION) },
    { RTK_FIELD(Marker, name, RTK_TEXT) },
    { RTK_FIELD(Marker, class_name, RTK_TEXT) },
};

static const rtk_field PROPERTY_FIELDS[] = {
    { RTK_FIELD(Property, generation, RTK_U32) },
    { RTK_FIELD(Property, owner.kind, RTK_U32), UP_TO(RTK_OWNER_MARKER) },
    { "owner", RTK_HANDLE, offsetof(Property, owner.id), .size = sizeof(rtk_body) },
    { RTK_FIELD(Property, key, RTK_TEXT) },
    { RTK_FIELD(Property, value, RTK_TEXT) },
};

static const rtk_field PAST_BODY_FIELDS[] = {
    { RTK_FIELD(PastBody, body, RTK_HANDLE) },
    { RTK_FIELD(PastBody, pose.position, RTK_VEC2), WITHIN(MAX_POSITION) },
    { RTK_FIELD(PastBody, pose.rotation, RTK_ROTATION), WITHIN(1) },
    { RTK_FIELD(PastBody, reach, RTK_FLOAT), UP_TO(3 * MAX_SHAPE_EXTENT) },
    { RTK_FIELD(PastBody, birth, RTK_U32) },
    { RTK_FIELD(PastBody, shape_count, RTK_U32) },
    { RTK_FIELD(PastBody, point_count, RTK_U32) },
    { RTK_FIELD(PastBody, teleports, RTK_U8) },
    { RTK_FIELD(PastBody, spare, RTK_U8) },
};

static const rtk_field PAST_SHAPE_FIELDS[] = {
    { RTK_FIELD(PastShape, shape, RTK_HANDLE) },
    { RTK_FIELD(PastShape, radius, RTK_FLOAT), UP_TO(MAX_SHAPE_EXTENT) },
    { RTK_FIELD(PastShape, kind, RTK_U8), UP_TO(RTK_CHAIN_LINK) },
    { RTK_FIELD(PastShape, point_count, RTK_U8), UP_TO(RTK_MAX_POLYGON_POINTS) },
    { RTK_FIELD(PastShape, layer, RTK_U8), UP_TO(RTK_LAYER_COUNT - 1) },
    { RTK_FIELD(PastShape, sensor, RTK_BOOL) },
};

enum { PAST_IDS = (MAX_REWIND_TICKS + 1) * PAGE_SLOTS };

const TableDesc WORLD_TABLES[WORLD_TABLE_COUNT] = {
    [SETTINGS] = { "world", TABLE_SLOTS, RTK_LAYOUT(Settings, SETTINGS_FIELDS), 1, 0 },
    [PAST_BODIES] = { "past body", TABLE_LISTS, RTK_LAYOUT(PastBody, PAST_BODY_FIELDS), PAST_IDS, 0 },
    [PAST_SHAPES] = { "past shape", TABLE_LISTS, RTK_LAYOUT(PastShape, PAST_SHAPE_FIELDS), PAST_IDS, 0 },
    [PAST_POINTS] = { "past point", TABLE_LISTS, RTK_LAYOUT(rtk_vec2, POINT_FIELDS), PAST_IDS, 0 },
    [BODIES] = { "body", TABLE_OBJECTS, RTK_LAYOUT(Body, BODY_FIELDS), MAX_IDS, sizeof(BodyCache) },
    [MOTIONS] = { "motion of body", TABLE_SLOTS, RTK_LAYOUT(Motion, MOTION_FIELDS), MAX_IDS, 0 },
    [NAMES] = { "name of body", TABLE_SLOTS, RTK_LAYOUT(Name, NAME_FIELDS), MAX_IDS, 0 },
    [SHAPES] = { "shape", TABLE_OBJECTS, RTK_LAYOUT(Shape, SHAPE_FIELDS), MAX_IDS, sizeof(ShapeCache) },
    [POINTS] = { "point", TABLE_LISTS, RTK_LAYOUT(rtk_vec2, POINT_FIELDS), MAX_IDS, 0 },
    [JOINTS] = { "joint", TABLE_OBJECTS, RTK_LAYOUT(Joint, JOINT_FIELDS), MAX_IDS, sizeof(JointCache) },
    [SHAPE_OPTIONS] = { "options of shape", TABLE_SLOTS, RTK_LAYOUT(ShapeOptions, SHAPE_OPTION_FIELDS), MAX_IDS, 0 },
    [JOINT_OPTIONS] = { "options of joint", TABLE_SLOTS, RTK_LAYOUT(JointOptions, JOINT_OPTION_FIELDS), MAX_IDS, 0 },
    [CHARACTERS] = { "character of body", TABLE_SLOTS, RTK_LAYOUT(Character, CHARACTER_FIELDS), MAX_IDS, 0 },
    [MARKERS] = { "marker", TABLE_OBJECTS, RTK_LAYOUT(Marker, MARKER_FIELDS), MAX_IDS, 0 },
    [PROPERTIES] = { "property", TABLE_OBJECTS, RTK_LAYOUT(Property, PROPERTY_FIELDS), MAX_IDS, sizeof(uint32_t) },
    [OVERLAPS] = { "overlap", TABLE_LISTS, RTK_LAYOUT(Overlap, OVERLAP_FIELDS), 1, 0 },
    [CONTACTS] = { "contact", TABLE_LISTS, RTK_LAYOUT(Contact, CONTACT_FIELDS), MAX_IDS, 0 },
    [EVENTS] = { "event", TABLE_LISTS, RTK_LAYOUT(rtk_event, EVENT_FIELDS), 1, 0 },
};
