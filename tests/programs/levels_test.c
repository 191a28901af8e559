/* A Tiled map, from the file to a picture, a match and a client. */
#include "server/scene/scene.h"
#include "tests/support/agreement.h"
#include "tests/support/maps.h"
#include "tests/support/programs.h"

#include <dlfcn.h>
#include <expat.h>

static const char* write_level(void)
{
    return write_tmx(
        "<objectgroup name='collision'><object name='a&lt;b&amp;c' x='-800' y='64' width='1600' height='16'/>"
        "<object name='start' type='Spawn' x='320' y='48'><point/>"
        "<properties><property name='team' value='red'/></properties></object></objectgroup>");
}

TEST(step_draws_well_formed_svg_with_names_as_text)
{
    char level[512], svg[4096] = { 0 };
    (void)snprintf(level, sizeof level, "%s", write_level());
    json_decref(program_json(program_start("retick step %s --json --svg %s", level, map_folder_path("out.svg")), 0));
    FILE* file = fopen(map_folder_path("out.svg"), "r");
    size_t size = fread(svg, 1, sizeof svg - 1, file);
    (void)fclose(file);
    XML_Parser parser = XML_ParserCreate(NULL);
    assert_int_equal(XML_Parse(parser, svg, (int)size, XML_TRUE), XML_STATUS_OK);
    XML_ParserFree(parser);
    assert_contains(svg, ">a&#60;b&#38;c</text>");
    assert_contains(svg, ">start</text>");
    assert_contains(svg, "1560.00 55.20");

    Program* program = program_wait(program_start("retick step %s --svg %s", level, map_folder_path("none/out.svg")));
    assert_int_equal(program->status, 2);
    assert_contains(program->errors, "none/out.svg: No such file");
    free(program);
}

TEST(arena_starts_at_the_marker_and_its_client_can_read_it)
{
    void* library = dlopen(built("lib/retick/arena.so"), RTLD_NOW);
    assert_non_null(library);
    const rtk_module* module = dlsym(library, "rtk_game_module");
    Scene* scene = scene_open(write_level(), NULL);
    ServerConfig config = server_defaults();
    config.levels.first = scene;
    config.schema = schema_create(module->game, NULL);
    Sim* sim = start_sim_with(config, BAD_LINK, 1);
    SimClient* client = add_player(sim);
    client->held_input = &NO_INPUT;
    sim_run(sim, SECOND);

    rtk_match* match = rtk_client_match(client->client);
    rtk_world* world = rtk_match_world(match);
    assert_near(rtk_body_position(world, rtk_player_body(match, rtk_player_next(match, RTK_NOBODY))).x, 20, 0.5);
    assert_string_equal(rtk_property_text(world, rtk_of_marker(rtk_marker_find(world, "start")), "team", ""), "red");
    expect_client_equals_server(sim, client);
    stop_sim(sim);
    scene_close(scene);
}

RUN_TESTS(
    CASE(step_draws_well_formed_svg_with_names_as_text), CASE(arena_starts_at_the_marker_and_its_client_can_read_it))
