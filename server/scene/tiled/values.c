/* Reads attributes and custom properties. */
#include "box2d/base/number.h"
#include "box2d/world/level.h"
#include "server/scene/scene.h"
#include "server/scene/tiled/loader.h"

#include <math.h>
#include <strings.h>

/* Whatever is made of a few of these is still a finite float. */
#define MAX_VALUE 1e10

bool loader_spend(Loader* loader, uint64_t work)
{
    return (loader->work += work) <= MAX_MAP_WORK
        || FAIL(loader->error, RTK_ERROR_LIMIT,
            "the map is too complex: it has too many objects, or too many polygons with hundreds of corners");
}

bool loader_pass_on_error(const Loader* loader)
{
    const rtk_error* cause = rtk_world_error(loader->world);
    return FAIL(loader->error, cause->code, "%s", cause->message);
}

static bool to_number(const json_t* json, double* value)
{
    *value = json_number_value(json);
    return (json_is_number(json) || (json_is_string(json) && number_parse(json_string_value(json), value)))
        && fabs(*value) <= MAX_VALUE;
}

bool loader_locate(const Loader* loader, const char* kind, const json_t* json)
{
    char label[64] = "", line[32] = "";
    double number = 0;
    if (get_text(json, "name")[0])
        (void)snprintf(label, sizeof label, " \"%.40s\"", get_text(json, "name"));
    else if (to_number(json_object_get(json, "id"), &number))
        (void)snprintf(label, sizeof label, " %.0f", number);
    if (to_number(json_object_get(json, "line"), &number))
        (void)snprintf(line, sizeof line, " (line %.0f)", number);
    else if (get_text(json, "name")[0] && to_number(json_object_get(json, "id"), &number))
        (void)snprintf(line, sizeof line, " (id %.0f)", number);
    return FAIL_AT(loader->error, "%s%s%s", kind, label, line);
}

/* ---- Attributes ---- */

const char* get_text(const json_t* json, const char* key)
{
    const char* text = json_string_value(json_object_get(json, key));
    return text ? text : "";
}

bool get_number(const Loader* loader, const json_t* json, const char* key, double* value)
{
    const json_t* found = json_object_get(json, key);
    return !found || to_number(found, value)
        || FAIL(loader->error, RTK_ERROR_FORMAT, "\"%s\" must be a number from %g to %g", key, -MAX_VALUE, MAX_VALUE);
}

bool get_whole(const Loader* loader, const json_t* json, const char* key, int64_t least, int64_t* value)
{
    double number = 0;
    if (!json_object_get(json, key))
        return true;
    if (!to_number(json_object_get(json, key), &number) || number != floor(number) || number < (double)least
        || number > UINT32_MAX)
        return FAIL(loader->error, RTK_ERROR_FORMAT, "\"%s\" must be a whole number from %lld to %u", key,
            (long long)least, UINT32_MAX);
    *value = (int64_t)number;
    return true;
}

bool get_point(const Loader* loader, const json_t* json, const char* x_key, const char* y_key, Point* point)
{
    return get_number(loader, json, x_key, &point->x) && get_number(loader, json, y_key, &point->y);
}

bool get_list(const Loader* loader, const json_t* json, const char* key, json_t** list)
{
    *list = json_object_get(json, key);
    return !*list || json_is_array(*list) || FAIL(loader->error, RTK_ERROR_FORMAT, "\"%s\" must be a list", key);
}

/* ---- Custom properties ---- */

/* As Tiled would write it in XML. */
static json_t* as_text(json_t* value)
{
    char text[40];
    if (json_is_string(value))
        return json_incref(value);
    size_t size = value ? json_dumpb(value, text, sizeof text, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) : 0;
    return json_stringn(text, size <= sizeof text ? size : 0);
}

// NOLINTBEGIN(misc-no-recursion): MAX_MAP_DEPTH bounds it.
static bool gather(Loader* loader, json_t* members, const char* prefix, uint32_t depth, json_t* properties);

/* The members of a class are named "outer.inner". */
static bool gather_one(
    Loader* loader, const char* prefix, const char* name, json_t* value, uint32_t depth, json_t* properties)
{
    char key[256];
    bool is_class = json_is_object(value) || json_is_array(value);
    if (!name[0] || depth > MAX_MAP_DEPTH
        || snprintf(key, sizeof key, "%s%s%s", prefix, name, is_class ? "." : "") >= (int)sizeof key)
        return FAIL(loader->error, RTK_ERROR_FORMAT, "property \"%.40s\" %s", name,
            name[0] ? "has too long a name, or is nested too deeply" : "has no name");
    if (is_class)
        return loader_spend(loader, VALUE_WORK) && gather(loader, value, key, depth + 1, properties);
    json_object_set_new(properties, key, as_text(value));
    return loader_spend(loader, VALUE_WORK + json_string_length(value));
}

/* They are a list of names and values, or in JSON's classes an object. */
static bool gather(Loader* loader, json_t* members, const char* prefix, uint32_t depth, json_t* properties)
{
    const char* name = NULL;
    json_t* member = NULL;
    json_object_foreach (members, name, member)
        if (!gather_one(loader, prefix, name, member, depth, properties))
            return false;
    for (size_t i = 0; (member = json_array_get(members, i)); i++) {
        json_t* inner = json_object_get(member, "properties");
        json_t* value = inner ? inner : json_object_get(member, "value");
        if (!gather_one(loader, prefix, get_text(member, "name"), value, depth, properties))
            return false;
    }
    return true;
}
// NOLINTEND(misc-no-recursion)

