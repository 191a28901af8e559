/* Files in a folder that lasts as long as the test program. */
#pragma once

#include "server/scene/file.h"
#include "tests/support/test.h"

/* It lasts for the next seven calls. */
const char* scratch_path(const char* name);

/* Returns its path. */
const char* write_scratch(const char* name, const void* bytes, size_t size);

/* The caller frees it. */
Text read_whole(const char* path);

/* The one file that a pattern in the scratch folder matches; the test fails if there is not exactly one. */
const char* only_match(const char* pattern);
size_t count_matches(const char* pattern);
