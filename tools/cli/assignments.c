#include "tools/cli/assignments.h"

#include "box2d/base/error.h"
#include "server/daemon/data_folder.h"
#include "server/scene/file.h"

#include <string.h>

enum { MAX_VALUE_FILE_BYTES = 64 << 20 };

static bool is_listed(const char* key, size_t length, const char* words)
{
    for (size_t size = 0; *words; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        if (size == length && memcmp(words, key, length) == 0)
            return true;
    }
    return false;
}

static json_t* read_json_file(const char* path, rtk_error* error)
{
    Text text = { 0 };
    json_error_t syntax;
    bool is_read = file_read(path, MAX_VALUE_FILE_BYTES, &text, error) || FAIL_AT(error, "%s", path);
    size_t mark = text.count >= 3 && memcmp(text.items, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_t* json = is_read
        ? json_loadb(text.count ? text.items + mark : "", text.count - mark, JSON_REJECT_DUPLICATES, &syntax)
        : NULL;
    if (is_read && !json)
        error_set(error, RTK_ERROR_FORMAT, "%s is not JSON: line %d, column %d: %s", path, syntax.line, syntax.column,
            syntax.text);
    ARRAY_FREE(text);
    return json;
}

static json_t* read_value(const char* value, bool is_text, rtk_error* error)
{
    char line[1024];
    if (value[0] == '@' && !is_text)
        return read_json_file(value + 1, error);
    if (value[0] == '@' && !read_first_line(value + 1, line, sizeof line, error))
        return NULL;
    json_t* json = is_text ? NULL : json_loads(value, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, NULL);
    json = json ? json : json_string(value[0] == '@' ? line : value);
    if (!json)
        error_set(error, RTK_ERROR_FORMAT, "the value is not UTF-8");
    return json;
}

/* The object at that key, which is made if there is none. */
static json_t* inner_object(json_t* object, const char* key, size_t length)
{
    if (!json_object_getn(object, key, length))
        json_object_setn_new(object, key, length, json_object());
    return json_object_getn(object, key, length);
}

bool assign(json_t* object, const char* assignment, const char* text_keys, rtk_error* error)
{
    const char *key = assignment, *equals = strchr(assignment, '=');
    if (!equals || equals == key)
        return FAIL(error, RTK_ERROR_ARGUMENT, "\"%s\" is not KEY=VALUE", assignment);
    json_t* value = read_value(equals + 1, is_listed(key, (size_t)(equals - key), text_keys), error);
    if (!value)
        return FAIL_AT(error, "%.*s", (int)(equals - key), key);
    for (const char* dot = NULL; (dot = memchr(key, '.', (size_t)(equals - key))) != NULL; key = dot + 1)
        object = inner_object(object, key, (size_t)(dot - key));
    bool is_new = !json_object_getn(object, key, (size_t)(equals - key));
    return (json_object_setn_new(object, key, (size_t)(equals - key), value) == 0 && is_new)
        || FAIL(
            error, RTK_ERROR_ARGUMENT, "%.*s is given twice, or is not UTF-8", (int)(equals - assignment), assignment);
}
