#include "server/archive/archive.h"

#include "box2d/base/bytes.h"
#include "box2d/base/error.h"
#include "proto/record/blocks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_QUEUED_BYTES = 256 << 20, MAX_REPORTS = 64, MAX_FOLDER_BYTES = PATH_MAX - 512 };

/* Emptied drafts go back to the matches, so that handing over allocates nothing. A large keyframe's are freed. */
enum { MAX_SPARE_DRAFTS = 64, MAX_SPARE_BYTES = 16 << 10 };

struct ArchiveFile {
    Archive* archive;
    atomic_bool has_lost; /* since the last header */

    /* The writer's. */
    bool is_skipping, was_reported, was_opened;
    off_t size;
    Bytes last_keyframe;
    char path[];
};

typedef enum { JOB_APPEND, JOB_LOSS, JOB_FINISH } JobKind;

typedef struct {
    JobKind kind;
    ArchiveFile* file;
    Bytes drafts;
} Job;

typedef ARRAY(Job) Jobs;

struct Archive {
    char folder[MAX_FOLDER_BYTES];
    pthread_t writer;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    Jobs jobs;
    ARRAY(Bytes) spare_drafts;
    uint64_t queued_bytes;
    bool is_writing, is_closing;
    ARRAY(rtk_error) reports;

    /* The writer's. */
    Sealer sealer;
    Bytes sealed;
};

bool make_folders(const char* folder, rtk_error* error)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/", folder);
    for (char* slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            break;
        *slash = '/';
    }
    return (path[strlen(path) - 1] == '/' && access(path, W_OK) == 0)
        || FAIL(error, RTK_ERROR_SYSTEM, "cannot write in %s: %s", folder, strerror(errno));
}

/* ---- The writer ---- */

static void report(Archive* archive, const rtk_error* what)
{
    pthread_mutex_lock(&archive->lock);
    if (archive->reports.count < MAX_REPORTS)
        ARRAY_PUSH(archive->reports) = *what;
    pthread_mutex_unlock(&archive->lock);
}

static void note_loss(ArchiveFile* file, const char* why)
{
    rtk_error error;
    error_set(&error, RTK_ERROR_SYSTEM, "cannot write %s: %s. The match goes on, and is recorded again when it can be",
        file->path, why);
    if (!file->was_reported)
        report(file->archive, &error);
    file->is_skipping = file->was_reported = true;
    atomic_store(&file->has_lost, true);
}

/* Opening it for each write costs little, needs no descriptor for each match, and notices a file that was moved. */
static int open_to_append(ArchiveFile* file)
{
    if (file->size > 0 && !file->was_opened && truncate(file->path, file->size) != 0)
        return -1;
    file->was_opened = true;
    if (file->size > 0)
        return open(file->path, O_WRONLY | O_APPEND | O_CLOEXEC);
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(file->path, '/') - file->path), file->path);
    make_folders(folder, NULL);
    /* It holds all that the game hides from its players. */
    return open(file->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0640);
}

static bool write_all(int descriptor, const Bytes* bytes)
{
    ssize_t written = 0;
    for (size_t at = 0; at < bytes->count && written >= 0; at += (size_t)written)
        written = write(descriptor, bytes->items + at, bytes->count - at);
    return written >= 0;
}

static void write_drafts(Archive* archive, ArchiveFile* file, const Bytes* drafts)
{
    archive->sealed.count = 0;
    if (file->size == 0)
        seal_opening(&archive->sealed);
    seal_stream(&archive->sealer, drafts, &file->last_keyframe, &archive->sealed);
    int descriptor = open_to_append(file);
    if (descriptor >= 0 && write_all(descriptor, &archive->sealed)) {
        file->size += archive->sealed.count;
    } else {
        file->size = errno == ENOENT ? 0 : file->size;
        note_loss(file, strerror(errno));
        /* Half a block would hide all that came after it. */
        if (descriptor >= 0 && (file->size == 0 ? unlink(file->path) : ftruncate(descriptor, file->size)) != 0)
            file->size = 0;
    }
    if (descriptor >= 0)
        close(descriptor);
}

static void append(Archive* archive, ArchiveFile* file, const Bytes* drafts)
{
    bool restarts = file->is_skipping && load_u32(drafts->items) == BLOCK_HEADER;
    file->is_skipping &= !restarts;
    if (file->is_skipping)
        return;
    write_drafts(archive, file, drafts);
    if (!restarts || file->is_skipping)
        return;
    rtk_error news;
    error_set(&news, RTK_OK, "%s is being written again, after a gap", file->path);
    report(archive, &news);
    file->was_reported = false;
}

static void recycle(Archive* archive, Bytes drafts)
{
    pthread_mutex_lock(&archive->lock);
    bool is_kept = drafts.capacity <= MAX_SPARE_BYTES && archive->spare_drafts.count < MAX_SPARE_DRAFTS;
    if (is_kept)
        ARRAY_PUSH(archive->spare_drafts) = (Bytes) { drafts.items, 0, drafts.capacity };
    pthread_mutex_unlock(&archive->lock);
    if (!is_kept)
        ARRAY_FREE(drafts);
}

static void do_job(Archive* archive, Job* job)
{
    if (job->kind == JOB_LOSS)
        note_loss(job->file, "the disk is too slow");
    else
        append(archive, job->file, &job->drafts);
    recycle(archive, job->drafts);
    if (job->kind == JOB_FINISH) {
        ARRAY_FREE(job->file->last_keyframe);
        memory_free(job->file);
    }
}

