/* Turns a tile layer into one body. Tiles that fill their cells merge, across chunks too, and the rest add their own
 * shapes. */
#include "box2d/world/level.h"
#include "server/scene/tiled/loader.h"

#include <inttypes.h>

enum { MAX_MATERIALS = UINT8_MAX, KNOWN_TILES = 4096 };

/* In cells. */
typedef struct {
    int64_t x, y, width, height;
} Area;

/* What a gid comes to in this layer. */
typedef struct {
    Tile tile;
    Context context;
    uint8_t material; /* from 1, if it fills its cell */
} Known;

typedef struct {
    Loader* loader;
    const json_t* layer;
    const Context* context;
    rtk_body body;
    Area area;
    uint8_t* cells;
    ARRAY(rtk_shape_desc) materials;
    Known* known; /* by a hash of the gid; a newcomer replaces what is there */
} Grid;

/* A finite layer is its own only chunk. */
static const json_t* chunk_at(const json_t* layer, size_t index)
{
    const json_t* chunks = json_object_get(layer, "chunks");
    return chunks ? json_array_get(chunks, index) : index == 0 ? layer : NULL;
}

static bool read_area(const Loader* loader, const json_t* chunk, Area* area)
{
    *area = (Area) { 0 };
    return get_whole(loader, chunk, "x", INT32_MIN, &area->x) && get_whole(loader, chunk, "y", INT32_MIN, &area->y)
        && get_whole(loader, chunk, "width", 0, &area->width) && get_whole(loader, chunk, "height", 0, &area->height);
}

static bool measure_layer(Loader* loader, const json_t* layer, Area* whole)
{
    const json_t* chunk = NULL;
    for (size_t i = 0; (chunk = chunk_at(layer, i)); i++) {
        Area area;
        if (!read_area(loader, chunk, &area))
            return false;
        *whole = i == 0 ? area : *whole;
        int64_t right = MAX(whole->x + whole->width, area.x + area.width);
        int64_t bottom = MAX(whole->y + whole->height, area.y + area.height);
        whole->x = MIN(whole->x, area.x);
        whole->y = MIN(whole->y, area.y);
        whole->width = right - whole->x;
        whole->height = bottom - whole->y;
    }
    return (whole->width <= MAX_MAP_CELLS && whole->height <= MAX_MAP_CELLS
               && (loader->cells += (uint64_t)(whole->width * whole->height)) <= MAX_MAP_CELLS)
        || FAIL(loader->error, RTK_ERROR_LIMIT,
            "it spans %" PRId64 " by %" PRId64 " cells, and a map's collision layers may span %d in all", whole->width,
            whole->height, MAX_MAP_CELLS);
}

static Point drawn_size(const Loader* loader, const Tile* tile)
{
    if (strcmp(get_text(tile->tileset.json, "tilerendersize"), "grid") != 0)
        return tile->size;
    if (strcmp(get_text(tile->tileset.json, "fillmode"), "preserve-aspect-fit") != 0)
        return (Point) { loader->cell_width, loader->cell_height };
    double scale = MIN(loader->cell_width / tile->size.x, loader->cell_height / tile->size.y);
    return (Point) { tile->size.x * scale, tile->size.y * scale };
}

/* From the tile's image to its cell's top left. A tile of another size than the cell stands on the bottom left. */
static Affine cell_frame(const Loader* loader, const Tile* tile)
{
    Point size = drawn_size(loader, tile);
    bool is_fitted = strcmp(get_text(tile->tileset.json, "tilerendersize"), "grid") == 0;
    Point room = is_fitted ? (Point) { loader->cell_width, loader->cell_height } : size;
    room = tile_is_transposed(tile) ? (Point) { room.y, room.x } : room;
    Point centre = { room.x / 2 + tile->offset.x * size.x / tile->size.x,
        loader->cell_height - room.y / 2 + tile->offset.y * size.y / tile->size.y };
    return affine_then(tile_frame(tile, size), affine_move(centre));
}

static bool covers_cell(const Loader* loader, const Tile* tile, const Object* figure)
{
    Affine frame = affine_then(affine_move(figure->position), cell_frame(loader, tile));
    Point a = affine_apply(frame, (Point) { 0, 0 }), b = affine_apply(frame, figure->size);
    return figure->figure == FIGURE_BOX && figure->degrees == 0 && MIN(a.x, b.x) == 0 && MIN(a.y, b.y) == 0
        && MAX(a.x, b.x) == loader->cell_width && MAX(a.y, b.y) == loader->cell_height;
}

/* It does if it has no collision shapes, or just a box of the cell's size, whose properties then count. */
static bool check_if_full(Loader* loader, Known* known, bool* is_full)
{
    const json_t* figures = tile_figures(&known->tile);
    *is_full = !figures;
    if (json_array_size(figures) != 1)
        return true;
    Object figure;
    bool is_valid = read_map_object(loader, (Source) { json_array_get(figures, 0), known->tile.tileset.path }, &figure);
    *is_full = is_valid && covers_cell(loader, &known->tile, &figure);
    is_valid = is_valid && (!*is_full || apply_properties(loader, figure.properties, &known->context));
    json_decref(figure.properties);
    return is_valid;
}

static bool is_same_material(const rtk_shape_desc* a, const rtk_shape_desc* b)
{
    return a->density == b->density && a->friction == b->friction && a->restitution == b->restitution
        && a->sensor == b->sensor && a->one_way.y == b->one_way.y && a->layer == b->layer && a->mask == b->mask;
}

