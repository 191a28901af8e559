#include "box2d/base/error.h"
#include "box2d/base/memory.h"
#include "server/scene/scene.h"
#include "tools/cli/commands.h"
#include "tools/cli/svg.h"

#include <inttypes.h>

static void print_as_json(rtk_world* world, uint64_t hash)
{
    json_t* bodies = json_array();
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);) {
        rtk_body_desc it = rtk_body_describe(world, body);
        json_array_append_new(bodies,
            json_pack("{s:s, s:s, s:[ff], s:f, s:[ff], s:f, s:b}", "name", it.name, "type", BODY_TYPE_NAMES[it.type],
                "position", (double)it.position.x, (double)it.position.y, "angle", (double)it.angle, "velocity",
                (double)it.velocity.x, (double)it.velocity.y, "spin", (double)it.spin, "asleep",
                rtk_body_is_asleep(world, body)));
    }
    print_json(json_pack(
        "{s:I, s:o, s:o}", "ticks", (json_int_t)rtk_world_tick(world), "hash", json_hash(hash), "bodies", bodies));
}

static void print_as_table(rtk_world* world, uint64_t hash)
{
    printf("%-16s %-9s %10s %10s %8s %9s %9s %8s\n", "body", "type", "x", "y", "angle", "vx", "vy", "spin");
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);) {
        rtk_body_desc it = rtk_body_describe(world, body);
        char name[RTK_MAX_NAME_BYTES + 1];
        (void)(it.name[0] ? snprintf(name, sizeof name, "%s", it.name) : snprintf(name, sizeof name, "#%u", body.id));
        text_make_printable(name);
        printf("%-16s %-9s %10.4f %10.4f %8.4f %9.4f %9.4f %8.4f%s\n", name, BODY_TYPE_NAMES[it.type],
            (double)it.position.x, (double)it.position.y, (double)it.angle, (double)it.velocity.x,
            (double)it.velocity.y, (double)it.spin, rtk_body_is_asleep(world, body) ? "  asleep" : "");
    }
    printf("tick %u, hash %016" PRIx64 "\n", rtk_world_tick(world), hash);
}

int command_step(int argc, char** argv)
{
    const char *path = NULL, *svg_path = NULL;
    uint32_t ticks = 60;
    bool as_json = false;
    const Option options[] = {
        { "ticks", "N", "How many steps to take", .whole = &ticks, .max = 1e8 },
        { "svg", "FILE", "Also draw the scene as it ends, into this file", .text = &svg_path },
        JSON_OPTION(&as_json),
    };
    const CommandLine command = { "retick step",
        "Steps a JSON scene or a Tiled map by itself at 60 Hz, then prints each body and the hash of the whole state."
        "\vExample: retick step tools/scenes/playground.json --ticks 300",
        "SCENE", &path, options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    Scene* scene = scene_open(path, &error);
    if (!scene)
        return report_error(command.name, &error);
    rtk_world_desc desc = scene_world_desc(scene);
    rtk_world* world = rtk_world_create(&desc, NULL);
    scene_build(scene, world);
    scene_close(scene);
    for (uint32_t tick = 0; tick < ticks; tick++)
        rtk_world_step(world);
    bool is_drawn = !svg_path || svg_write(world, svg_path, &error);
    if (is_drawn)
        (as_json ? print_as_json : print_as_table)(world, rtk_world_save(world));
    rtk_world_destroy(world);
    return is_drawn ? 0 : report_error(command.name, &error);
}
