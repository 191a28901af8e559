/* JSON scenes, and Tiled maps with their tilesets and templates. One that opens must build and run. */
#include "tests/fuzz/harness/exercise.h"
#include "tests/fuzz/harness/fuzz.h"
#include "tests/support/maps.h"
#include "tests/support/scratch.h"

#include <jansson.h>
#include <sodium.h>
#include <stdio.h>
#include <zlib.h>
#include <zstd.h>

/* All but the first add to the file that is being written: the last four as a layer's data. */
enum { NEXT_FILE, TEXT, AS_BASE64, AS_ZLIB, AS_GZIP, AS_ZSTD, VERB_COUNT };

/* The loader goes by what is in a file, so these may be XML or JSON. */
static const char* const FILE_NAMES[] = { "scene", "tiles", "crate" };

static size_t deflate_cells(Slice cells, bool as_gzip, uint8_t* packed, size_t capacity)
{
    enum { WINDOW_BITS = 9, GZIP_WRAPPER = 16, MEMORY_LEVEL = 1 };
    z_stream stream = {
        .next_in = (Bytef*)cells.bytes, .avail_in = (uInt)cells.size, .next_out = packed, .avail_out = (uInt)capacity
    };
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, WINDOW_BITS + (as_gzip ? GZIP_WRAPPER : 0), MEMORY_LEVEL,
        Z_DEFAULT_STRATEGY);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return stream.total_out;
}

static void append_cells(Bytes* file, uint32_t verb, Slice cells)
{
    size_t capacity = 2 * cells.size + 128;
    uint8_t* packed = memory_allocate(capacity);
    if (verb == AS_ZSTD)
        cells = (Slice) { packed, ZSTD_compress(packed, capacity, cells.bytes, cells.size, 1) };
    else if (verb != AS_BASE64)
        cells = (Slice) { packed, deflate_cells(cells, verb == AS_GZIP, packed, capacity) };
    size_t length = sodium_base64_encoded_len(cells.size, sodium_base64_VARIANT_ORIGINAL);
    sodium_bin2base64(
        (char*)bytes_append(file, NULL, length), length, cells.bytes, cells.size, sodium_base64_VARIANT_ORIGINAL);
    file->count--;
    memory_free(packed);
}

static void write_files(Slice input)
{
    Bytes files[COUNT_OF(FILE_NAMES)] = { 0 };
    size_t current = 0;
    for (FuzzPart part; take_part(&input, &part);) {
        uint32_t verb = part.verb % VERB_COUNT;
        current = (current + (verb == NEXT_FILE)) % COUNT_OF(FILE_NAMES);
        if (verb <= TEXT)
            bytes_append(&files[current], part.rest.bytes, part.rest.size);
        else
            append_cells(&files[current], verb, part.rest);
    }
    for (size_t i = 0; i < COUNT_OF(FILE_NAMES); i++) {
        (void)remove(scratch_path(FILE_NAMES[i]));
        if (files[i].count > 0)
            write_scratch(FILE_NAMES[i], files[i].items, files[i].count);
        ARRAY_FREE(files[i]);
    }
}

void fuzz_run(Slice input)
{
    rtk_error error;
    write_files(input);
    Scene* scene = scene_open(scratch_path(FILE_NAMES[0]), &error);
    if (!scene)
        return;
    rtk_world* world = build_scene(scene, &error);
    assert_int_equal(rtk_world_error(world)->code, RTK_OK);
    step(world, 2);
    read_all_of(world);
    rtk_world_destroy(world);
}

/* ---- Seeds ---- */

#define SAMPLES "tests/fuzz/samples/"

static void save_scene(json_t* scene)
{
    Bytes seed = { 0 };
    char* text = json_dumps(scene, JSON_COMPACT | JSON_REAL_PRECISION(6));
    seed_add_text(&seed, TEXT, text);
    seed_save(&seed);
    free(text);
    json_decref(scene);
}

static json_t* find_named(const json_t* list, const json_t* name)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_object_get(json_array_get(list, i), "name"), name))
            return json_array_get(list, i);
    return NULL;
}

/* The scene that has every key, and each of its bodies and plain joints alone. */
static void save_scenes(void)
{
    json_t *all = json_load_file("tools/scenes/everything.json", 0, NULL), *item = NULL;
    json_t* bodies = json_object_get(all, "bodies");
    size_t i = 0;
    json_array_foreach (bodies, i, item)
        save_scene(json_pack("{s:O*, s:[O]}", "world", i % 8 ? NULL : json_object_get(all, "world"), "bodies", item));
    json_array_foreach (json_object_get(all, "joints"), i, item)
        if (json_object_get(item, "a"))
            save_scene(json_pack("{s:[O, O], s:[O]}", "bodies", find_named(bodies, json_object_get(item, "a")),
                find_named(bodies, json_object_get(item, "b")), "joints", item));
    save_scene(all);
}

/* In a sample, CELLS stands for a layer's data and PACKING for the name of its compression. */
static void save_map(const char* map, const char* tileset, const char* template, uint32_t verb)
{
    static const char* const packings[] = { [AS_BASE64] = "", "zlib", "gzip", "zstd" };
    static const uint32_t cells[] = { 0, 1, 2, 3, 0x80000002, 0x40000003, 0x20000002, 4, 1, 1, 1, 1 };
    Bytes seed = { 0 };
    Text text = read_whole(map);
    ARRAY_PUSH(text) = '\0';
    const char *at = text.items, *packing = strstr(at, "PACKING");
    if (packing) {
        seed_add(&seed, TEXT, at, (size_t)(packing - at));
        bytes_append(&seed, packings[verb], strlen(packings[verb]));
        at = packing + strlen("PACKING");
    }
    for (const char* data = NULL; (data = strstr(at, "CELLS")) != NULL; at = data + strlen("CELLS")) {
        seed_add(&seed, TEXT, at, (size_t)(data - at));
        seed_add(&seed, verb, cells, sizeof cells);
    }
    seed_add_text(&seed, TEXT, at);
    seed_add_file(&seed, NEXT_FILE, tileset);
    seed_add_file(&seed, NEXT_FILE, template);
    /* A sample that has stopped loading would leave the fuzzer at the door. */
    write_files((Slice) { seed.items, seed.count });
    rtk_world_destroy(load_map(scratch_path(FILE_NAMES[0])));
    seed_save(&seed);
    ARRAY_FREE(text);
}

void fuzz_make_seeds(void)
{
    save_scenes();
    save_map(SAMPLES "objects.tmx", SAMPLES "tiles.tsx", SAMPLES "crate.tx", AS_BASE64);
    for (uint32_t verb = AS_BASE64; verb < VERB_COUNT; verb++) {
        save_map(SAMPLES "layers.tmx", SAMPLES "tiles.tsx", SAMPLES "crate.tx", verb);
        save_map(SAMPLES "chunks.tmx", SAMPLES "tiles.tsj", SAMPLES "crate.tj", verb);
        save_map(SAMPLES "level.tmj", SAMPLES "tiles.tsj", SAMPLES "crate.tj", verb);
    }
}
