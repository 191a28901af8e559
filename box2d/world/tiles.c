/* Covers a grid's solid cells with boxes, greedily: as wide as each can be, and then as tall. */
#include "box2d/world/level.h"

typedef struct {
    uint32_t column, row, columns, rows;
    uint8_t value;
} Patch;

typedef ARRAY(Patch) Patches;

static rtk_shape_desc material_of(const rtk_tile_grid* grid, uint8_t value)
{
    return grid->materials ? grid->materials[value - 1] : rtk_box(1, 1);
}

static bool is_run_of(const uint8_t* cells, uint32_t count, uint8_t value)
{
    for (uint32_t i = 0; i < count; i++)
        if (cells[i] != value)
            return false;
    return true;
}

/* Clears the cells that it covers. */
static Patch take_patch(const rtk_tile_grid* grid, uint8_t* cells, uint32_t at)
{
    Patch patch = { at % grid->columns, at / grid->columns, 1, 1, cells[at] };
    rtk_vec2 side = material_of(grid, patch.value).one_way;
    while (side.x == 0 && patch.column + patch.columns < grid->columns && cells[at + patch.columns] == patch.value)
        patch.columns++;
    while (side.y == 0 && patch.row + patch.rows < grid->rows
        && is_run_of(cells + at + (size_t)patch.rows * grid->columns, patch.columns, patch.value))
        patch.rows++;
    for (size_t row = 0; row < patch.rows; row++)
        memset(cells + at + row * grid->columns, 0, patch.columns);
    return patch;
}

static Patches find_patches(const rtk_tile_grid* grid)
{
    uint32_t count = grid->columns * grid->rows;
    uint8_t* cells = memory_allocate(count);
    for (uint32_t at = 0; at < count; at++)
        cells[at] = grid->materials ? grid->cells[at] : grid->cells[at] != 0;
    Patches patches = { 0 };
    for (uint32_t at = 0; at < count; at++)
        if (cells[at])
            ARRAY_PUSH(patches) = take_patch(grid, cells, at);
    memory_free(cells);
    return patches;
}

uint32_t tiles_count_boxes(const rtk_tile_grid* grid)
{
    Patches patches = find_patches(grid);
    memory_free(patches.items);
    return patches.count;
}

/* Neighbours compute a shared corner alike, so their seam is flush to the bit. */
static rtk_vec2 corner_at(const rtk_tile_grid* grid, uint32_t column, uint32_t row)
{
    return vec(grid->top_left.x + (float)column * grid->cell_size.x, grid->top_left.y - (float)row * grid->cell_size.y);
}

static rtk_shape_desc shape_of(const rtk_tile_grid* grid, const Patch* patch)
{
    rtk_shape_desc desc = material_of(grid, patch->value);
    uint32_t right = patch->column + patch->columns, bottom = patch->row + patch->rows;
    desc.kind = RTK_POLYGON;
    desc.point_count = 4;
    desc.radius = 0;
    desc.points[0] = corner_at(grid, patch->column, bottom);
    desc.points[1] = corner_at(grid, right, bottom);
    desc.points[2] = corner_at(grid, right, patch->row);
    desc.points[3] = corner_at(grid, patch->column, patch->row);
    return desc;
}

static bool accepts_grid(rtk_world* world, const rtk_tile_grid* grid)
{
    if (!world_accepts_pointer(world, "the grid", grid) || !world_accepts_pointer(world, "cells", grid->cells))
        return false;
    uint64_t count = (uint64_t)grid->columns * grid->rows;
    if (count == 0 || count > RTK_MAX_GRID_CELLS)
        return FAIL(world_failure(world), RTK_ERROR_LIMIT, "a grid has 1 to %d cells, not %u by %u", RTK_MAX_GRID_CELLS,
            grid->columns, grid->rows);
    if (!(grid->cell_size.x >= 2 * MIN_SHAPE_RADIUS && grid->cell_size.y >= 2 * MIN_SHAPE_RADIUS))
        return FAIL(world_failure(world), RTK_ERROR_GEOMETRY, "a cell must be at least 0.002 each way, not %g by %g",
            (double)grid->cell_size.x, (double)grid->cell_size.y);
    for (uint32_t at = 0; grid->materials && at < count; at++)
        if (grid->cells[at] > grid->material_count)
            return FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "cell (%u, %u) is %u, but there are %u materials",
                at % grid->columns, at / grid->columns, grid->cells[at], grid->material_count);
    return true;
}

static bool accepts_patches(rtk_world* world, const BodyCache* body, const rtk_tile_grid* grid, Patches patches)
{
    if (patches.count > 0 && !body_has_room(world, body, patches.count))
        return false;
    FOR_EACH (patch, patches) {
        rtk_shape_desc desc = shape_of(grid, patch);
        if (!world_accepts_shape(world, &desc))
            return FAIL_AT(&world->error, "cell (%u, %u)", patch->column, patch->row);
    }
    return true;
}

bool rtk_tiles_create(rtk_world* world, rtk_body body, const rtk_tile_grid* grid)
{
    STANDARD_FLOAT_MODE;
    PUBLIC_CALL(world);
    const BodyCache* owner = body_to_change(world, body);
    if (!owner || !accepts_grid(world, grid))
        return false;
    Patches patches = find_patches(grid);
    bool is_valid = accepts_patches(world, owner, grid, patches);
    for (uint32_t i = 0; is_valid && i < patches.count; i++) {
        rtk_shape_desc desc = shape_of(grid, &patches.items[i]);
        rtk_shape_create(world, body, &desc);
    }
    ARRAY_FREE(patches);
    return is_valid;
}
