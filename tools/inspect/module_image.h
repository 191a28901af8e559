/* A loaded game module, seen through its ELF file: what it imports, and which of its variables have changed. */
#pragma once

#include "server/scene/file.h"

#include <link.h>

typedef struct {
    Text file;
    const uint8_t* base; /* where it is loaded */
    size_t data_start, data_size; /* its writable data, from there */
    uint8_t* data_as_loaded;
    char names[256];
} ModuleImage;

/* For a handle from dlopen, before the game has run. Whether or not it succeeds, close it. */
bool module_image_open(ModuleImage* image, void* module, rtk_error* error);
void module_image_close(ModuleImage* image);

/* Each gives a list of names that lasts until the next call, or NULL for none. The second is of functions whose results
 * differ between machines or between runs. */
const char* module_changed_variables(ModuleImage* image);
const char* module_inexact_imports(ModuleImage* image);
