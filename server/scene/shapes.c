#include "box2d/base/memory.h"
#include "box2d/base/vec.h"
#include "server/scene/builder.h"

typedef enum { BOX, CIRCLE, POLYGON, CAPSULE, SEGMENT, HULL, REGULAR, CHAIN, LOOP, FORM_COUNT } Form;

static const char* const FORM_KEYS[FORM_COUNT] = { "box", "circle", "polygon", "capsule", "segment", "hull", "regular",
    "chain", "loop" };

enum { MAX_HULL_POINTS = 1024 };

typedef struct {
    Form form;
    rtk_shape_desc desc;
    ARRAY(rtk_vec2) points; /* as the file lists them */
    rtk_vec2 size, offset;
    float rounding, angle;
    json_t* effector;
} ShapeEntry;

static bool is_chain(Form form)
{
    return form == CHAIN || form == LOOP;
}

static bool find_form(json_t* json, Form* form, rtk_error* error)
{
    uint32_t count = 0;
    for (Form each = 0; each < FORM_COUNT; each++)
        if (json_object_get(json, FORM_KEYS[each])) {
            *form = each;
            count++;
        }
    if (count == 1)
        return true;
    char keys[128] = "";
    list_names(FORM_KEYS, FORM_COUNT, keys, sizeof keys);
    const char* first = json_object_iter_key(json_object_iter(json));
    /* The form usually comes first, so that key is the likeliest to be misspelt. */
    return count == 0 && first
        ? FAIL(error, RTK_ERROR_FORMAT, "a shape needs exactly one of %s; this starts with \"%.40s\"", keys, first)
        : FAIL(error, RTK_ERROR_FORMAT, "a shape needs exactly one of %s", keys);
}

static void read_outline(JsonReader* reader, ShapeEntry* entry, uint32_t limit)
{
    const char* key = FORM_KEYS[entry->form];
    uint32_t listed = (uint32_t)json_array_size(json_object_get(reader->object, key));
    ARRAY_RESERVE(entry->points, MAX(1, MIN(listed, limit)));
    read_points(reader, key, entry->points.items, limit, &entry->points.count);
}

static rtk_shape_desc read_geometry(JsonReader* reader, ShapeEntry* entry)
{
    const char* key = FORM_KEYS[entry->form];
    rtk_vec2 ends[2] = { { 0, 0 }, { 0, 0 } };
    float radius = 0;
    uint32_t sides = 0;
    switch (entry->form) {
    case BOX:
        read_vector(reader, key, &entry->size);
        return entry->rounding > 0 ? rtk_rounded_box(entry->size.x, entry->size.y, entry->rounding)
                                   : rtk_box(entry->size.x, entry->size.y);
    case CIRCLE:
        read_number(reader, key, &radius);
        return rtk_circle(radius);
    case POLYGON:
        read_outline(reader, entry, RTK_MAX_POLYGON_POINTS);
        return rtk_polygon(entry->points.items, entry->points.count);
    case CAPSULE:
        read_two_points(reader, key, ends);
        require(reader, "radius", read_number(reader, "radius", &radius));
        return rtk_capsule(ends[0], ends[1], radius);
    case SEGMENT:
        read_two_points(reader, key, ends);
        return rtk_segment(ends[0], ends[1]);
    case HULL:
        read_outline(reader, entry, MAX_HULL_POINTS);
        return rtk_hull(entry->points.items, entry->points.count);
    case REGULAR:
        read_number(reader, key, &radius);
        require(reader, "sides", read_count(reader, "sides", &sides));
        return rtk_regular_polygon(sides, radius);
    default:
        read_outline(reader, entry, UINT32_MAX);
        /* A chain takes only the defaults from this. */
        return rtk_circle(1);
    }
}

static void read_properties(JsonReader* reader, ShapeEntry* entry)
{
    rtk_shape_desc* desc = &entry->desc;
    read_vector(reader, "offset", &entry->offset);
    read_number(reader, "angle", &entry->angle);
    if (!is_chain(entry->form) && entry->form != SEGMENT)
        read_number(reader, "density", &desc->density);
    read_number(reader, "friction", &desc->friction);
    read_number(reader, "restitution", &desc->restitution);
    read_count(reader, "layer", &desc->layer);
    read_layers(reader, "mask", &desc->mask);
    read_flag(reader, "disabled", &desc->disabled);
    read_flag(reader, "calls_hook", &desc->calls_hook);
    read_vector(reader, "one_way", &desc->one_way);
    if (!is_chain(entry->form)) {
        read_flag(reader, "sensor", &desc->sensor);
        entry->effector = read_object(reader, "effector");
    }
}

