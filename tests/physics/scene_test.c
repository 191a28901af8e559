#include "server/scene/scene.h"
#include "tests/support/checks.h"
#include "tests/support/maps.h"

#include <stdio.h>

/* Single quotes stand for double ones. */
static Scene* parse(const char* text, rtk_error* error)
{
    char json[2048];
    (void)snprintf(json, sizeof json, "%s", text);
    for (char* quote = strchr(json, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return scene_parse(json, strlen(json), error);
}

static rtk_world* build(const char* text)
{
    rtk_error error;
    return build_scene(parse(text, &error), &error);
}

TEST(every_key_reaches_the_world)
{
    rtk_world* world =
        build("{'world': {'gravity': [1, -5], 'substeps': 8, 'sleeping': false}, 'bodies': ["
              "{'name': 'floor', 'type': 'static', 'position': [0, -0.5], 'shapes': [{'box': [20, 1], 'offset': [1, "
              "0], 'angle': 0}]},"
              "{'name': 'ball', 'position': [0, 4], 'angle': 0.5, 'velocity': [1, 0], 'spin': 2, 'bullet': true,"
              " 'linear_damping': 3, 'angular_damping': 4, 'gravity_scale': 5, 'sleep_speed': 6, 'rewinds': true,"
              " 'shapes': [{'circle': 0.5, 'density': 2, 'friction': 0.1, 'restitution': 0.3}, {'polygon': [[0, 0], "
              "[1, 0], [0, 1]]}]}],"
              "'joints': [{'type': 'revolute', 'a': 'floor', 'b': 'ball', 'anchor': [0, 5], 'limits': [-1, 2], "
              "'motor_speed': 3,"
              " 'max_motor_torque': 4, 'collide': true}]}");
    rtk_world_desc settings = rtk_world_describe(world);
    assert_true(settings.gravity.x == 1 && settings.gravity.y == -5 && settings.substeps == 8 && !settings.sleeping);
    rtk_body floor = rtk_body_find(world, "floor"), ball = rtk_body_find(world, "ball");
    assert_int_equal(rtk_body_describe(world, floor).type, RTK_STATIC);
    assert_near(rtk_shape_describe(world, rtk_shape_next(world, floor, (rtk_shape) { 0 })).points[0].x, -9, 0);
    rtk_body_desc body = rtk_body_describe(world, ball);
    assert_true(body.type == RTK_DYNAMIC && body.position.y == 4 && body.velocity.x == 1 && body.velocity.y == 0
        && body.spin == 2 && body.bullet && body.rewinds);
    assert_true(
        body.linear_damping == 3 && body.angular_damping == 4 && body.gravity_scale == 5 && body.sleep_speed == 6);
    assert_near(body.angle, 0.5, 1e-6);
    assert_near(rtk_body_mass(world, ball), M_PI / 2 + 0.5, 1e-5);
    rtk_shape_desc circle = rtk_shape_describe(world, rtk_shape_next(world, ball, (rtk_shape) { 0 }));
    assert_true(circle.kind == RTK_CIRCLE && circle.friction == 0.1f && circle.restitution == 0.3f);
    rtk_joint_desc joint = rtk_joint_describe(world, rtk_joint_next(world, (rtk_joint) { 0 }));
    assert_true(RTK_SAME(joint.b, ball) && joint.anchor.y == 5 && joint.limit && joint.lower == -1 && joint.upper == 2);
    assert_true(joint.motor_speed == 3 && joint.max_motor == 4 && joint.collide);
    rtk_world_destroy(world);
}

static rtk_shape_desc nth_shape(rtk_world* world, uint32_t index)
{
    rtk_body body = rtk_body_next(world, (rtk_body) { 0 });
    rtk_shape shape = { 0 };
    for (uint32_t i = 0; i <= index; i++)
        shape = rtk_shape_next(world, body, shape);
    return rtk_shape_describe(world, shape);
}

TEST(markers_and_properties_reach_the_world)
{
    rtk_world* world =
        build("{'properties': {'par': 3}, 'bodies': [{'name': 'cup', 'shapes': [], 'properties': {'deep': "
              "true}}], 'markers': [{'name': 'tee', 'class': 'start', 'position': [1, 2], 'angle': 0.5, "
              "'size': [3, 4], 'properties': {'colour': 'red', 'slope': 0.1}}]}");
    rtk_marker tee = rtk_marker_find(world, "tee");
    rtk_marker_desc desc = rtk_marker_describe(world, tee);
    assert_true(
        desc.position.y == 2 && desc.angle == 0.5f && desc.size.x == 3 && strcmp(desc.class_name, "start") == 0);
    assert_string_equal(rtk_property_text(world, rtk_of_map(), "par", ""), "3");
    assert_string_equal(rtk_property_text(world, rtk_of_marker(tee), "colour", ""), "red");
    assert_true(rtk_property_number(world, rtk_of_marker(tee), "slope", 0) == 0.1f);
    assert_true(rtk_property_flag(world, rtk_of_body(rtk_body_find(world, "cup")), "deep", false));
    rtk_world_destroy(world);
    rtk_error error;
    assert_null(parse("{'markers': [{'name': 'tee', 'properties': {'at': [1]}}]}", &error));
    assert_contains(error.message, "markers[0] (\"tee\"): properties: \"at\": it must be a string");
}

TEST(the_worlds_settings_are_read)
{
    rtk_world* world = build("{'world': {'contact_stiffness': 20, 'contact_damping': 2, 'contact_speed': 4, "
                             "'bounce_speed': 5, 'hit_speed': 6, 'max_speed': 70, 'bounds': [[-1, -2], [3, 4]]}}");
    rtk_world_desc desc = rtk_world_describe(world);
    assert_true(desc.contact_stiffness == 20 && desc.contact_damping == 2 && desc.contact_speed == 4);
    assert_true(desc.bounce_speed == 5 && desc.hit_speed == 6 && desc.max_speed == 70);
    assert_vec(desc.lower_bound, -1, -2, 0);
    assert_vec(desc.upper_bound, 3, 4, 0);
    rtk_world_destroy(world);
}

TEST(bodies_may_be_asleep_disabled_weighed_or_characters)
{
    rtk_world* world = build(
        "{'bodies': ["
        "{'name': 'hung', 'asleep': true, 'velocity': [1, 0], 'shapes': [{'circle': 1}]},"
        "{'name': 'off', 'disabled': true, 'position': [5, 0], 'shapes': [{'circle': 1}]},"
        "{'name': 'heavy', 'mass': 12, 'position': [10, 0], 'shapes': [{'box': [1, 1]}]},"
        "{'name': 'loaded', 'inertia': 3, 'center': [0, 1], 'position': [15, 0], 'shapes': [{'box': [2, 1]}]},"
        "{'name': 'hero', 'type': 'kinematic', 'position': [20, 0], 'velocity': [2, 0], 'shapes': [{'circle': 1}],"
        " 'character': {'up': [1, 0], 'max_slope': 0.5, 'skin': 0.02, 'max_slides': 3, 'snap_length': 0.25,"
        " 'slides_on_ceiling': false, 'mask': [1, 2]}}]}");
    assert_near(rtk_body_mass_data(world, rtk_body_find(world, "heavy")).inertia, 12.0 / 6, 1e-5);
    rtk_mass loaded = rtk_body_mass_data(world, rtk_body_find(world, "loaded"));
    assert_true(loaded.mass == 2 && loaded.inertia == 3 && loaded.center.y == 1);
    rtk_character_desc hero = rtk_character_describe(world, rtk_body_find(world, "hero"));
    assert_true(hero.up.x == 1 && hero.max_slope == 0.5f && hero.skin == 0.02f && hero.max_slides == 3);
    assert_true(hero.snap_length == 0.25f && !hero.slides_on_ceiling && hero.mask == 6);
    step(world, 30);
    assert_vec(rtk_body_position(world, rtk_body_find(world, "hung")), 0, 0, 0);
    assert_vec(rtk_body_position(world, rtk_body_find(world, "off")), 5, 0, 0);
    assert_vec(rtk_body_position(world, rtk_body_find(world, "hero")), 21, 0, 1e-3);
    rtk_world_destroy(world);
}

TEST(every_form_of_shape_is_read)
{
    rtk_world* world =
        build("{'bodies': [{'type': 'static', 'shapes': ["
              "{'capsule': [[0, 0], [1, 0]], 'radius': 0.25, 'offset': [0, 2], 'layer': 31, 'mask': [0, 31]},"
              "{'segment': [[0, 0], [3, 0]], 'one_way': [0, 1], 'calls_hook': true},"
              "{'hull': [[0, 0], [2, 0], [0.5, 0.5], [0, 2]], 'rounding': 0.5, 'disabled': true},"
              "{'regular': 2, 'sides': 5, 'sensor': true, 'mask': []}, {'box': [2, 2], 'rounding': 0.25},"
              "{'chain': [[2, 0], [1, 0], [0, 0]], 'offset': [0, 7], 'friction': 0.25},"
              "{'loop': [[0, 0], [1, 0], [0, 1]]}]}]}");
    rtk_shape_desc capsule = nth_shape(world, 0), segment = nth_shape(world, 1), hull = nth_shape(world, 2);
    assert_true(capsule.kind == RTK_CAPSULE && capsule.radius == 0.25f && capsule.points[1].y == 2);
    assert_true(capsule.layer == 31 && capsule.mask == 0x80000001);
    assert_true(segment.kind == RTK_SEGMENT && segment.one_way.y == 1 && segment.calls_hook);
    assert_true(hull.point_count == 3 && hull.radius == 0.5f && hull.disabled);
    rtk_shape_desc regular = nth_shape(world, 3), box = nth_shape(world, 4), link = nth_shape(world, 5);
    assert_true(regular.point_count == 5 && regular.sensor && regular.mask == 0);
    assert_true(box.radius == 0.25f && fabsf(box.points[0].x) == 0.75f);
    assert_true(link.kind == RTK_CHAIN_LINK && link.friction == 0.25f && link.points[1].y == 7);
    assert_int_equal(rtk_world_profile(world).shapes, 5 + 2 + 3);
    rtk_world_destroy(world);
}

TEST(every_effector_is_read)
{
    rtk_world* world =
        build("{'bodies': [{'type': 'static', 'shapes': ["
              "{'circle': 1, 'sensor': true, 'effector': {'type': 'area', 'force': [1, 2], 'torque': 3}},"
              "{'circle': 1, 'sensor': true, 'effector': {'type': 'point', 'strength': -4, 'min_distance': 5}},"
              "{'circle': 1, 'sensor': true, 'effector': {'type': 'buoyancy', 'density': 6, 'linear_drag': 7, "
              "'angular_drag': 8}},"
              "{'circle': 1, 'sensor': true, 'effector': {'type': 'surface', 'velocity': [9, 0], 'strength': 10}}]}]}");
    rtk_effector area = nth_shape(world, 0).effector, point = nth_shape(world, 1).effector;
    rtk_effector fluid = nth_shape(world, 2).effector, belt = nth_shape(world, 3).effector;
    assert_true(area.kind == RTK_AREA_EFFECTOR && area.force.y == 2 && area.torque == 3);
    assert_true(point.kind == RTK_POINT_EFFECTOR && point.strength == -4 && point.min_distance == 5);
    assert_true(
        fluid.kind == RTK_BUOYANCY_EFFECTOR && fluid.density == 6 && fluid.linear_drag == 7 && fluid.angular_drag == 8);
    assert_true(belt.kind == RTK_SURFACE_EFFECTOR && belt.velocity.x == 9 && belt.strength == 10);
    rtk_world_destroy(world);
}

#define SHAPE(keys) "{'bodies': [{'shapes': [{" keys "}]}]}"
#define JOINTS(list)                                                                                                   \
    "{'bodies': [{'name': 'x', 'shapes': []}, {'name': 'y', 'position': [3, 4], 'shapes': []}, {'name': 'z', "         \
    "'shapes': []}], 'joints': [" list "]}"
#define JOINT(keys) JOINTS("{'a': 'x', 'b': 'y', " keys "}")

static rtk_joint_desc last_joint(const char* text)
{
    rtk_world* world = build(text);
    rtk_joint_desc desc = { 0 };
    for (rtk_joint joint = { 0 }; joint = rtk_joint_next(world, joint), !RTK_IS_NULL(joint);)
        desc = rtk_joint_describe(world, joint);
    rtk_world_destroy(world);
    return desc;
}

TEST(every_joint_is_read)
{
    rtk_joint_desc j = last_joint(JOINT(
        "'type': 'prismatic', 'axis': [1, 0], 'max_motor_force': 5, 'hertz': 2, 'damping_ratio': 3, 'target': 4"));
    assert_true(j.type == RTK_PRISMATIC && j.axis.x == 1 && j.max_motor == 5 && j.hertz == 2 && j.damping_ratio == 3
        && j.target == 4);
    j = last_joint(JOINT("'type': 'distance'"));
    assert_true(j.type == RTK_DISTANCE && j.target == 5 && j.anchor.x == 0 && j.anchor_b.x == 3);
    j = last_joint(JOINT("'type': 'distance', 'anchor_a': [1, 0], 'anchor_b': [2, 0], 'length': 7, 'limits': [0, 9]"));
    assert_true(j.target == 7 && j.anchor.x == 1 && j.anchor_b.x == 2 && j.limit && j.upper == 9);
    j = last_joint(JOINT("'type': 'weld', 'break_force': 6, 'break_torque': 7"));
    assert_true(j.type == RTK_WELD && j.anchor.y == 4 && j.break_force == 6 && j.break_torque == 7);
    j = last_joint(JOINT("'type': 'wheel', 'damping_ratio': 1, 'motor_speed': 2, 'max_motor_torque': 3"));
    assert_true(j.type == RTK_WHEEL && j.axis.y == 1 && j.hertz == 4 && j.damping_ratio == 1 && j.max_motor == 3);
    j = last_joint(JOINT("'type': 'motor', 'max_motor_force': 1, 'max_motor_torque': 2, 'velocity': [6, 0]"));
    assert_true(j.type == RTK_MOTOR && j.max_force == 1 && j.max_motor == 2 && j.velocity.x == 6 && j.point.y == 4);
    j = last_joint(JOINT("'type': 'mouse', 'point': [8, 9], 'max_force': 2"));
    assert_true(j.type == RTK_MOUSE && j.anchor.x == 3 && j.point.x == 8 && j.max_force == 2 && j.hertz == 5);
    j = last_joint(JOINT("'type': 'friction', 'max_force': 2, 'max_torque': 3"));
    assert_true(j.type == RTK_FRICTION && j.max_force == 2 && j.max_motor == 3);
    j = last_joint(JOINT("'type': 'pulley', 'ground_a': [0, 8], 'ground_b': [3, 9]"));
    assert_true(j.type == RTK_PULLEY && j.ground_a.y == 8 && j.ground_b.y == 9 && j.ratio == 1);
    j = last_joint(JOINTS(
        "{'name': 'p', 'type': 'revolute', 'a': 'x', 'b': 'y'}, {'name': 'q', 'type': 'revolute', 'a': 'x', 'b': 'z'},"
        "{'type': 'gear', 'joint_a': 'q', 'joint_b': 'p', 'ratio': -2}"));
    assert_true(j.type == RTK_GEAR && j.ratio == -2 && j.joint_a.id == j.joint_b.id + 1);
}

TEST(the_scene_of_everything_runs_and_loses_only_its_ghost)
{
    rtk_world* world = load_map("tools/scenes/everything.json");
    assert_int_equal(count_events_over(world, RTK_OUT_OF_BOUNDS, 600), 1);
    assert_true(rtk_body_describe(world, rtk_body_find(world, "ghost")).disabled);
    assert_true(rtk_character_read(world, rtk_body_find(world, "walker")).on_floor);
    assert_between(rtk_body_position(world, rtk_body_find(world, "parcel")).x, 30, 40);
    Snapshot snapshot = take_snapshot(world);
    assert_true(rtk_world_load(world, snapshot.bytes, snapshot.size));
    free(snapshot.bytes);
    rtk_world_destroy(world);
}

TEST(how_a_file_was_saved_changes_nothing)
{
    rtk_world* plain = build("{'bodies': [{'position': [0, 4], 'shapes': [{'circle': 1}]}], 'world': {'substeps': 2}}");
    rtk_world* windows = build("\xEF\xBB\xBF{\r\n\t'world': {'substeps': 2.0},\r\n'bodies': [{'shapes': [{'circle': "
                               "1e0}], 'position': [-0.0, 4.0]}]}\r\n");
    assert_int_equal(rtk_world_save(plain), rtk_world_save(windows));
    rtk_world_destroy(plain);
    rtk_world_destroy(windows);
}

TEST(a_mistake_is_named_with_its_place)
{
    static const char* const cases[][2] = {
        { "", "line 1" },
        { "{'bodies': [\n{'shapes': []},\n]}", "line 3, column 1" },
        { "[]", "expected an object" },
        { "{'bodys': []}",
            "unknown key \"bodys\"; expected \"world\", \"bodies\", \"joints\", \"markers\" or \"properties\"" },
        { "{'bodies': [], 'bodies': []}", "duplicate" },
        { "{'world': {'substeps': 0}}", "world: substeps is 0" },
        { "{'world': {'substeps': 2.5}}", "world: \"substeps\" must be a whole number, not 2.5" },
        { "{'bodies': [3]}", "bodies[0]: expected an object" },
        { "{'bodies': [{}]}", "bodies[0]: \"shapes\" is missing" },
        { "{'bodies': [{'name': 'a', 'postion': [0, 0], 'shapes': []}]}",
            "bodies[0] (\"a\"): unknown key \"postion\"" },
        { "{'bodies': [{'type': 'fixed', 'shapes': []}]}",
            "must be \"static\", \"kinematic\" or \"dynamic\", not \"fixed\"" },
        { "{'bodies': [{'position': ['1', 2], 'shapes': []}]}", "\"position\" must be two numbers" },
        { "{'bodies': [{'position': [1e300, 2], 'shapes': []}]}", "\"position\" must be two numbers" },
        { "{'bodies': [{'velocity': [5000, 2], 'shapes': []}]}", "bodies[0]: velocity.x is 5000" },
        { "{'bodies': [{'shapes': [{'circle': 1}, {}]}]}", "bodies[0]: shapes[1]: a shape needs exactly one" },
        { "{'bodies': [{'shapes': [{'circle': 1, 'box': [1, 1]}]}]}", "exactly one" },
        { "{'bodies': [{'shapes': [{'box': [1, 0]}]}]}", "shapes[0]: a box's width and height" },
        { "{'bodies': [{'shapes': [{'polygon': [[0, 0], [1, 1], [2, 2]]}]}]}", "shapes[0]: the polygon is degenerate" },
        { "{'bodies': [{'shapes': [{'circle': 1, 'density': -1}]}]}", "shapes[0]: density is -1" },
        { "{'joints': [{'type': 'revolute', 'a': 'x', 'b': 'y'}]}", "joints[0]: \"a\": no body is named \"x\"" },
        { "{'bodies': [{'name': 'x', 'shapes': []}, {'name': 'x', 'shapes': []}], 'joints': [{'type': 'revolute', 'a': "
          "'x', 'b': 'x'}]}",
            "more than one" },
        { "{'bodies': [{'name': '\\u001b[2J', 'spin': true, 'shapes': []}]}", "bodies[0] (\"?[2J\")" },
        { "{'world': {'bounds': [0, 1]}}", "world: \"bounds\" must be two points" },
        { "{'bodies': [{'type': 'static', 'mass': 1, 'shapes': []}]}", "bodies[0]: only a dynamic body" },
        { "{'bodies': [{'mass': -1, 'shapes': []}]}", "bodies[0]: mass" },
        { "{'bodies': [{'character': {}, 'shapes': []}]}", "bodies[0]: character: the body's \"type\" must be" },
        { "{'bodies': [{'character': {'skim': 1}, 'shapes': []}]}", "character: unknown key \"skim\"" },
        { SHAPE("'capsul': 1"), "this starts with \"capsul\"" },
        { SHAPE("'capsule': [[0, 0], [1, 0]]"), "shapes[0]: \"radius\" is missing" },
        { SHAPE("'capsule': [[0, 0], [1, 0]], 'raduis': 1"), "unknown key \"raduis\"" },
        { SHAPE("'circle': 1, 'rounding': 1"), "unknown key \"rounding\"" },
        { SHAPE("'box': [1, 2], 'rounding': 0.5"), "use a \"capsule\"" },
        { SHAPE("'box': [1, 2], 'rounding': -1"), "\"rounding\" must be 0 or more" },
        { SHAPE("'segment': [[0, 0], [1, 0]], 'density': 1"), "unknown key \"density\"" },
        { SHAPE("'chain': [[0, 0], [1, 0]], 'sensor': true"), "unknown key \"sensor\"" },
        { SHAPE("'chain': []"), "shapes[0]: " },
        { SHAPE("'regular': 1, 'sides': 17"), "17" },
        { SHAPE("'circle': 1, 'mask': [32]"), "\"mask\" must be a list of layers from 0 to 31, not 32" },
        { SHAPE("'circle': 1, 'layer': 32"), "layer" },
        { SHAPE("'circle': 1, 'effector': {'type': 'area'}"), "sensor" },
        { SHAPE("'circle': 1, 'effector': {'force': [1, 0]}"), "effector: \"type\" is missing; expected \"area\"" },
        { SHAPE("'circle': 1, 'effector': {'type': 'area', 'density': 1}"), "effector: unknown key \"density\"" },
        { JOINT("'type': 'hinge'"), "\"pulley\" or \"gear\", not \"hinge\"" },
        { JOINT("'type': 'weld', 'name': 'w', 'limits': [0, 1]"), "joints[0] (\"w\"): unknown key \"limits\"" },
        { JOINT("'type': 'revolute', 'max_motor_force': 1"), "unknown key \"max_motor_force\"" },
        { JOINT("'type': 'prismatic'"), "\"axis\" is missing" },
        { JOINT("'type': 'distance', 'motor_speed': 1"), "\"motor_speed\" does nothing without \"max_motor_force\"" },
        { JOINT("'type': 'revolute', 'target': 1"), "\"target\" does nothing without \"hertz\"" },
        { JOINTS("{'type': 'gear', 'joint_a': 'p', 'joint_b': 'q'}"), "\"joint_a\": no earlier joint is named \"p\"" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rtk_error error;
        if (parse(cases[i][0], &error))
            fail_msg("accepted %s", cases[i][0]);
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(what_is_not_a_scene_file_is_refused_at_once)
{
    rtk_error error;
    assert_null(scene_parse("\xFF\xFE{\0}\0", 6, &error));
    assert_contains(error.message, "UTF-16");
    assert_null(scene_open("/nonexistent/level.json", &error));
    assert_contains(error.message, "/nonexistent/level.json: No such file");
    assert_null(scene_open("/dev/zero", &error));
    assert_contains(error.message, "at most 64 MiB");
    char* deep = memset(malloc(100000), '[', 100000);
    assert_null(scene_parse(deep, 100000, &error));
    assert_contains(error.message, "depth");
    free(deep);
}

TEST(thousands_of_bodies_in_one_place_are_refused)
{
    enum { COUNT = 5000 };
    char* json = malloc(40 * (size_t)COUNT);
    size_t size = (size_t)sprintf(json, "{\"bodies\": [");
    for (int i = 1; i <= COUNT; i++)
        size += (size_t)sprintf(json + size, "{\"shapes\": [{\"circle\": 1}]}%s", i < COUNT ? "," : "]}");
    rtk_error error;
    assert_null(scene_parse(json, size, &error));
    assert_contains(error.message, "on top of each other near (0, 0)");
    free(json);
}

RUN_TESTS(CASE(every_key_reaches_the_world), CASE(markers_and_properties_reach_the_world),
    CASE(the_worlds_settings_are_read), CASE(bodies_may_be_asleep_disabled_weighed_or_characters),
    CASE(every_form_of_shape_is_read), CASE(every_effector_is_read), CASE(every_joint_is_read),
    CASE(the_scene_of_everything_runs_and_loses_only_its_ghost), CASE(how_a_file_was_saved_changes_nothing),
    CASE(a_mistake_is_named_with_its_place), CASE(what_is_not_a_scene_file_is_refused_at_once),
    CASE(thousands_of_bodies_in_one_place_are_refused))
