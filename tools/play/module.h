/* A game's module, which may be rebuilt while it is in use. */
#pragma once

#include "server/cli/game_files.h"

#include <limits.h>

/* It is loaded from a copy, since a file that is overwritten under running code crashes it. */
typedef struct {
    GameFiles files;
    int copy;
    char copy_path[64];
} Module;

Module* module_load(const char* path, rtk_error* error);
void module_unload(Module* module);

typedef struct {
    char path[PATH_MAX];
    uint64_t taken, latest; /* stamps of the file */
    uint64_t changed_us;
} Watch;

/* `name` is as --game takes it. */
bool watch_open(Watch* watch, const char* name, rtk_error* error);

/* True once for each change, when the file has been left alone for long enough to be whole. */
bool watch_has_news(Watch* watch, uint64_t now_us);
