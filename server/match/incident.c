#include "server/match/incident.h"

#include "proto/record/view_recorder.h"
#include "server/archive/retention.h"
#include "server/match/room.h"

#include <stdio.h>

/* The first is what matters, and a client can claim a mismatch whenever it likes. */
enum { MAX_INCIDENTS_PER_MATCH = 16, INCIDENT_BURST = 4, SECONDS_PER_INCIDENT = 60 };

/* The client lists its hashes from the last tick that is known to have been good. */
static uint32_t find_first_bad_tick(const Recorder* recorder, const Control* resync)
{
    const Blob* hashes = &resync->resync.hashes;
    uint32_t tick = (uint32_t)CLAMP(resync->resync.tick, 1, recorder->tick);
    for (size_t at = 0; at + 2 <= hashes->size && tick < recorder->tick; at += 2, tick++)
        if (recorder_remembers_hash(recorder, tick)
            && memcmp(&recorder->hashes[tick % REMEMBERED_HASHES], hashes->bytes + at, 2) != 0)
            break;
    return tick;
}

static void copy_last_seconds(Room* room, Divergence divergence, Bytes* drafts)
{
    Recorder* recorder = &room->minutes.recorder;
    recorder_add_keyframe(recorder, &room->match->world->ring, divergence.first_bad_tick - 1);
    recorder_add_keyframe(recorder, &room->match->world->ring, divergence.kept_tick);
    recorder_copy_recent(recorder, 0, true, drafts);
}

static void put_as_of(ViewRecorder* view, const Publisher* publisher, Unit unit, uint32_t tick)
{
    const Version* version = tick ? track_at(tracks_find(&publisher->tracks, unit.stream, unit.id), tick) : NULL;
    view_recorder_put(view, unit, version ? version->words : ZERO_WORDS);
}

/* What the client has acknowledged, and on top of that the message that it could not decode. */
static void copy_sent_view(const Seat* seat, const Control* resync, uint32_t tick, Bytes* drafts)
{
    const Holdings* holdings = &seat->sender.holdings;
    const Publisher* publisher = holdings->publisher;
    ViewRecorder* view = view_recorder_create(publisher->tracks.schema, &seat->room->minutes.recorder.preface);
    for (uint32_t stream = 0; stream < view->schema->streams.count; stream++)
        FOR_EACH_ID (id, &holdings->streams[stream].shown)
            put_as_of(view, publisher, (Unit) { stream, id },
                holding_of(holdings, (Unit) { stream, id })->acknowledged.latest);
    FOR_EACH (manifest, seat->sender.manifests)
        if (manifest->sequence == resync->resync.sequence)
            FOR_EACH (key, manifest->units)
                if (id_set_has(&holdings->streams[*key / MAX_IDS].shown, *key % MAX_IDS))
                    put_as_of(view, publisher, (Unit) { *key / MAX_IDS, *key % MAX_IDS }, manifest->tick);
    view_recorder_end_tick(view, tick, true);
    bytes_append(drafts, view->recorder.fresh.items, view->recorder.fresh.count);
    view_recorder_destroy(view);
}

static void write_servers_side(Seat* seat, const Control* resync, Divergence divergence, const char* note)
{
    Room* room = seat->room;
    char ending[48], name[sizeof(FileName) + 16];
    (void)snprintf(ending, sizeof ending, "-incident-%u-tick-%u", ++room->incident_count, divergence.first_bad_tick);
    (void)snprintf(name, sizeof name, INCIDENTS_FOLDER "/%s", file_name_for(&room->label, ending).text);
    Bytes drafts = { 0 };
    if (seat->outlet.is_exact)
        copy_last_seconds(room, divergence, &drafts);
    else
        copy_sent_view(seat, resync, divergence.first_bad_tick, &drafts);
    draft_add(&drafts, (Block) { BLOCK_NOTE, (uint32_t)strlen(note), (const uint8_t*)note });
    seat->incident.file = archive_create(room->config->archive, name, 0);
    archive_append(seat->incident.file, &drafts);
    ARRAY_FREE(drafts);
}

Divergence incident_begin(Seat* seat, uint64_t now_us, const Control* resync)
{
    Room* room = seat->room;
    uint32_t tick = seat->outlet.is_exact ? find_first_bad_tick(&room->minutes.recorder, resync)
                                          : (uint32_t)MIN(resync->resync.tick, timeline_tick(&room->timeline));
    Divergence divergence = { tick, MAX(tick, ring_oldest_tick(&room->match->world->ring)), false };
    char note[96];
    (void)snprintf(note, sizeof note, "%s (%s) diverged at tick %u", seat_name(seat).text,
        seat->outlet.is_exact ? "exact" : "thin", tick);
    if (room->config->archive && !seat->incident.file && room->incident_count < MAX_INCIDENTS_PER_MATCH
        && allowance_spend(&room->incidents, now_us, 1, 1.0 / SECONDS_PER_INCIDENT, INCIDENT_BURST)) {
        write_servers_side(seat, resync, divergence, note);
        divergence.wants_handover = true;
        server_log(room->config, "match \"%s\": %s, and is being repaired; see: retick diff %s", room->name, note,
            archive_path(seat->incident.file));
    } else {
        server_log(room->config, "match \"%s\": %s, and is being repaired; no incident is kept", room->name, note);
    }
    return divergence;
}

Drop incident_take_handover(Incident* incident, const Control* part)
{
    uint64_t total = part->handover.total_size;
    if (!incident->file)
        return DROP_BAD_MESSAGE;
    bool fits = total <= MAX_HANDOVER_BYTES && incident->handover.count + part->handover.bytes.size <= total;
    if (fits)
        bytes_append(&incident->handover, part->handover.bytes.bytes, (size_t)part->handover.bytes.size);
    if (!fits || incident->handover.count == total)
        incident_finish(incident);
    return fits ? NOT_DROPPED : DROP_BAD_MESSAGE;
}

/* The server never reads what the client gave it. The tools do, as they would any stranger's file. */
void incident_finish(Incident* incident)
{
    if (!incident->file)
        return;
    Bytes drafts = { 0 };
    if (incident->handover.count > 0)
        draft_add(&drafts, (Block) { BLOCK_ENCLOSURE, incident->handover.count, incident->handover.items });
    archive_append(incident->file, &drafts);
    archive_finish(incident->file);
    ARRAY_FREE(drafts);
    ARRAY_FREE(incident->handover);
    incident->file = NULL;
}
