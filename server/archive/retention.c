#include "server/archive/retention.h"

#include "server/archive/archive.h"

#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DIGITS_2 "[0-9][0-9]"
#define NAME_PATTERN DIGITS_2 DIGITS_2 DIGITS_2 DIGITS_2 "T" DIGITS_2 DIGITS_2 DIGITS_2 "Z-*.rtk"

FileName file_name_for(const MatchLabel* label, const char* ending)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    char match[sizeof label->name] = "";
    for (size_t i = 0; label->name[i]; i++)
        match[i] = (char)(strchr(plain, label->name[i]) ? label->name[i] : '_');
    LabelText start = match_start_text(label);
    FileName name;
    (void)snprintf(name.text, sizeof name.text, "%.4s%.2s%.5s%.2s%.3s-%s-%.8s%s.rtk", start.text, start.text + 5,
        start.text + 8, start.text + 14, start.text + 17, match, match_id_text(label).text, ending);
    return name;
}

static uint32_t place_of(const Paths* paths, const char* path)
{
    uint32_t place = 0;
    while (place < paths->count && paths->items[place] != path)
        place++;
    return place;
}

void paths_add(Paths* paths, const char* path)
{
    if (place_of(paths, path) == paths->count)
        ARRAY_PUSH(*paths) = path;
}

void paths_remove(Paths* paths, const char* path)
{
    uint32_t place = place_of(paths, path);
    if (place < paths->count)
        paths->items[place] = paths->items[--paths->count];
}

typedef struct {
    char* path;
    uint64_t size;
    int64_t written_ns;
} Found;

typedef ARRAY(Found) Finds;

static void find_files(const char* folder, const char* inner, Finds* finds)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s%s", folder, inner);
    DIR* listing = opendir(path);
    for (const struct dirent* entry = NULL; listing && (entry = readdir(listing)) != NULL;) {
        struct stat status;
        size_t size = (size_t)snprintf(path, sizeof path, "%s%s/%s", folder, inner, entry->d_name) + 1;
        if (fnmatch(NAME_PATTERN, entry->d_name, 0) == 0 && lstat(path, &status) == 0 && S_ISREG(status.st_mode))
            ARRAY_PUSH(*finds) = (Found) { memcpy(memory_allocate(size), path, size), (uint64_t)status.st_size,
                status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec };
    }
    if (listing)
        closedir(listing);
}

static int compare_ages(const void* a, const void* b)
{
    const Found *left = a, *right = b;
    return (left->written_ns > right->written_ns) - (left->written_ns < right->written_ns);
}

static bool is_spared(const Paths* spared, const char* path)
{
    FOR_EACH (other, *spared)
        if (strcmp(*other, path) == 0)
            return true;
    return false;
}

void prune_folder(const char* folder, uint64_t limit_bytes, const Paths* spared,
    void (*report)(void* context, const rtk_error* what), void* context)
{
    Finds finds = { 0 };
    find_files(folder, "", &finds);
    find_files(folder, "/" INCIDENTS_FOLDER, &finds);
    uint64_t total = 0;
    FOR_EACH (found, finds)
        total += found->size;
    if (total > limit_bytes)
        qsort(finds.items, finds.count, sizeof *finds.items, compare_ages);
    FOR_EACH (found, finds) {
        rtk_error news;
        if (total > limit_bytes && !is_spared(spared, found->path) && unlink(found->path) == 0) {
            total -= found->size;
            error_set(&news, RTK_OK, "deleted %s, to keep within the limit on recordings", found->path);
            report(context, &news);
        }
        memory_free(found->path);
    }
    ARRAY_FREE(finds);
}