static void* run_writer(void* context)
{
    Archive* archive = context;
    Jobs batch = { 0 };
    /* Signals are for the main thread, and the one for a file size limit would end the process. */
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    for (uint64_t batch_bytes = 0;; batch.count = 0) {
        pthread_mutex_lock(&archive->lock);
        archive->queued_bytes -= batch_bytes;
        archive->is_writing = false;
        pthread_cond_broadcast(&archive->changed);
        while (archive->jobs.count == 0 && !archive->is_closing)
            pthread_cond_wait(&archive->changed, &archive->lock);
        Jobs taken = archive->jobs;
        archive->jobs = batch;
        batch = taken;
        batch_bytes = archive->queued_bytes;
        archive->is_writing = true;
        pthread_mutex_unlock(&archive->lock);
        if (batch.count == 0)
            break;
        FOR_EACH (job, batch)
            do_job(archive, job);
    }
    ARRAY_FREE(batch);
    return NULL;
}

/* ---- The caller ---- */

Archive* archive_open(const char* folder, rtk_error* error)
{
    if (!(strlen(folder) < MAX_FOLDER_BYTES || FAIL(error, RTK_ERROR_LIMIT, "the folder's path is too long"))
        || !make_folders(folder, error))
        return NULL;
    Archive* archive = NEW(Archive);
    memcpy(archive->folder, folder, strlen(folder));
    archive->is_writing = true;
    if (pthread_mutex_init(&archive->lock, NULL) == 0 && pthread_cond_init(&archive->changed, NULL) == 0
        && pthread_create(&archive->writer, NULL, run_writer, archive) == 0)
        return archive;
    memory_free(archive);
    error_set(error, RTK_ERROR_SYSTEM, "cannot start a thread to write recordings");
    return NULL;
}

void archive_close(Archive* archive)
{
    if (!archive)
        return;
    pthread_mutex_lock(&archive->lock);
    archive->is_closing = true;
    pthread_cond_broadcast(&archive->changed);
    pthread_mutex_unlock(&archive->lock);
    pthread_join(archive->writer, NULL);
    pthread_cond_destroy(&archive->changed);
    pthread_mutex_destroy(&archive->lock);
    sealer_free(&archive->sealer);
    ARRAY_FREE(archive->sealed);
    ARRAY_FREE(archive->jobs);
    FOR_EACH (drafts, archive->spare_drafts)
        ARRAY_FREE(*drafts);
    ARRAY_FREE(archive->spare_drafts);
    ARRAY_FREE(archive->reports);
    memory_free(archive);
}

ArchiveFile* archive_create(Archive* archive, const char* name, size_t kept_size)
{
    size_t capacity = strlen(archive->folder) + strlen(name) + 2;
    ArchiveFile* file = memory_zeroed(sizeof *file + capacity);
    file->archive = archive;
    file->size = (off_t)kept_size;
    (void)snprintf(file->path, capacity, "%s/%s", archive->folder, name);
    return file;
}

const char* archive_path(const ArchiveFile* file)
{
    return file->path;
}

static void queue(ArchiveFile* file, JobKind kind, Bytes* drafts)
{
    Archive* archive = file->archive;
    pthread_mutex_lock(&archive->lock);
    if (kind == JOB_APPEND && archive->queued_bytes > MAX_QUEUED_BYTES) {
        kind = JOB_LOSS;
        ARRAY_FREE(*drafts);
        atomic_store(&file->has_lost, true);
    }
    archive->queued_bytes += drafts->capacity;
    ARRAY_PUSH(archive->jobs) = (Job) { kind, file, *drafts };
    bool gets_spare = kind == JOB_APPEND && archive->spare_drafts.count > 0;
    *drafts = gets_spare ? archive->spare_drafts.items[--archive->spare_drafts.count] : (Bytes) { 0 };
    pthread_cond_broadcast(&archive->changed);
    pthread_mutex_unlock(&archive->lock);
}

bool archive_append(ArchiveFile* file, Bytes* drafts)
{
    if (drafts->count > 0 && load_u32(drafts->items) == BLOCK_HEADER)
        atomic_store(&file->has_lost, false);
    if (drafts->count > 0 && !atomic_load(&file->has_lost))
        queue(file, JOB_APPEND, drafts);
    drafts->count = 0;
    return !atomic_load(&file->has_lost);
}

void archive_finish(ArchiveFile* file)
{
    Bytes drafts = { 0 };
    draft_add(&drafts, (Block) { .kind = BLOCK_END });
    queue(file, JOB_FINISH, &drafts);
}

void archive_drain(Archive* archive)
{
    pthread_mutex_lock(&archive->lock);
    while (archive->jobs.count > 0 || archive->is_writing)
        pthread_cond_wait(&archive->changed, &archive->lock);
    pthread_mutex_unlock(&archive->lock);
}

bool archive_next_report(Archive* archive, rtk_error* report)
{
    pthread_mutex_lock(&archive->lock);
    bool has_one = archive->reports.count > 0;
    if (has_one) {
        *report = archive->reports.items[0];
        memmove(archive->reports.items, archive->reports.items + 1, --archive->reports.count * sizeof *report);
    }
    pthread_mutex_unlock(&archive->lock);
    return has_one;
}