static bool choose_material(Grid* grid, Known* known)
{
    uint32_t index = 0;
    while (index < grid->materials.count && !is_same_material(&grid->materials.items[index], &known->context.material))
        index++;
    if (index == MAX_MATERIALS)
        return FAIL(
            grid->loader->error, RTK_ERROR_LIMIT, "a layer's tiles may have at most %d materials", MAX_MATERIALS);
    if (index == grid->materials.count)
        ARRAY_PUSH(grid->materials) = known->context.material;
    known->material = (uint8_t)(index + 1);
    return true;
}

static bool learn_tile(Grid* grid, uint32_t gid, Known* known)
{
    Loader* loader = grid->loader;
    *known = (Known) { .context = *grid->context };
    if (!loader_spend(loader, VALUE_WORK)
        || !find_tile(loader, (Source) { loader->map->root, loader->map->path }, gid, &known->tile))
        return false;
    json_t* properties = json_object();
    bool is_full = false;
    bool is_valid = gather_properties(loader, known->tile.json, properties)
        && apply_properties(loader, properties, &known->context) && check_if_full(loader, known, &is_full);
    json_decref(properties);
    if (!is_valid)
        return loader_locate(loader, "tile", known->tile.json)
            || loader_locate(loader, "tileset", known->tile.tileset.json);
    return !is_full || !known->context.is_solid || choose_material(grid, known);
}

static bool add_cell(Grid* grid, uint32_t gid, int64_t x, int64_t y)
{
    Loader* loader = grid->loader;
    Known* known = &grid->known[(gid + (gid >> 28) * 251) % KNOWN_TILES];
    if (known->tile.gid != gid && !learn_tile(grid, gid, known))
        return false;
    grid->cells[(y - grid->area.y) * grid->area.width + x - grid->area.x] = known->material;
    if (known->material || !known->context.is_solid)
        return true;
    Point corner = { (double)x * loader->cell_width, (double)y * loader->cell_height - loader->height };
    Affine frame = affine_then(cell_frame(loader, &known->tile), affine_move(corner));
    return add_tile_figures(loader, grid->body, &known->tile, frame, &known->context);
}

static bool add_chunk(Grid* grid, const json_t* chunk)
{
    Loader* loader = grid->loader;
    Area area;
    if (!read_area(loader, chunk, &area) || !loader_spend(loader, (uint64_t)(area.width * area.height) * 4))
        return false;
    uint32_t count = (uint32_t)(area.width * area.height);
    uint32_t* gids = memory_allocate((count + 1) * sizeof *gids);
    bool is_added = decode_cells(loader, grid->layer, json_object_get(chunk, "data"), gids, count);
    for (uint32_t at = 0; is_added && at < count; at++) {
        int64_t x = area.x + at % area.width, y = area.y + at / area.width;
        is_added = !(gids[at] & TILE_ID_BITS) || add_cell(grid, gids[at], x, y)
            || FAIL_AT(loader->error, "cell (%" PRId64 ", %" PRId64 ")", x, y);
    }
    memory_free(gids);
    return is_added
        || (chunk != grid->layer && FAIL_AT(loader->error, "chunk at (%" PRId64 ", %" PRId64 ")", area.x, area.y));
}

static bool add_full_cells(const Grid* grid)
{
    Loader* loader = grid->loader;
    Point corner = { (double)grid->area.x * loader->cell_width,
        (double)grid->area.y * loader->cell_height - loader->height };
    rtk_tile_grid tiles = { grid->cells, (uint32_t)grid->area.width, (uint32_t)grid->area.height,
        to_metres(loader, corner), to_metres(loader, (Point) { loader->cell_width, -loader->cell_height }),
        grid->materials.items, grid->materials.count };
    return grid->materials.count == 0
        || (loader_count_shapes(loader, tiles_count_boxes(&tiles))
            && (rtk_tiles_create(loader->world, grid->body, &tiles) || loader_pass_on_error(loader)));
}

/* Tiled writes no chunks at all for an empty layer of an infinite map. */
static bool is_empty(const Loader* loader, const json_t* layer)
{
    const json_t* chunks = json_object_get(layer, "chunks");
    return loader->is_infinite && json_array_size(chunks) == 0;
}

bool add_tile_layer(Loader* loader, const json_t* layer, json_t* properties, const Context* context)
{
    Grid grid = { loader, layer, .context = context };
    rtk_body_desc desc = context->body;
    desc.name = get_text(layer, "name");
    Point origin = { context->offset.x, context->offset.y + loader->height };
    grid.body = add_map_body(loader, desc, origin, get_text(layer, "class"), properties);
    if (RTK_IS_NULL(grid.body) || is_empty(loader, layer))
        return !RTK_IS_NULL(grid.body);
    if (!loader_spend(loader, KNOWN_TILES * (uint64_t)VALUE_WORK) || !measure_layer(loader, layer, &grid.area))
        return false;
    grid.cells = memory_zeroed((size_t)(grid.area.width * grid.area.height) + 1);
    grid.known = memory_zeroed(KNOWN_TILES * sizeof *grid.known);
    bool is_added = true;
    for (size_t i = 0; is_added && chunk_at(layer, i); i++)
        is_added = add_chunk(&grid, chunk_at(layer, i));
    is_added = is_added && add_full_cells(&grid);
    memory_free(grid.cells);
    memory_free(grid.known);
    ARRAY_FREE(grid.materials);
    return is_added;
}
