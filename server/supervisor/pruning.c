/* Keeps the data folder within --keep-mb, on a thread, since the disk may be slow. */
#include "server/archive/retention.h"
#include "server/supervisor/supervisor.h"

typedef struct {
    uv_work_t work;
    Supervisor* supervisor;
    ARRAY(FileName) in_use;
    uint32_t deleted;
} Pruning;

static void prune_on_a_thread(uv_work_t* work)
{
    Pruning* it = work->data;
    it->deleted = prune_archive(it->supervisor->folder.text,
        (uint64_t)it->supervisor->settings->keep_megabytes * 1000000, it->in_use.items, it->in_use.count);
}

static void on_pruned(uv_work_t* work, int status)
{
    (void)status;
    Pruning* it = work->data;
    if (it->deleted > 0)
        log_format(&it->supervisor->log, "deleted the oldest %u of its files, to keep within --keep-mb", it->deleted);
    it->supervisor->is_pruning = false;
    ARRAY_FREE(it->in_use);
    memory_free(it);
}

void supervisor_prune(Supervisor* supervisor)
{
    if (supervisor->settings->keep_megabytes == 0 || supervisor->is_pruning)
        return;
    Pruning* it = NEW(Pruning);
    *it = (Pruning) { { .data = it }, .supervisor = supervisor };
    FOR_EACH (listing, supervisor->ledger.listings)
        if ((*listing)->about) {
            FileName name;
            (void)snprintf(name.text, sizeof name.text, "%s", json_text_at((*listing)->about, "recording"));
            ARRAY_PUSH(it->in_use) = name;
        }
    supervisor->is_pruning = true;
    uv_queue_work(&supervisor->loop, &it->work, prune_on_a_thread, on_pruned);
}
