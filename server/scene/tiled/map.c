/* Walks a map's layers. */
#include "box2d/base/float_mode.h"
#include "server/scene/tiled/loader.h"

#include <strings.h>

static bool add_layers(Loader* loader, const json_t* parent, const Context* context, uint32_t depth);

static bool says_collision(const char* text)
{
    return strcasecmp(text, "collision") == 0 || strcasecmp(text, "collisions") == 0;
}

// NOLINTBEGIN(misc-no-recursion): MAX_MAP_DEPTH bounds it.
static bool add_contents(
    Loader* loader, const json_t* layer, json_t* properties, const Context* context, uint32_t depth)
{
    const char* type = get_text(layer, "type");
    if (strcmp(type, "group") == 0)
        return add_layers(loader, layer, context, depth + 1);
    if (strcmp(type, "objectgroup") == 0)
        return add_objects(loader, layer, context);
    if (strcmp(type, "tilelayer") == 0)
        return !context->is_solid || add_tile_layer(loader, layer, properties, context);
    return strcmp(type, "imagelayer") == 0
        || FAIL(loader->error, RTK_ERROR_FORMAT,
            "\"type\" must be tilelayer, objectgroup, imagelayer or group, not \"%.40s\"", type);
}

static bool add_layer(Loader* loader, const json_t* layer, Context context, uint32_t depth)
{
    Point offset = { 0, 0 };
    json_t* properties = json_object();
    context.is_solid |= says_collision(get_text(layer, "name")) || says_collision(get_text(layer, "class"));
    bool is_added = get_point(loader, layer, "offsetx", "offsety", &offset)
        && gather_properties(loader, layer, properties) && apply_properties(loader, properties, &context);
    context.offset = affine_apply(affine_move(offset), context.offset);
    is_added = is_added && add_contents(loader, layer, properties, &context, depth);
    json_decref(properties);
    /* The whole path through deep groups would leave no room for the cause. */
    bool is_deep_group = depth > 2 && json_object_get(layer, "layers");
    return is_added || (!is_deep_group && loader_locate(loader, "layer", layer));
}

static bool add_layers(Loader* loader, const json_t* parent, const Context* context, uint32_t depth)
{
    if (depth > MAX_MAP_DEPTH)
        return FAIL(loader->error, RTK_ERROR_LIMIT, "groups are nested more than %d deep", MAX_MAP_DEPTH);
    json_t* layers = NULL;
    bool is_added = get_list(loader, parent, "layers", &layers);
    for (size_t i = 0; is_added && i < json_array_size(layers); i++)
        is_added = add_layer(loader, json_array_get(layers, i), *context, depth);
    return is_added;
}
// NOLINTEND(misc-no-recursion)

static bool read_grid(Loader* loader, const json_t* map)
{
    const char* orientation = get_text(map, "orientation");
    int64_t width = 0, height = 0, rows = 0;
    if (orientation[0] && strcmp(orientation, "orthogonal") != 0)
        return FAIL(
            loader->error, RTK_ERROR_FORMAT, "the map is %.40s, and only orthogonal maps can be loaded", orientation);
    if (!get_whole(loader, map, "tilewidth", 1, &width) || !get_whole(loader, map, "tileheight", 1, &height)
        || !get_whole(loader, map, "height", 0, &rows))
        return false;
    loader->is_infinite = json_is_true(json_object_get(map, "infinite")) || strcmp(get_text(map, "infinite"), "1") == 0;
    loader->cell_width = (double)width;
    loader->cell_height = (double)height;
    /* An infinite map's height means nothing. */
    loader->height = loader->is_infinite ? 0 : (double)rows * loader->cell_height;
    return (width > 0 && height > 0)
        || FAIL(loader->error, RTK_ERROR_FORMAT, "the map's \"%s\" is missing", width ? "tileheight" : "tilewidth");
}

static bool read_map_properties(Loader* loader, const json_t* map)
{
    json_t* properties = json_object();
    float scale = (float)loader->cell_width;
    bool is_read = gather_properties(loader, map, properties)
        && get_property_number(loader, properties, "pixelsPerMeter", &scale)
        && get_property_number(loader, properties, "pixelsPerMetre", &scale)
        && (scale >= 0.001f
            || FAIL(loader->error, RTK_ERROR_FORMAT, "property \"pixelsPerMeter\" must be at least 0.001, not %g",
                (double)scale))
        && store_properties(loader, rtk_of_map(), properties);
    loader->pixels_per_metre = (double)scale;
    json_decref(properties);
    return is_read;
}

static bool open_tilesets(Loader* loader, const json_t* map)
{
    json_t* list = NULL;
    Source tileset;
    bool is_open = get_list(loader, map, "tilesets", &list);
    for (size_t i = 0; is_open && i < json_array_size(list); i++)
        is_open = open_tileset(loader, (Source) { json_array_get(list, i), loader->map->path }, &tileset);
    return is_open;
}

bool tiled_build(TiledMap* map, rtk_world* empty_world, rtk_error* error)
{
    STANDARD_FLOAT_MODE;
    Loader loader = { map, empty_world, .error = error };
    Context context = { .body = rtk_body_defaults(), .material = rtk_box(1, 1) };
    context.body.type = RTK_STATIC;
    return read_grid(&loader, map->root) && read_map_properties(&loader, map->root) && open_tilesets(&loader, map->root)
        && add_layers(&loader, map->root, &context, 0);
}
