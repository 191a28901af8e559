/* Finds what a global tile id stands for. */
#include "server/scene/tiled/loader.h"

#include <inttypes.h>

#define FLIPPED_ACROSS 0x80000000U
#define FLIPPED_DOWN 0x40000000U
#define FLIPPED_DIAGONALLY 0x20000000U

typedef struct {
    char text[24];
} TileKey;

static TileKey key_of(int64_t id)
{
    TileKey key;
    (void)snprintf(key.text, sizeof key.text, "%" PRId64, id);
    return key;
}

/* Replaces the list of tiles by an object with their ids for keys, which is how older JSON files have it. */
static bool index_tiles(const Loader* loader, json_t* tileset)
{
    const json_t* list = json_object_get(tileset, "tiles");
    if (!json_is_array(list))
        return true;
    json_t* index = json_object();
    bool is_valid = true;
    for (size_t i = 0; is_valid && i < json_array_size(list); i++) {
        int64_t id = 0;
        json_t* tile = json_array_get(list, i);
        is_valid = get_whole(loader, tile, "id", 0, &id) || loader_locate(loader, "tile", tile);
        json_object_set(index, key_of(id).text, tile);
    }
    json_object_set_new(tileset, "tiles", index);
    return is_valid;
}

bool open_tileset(Loader* loader, Source reference, Source* tileset)
{
    const char* link = get_text(reference.json, "source");
    *tileset = reference;
    return (!link[0] || open_link(loader, reference.path, link, "tileset", tileset))
        && (index_tiles(loader, tileset->json) || loader_locate(loader, "tileset", tileset->json));
}

/* The one with the highest first id that is not above this one. A template has only one. */
static bool choose_tileset(Loader* loader, const json_t* file, int64_t id, json_t** chosen, int64_t* chosen_first)
{
    json_t *list = json_object_get(file, "tilesets"), *only = json_object_get(file, "tileset");
    for (size_t i = 0; i < (only ? 1 : json_array_size(list)); i++) {
        json_t* reference = only ? only : json_array_get(list, i);
        int64_t first = 1;
        if (!loader_spend(loader, 16) || !get_whole(loader, reference, "firstgid", 1, &first))
            return false;
        if (first <= id && first > *chosen_first) {
            *chosen = reference;
            *chosen_first = first;
        }
    }
    return *chosen || FAIL(loader->error, RTK_ERROR_FORMAT, "no tileset has gid %" PRId64, id);
}

/* A tile with an image of its own has that size, or the size of the part that it uses. */
static bool measure(const Loader* loader, Tile* tile)
{
    const json_t* tileset = tile->tileset.json;
    Point image = { 0, 0 };
    tile->size = (Point) { loader->cell_width, loader->cell_height };
    if (!get_point(loader, tileset, "tilewidth", "tileheight", &tile->size)
        || !get_point(loader, json_object_get(tileset, "tileoffset"), "x", "y", &tile->offset)
        || !get_point(loader, tile->json, "imagewidth", "imageheight", &image)
        || !get_point(loader, tile->json, "width", "height", &image))
        return false;
    tile->size = image.x > 0 && image.y > 0 ? image : tile->size;
    return (tile->size.x >= 1 && tile->size.y >= 1)
        || FAIL(loader->error, RTK_ERROR_FORMAT, "a tile must be at least a pixel each way");
}

bool find_tile(Loader* loader, Source file, uint32_t gid, Tile* tile)
{
    json_t* reference = NULL;
    int64_t id = gid & TILE_ID_BITS, first = 0, count = TILE_ID_BITS;
    *tile = (Tile) { .gid = gid };
    if (!choose_tileset(loader, file.json, id, &reference, &first)
        || !open_tileset(loader, (Source) { reference, file.path }, &tile->tileset))
        return false;
    tile->json = json_object_get(json_object_get(tile->tileset.json, "tiles"), key_of(id - first).text);
    bool exists = get_whole(loader, tile->tileset.json, "tilecount", 0, &count)
        && (tile->json || id - first < count
            || FAIL(loader->error, RTK_ERROR_FORMAT, "gid %" PRId64 " is past its %" PRId64 " tiles", id, count));
    return (exists && measure(loader, tile)) || loader_locate(loader, "tileset", tile->tileset.json);
}

json_t* tile_figures(const Tile* tile)
{
    json_t* figures = json_object_get(json_object_get(tile->json, "objectgroup"), "objects");
    return json_array_size(figures) > 0 ? figures : NULL;
}

bool tile_is_transposed(const Tile* tile)
{
    return tile->gid & FLIPPED_DIAGONALLY;
}

Affine tile_frame(const Tile* tile, Point size)
{
    Affine centred = { { size.x / tile->size.x, 0 }, { 0, size.y / tile->size.y }, { -size.x / 2, -size.y / 2 } };
    double across = tile->gid & FLIPPED_ACROSS ? -1 : 1, down = tile->gid & FLIPPED_DOWN ? -1 : 1;
    /* The diagonal flip comes first. */
    return affine_then(centred,
        tile_is_transposed(tile) ? (Affine) { .x_axis = { 0, down }, .y_axis = { across, 0 } }
                                 : (Affine) { .x_axis = { across, 0 }, .y_axis = { 0, down } });
}
