/* Reads a map, and the tilesets and templates that it names, each once. */
#include "server/scene/scene.h"
#include "server/scene/tiled/loader.h"

#include <limits.h>
#include <strings.h>
#include <sys/stat.h>

static Text without_byte_order_mark(Text text)
{
    bool has_mark = text.count >= 3 && memcmp(text.items, "\xEF\xBB\xBF", 3) == 0;
    return has_mark ? (Text) { .items = text.items + 3, .count = text.count - 3 } : text;
}

/* The first character at or after `at` that is not white space, or 0. */
static int next_visible(Text text, size_t at)
{
    while (at < text.count && text.items[at] && strchr(" \t\r\n", text.items[at]))
        at++;
    return at < text.count ? text.items[at] : 0;
}

static bool is_xml(Text text)
{
    return next_visible(without_byte_order_mark(text), 0) == '<';
}

bool tiled_is_map(const char* path, Text text)
{
    static const char key[] = "\"tilewidth\"";
    const char* extension = strrchr(path, '.');
    if (is_xml(text) || (extension && (strcasecmp(extension, ".tmx") == 0 || strcasecmp(extension, ".tmj") == 0)))
        return true;
    const char* found = memmem(text.items, text.count, key, strlen(key));
    return found && next_visible(text, (size_t)(found - text.items) + strlen(key)) == ':';
}

static json_t* parse_json(Text text, rtk_error* error)
{
    json_error_t syntax;
    json_t* root = json_loadb(text.items, text.count, JSON_REJECT_DUPLICATES, &syntax);
    if (!root)
        error_set(error, RTK_ERROR_FORMAT, "line %d, column %d: %s", syntax.line, syntax.column, syntax.text);
    return root;
}

static json_t* parse_file(Text text, rtk_error* error)
{
    return is_xml(text) ? parse_xml(text, error) : parse_json(without_byte_order_mark(text), error);
}

/* Older JSON files do not say what they are. */
static bool check_type(const json_t* root, const char* type, rtk_error* error)
{
    const char* found = get_text(root, "type");
    if (found[0] && strcmp(found, type) != 0)
        return FAIL(error, RTK_ERROR_FORMAT, "expected a Tiled %s, not a \"%.40s\"", type, found);
    return json_is_object(root) || FAIL(error, RTK_ERROR_FORMAT, "expected a Tiled %s, not a list", type);
}

TiledMap* tiled_open(const char* path, Text text, rtk_error* error)
{
    TiledMap* map = NEW(TiledMap);
    *map = (TiledMap) { memory_allocate(strlen(path) + 1), parse_file(text, error), json_object(), text.count };
    memcpy(map->path, path, strlen(path) + 1);
    if (map->root && check_type(map->root, "map", error))
        return map;
    tiled_close(map);
    return NULL;
}

void tiled_close(TiledMap* map)
{
    if (!map)
        return;
    memory_free(map->path);
    json_decref(map->root);
    json_decref(map->files);
    memory_free(map);
}

static bool keep_file(TiledMap* map, const char* path, rtk_error* error)
{
    struct stat status;
    if (json_object_size(map->files) == MAX_MAP_FILES)
        return FAIL(error, RTK_ERROR_LIMIT, "a map may name at most %d files", MAX_MAP_FILES);
    /* A pipe or a terminal would keep us waiting. */
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FAIL(error, RTK_ERROR_SYSTEM, "it is not a regular file");
    Text text = { 0 };
    bool is_read = file_read(path, MAX_SCENE_BYTES, &text, error)
        && ((map->total_bytes += text.count) <= MAX_SCENE_BYTES
            || FAIL(error, RTK_ERROR_LIMIT, "a map and its files may have at most %d MiB", MAX_SCENE_BYTES >> 20));
    json_t* root = is_read ? parse_file(text, error) : NULL;
    ARRAY_FREE(text);
    return root && json_object_set_new_nocheck(map->files, path, root) == 0;
}

bool open_link(Loader* loader, const char* from, const char* link, const char* type, Source* file)
{
    char path[PATH_MAX];
    const char* slash = link[0] == '/' ? NULL : strrchr(from, '/');
    if (snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - from) : 0, from, link) >= (int)sizeof path)
        return FAIL(loader->error, RTK_ERROR_LIMIT, "the path of %s \"%.40s...\" is too long", type, link);
    json_t* files = loader->map->files;
    if (!loader_spend(loader, strlen(path))
        || (!json_object_get(files, path) && !keep_file(loader->map, path, loader->error))
        || !check_type(json_object_get(files, path), type, loader->error))
        return FAIL_AT(loader->error, "%s \"%.100s\"", type, link);
    void* entry = json_object_iter_at(files, path);
    *file = (Source) { json_object_iter_value(entry), json_object_iter_key(entry) };
    return true;
}
