#include "server/cli/config_file.h"

#include "box2d/base/error.h"
#include "server/scene/file.h"

#include <ini.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_CONFIG_BYTES = 1 << 20 };

typedef struct {
    const char* path;
    bool (*take)(void* context, const ConfigLine* line, rtk_error* error);
    void* context;
    rtk_error error;
} Reader;

static int take_line(void* context, const char* section, const char* name, const char* value)
{
    Reader* reader = context;
    return reader->take(reader->context, &(ConfigLine) { reader->path, section, name, value }, &reader->error);
}

bool config_read(const char* path, bool (*take)(void* context, const ConfigLine* line, rtk_error* error), void* context,
    rtk_error* error)
{
    Reader reader = { path, take, context, { RTK_ERROR_FORMAT, "it is not NAME = VALUE, a [section] or a # comment" } };
    Text text = { 0 };
    bool is_read = file_read(path, MAX_CONFIG_BYTES, &text, error)
        && (text.count == 0 || !memchr(text.items, 0, text.count)
            || FAIL(error, RTK_ERROR_FORMAT, "the file is UTF-16 or not text; save it as UTF-8"));
    ARRAY_PUSH(text) = '\0';
    ini_allow_multiline = ini_use_stack = false;
    ini_stop_on_first_error = true;
    ini_initial_alloc = ini_max_line = MAX_CONFIG_BYTES + 3;
    ini_inline_comment_prefixes = ";#";
    int line = is_read ? ini_parse_string(text.items, take_line, &reader) : 0;
    ARRAY_FREE(text);
    if (!is_read)
        return FAIL_AT(error, "%s", path);
    return line == 0 || FAIL(error, reader.error.code, "%s, line %d: %s", path, line, reader.error.message);
}

char* config_keep_value(const ConfigLine* line, bool is_path)
{
    const char *value = line->value, *slash = strrchr(line->path, '/');
    size_t length = strlen(value);
    if (length >= 2 && strchr("\"'", value[0]) && value[length - 1] == value[0])
        value++, length -= 2;
    size_t folder = is_path && slash && length > 0 && value[0] != '/' ? (size_t)(slash - line->path) + 1 : 0;
    char* kept = memory_allocate(folder + length + 1);
    (void)snprintf(kept, folder + length + 1, "%.*s%.*s", (int)folder, line->path, (int)length, value);
    return kept;
}

bool config_set_option(const Option* options, size_t count, const char* name, const char* value, rtk_error* error)
{
    const Option* option = options;
    while (option < options + count && strcmp(option->name, name) != 0)
        option++;
    if (option == options + count)
        return FAIL(error, RTK_ERROR_ARGUMENT,
            "there is no option \"%s\" here; see --help, and put a daemon's own options before any [section]", name);
    if (!option->flag)
        return option_set(option, value, error);
    *option->flag = strcasecmp(value, "true") == 0 || strcasecmp(value, "yes") == 0;
    return *option->flag || strcasecmp(value, "false") == 0 || strcasecmp(value, "no") == 0
        || FAIL(error, RTK_ERROR_ARGUMENT, "%s must be true or false, not \"%s\"", name, value);
}
