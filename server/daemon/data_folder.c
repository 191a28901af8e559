#include "server/daemon/data_folder.h"

#include "box2d/base/error.h"
#include "server/scene/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

FilePath path_in(const char* folder, const char* format, ...)
{
    FilePath path;
    size_t used = (size_t)snprintf(path.text, sizeof path.text / 2, "%s/", folder);
    used = MIN(used, sizeof path.text / 2 - 1);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(path.text + used, sizeof path.text - used, format, arguments);
    va_end(arguments);
    return path;
}

/* Where the XDG base directory specification keeps logs and history. */
bool default_data_folder(uint16_t port, FilePath* folder, rtk_error* error)
{
    const char* state = getenv("XDG_STATE_HOME");
    char home[PATH_MAX / 4] = "";
    bool has_state = state && state[0] == '/';
    int status = has_state ? 0 : uv_os_homedir(home, &(size_t) { sizeof home });
    *folder = has_state ? path_in(state, "retick/%u", port) : path_in(home, ".local/state/retick/%u", port);
    return status == 0 || FAIL(error, RTK_ERROR_SYSTEM, "there is no home folder; give --data");
}

bool write_file_whole(const char* path, const void* bytes, size_t size, rtk_error* error)
{
    char draft[PATH_MAX + 8];
    (void)snprintf(draft, sizeof draft, "%s.new", path);
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    FILE* file = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    bool is_written = file && fwrite(bytes, 1, size, file) == size;
    is_written = (file && fclose(file) == 0 && is_written && rename(draft, path) == 0)
        || FAIL(error, RTK_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    if (!is_written)
        unlink(draft);
    return is_written;
}

bool read_first_line(const char* path, char* line, size_t capacity, rtk_error* error)
{
    Text text = { 0 };
    bool is_read = file_read(path, 1 << 20, &text, error) || FAIL_AT(error, "%s", path);
    ARRAY_PUSH(text) = '\0';
    const char* start = text.items + strspn(text.items, "\xEF\xBB\xBF \t\r\n");
    size_t length = strcspn(start, "\r\n");
    while (length > 0 && strchr(" \t", start[length - 1]))
        length--;
    (void)snprintf(line, capacity, "%.*s", (int)length, start);
    ARRAY_FREE(text);
    return is_read
        && (length < capacity
            || FAIL(error, RTK_ERROR_LIMIT, "%s: its line is longer than %zu bytes", path, capacity - 1));
}

FilePath shell_word(const char* path)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    const char* quote = path[strspn(path, plain)] ? "'" : "";
    FilePath word = { "" };
    char* end = stpcpy(word.text, quote);
    for (; *path && end + 8 < word.text + sizeof word.text; path++)
        end = stpcpy(end, *path == '\'' ? "'\\''" : (char[]) { *path, '\0' });
    stpcpy(end, quote);
    return word;
}
