/* Turns Tiled's XML into the tree that its JSON would be, except that numbers stay text. */
#include "box2d/base/number.h"
#include "server/scene/tiled/loader.h"

#include <expat.h>

enum { MAX_XML_DEPTH = 4 * MAX_MAP_DEPTH, MAX_XML_NODES = 1 << 20 };

typedef enum {
    IGNORE,
    APPEND, /* to the parent's list under the key */
    MEMBER, /* the parent's value under the key */
    MERGE, /* its attributes and children are the parent's */
    FLAG,
    POINTS,
    IMAGE,
    CELL,
} Treatment;

typedef struct {
    const char *name, *parents; /* each parent is between spaces; NULL for any */
    Treatment treatment;
    const char *key, *type;
    const char* text_key; /* where the text inside it goes */
} Rule;

static const Rule RULES[] = {
    { "tile", " data chunk ", CELL, .key = "data" },
    { "tile", " tileset ", APPEND, .key = "tiles" },
    { "tileset", " map ", APPEND, .key = "tilesets" },
    { "tileset", " template ", MEMBER, .key = "tileset" },
    { "tileoffset", " tileset ", MEMBER, .key = "tileoffset" },
    { "image", " tile ", .treatment = IMAGE },
    { "layer", " map group ", APPEND, "layers", .type = "tilelayer" },
    { "objectgroup", " map group ", APPEND, "layers", .type = "objectgroup" },
    { "group", " map group ", APPEND, "layers", .type = "group" },
    { "objectgroup", " tile ", MEMBER, .key = "objectgroup" },
    { "data", " layer ", MERGE, .text_key = "data" },
    { "chunk", " data ", APPEND, "chunks", .text_key = "data" },
    { "object", " objectgroup ", APPEND, .key = "objects" },
    { "object", " template ", MEMBER, .key = "object" },
    { "ellipse", " object ", FLAG, .key = "ellipse" },
    { "capsule", " object ", FLAG, .key = "capsule" },
    { "point", " object ", FLAG, .key = "point" },
    { "text", " object ", FLAG, .key = "text" },
    { "polygon", " object ", POINTS, .key = "polygon" },
    { "polyline", " object ", POINTS, .key = "polyline" },
    { "properties", NULL, .treatment = MERGE },
    { "property", " properties ", APPEND, "properties", .text_key = "value" },
};

typedef struct {
    char name[24]; /* between spaces */
    json_t* json; /* NULL if what is inside does not matter */
    const char* text_key;
} Element;

typedef struct {
    XML_Parser parser;
    json_t* root;
    Element stack[MAX_XML_DEPTH];
    uint32_t depth, node_count;
    Text text;
    const char* problem;
} Reader;

static void stop(Reader* reader, const char* problem)
{
    reader->problem = problem;
    XML_StopParser(reader->parser, XML_FALSE);
}

static const Rule* find_rule(const char* name, const Element* parent)
{
    static const Rule unknown = { .treatment = IGNORE };
    for (const Rule* rule = RULES; parent->json && rule < RULES + COUNT_OF(RULES); rule++)
        if (strcmp(rule->name, name) == 0 && (!rule->parents || strstr(rule->parents, parent->name)))
            return rule;
    return &unknown;
}