bool gather_properties(Loader* loader, const json_t* json, json_t* properties)
{
    return gather(loader, json_object_get(json, "properties"), "", 0, properties);
}

bool store_properties(Loader* loader, rtk_owner owner, json_t* properties)
{
    if ((loader->properties += json_object_size(properties)) > MAX_MAP_PROPERTIES)
        return FAIL(loader->error, RTK_ERROR_LIMIT, "a map may have at most %d properties", MAX_MAP_PROPERTIES);
    const char* key = NULL;
    json_t* value = NULL;
    json_object_foreach (properties, key, value)
        if (!property_add(loader->world, owner, key, json_string_value(value)) && !loader_pass_on_error(loader))
            return FAIL_AT(loader->error, "property \"%.64s\"", key);
    return true;
}

static bool is_spelling_of(const char* written, const char* key)
{
    for (; *(written += strspn(written, "_")); written++, key++)
        if (strncasecmp(written, key, 1) != 0)
            return false;
    return !*key;
}

const char* find_property(json_t* properties, const char* key)
{
    const char *written = NULL, *found = NULL;
    json_t* value = NULL;
    json_object_foreach (properties, written, value)
        found = is_spelling_of(written, key) ? json_string_value(value) : found;
    return found;
}

static bool expected(const Loader* loader, const char* key, const char* what, const char* found)
{
    return FAIL(loader->error, RTK_ERROR_FORMAT, "property \"%s\" must be %s, not \"%.40s\"", key, what, found);
}

bool get_property_number(const Loader* loader, json_t* properties, const char* key, float* value)
{
    const char* text = find_property(properties, key);
    double number = (double)*value;
    if (text && !(number_parse(text, &number) && fabs(number) <= MAX_VALUE))
        return expected(loader, key, "a number", text);
    *value = (float)number + 0.0f;
    return true;
}

/* Tiled's integers are signed, so -1 is every bit. */
static bool get_property_bits(const Loader* loader, json_t* properties, const char* key, uint32_t* value)
{
    const char* text = find_property(properties, key);
    double number = *value;
    if (text
        && !(number_parse(text, &number) && number == floor(number) && number >= INT32_MIN && number <= UINT32_MAX))
        return expected(loader, key, "a whole number of 32 bits", text);
    *value = (uint32_t)(int64_t)number;
    return true;
}

static bool get_property_flag(const Loader* loader, json_t* properties, const char* key, bool* value)
{
    const char* text = find_property(properties, key);
    if (text && strcmp(text, "true") != 0 && strcmp(text, "false") != 0)
        return expected(loader, key, "true or false", text);
    *value = text ? text[0] == 't' : *value;
    return true;
}

static bool apply_body_type(const Loader* loader, json_t* properties, Context* context)
{
    const char* text = find_property(properties, "bodyType");
    for (uint32_t type = 0; text && BODY_TYPE_NAMES[type]; type++)
        if (strcasecmp(text, BODY_TYPE_NAMES[type]) == 0) {
            context->body.type = (rtk_body_type)type;
            context->is_solid = true;
            return true;
        }
    return !text || expected(loader, "bodyType", "static, kinematic or dynamic", text);
}

static bool apply_to_body(const Loader* loader, json_t* properties, rtk_body_desc* body)
{
    return get_property_flag(loader, properties, "fixedRotation", &body->fixed_rotation)
        && get_property_flag(loader, properties, "bullet", &body->bullet)
        && get_property_number(loader, properties, "gravityScale", &body->gravity_scale)
        && get_property_number(loader, properties, "linearDamping", &body->linear_damping)
        && get_property_number(loader, properties, "angularDamping", &body->angular_damping);
}

static bool apply_to_material(const Loader* loader, json_t* properties, rtk_shape_desc* material)
{
    bool is_one_way = material->one_way.y > 0;
    bool is_valid = get_property_number(loader, properties, "density", &material->density)
        && get_property_number(loader, properties, "friction", &material->friction)
        && get_property_number(loader, properties, "restitution", &material->restitution)
        && get_property_flag(loader, properties, "sensor", &material->sensor)
        && get_property_flag(loader, properties, "oneWay", &is_one_way)
        && get_property_bits(loader, properties, "collisionLayer", &material->layer)
        && get_property_bits(loader, properties, "collisionMask", &material->mask);
    material->one_way = vec(0, is_one_way ? 1 : 0);
    return is_valid;
}

bool apply_properties(const Loader* loader, json_t* properties, Context* context)
{
    if (!apply_body_type(loader, properties, context)
        || !get_property_flag(loader, properties, "collides", &context->is_solid)
        || !get_property_flag(loader, properties, "collision", &context->is_solid))
        return false;
    /* On what has no body, a name such as "bullet" is the game's to use as it likes. */
    Loader lenient = { 0 };
    const Loader* judge = context->is_solid ? loader : &lenient;
    Context changed = *context;
    bool is_valid =
        apply_to_body(judge, properties, &changed.body) && apply_to_material(judge, properties, &changed.material);
    *context = is_valid ? changed : *context;
    return is_valid || !context->is_solid;
}
