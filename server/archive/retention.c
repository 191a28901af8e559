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

static const char* const SUBFOLDERS[FILE_KIND_COUNT] = { ".", INCIDENTS_FOLDER, RESULTS_FOLDER };

static bool is_result_name(const char* name)
{
    size_t digits = strspn(name, "0123456789abcdef");
    return digits == 2 * (size_t)MATCH_ID_BYTES && strcmp(name + digits, ".json") == 0;
}

static int compare_ages(const void* a, const void* b)
{
    const ArchivedFile *left = a, *right = b;
    return (left->written_ns > right->written_ns) - (left->written_ns < right->written_ns);
}

void list_archive(const char* folder, FileKind kind, ArchivedFiles* files)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, SUBFOLDERS[kind]);
    DIR* listing = opendir(path);
    for (const struct dirent* entry = NULL; listing && (entry = readdir(listing)) != NULL;) {
        struct stat status;
        if (!(kind == FILE_RESULT ? is_result_name : is_archived_name)(entry->d_name)
            || fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode))
            continue;
        ArchivedFile file = { .kind = kind,
            .size = (uint64_t)status.st_size,
            .written_ns = status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec };
        memcpy(file.name.text, entry->d_name, strlen(entry->d_name));
        ARRAY_PUSH(*files) = file;
    }
    if (listing)
        closedir(listing);
    if (files->count > 0)
        qsort(files->items, files->count, sizeof *files->items, compare_ages);
}

/* A result is far smaller than the block that it takes. */
static uint64_t room_taken_by(const ArchivedFile* file)
{
    enum { BLOCK_BYTES = 4096 };
    return MAX(file->size, (uint64_t)BLOCK_BYTES);
}

static bool is_among(const FileName* name, const FileName* names, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(names[i].text, name->text) == 0)
            return true;
    return false;
}

uint32_t prune_archive(const char* folder, uint64_t limit_bytes, const FileName* spared, uint32_t spared_count)
{
    ArchivedFiles files = { 0 };
    uint64_t total = 0;
    uint32_t deleted = 0;
    for (FileKind kind = 0; kind < FILE_KIND_COUNT; kind++)
        list_archive(folder, kind, &files);
    FOR_EACH (file, files)
        total += room_taken_by(file);
    FOR_EACH (file, files) {
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/%s/%s", folder, SUBFOLDERS[file->kind], file->name.text);
        if (total > limit_bytes && !is_among(&file->name, spared, spared_count) && unlink(path) == 0)
            total -= room_taken_by(file), deleted++;
    }
    ARRAY_FREE(files);
    return deleted;
}
