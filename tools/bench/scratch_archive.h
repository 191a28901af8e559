/* An archive in a temporary folder, which goes with it. */
#pragma once

#include "server/archive/archive.h"

#include <limits.h>

typedef struct {
    char folder[PATH_MAX];
    Archive* archive;
} ScratchArchive;

/* Whether or not it succeeds, close it. */
bool scratch_archive_open(ScratchArchive* scratch, rtk_error* error);
void scratch_archive_close(ScratchArchive* scratch);
