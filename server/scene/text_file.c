#include "server/scene/text_file.h"

#include "box2d/base/error.h"
#include "server/scene/scene.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool text_read_file(const char* path, Text* text, rtk_error* error)
{
    FILE* file = fopen(path, "rb");
    if (!file)
        return FAIL(error, RTK_ERROR_SYSTEM, "%s", strerror(errno));
    while (text->count <= MAX_SCENE_BYTES && !feof(file) && !ferror(file)) {
        ARRAY_RESERVE(*text, text->count + 65536);
        text->count += (uint32_t)fread(text->items + text->count, 1, 65536, file);
    }
    bool is_read = !ferror(file) || FAIL(error, RTK_ERROR_SYSTEM, "%s", strerror(errno));
    (void)fclose(file);
    return is_read
        && (text->count <= MAX_SCENE_BYTES
            || FAIL(error, RTK_ERROR_LIMIT, "a scene may have at most %d MiB", MAX_SCENE_BYTES >> 20));
}
