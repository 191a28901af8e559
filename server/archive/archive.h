/* A folder of recordings and incidents, written by a thread of its own so that no tick ever waits for the disk. All the
 * calls are for one other thread. */
#pragma once

#include "box2d/base/memory.h"

#include <retick/base.h>

#define INCIDENTS_FOLDER "incidents"

typedef struct Archive Archive;
typedef struct ArchiveFile ArchiveFile;

/* Makes the folder if it is missing. */
Archive* archive_open(const char* folder, rtk_error* error);

/* Waits for all to be written. Every file has been finished. */
void archive_close(Archive* archive);

/* The name is within the folder. Of a file that has it already, only the first `kept_size` bytes stay. */
ArchiveFile* archive_create(Archive* archive, const char* name, size_t kept_size);
const char* archive_path(const ArchiveFile* file);

/* Takes the drafts, and leaves empty ones, which the caller frees in the end. Returns false once anything has been
 * lost, as to a full disk. All is then dropped until drafts that start with a header. */
bool archive_append(ArchiveFile* file, Bytes* drafts);

/* Marks its end, and frees it. */
void archive_finish(ArchiveFile* file);

/* Waits until all that has been appended is written or lost. */
void archive_drain(Archive* archive);

/* Takes the next thing that an operator should know: a failure, or a recovery. */
bool archive_next_report(Archive* archive, rtk_error* report);

bool make_folders(const char* folder, rtk_error* error);
