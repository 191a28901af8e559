#include "server/scene/scene.h"
#include "tests/support/worlds.h"

#include <stdio.h>

/* Single quotes stand for double ones. */
static Scene* parse(const char* text, rtk_error* error)
{
    char json[1024];
    (void)snprintf(json, sizeof json, "%s", text);
    for (char* quote = strchr(json, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return scene_parse(json, strlen(json), error);
}

static rtk_world* build(const char* text)
{
    rtk_error error;
    Scene* scene = parse(text, &error);
    if (!scene)
        fail_msg("%s", error.message);
    rtk_world_desc desc = scene_world_desc(scene);
    rtk_world* world = rtk_world_create(&desc, NULL);
    scene_build(scene, world);
    scene_close(scene);
    return world;
}

TEST(every_key_reaches_the_world)
{
    rtk_world* world =
        build("{'world': {'gravity': [1, -5], 'substeps': 8, 'sleeping': false}, 'bodies': ["
              "{'name': 'floor', 'type': 'static', 'position': [0, -0.5], 'shapes': [{'box': [20, 1], 'offset': [1, "
              "0], 'angle': 0}]},"
              "{'name': 'ball', 'position': [0, 4], 'angle': 0.5, 'velocity': [1, 0], 'spin': 2, 'bullet': true,"
              " 'linear_damping': 3, 'angular_damping': 4, 'gravity_scale': 5, 'sleep_speed': 6,"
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
        && body.spin == 2 && body.bullet);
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
        { "{'bodys': []}", "unknown key \"bodys\"; expected \"world\", \"bodies\" or \"joints\"" },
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
        { "{'bodies': [{'velocity': [500, 2], 'shapes': []}]}", "bodies[0]: velocity.x is 500" },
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
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rtk_error error;
        assert_null(parse(cases[i][0], &error));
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

RUN_TESTS(CASE(every_key_reaches_the_world), CASE(how_a_file_was_saved_changes_nothing),
    CASE(a_mistake_is_named_with_its_place), CASE(what_is_not_a_scene_file_is_refused_at_once),
    CASE(thousands_of_bodies_in_one_place_are_refused))
