#pragma once

#include "box2d/base/memory.h"

#include <retick/base.h>

enum { MAX_FILE_BYTES = 2000 << 20 };

typedef ARRAY(char) Text;

/* Reads all of it, with no terminator. The caller frees the text, even after a failure. */
bool file_read(const char* path, uint32_t max_bytes, Text* text, rtk_error* error);
