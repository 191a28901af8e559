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

typedef enum { FILE_RECORDING, FILE_INCIDENT, FILE_RESULT, FILE_KIND_COUNT } FileKind;

#define RESULTS_FOLDER "results"

typedef struct {
    FileName name;
    FileKind kind;
    uint64_t size;
    int64_t written_ns;
} ArchivedFile;

typedef ARRAY(ArchivedFile) ArchivedFiles;

/* Adds those of a kind that have the names we give them, and puts the least recently written first. */
void list_archive(const char* folder, FileKind kind, ArchivedFiles* files);

/* Deletes the oldest of every kind until the rest are within the limit, but none whose name is among `spared`. Returns
 * how many it deleted. */
uint32_t prune_archive(const char* folder, uint64_t limit_bytes, const FileName* spared, uint32_t spared_count);
