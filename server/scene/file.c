#include "server/scene/file.h"

#include "box2d/base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool file_read(const char* path, uint32_t max_bytes, Text* text, rtk_error* error)
{
    FILE* file = fopen(path, "rb");
    if (!file)
        return FAIL(error, RTK_ERROR_SYSTEM, "%s", strerror(errno));
    while (text->count <= max_bytes && !feof(file) && !ferror(file)) {
        ARRAY_RESERVE(*text, text->count + 65536);
        text->count += (uint32_t)fread(text->items + text->count, 1, 65536, file);
    }
    bool is_read = !ferror(file) || FAIL(error, RTK_ERROR_SYSTEM, "%s", strerror(errno));
    (void)fclose(file);
    return is_read
        && (text->count <= max_bytes
            || FAIL(error, RTK_ERROR_LIMIT, "the file may have at most %u MiB", max_bytes >> 20));
}
