#include "tests/support/scratch.h"

#include <ftw.h>
#include <glob.h>
#include <stdio.h>

static char folder[256];

static int remove_entry(const char* path, __attribute__((unused)) const struct stat* status,
    __attribute__((unused)) int kind, __attribute__((unused)) struct FTW* place)
{
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char* scratch_path(const char* name)
{
    static char paths[8][512];
    static size_t turn;
    if (!folder[0]) {
        (void)snprintf(folder, sizeof folder, "%s/retick-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
        assert_non_null(mkdtemp(folder));
        assert_int_equal(atexit(remove_folder), 0);
    }
    char* path = paths[turn++ % COUNT_OF(paths)];
    (void)snprintf(path, sizeof paths[0], "%s/%s", folder, name);
    return path;
}

const char* write_scratch(const char* name, const void* bytes, size_t size)
{
    const char* path = scratch_path(name);
    FILE* file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

Text read_whole(const char* path)
{
    Text text = { 0 };
    assert_true(file_read(path, MAX_FILE_BYTES, &text, NULL));
    return text;
}

size_t count_matches(const char* pattern)
{
    glob_t found;
    size_t count = glob(scratch_path(pattern), 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

const char* only_match(const char* pattern)
{
    glob_t found;
    if (glob(scratch_path(pattern), 0, NULL, &found) != 0 || found.gl_pathc != 1)
        fail_msg("%s does not match exactly one file", pattern);
    const char* path = scratch_path(found.gl_pathv[0] + strlen(folder) + 1);
    globfree(&found);
    return path;
}