static const char* attribute(const char** attributes, const char* name, const char* fallback)
{
    for (; attributes[0]; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return fallback;
}

static json_t* with_attributes(json_t* json, const char** attributes)
{
    for (; attributes[0]; attributes += 2)
        json_object_set_new(json, attributes[0], json_string(attributes[1]));
    return json;
}

static json_t* new_node(Reader* reader, const char** attributes, const char* type)
{
    json_t* json = with_attributes(json_object(), attributes);
    json_object_set_new(json, "line", json_integer((json_int_t)XML_GetCurrentLineNumber(reader->parser)));
    if (type)
        json_object_set_new(json, "type", json_string(type));
    reader->node_count++;
    return json;
}

static void append(json_t* parent, const char* key, json_t* item)
{
    if (!json_is_array(json_object_get(parent, key)))
        json_object_set_new(parent, key, json_array());
    json_array_append_new(json_object_get(parent, key), item);
}

static json_t* parse_points(Reader* reader, const char* text)
{
    json_t* points = json_array();
    while (*(text += strspn(text, " ")) && ++reader->node_count <= MAX_XML_NODES) {
        double x = 0, y = 0;
        text = number_scan(text, &x);
        text = text && *text == ',' ? number_scan(text + 1, &y) : NULL;
        if (!text) {
            stop(reader, "\"points\" must be pairs of numbers, such as \"0,0 16,8\"");
            break;
        }
        json_array_append_new(points, json_pack("{s:f, s:f}", "x", x, "y", y));
    }
    return points;
}

/* Returns what the element's children belong to. */
static json_t* follow_rule(Reader* reader, const Rule* rule, json_t* parent, const char** attributes)
{
    json_t* node = NULL;
    switch (rule->treatment) {
    case APPEND:
        append(parent, rule->key, node = new_node(reader, attributes, rule->type));
        return node;
    case MEMBER:
        json_object_set_new(parent, rule->key, node = new_node(reader, attributes, rule->type));
        return node;
    case MERGE:
        /* Only <data> has any, and no others may replace what the parent holds. */
        for (const char* const* key = (const char* const[]) { "encoding", "compression", NULL }; *key; key++)
            if (attribute(attributes, *key, NULL))
                json_object_set_new(parent, *key, json_string(attribute(attributes, *key, NULL)));
        return parent;
    case FLAG:
        json_object_set_new(parent, rule->key, json_true());
        break;
    case POINTS:
        json_object_set_new(parent, rule->key, parse_points(reader, attribute(attributes, "points", "")));
        break;
    case IMAGE:
        json_object_set_new(parent, "imagewidth", json_string(attribute(attributes, "width", "0")));
        json_object_set_new(parent, "imageheight", json_string(attribute(attributes, "height", "0")));
        break;
    case CELL:
        append(parent, rule->key, json_string(attribute(attributes, "gid", "0")));
        break;
    case IGNORE:
        break;
    }
    return NULL;
}

static void start_element(void* context, const char* name, const char** attributes)
{
    Reader* reader = context;
    if (reader->depth == MAX_XML_DEPTH) {
        stop(reader, "elements are nested more than 128 deep");
        return;
    }
    Element* element = &reader->stack[reader->depth++];
    *element = (Element) { 0 };
    (void)snprintf(element->name, sizeof element->name, " %.20s ", name);
    reader->text.count = 0;
    if (!reader->root) {
        element->json = reader->root = new_node(reader, attributes, name);
        return;
    }
    const Rule* rule = find_rule(name, element - 1);
    element->json = follow_rule(reader, rule, element[-1].json, attributes);
    element->text_key = rule->text_key;
    if (reader->node_count > MAX_XML_NODES)
        stop(reader, "a file may have at most 1048576 objects, properties and points");
}

static void add_text(void* context, const char* text, int size)
{
    Reader* reader = context;
    ARRAY_RESERVE(reader->text, reader->text.count + (uint32_t)size + 1);
    memcpy(reader->text.items + reader->text.count, text, (size_t)size);
    reader->text.count += (uint32_t)size;
}

static void end_element(void* context, __attribute__((unused)) const char* name)
{
    Reader* reader = context;
    if (reader->problem)
        return;
    const Element* element = &reader->stack[--reader->depth];
    if (element->text_key && reader->text.count > 0 && !json_object_get(element->json, element->text_key))
        json_object_set_new(element->json, element->text_key, json_stringn(reader->text.items, reader->text.count));
    reader->text.count = 0;
}

/* Without a subset there are no entities, so a small file cannot expand into a huge one. */
static void start_doctype(void* context, __attribute__((unused)) const char* name,
    __attribute__((unused)) const char* system_id, __attribute__((unused)) const char* public_id, int has_subset)
{
    if (has_subset)
        stop(context, "a DOCTYPE may not declare anything");
}

json_t* parse_xml(Text text, rtk_error* error)
{
    Reader reader = { .parser = XML_ParserCreate(NULL) };
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, start_element, end_element);
    XML_SetCharacterDataHandler(reader.parser, add_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, start_doctype);
    if (XML_Parse(reader.parser, text.items, (int)text.count, XML_TRUE) != XML_STATUS_OK) {
        error_set(error, RTK_ERROR_FORMAT, "line %lu: %s", XML_GetCurrentLineNumber(reader.parser),
            reader.problem ? reader.problem : XML_ErrorString(XML_GetErrorCode(reader.parser)));
        json_decref(reader.root);
        reader.root = NULL;
    }
    XML_ParserFree(reader.parser);
    ARRAY_FREE(reader.text);
    return reader.root;
}
