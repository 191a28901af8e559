/* Turns the objects of a layer into bodies and markers. */
#include "server/scene/tiled/loader.h"

/* The object if it has the key, or else its template's. */
static const json_t* holder(const Object* object, const char* key)
{
    return json_object_get(object->own, key) ? object->own : object->base;
}

static bool has_flag(const Object* object, const char* key)
{
    const json_t* value = json_object_get(holder(object, key), key);
    return value && !json_is_false(value);
}

static Figure figure_of(const Object* object)
{
    if (has_flag(object, "polygon"))
        return FIGURE_POLYGON;
    if (has_flag(object, "polyline"))
        return FIGURE_POLYLINE;
    if (has_flag(object, "point") || has_flag(object, "text") || (object->size.x == 0 && object->size.y == 0))
        return FIGURE_NONE;
    return has_flag(object, "ellipse") ? FIGURE_ELLIPSE : has_flag(object, "capsule") ? FIGURE_CAPSULE : FIGURE_BOX;
}

static bool open_template(Loader* loader, Source source, Source* template)
{
    const char* link = get_text(source.json, "template");
    if (!link[0])
        return true;
    if (!open_link(loader, source.path, link, "template", template))
        return false;
    const json_t* object = json_object_get(template->json, "object");
    /* Tiled never nests them, and so there can be no cycle. */
    return (json_is_object(object) && !json_object_get(object, "template"))
        || FAIL(loader->error, RTK_ERROR_FORMAT, "template \"%.100s\" %s", link,
            json_is_object(object) ? "has a template of its own" : "has no object");
}

/* A template's gid counts in the template's tileset. */
static bool read_tile(Loader* loader, Source template, Object* object)
{
    int64_t gid = 0;
    const json_t* from = holder(object, "gid");
    Source file = from == object->own ? (Source) { loader->map->root, loader->map->path } : template;
    return get_whole(loader, from, "gid", 0, &gid)
        && (gid == 0 || find_tile(loader, file, (uint32_t)gid, &object->tile));
}

static bool read_geometry(const Loader* loader, Object* object)
{
    if (!get_point(loader, object->own, "x", "y", &object->position)
        || !get_number(loader, holder(object, "width"), "width", &object->size.x)
        || !get_number(loader, holder(object, "height"), "height", &object->size.y)
        || !get_number(loader, holder(object, "rotation"), "rotation", &object->degrees))
        return false;
    if (object->size.x < 0 || object->size.y < 0)
        return FAIL(loader->error, RTK_ERROR_GEOMETRY, "its width and height may not be negative");
    object->size.x = object->size.x > 0 ? object->size.x : object->tile.size.x;
    object->size.y = object->size.y > 0 ? object->size.y : object->tile.size.y;
    object->figure = figure_of(object);
    const char* key = object->figure == FIGURE_POLYGON ? "polygon" : "polyline";
    return get_list(loader, holder(object, key), key, &object->points);
}

bool read_map_object(Loader* loader, Source source, Object* object)
{
    Source template = { 0 };
    *object = (Object) { .own = source.json, .properties = json_object() };
    if (!json_is_object(source.json))
        return FAIL(loader->error, RTK_ERROR_FORMAT, "expected an object in { }");
    if (!loader_spend(loader, OBJECT_WORK) || !open_template(loader, source, &template))
        return false;
    object->base = json_object_get(template.json, "object");
    return read_tile(loader, template, object) && read_geometry(loader, object)
        && gather_properties(loader, object->tile.json, object->properties)
        && gather_properties(loader, object->base, object->properties)
        && gather_properties(loader, object->own, object->properties);
}

/* Tiled 1.9 alone calls it "class". */
static const char* class_of(const Object* object)
{
    const json_t* sources[] = { object->own, object->base, object->tile.json };
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const char* name = get_text(sources[i], json_object_get(sources[i], "class") ? "class" : "type");
        if (name[0])
            return name;
    }
    return "";
}

/* From the object's origin, before it is turned. A tile hangs from its bottom left unless its tileset says otherwise.
 */
