#include "tools/bench/scratch_archive.h"

#include "box2d/base/error.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool scratch_archive_open(ScratchArchive* scratch, rtk_error* error)
{
    const char* parent = getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    *scratch = (ScratchArchive) { .archive = NULL };
    (void)snprintf(scratch->folder, sizeof scratch->folder, "%s/retick-bench-XXXXXX", parent);
    if (!mkdtemp(scratch->folder)) {
        scratch->folder[0] = '\0';
        return FAIL(error, RTK_ERROR_SYSTEM, "cannot make a folder in %s: %s", parent, strerror(errno));
    }
    scratch->archive = archive_open(scratch->folder, error);
    return scratch->archive != NULL;
}

static int remove_entry(const char* path, const struct stat* status, int kind, struct FTW* place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void scratch_archive_close(ScratchArchive* scratch)
{
    archive_close(scratch->archive);
    if (scratch->folder[0])
        nftw(scratch->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}
