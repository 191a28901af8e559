#include "tools/cli/bench_scenes.h"

#include "box2d/base/error.h"
#include "box2d/step/solver.h"
#include "server/scene/scene.h"

#include <string.h>

BenchScene chosen_scene_open(const SceneChoice* choice, const SceneRecipe* recipe, rtk_error* error)
{
    if (recipe)
        return bench_scene_open(recipe, choice->scale, error);
    Scene* file = scene_open(choice->path, error);
    rtk_world_desc desc = scene_world_desc(file);
    /* It is timed from the start, since by the time that it had settled it might be asleep. */
    BenchScene scene = { .name = choice->path, .world = file ? rtk_world_create(&desc, error) : NULL };
    scene_build(file, scene.world);
    scene_close(file);
    return scene;
}

static void print_row(const SceneColumn* columns, const json_t* figures, uint32_t lanes, bool is_first)
{
    for (const SceneColumn* column = columns; is_first && column->title; column++)
        printf("%11s ", column->title);
    if (is_first)
        printf(" scene (%u lanes)\n", lanes);
    for (const SceneColumn* column = columns; column->title; column++)
        printf("%11.*f ", column->decimals, json_number_value(json_object_get(figures, column->key)));
    printf(" %s\n", json_string_value(json_object_get(figures, "name")));
    (void)fflush(stdout);
}

static bool measure_scenes(
    const SceneChoice* choice, const SceneBenchmark* benchmark, uint32_t lanes, json_t* results, rtk_error* error)
{
    if (choice->path && (choice->only || choice->scale != 1))
        return FAIL(error, RTK_ERROR_ARGUMENT, "--only and --scale are for the scenes that are built in, not --scene");
    char names[256] = "";
    for (uint32_t i = 0; i < (choice->path ? 1 : SCENE_COUNT); i++) {
        const SceneRecipe* recipe = choice->path ? NULL : scene_recipe(i);
        char name[256];
        (void)snprintf(name, sizeof name, "%s", recipe ? recipe->name : choice->path);
        text_make_printable(name);
        if (choice->only && strcmp(choice->only, name) != 0) {
            (void)snprintf(names + strlen(names), sizeof names - strlen(names), " %.16s", name);
            continue;
        }
        json_t* figures = benchmark->measure(choice, recipe, benchmark->context, error);
        if (!figures)
            return false;
        json_object_set_new(figures, "name", json_string(name));
        if (!choice->as_json)
            print_row(benchmark->columns, figures, lanes, json_array_size(results) == 0);
        json_array_append_new(results, figures);
    }
    return json_array_size(results) > 0
        || FAIL(error, RTK_ERROR_ARGUMENT, "there is no scene \"%s\"; there are:%s", choice->only, names);
}

int bench_each_scene(const SceneChoice* choice, const SceneBenchmark* benchmark)
{
    rtk_error error;
    json_t* results = json_array();
    const Kernels* kernels = kernels_from_environment(&error);
    const bool is_good = kernels && measure_scenes(choice, benchmark, kernels->lanes, results, &error);
    if (is_good && choice->as_json)
        print_json(json_pack("{s:i, s:O}", "lanes", (int)kernels->lanes, "scenes", results));
    json_decref(results);
    return is_good ? 0 : report_error(benchmark->name, &error);
}
