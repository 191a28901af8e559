/* An INI file of options, named as their flags are. */
#pragma once

#include "server/cli/options.h"

typedef struct {
    const char *path, *section, *name, *value;
} ConfigLine;

/* An error gets the file's name and the line's number. */
bool config_read(const char* path, bool (*take)(void* context, const ConfigLine* line, rtk_error* error), void* context,
    rtk_error* error);

/* A copy for the caller to free, without any quotation marks around it. A relative path is taken from the file's
 * folder. */
char* config_keep_value(const ConfigLine* line, bool is_path);

/* A flag takes true or false. The value must last. */
bool config_set_option(const Option* options, size_t count, const char* name, const char* value, rtk_error* error);
