#include "server/archive/retention.h"

#include "server/archive/archive.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PLAIN_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
#define DIGITS_2 "[0-9][0-9]"
#define NAME_PATTERN DIGITS_2 DIGITS_2 DIGITS_2 DIGITS_2 "T" DIGITS_2 DIGITS_2 DIGITS_2 "Z-*.rtk"

FileName file_name_for(const MatchLabel* label, const char* ending)
{
    char match[sizeof label->name] = "";
    for (size_t i = 0; label->name[i]; i++)
        match[i] = (char)(strchr(PLAIN_LETTERS, label->name[i]) ? label->name[i] : '_');
    LabelText start = match_start_text(label);
    FileName name;
    (void)snprintf(name.text, sizeof name.text, "%.4s%.2s%.5s%.2s%.3s-%s-%.8s%s.rtk", start.text, start.text + 5,
        start.text + 8, start.text + 14, start.text + 17, match, match_id_text(label).text, ending);
    return name;
}

bool is_archived_name(const char* name)
{
    return strlen(name) < sizeof(FileName) && !name[strspn(name, PLAIN_LETTERS ".")]
        && fnmatch(NAME_PATTERN, name, 0) == 0;
}

static void list_folder(const char* folder, bool is_incidents, ArchivedFiles* files)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, is_incidents ? "%s/" INCIDENTS_FOLDER : "%s", folder);
    DIR* listing = opendir(path);
    for (const struct dirent* entry = NULL; listing && (entry = readdir(listing)) != NULL;) {
        struct stat status;
        if (!is_archived_name(entry->d_name)
            || fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode))
            continue;
        ArchivedFile file = { .is_incident = is_incidents,
            .size = (uint64_t)status.st_size,
            .written_ns = status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec };
        memcpy(file.name.text, entry->d_name, strlen(entry->d_name));
        ARRAY_PUSH(*files) = file;
    }
    if (listing)
        closedir(listing);
}

static int compare_ages(const void* a, const void* b)
{
    const ArchivedFile *left = a, *right = b;
    return (left->written_ns > right->written_ns) - (left->written_ns < right->written_ns);
}

ArchivedFiles list_archive(const char* folder)
{
    ArchivedFiles files = { 0 };
    list_folder(folder, false, &files);
    list_folder(folder, true, &files);
    if (files.count > 0)
        qsort(files.items, files.count, sizeof *files.items, compare_ages);
    return files;
}

void prune_archive(
    const char* folder, uint64_t limit_bytes, bool (*may_delete)(void* context, const char* name), void* context)
{
    ArchivedFiles files = list_archive(folder);
    uint64_t total = 0;
    FOR_EACH (file, files)
        total += file->size;
    FOR_EACH (file, files) {
        char path[PATH_MAX];
        (void)snprintf(
            path, sizeof path, file->is_incident ? "%s/" INCIDENTS_FOLDER "/%s" : "%s/%s", folder, file->name.text);
        if (total > limit_bytes && may_delete(context, file->name.text) && unlink(path) == 0)
            total -= file->size;
    }
    ARRAY_FREE(files);
}
