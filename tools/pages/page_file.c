#include "tools/pages/page_file.h"

#include "server/pages/embed.h"
#include "server/pages/template.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

EMBED_TEXT(PAGE_HTML, "tools/pages/page.html");
EMBED_TEXT(PAGE_CSS, "tools/pages/page.css");
EMBED_TEXT(WORDS_JS, "tools/pages/words.js");
EMBED_TEXT(PLOT_JS, "tools/pages/plot.js");
EMBED_TEXT(PAGE_JS, "tools/pages/page.js");

static bool fail_on(const char* path, int cause, rtk_error* error)
{
    return FAIL(error, RTK_ERROR_SYSTEM, "%s: %s", path, strerror(cause));
}

static bool is_same_file(const struct stat* file, const char* path)
{
    struct stat other;
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(path, &other)) == 0
        && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static bool holds_recording(const char* path)
{
    uint8_t opening[OPENING_BYTES];
    FILE* file = fopen(path, "rb");
    if (!file)
        return false;
    size_t size = fread(opening, 1, sizeof opening, file);
    (void)fclose(file);
    return size > 0 && looks_like_recording(opening, size);
}

bool page_file_check(const char* path, const char* const* inputs, const char* game, rtk_error* error)
{
    struct stat file;
    if (stat(path, &file) != 0) {
        char folder[PATH_MAX];
        (void)snprintf(folder, sizeof folder, "%s", path);
        return access(dirname(folder), W_OK | X_OK) == 0 || fail_on(path, errno, error);
    }
    bool is_input = game && is_same_file(&file, game);
    for (; *inputs; inputs++)
        is_input |= is_same_file(&file, *inputs);
    if (is_input)
        return FAIL(error, RTK_ERROR_ARGUMENT, "%s: --html would overwrite one of the files to read", path);
    /* As when the page's own name is forgotten, and --html takes the first recording's. */
    if (S_ISREG(file.st_mode) && holds_recording(path))
        return FAIL(error, RTK_ERROR_ARGUMENT, "%s: --html would overwrite a recording", path);
    if (S_ISDIR(file.st_mode))
        return fail_on(path, EISDIR, error);
    return access(path, W_OK) == 0 || fail_on(path, errno, error);
}

/* Only "<" can end a script element or change how it is read, and JSON has it only within strings. */
static int write_escaped(const char* json, size_t size, void* file)
{
    for (size_t i = 0; i < size; i++)
        (void)(json[i] == '<' ? fputs("\\u003c", file) : putc_unlocked(json[i], file));
    return 0;
}

bool page_file_write(const WebPage* page, const char* path, rtk_error* error)
{
    FILE* file = fopen(path, "w");
    if (!file)
        return fail_on(path, errno, error);
    const char* rest = template_begin_style(file, PAGE_HTML);
    (void)fputs(PAGE_CSS, file);
    rest = template_write_up_to(file, rest, "{{data}}");
    (void)json_dump_callback(page->data, write_escaped, file, FRAME_JSON_FLAGS);
    rest = template_write_up_to(file, rest, "{{moments}}");
    write_escaped((const char*)page->moments.items, page->moments.count, file);
    rest = template_begin_script(file, rest);
    (void)fprintf(file, "%s%s%s%s", WORDS_JS, PLOT_JS, PAGE_JS, rest);
    bool is_written = !ferror(file);
    return (fclose(file) == 0 && is_written) || fail_on(path, errno, error);
}
