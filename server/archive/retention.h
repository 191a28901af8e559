/* What a daemon's files are called, and keeping them within an operator's limit. */
#pragma once

#include "proto/record/header.h"

typedef struct {
    char text[160];
} FileName;

/* As 20270104T132903Z-lobby-1f2e3d4c.rtk, with an ending such as "-tick-412-player-3" before the dot. Only letters,
 * digits, - and _ of the match's name are kept. */
FileName file_name_for(const MatchLabel* label, const char* ending);

/* A set of pointers, which stay their owners'. */
typedef ARRAY(const char*) Paths;

void paths_add(Paths* paths, const char* path);
void paths_remove(Paths* paths, const char* path);

/* Deletes the recordings and incidents that were least recently written, until the rest are within the limit. Files
 * that have other names are neither counted nor touched. */
void prune_folder(const char* folder, uint64_t limit_bytes, const Paths* spared,
    void (*report)(void* context, const rtk_error* what), void* context);
