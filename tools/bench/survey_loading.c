#include "box2d/base/random.h"
#include "server/scene/scene.h"
#include "tools/bench/survey.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 5, BODIES_IN_A_ROW = 50, SCENE_ROWS = 40, MAP_SIDE = 256, SOLID_PERCENT = 30, RUN_CELLS = 4 };

/* Crates, balls and wedges with names, above a floor. Each tenth hangs from the one before. */
static void write_scene(FILE* text, uint32_t scale)
{
    uint32_t columns = BODIES_IN_A_ROW * scale, count = columns * SCENE_ROWS;
    static const char* const shapes[] = { "\"box\": [1, 1]", "\"circle\": 0.5",
        "\"polygon\": [[-0.5, -0.5], [0.5, -0.5], [0, 0.5]]" };
    (void)fprintf(text, "{\"bodies\": [{\"type\": \"static\", \"shapes\": [{\"box\": [%u, 1]}]}", 4 * columns);
    for (uint32_t i = 0; i < count; i++)
        (void)fprintf(text, ",\n{\"name\": \"b%u\", \"position\": [%u, %u], \"shapes\": [{%s, \"friction\": 0.4}]}", i,
            2 * (i % columns), 2 + 2 * (i / columns), shapes[i % COUNT_OF(shapes)]);
    (void)fputs("],\n\"joints\": [", text);
    for (uint32_t i = 1; i < count; i += 10)
        (void)fprintf(text, "%s{\"type\": \"revolute\", \"a\": \"b%u\", \"b\": \"b%u\", \"anchor\": [%u, %u]}",
            i > 1 ? ",\n" : "", i - 1, i, 2 * (i % columns) - 1, 2 + 2 * (i / columns));
    (void)fputs("]}", text);
}

/* Short runs of solid tiles at random, which merge worse than any level that a person would draw. */
static void write_map(FILE* text, uint32_t scale)
{
    uint32_t width = MAP_SIDE * scale;
    (void)fprintf(text,
        "<map orientation='orthogonal' width='%u' height='%d' tilewidth='16' tileheight='16'>\n"
        "<tileset firstgid='1' tilewidth='16' tileheight='16' tilecount='1'/>\n"
        "<layer name='collision' width='%u' height='%d'><data encoding='csv'>",
        width, MAP_SIDE, width, MAP_SIDE);
    Random random = random_stream(1, 0);
    bool is_solid = false;
    for (uint32_t cell = 0; cell < width * MAP_SIDE; cell++) {
        is_solid = random_below(&random, RUN_CELLS) == 0 ? random_below(&random, 100) < SOLID_PERCENT : is_solid;
        (void)fprintf(text, "%s%d", cell > 0 ? "," : "", is_solid);
    }
    (void)fputs("</data></layer></map>", text);
}

typedef struct {
    const char* path;
    void (*write)(FILE* text, uint32_t scale);
    bool is_json;
    const char *opening, *building, *first_tick;
} Case;

#define CASE_NAMES(name) name ": read and check", name ": build a world", name ": its first tick"

static const Case CASES[] = {
    { "scene.json", write_scene, true, CASE_NAMES("JSON scene") },
    { "map.tmx", write_map, false, CASE_NAMES("Tiled map") },
};

static bool time_case(Sounding* sounding, const Case* it, const char* text, rtk_error* error)
{
    Samples parsings = { 0 }, openings = { 0 }, buildings = { 0 }, ticks = { 0 };
    bool is_good = true;
    for (uint32_t round = 0; is_good && round < repeats(sounding, ROUNDS); round++) {
        Scene* scene = NULL;
        json_t* json = NULL;
        if (it->is_json)
            TIME_INTO(parsings, json = json_loads(text, 0, NULL));
        json_decref(json);
        TIME_INTO(openings, scene = scene_from_text(it->path, text, error));
        rtk_world_desc desc = scene_world_desc(scene);
        rtk_world* world = scene ? rtk_world_create(&desc, error) : NULL;
        is_good = world != NULL;
        if (is_good) {
            TIME_INTO(buildings, scene_build(scene, world));
            TIME_INTO(ticks, play_ticks(&(BenchScene) { .world = world }, 1));
        }
        rtk_world_destroy(world);
        scene_close(scene);
    }
    double parsing_us = summarise(&parsings).median;
    ADD_FIGURE(sounding, it->opening, summarise(&openings).median, NULL, true, it->is_json ? "Jansson alone" : NULL,
        parsing_us);
    ADD_FIGURE(sounding, it->building, summarise(&buildings).median, .follows_size = true);
    ADD_FIGURE(sounding, it->first_tick, summarise(&ticks).median, .follows_size = true);
    return is_good;
}

static bool measure(Sounding* sounding, rtk_error* error)
{
    sounding->size = BODIES_IN_A_ROW * SCENE_ROWS * sounding->scale;
    bool is_good = true;
    for (size_t i = 0; is_good && i < COUNT_OF(CASES); i++) {
        char* text = NULL;
        size_t size = 0;
        FILE* stream = open_memstream(&text, &size);
        if (stream)
            CASES[i].write(stream, sounding->scale);
        is_good = ((stream && fclose(stream) == 0) || FAIL(error, RTK_ERROR_SYSTEM, "there is no memory for the scene"))
            && time_case(sounding, &CASES[i], text, error);
        free(text);
    }
    return is_good;
}

const Survey LOADING_SURVEY = { "loading", "times reading a JSON scene and a Tiled map, and building worlds from them",
    "Times a scene of named bodies with some joints, and a map that has 256 by 256 cells for each 2,000 of those. A "
    "server reads a file once, and builds a world from it for each match and each change of level.",
    "bodies", measure };
