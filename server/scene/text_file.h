#pragma once

#include "box2d/base/memory.h"

#include <retick/base.h>

typedef ARRAY(char) Text;

/* Reads up to MAX_SCENE_BYTES, with no terminator. The caller frees the text, even after a failure. */
bool text_read_file(const char* path, Text* text, rtk_error* error);
