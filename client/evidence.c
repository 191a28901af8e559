#include "client/evidence.h"

#include "proto/system/system.h"

#include <errno.h>

/* A handover must not crowd out input on a narrow way up, nor keep a command waiting for long. */
enum { HANDOVER_BYTES_PER_SECOND = 16 << 10, MAX_UNACKNOWLEDGED_PARTS = 8 };

static bool fail_to_write(const char* path, rtk_error* error)
{
    return FAIL(error, RTK_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
}

static bool write_bytes(FILE* file, const Bytes* bytes)
{
    return fwrite(bytes->items, 1, bytes->count, file) == bytes->count && fflush(file) == 0;
}

bool evidence_open(Evidence* evidence, const Schema* schema, bool is_exact, const char* path, rtk_error* error)
{
    evidence->schema = schema;
    evidence->is_exact = is_exact;
    evidence->recorder.preface.rules = schema->rules;
    evidence->recorder.abridges = true;
    if (!path)
        return true;
    evidence->file = file_create(path);
    evidence->recorder.is_streamed = true;
    evidence->view = is_exact ? NULL : view_recorder_create(schema, &evidence->recorder.preface);
    seal_opening(&evidence->sealed);
    return (evidence->file && write_bytes(evidence->file, &evidence->sealed)) || fail_to_write(path, error);
}

void evidence_set_seat(Evidence* evidence, const MatchLabel* label, rtk_player player)
{
    Preface* preface = &evidence->recorder.preface;
    preface->label = *label;
    (void)snprintf(preface->source, sizeof preface->source, player == RTK_NOBODY ? "spectator" : "player %u", player);
    if (evidence->view)
        evidence->view->recorder.preface = *preface;
}

static Bytes* fresh_drafts(Evidence* evidence)
{
    return evidence->view ? &evidence->view->recorder.fresh : &evidence->recorder.fresh;
}

/* Nothing is written after a failure, so the file is at worst torn. */
void evidence_write_file(Evidence* evidence)
{
    if (evidence->view)
        view_log_play_new(&evidence->log, evidence->view);
    Bytes* drafts = fresh_drafts(evidence);
    if (evidence->file && !evidence->has_file_failed && drafts->count > 0) {
        evidence->sealed.count = 0;
        seal_stream(&evidence->sealer, drafts, &evidence->last_keyframe, &evidence->sealed);
        evidence->has_file_failed = !write_bytes(evidence->file, &evidence->sealed);
    }
    drafts->count = 0;
}

static void add_last_keyframe(Evidence* evidence, const Ring* ring)
{
    Recorder* recorder = &evidence->recorder;
    if (ring && recorder->has_row && recorder->keyframe_tick != recorder->tick)
        recorder_add_keyframe(recorder, ring, recorder->tick);
}

void evidence_close(Evidence* evidence, const Ring* ring)
{
    if (evidence->file) {
        add_last_keyframe(evidence, ring);
        evidence_write_file(evidence);
        draft_add(fresh_drafts(evidence), (Block) { .kind = BLOCK_END });
        evidence_write_file(evidence);
        (void)fclose(evidence->file);
    }
    recorder_free(&evidence->recorder);
    view_log_free(&evidence->log);
    view_recorder_destroy(evidence->view);
    sealer_free(&evidence->sealer);
    ARRAY_FREE(evidence->sealed);
    ARRAY_FREE(evidence->last_keyframe);
    ARRAY_FREE(evidence->prepared);
    ARRAY_FREE(evidence->handover);
}

/* A whole recording of what is kept from that tick on. It is empty if nothing is. */
static void seal_recent(Evidence* evidence, uint32_t from_tick, bool with_keyframes, Bytes* to)
{
    Bytes drafts = { 0 };
    if (evidence->is_exact) {
        recorder_copy_recent(&evidence->recorder, from_tick, with_keyframes, &drafts);
    } else {
        ViewRecorder* view = view_recorder_create(evidence->schema, &evidence->recorder.preface);
        view_log_play_all(&evidence->log, from_tick, view);
        bytes_append(&drafts, view->recorder.fresh.items, view->recorder.fresh.count);
        view_recorder_destroy(view);
    }
    to->count = 0;
    if (drafts.count > 0) {
        draft_add(&drafts, (Block) { .kind = BLOCK_END });
        seal_opening(to);
        seal_drafts(&evidence->sealer, &drafts, to);
    }
    ARRAY_FREE(drafts);
}

bool evidence_save_report(Evidence* evidence, const Ring* ring, const char* path, rtk_error* error)
{
    add_last_keyframe(evidence, ring);
    seal_recent(evidence, 0, true, &evidence->sealed);
    if (evidence->sealed.count == 0)
        return FAIL(error, RTK_ERROR_STATE, "the client has not been sent a tick yet");
    FILE* file = file_create(path);
    bool is_written = (file && write_bytes(file, &evidence->sealed)) || fail_to_write(path, error);
    return (!file || fclose(file) == 0 || fail_to_write(path, error)) && is_written;
}

void evidence_trim_view(Evidence* evidence, const Tracks* tracks)
{
    evidence_write_file(evidence);
    view_log_trim(&evidence->log, tracks);
}

void evidence_list_hashes(const Evidence* evidence, uint32_t first_tick, Control* resync)
{
    const Recorder* recorder = &evidence->recorder;
    Blob* hashes = &resync->resync.hashes;
    uint32_t tick = recorder_remembers_hash(recorder, first_tick) ? first_tick : recorder->tick + 1 - REMEMBERED_HASHES;
    for (resync->resync.tick = tick; tick <= recorder->tick && hashes->size < MAX_BLOB_BYTES; tick++, hashes->size += 2)
        memcpy(hashes->bytes + hashes->size, &recorder->hashes[tick % REMEMBERED_HASHES], 2);
}

void evidence_prepare_view(Evidence* evidence, uint32_t tick)
{
    seal_recent(evidence, tick, true, &evidence->prepared);
}

void evidence_answer(Evidence* evidence, const Ring* ring, const Control* epoch)
{
    Recorder* recorder = &evidence->recorder;
    uint32_t first_bad_tick = (uint32_t)MIN(epoch->epoch.first_bad_tick, MAX_TICK);
    if (evidence->is_exact && first_bad_tick > 0 && epoch->epoch.kept_tick <= recorder->tick) {
        recorder_add_keyframe(recorder, ring, first_bad_tick);
        if (epoch->epoch.kept_tick > first_bad_tick)
            recorder_add_keyframe(recorder, ring, (uint32_t)epoch->epoch.kept_tick);
    }
    if (!epoch->epoch.wants_handover)
        return;
    evidence->handed_over = evidence->handover.count = 0;
    if (!evidence->is_exact)
        bytes_append(&evidence->handover, evidence->prepared.items, evidence->prepared.count);
    for (int attempt = 0;
         evidence->is_exact && (attempt == 0 || (attempt == 1 && evidence->handover.count > MAX_HANDOVER_BYTES));
         attempt++)
        seal_recent(evidence, first_bad_tick - (first_bad_tick > 0), attempt == 0, &evidence->handover);
    /* What is cut short still has its header, which names the build. */
    evidence->handover.count = MIN(evidence->handover.count, (uint32_t)MAX_HANDOVER_BYTES);
}

void evidence_continue_handover(Evidence* evidence, Connection* connection, uint64_t now_us)
{
    const Bytes* handover = &evidence->handover;
    while (evidence->handed_over < handover->count && connection_backlog(connection) < MAX_UNACKNOWLEDGED_PARTS
        && allowance_spend(&evidence->uploads, now_us, MAX_BLOB_BYTES, HANDOVER_BYTES_PER_SECOND, 2 * MAX_BLOB_BYTES)) {
        uint32_t size = MIN(handover->count - evidence->handed_over, (uint32_t)MAX_BLOB_BYTES);
        connection_send_control(connection,
            &(Control) { CONTROL_HANDOVER,
                .handover = { handover->count, blob_of(handover->items + evidence->handed_over, size) } });
        evidence->handed_over += size;
    }
}