static bool read_effector(json_t* json, rtk_effector* effector, rtk_error* error)
{
    static const char* const kinds[] = { "area", "point", "buoyancy", "surface", NULL };
    JsonReader reader = json_reader(json, error);
    uint32_t index = 0;
    if (!read_type(&reader, kinds, &index))
        return false;
    effector->kind = (rtk_effector_kind)(RTK_AREA_EFFECTOR + index);
    if (effector->kind == RTK_AREA_EFFECTOR) {
        read_vector(&reader, "force", &effector->force);
        read_number(&reader, "torque", &effector->torque);
    } else if (effector->kind == RTK_POINT_EFFECTOR) {
        require(&reader, "strength", read_number(&reader, "strength", &effector->strength));
        read_number(&reader, "min_distance", &effector->min_distance);
    } else if (effector->kind == RTK_BUOYANCY_EFFECTOR) {
        require(&reader, "density", read_number(&reader, "density", &effector->density));
        read_number(&reader, "linear_drag", &effector->linear_drag);
        read_number(&reader, "angular_drag", &effector->angular_drag);
    } else {
        require(&reader, "velocity", read_vector(&reader, "velocity", &effector->velocity));
        require(&reader, "strength", read_number(&reader, "strength", &effector->strength));
    }
    return read_finish(&reader);
}

/* The world would refuse these too, but in terms of corners that the file never gave. */
static bool check_size(const ShapeEntry* entry, rtk_error* error)
{
    float thinnest = min_float(entry->size.x, entry->size.y);
    if (entry->rounding < 0)
        return FAIL(error, RTK_ERROR_GEOMETRY, "\"rounding\" must be 0 or more, not %g", (double)entry->rounding);
    if (entry->form != BOX)
        return true;
    if (thinnest < 0.002f)
        return FAIL(error, RTK_ERROR_GEOMETRY, "a box's width and height must be at least 0.002, not %g and %g",
            (double)entry->size.x, (double)entry->size.y);
    return thinnest - 2 * entry->rounding >= 0.002f
        || FAIL(error, RTK_ERROR_GEOMETRY, "a \"rounding\" of %g leaves nothing of a box %g thick; use a \"capsule\"",
            (double)entry->rounding, (double)thinnest);
}

static bool read_shape(json_t* json, ShapeEntry* entry, rtk_error* error)
{
    JsonReader reader = json_reader(json, error);
    if (reader.has_failed || !find_form(json, &entry->form, error))
        return false;
    bool has_corners = entry->form == BOX || entry->form == POLYGON || entry->form == HULL || entry->form == REGULAR;
    if (has_corners)
        read_number(&reader, "rounding", &entry->rounding);
    entry->desc = read_geometry(&reader, entry);
    if (has_corners)
        entry->desc.radius = entry->rounding;
    read_properties(&reader, entry);
    return read_finish(&reader) && check_size(entry, error)
        && (!entry->effector || read_effector(entry->effector, &entry->desc.effector, error)
            || FAIL_AT(error, "effector"));
}

static rtk_shape create(rtk_world* world, rtk_body body, ShapeEntry* entry)
{
    if (!is_chain(entry->form)) {
        rtk_shape_desc placed = rtk_offset(entry->desc, entry->offset, entry->angle);
        return rtk_shape_create(world, body, &placed);
    }
    Pose place = pose_at(entry->offset, entry->angle);
    FOR_EACH (point, entry->points)
        *point = to_world(place, *point);
    return rtk_chain_create(world, body, entry->points.items, entry->points.count, entry->form == LOOP, &entry->desc);
}

bool build_shape(const Builder* builder, json_t* json, rtk_body body)
{
    ShapeEntry entry = { 0 };
    bool is_built = read_shape(json, &entry, builder->error)
        && (!RTK_IS_NULL(create(builder->world, body, &entry)) || pass_on_error(builder));
    ARRAY_FREE(entry.points);
    return is_built;
}