static Point centre_of(const Object* object)
{
    const Tile* tile = &object->tile;
    if (!tile->gid)
        return object->points ? (Point) { 0, 0 } : (Point) { object->size.x / 2, object->size.y / 2 };
    const char* alignment = get_text(tile->tileset.json, "objectalignment");
    alignment = alignment[0] && strcmp(alignment, "unspecified") != 0 ? alignment : "bottomleft";
    double across = strstr(alignment, "left") ? 0.5 : strstr(alignment, "right") ? -0.5 : 0;
    double down = strstr(alignment, "top") ? 0.5 : strstr(alignment, "bottom") ? -0.5 : 0;
    return (Point) { object->size.x * (across + tile->offset.x / tile->size.x),
        object->size.y * (down + tile->offset.y / tile->size.y) };
}

static Point place_on_map(const Object* object, const Context* context)
{
    Point turned = affine_apply(affine_turn(object->degrees), centre_of(object));
    return (
        Point) { context->offset.x + object->position.x + turned.x, context->offset.y + object->position.y + turned.y };
}

static rtk_vec2 place_in_world(const Loader* loader, Point at)
{
    return to_metres(loader, (Point) { at.x, at.y - loader->height });
}

rtk_body add_map_body(Loader* loader, rtk_body_desc desc, Point at, const char* class_name, json_t* properties)
{
    desc.position = place_in_world(loader, at);
    if (class_name[0] && !json_object_get(properties, "class"))
        json_object_set_new(properties, "class", json_string(class_name));
    rtk_body body = rtk_body_create(loader->world, &desc);
    bool is_added =
        RTK_IS_NULL(body) ? loader_pass_on_error(loader) : store_properties(loader, rtk_of_body(body), properties);
    return is_added ? body : (rtk_body) { 0 };
}

static bool add_body(Loader* loader, const Object* object, const char* name, const Context* context)
{
    rtk_body_desc desc = context->body;
    desc.name = name;
    desc.angle = to_radians(object->degrees);
    rtk_body body = add_map_body(loader, desc, place_on_map(object, context), class_of(object), object->properties);
    if (RTK_IS_NULL(body))
        return false;
    if (tile_figures(&object->tile))
        return add_tile_figures(loader, body, &object->tile, tile_frame(&object->tile, object->size), context);
    Point corner = object->points ? (Point) { 0, 0 } : (Point) { -object->size.x / 2, -object->size.y / 2 };
    return add_figure(loader, body, object, affine_move(corner), &context->material);
}

static bool add_marker(Loader* loader, const Object* object, const char* name, const Context* context)
{
    rtk_marker_desc desc = { name, class_of(object), place_in_world(loader, place_on_map(object, context)),
        to_radians(object->degrees), to_metres(loader, (Point) { object->size.x, -object->size.y }) };
    rtk_marker marker = rtk_marker_create(loader->world, &desc);
    return RTK_IS_NULL(marker) ? loader_pass_on_error(loader)
                               : store_properties(loader, rtk_of_marker(marker), object->properties);
}

static bool add_object(Loader* loader, const Object* object, Context context)
{
    const char* name = get_text(holder(object, "name"), "name");
    /* A point in a collision layer is still a marker, unless it asks for a body itself. */
    context.is_solid &= object->figure != FIGURE_NONE;
    if (!apply_properties(loader, object->properties, &context))
        return false;
    if (context.is_solid)
        return add_body(loader, object, name, &context);
    return (!name[0] && !class_of(object)[0]) || add_marker(loader, object, name, &context);
}

bool add_objects(Loader* loader, const json_t* layer, const Context* context)
{
    json_t* list = NULL;
    bool is_added = get_list(loader, layer, "objects", &list);
    for (size_t i = 0; is_added && i < json_array_size(list); i++) {
        Object object;
        Source source = { json_array_get(list, i), loader->map->path };
        is_added = (read_map_object(loader, source, &object) && add_object(loader, &object, *context))
            || loader_locate(loader, "object", source.json);
        json_decref(object.properties);
    }
    return is_added;
}
