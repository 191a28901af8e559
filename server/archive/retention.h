/* What a daemon's files are called, and keeping them within an operator's limit. */
#pragma once

#include "proto/record/header.h"

typedef struct {
    char text[160];
} FileName;

/* As 20270104T132903Z-lobby-1f2e3d4c.rtk, with an ending such as "-tick-412-player-3" before the dot. Only letters,
 * digits, - and _ of the match's name are kept. */
FileName file_name_for(const MatchLabel* label, const char* ending);

/* Whether it is such a name. */
bool is_archived_name(const char* name);

typedef struct {
    FileName name;
    bool is_incident;
    uint64_t size;
    int64_t written_ns;
} ArchivedFile;

typedef ARRAY(ArchivedFile) ArchivedFiles;

/* The recordings and incidents that have such names, the least recently written first. The caller frees the list. */
ArchivedFiles list_archive(const char* folder);

/* Deletes the oldest of those until the rest are within the limit. `may_delete` is asked before each. */
void prune_archive(
    const char* folder, uint64_t limit_bytes, bool (*may_delete)(void* context, const char* name), void* context);
