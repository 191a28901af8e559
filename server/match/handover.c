#include "server/match/handover.h"

#include "box2d/base/bytes.h"
#include "box2d/state/snapshot.h"
#include "proto/game/migration.h"
#include "proto/record/replay.h"
#include "server/match/roster.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void room_freeze(Room* room)
{
    room_settle(room);
    room->is_frozen = true;
}

void room_pack(const Room* room, Bytes* to)
{
    Recorder recorder = { room->minutes.recorder.preface, .is_view = false };
    Sealer sealer = { 0 };
    recorder_begin(&recorder, &room->match->world->ring, room->timeline.final_tick, 0);
    roster_write_all(&recorder.tape, room);
    seal_opening(to);
    seal_drafts(&sealer, &recorder.tape, to);
    sealer_free(&sealer);
    recorder_free(&recorder);
}

void room_write_last_words(const Room* room, void (*write)(const Bytes* drafts), Bytes* spare)
{
    const Recorder* recorder = &room->minutes.recorder;
    if (recorder->tape.count > 0 && load_u32(recorder->tape.items) != BLOCK_HEADER)
        write(&recorder->tapes_header);
    write(&recorder->tape);
    for (uint32_t tick = recorder->tick + 1; tick <= room->match->input_tick; tick++) {
        spare->count = 0;
        row_write_unfinished(spare, tick, room->match->rules, timeline_input_at(&room->timeline, tick));
        write(spare);
    }
}

/* ---- Reviving ---- */

static bool read_label(const Description* description, const char* name, MatchLabel* label, rtk_error* error)
{
    const char* id = fact_of(&description->about, "match_id");
    struct tm utc = { 0 };
    size_t size = 0;
    (void)snprintf(label->name, sizeof label->name, "%s", name);
    label->started_utc =
        strptime(fact_of(&description->about, "started"), "%Y-%m-%dT%H:%M:%SZ", &utc) ? (uint64_t)timegm(&utc) : 0;
    return (sodium_hex2bin(label->id, sizeof label->id, id, strlen(id), NULL, &size, NULL) == 0
               && size == sizeof label->id)
        || FAIL(error, RTK_ERROR_FORMAT, "the recording names no match");
}

/* A header that was torn from its keyframe or its seats leads nowhere, so the epoch before it is the last. */
static const StoredKeyframe* last_keyframe(Recording* recording)
{
    const StoredKeyframe* keyframe = NULL;
    for (; recording->epochs.count > 0; recording->epochs.count--) {
        keyframe = recording_keyframe_for(recording, recording->epochs.count - 1, UINT32_MAX);
        if (keyframe || recording->epochs.count == 1)
            break;
    }
    return keyframe;
}

/* A game that does not replay exactly has a bug, but its players would rather go on. */
static bool replay_to_the_end(Replay* replay, const RoomSetup* setup, Bytes* snapshot, rtk_error* error)
{
    const StoredKeyframe* keyframe = last_keyframe(replay->recording);
    if (!keyframe)
        return FAIL(error, RTK_ERROR_FORMAT, "the recording has no keyframe");
    bool is_good = replay_load(replay, keyframe, error);
    while (is_good && replay_next(replay))
        is_good = replay_step(replay, error);
    if (is_good && replay->last && replay->last->row.hash != replay_frame(replay)->hash)
        server_log(&setup->config,
            "match \"%s\": it did not replay exactly, and goes on from what came out; try retick synctest",
            setup->name);
    if (is_good)
        snapshot_append(snapshot, &replay->match->world->ring, match_tick_number(replay->match));
    return is_good;
}

static rtk_match* load_match(const ServerConfig* config, const Bytes* snapshot, rtk_error* error)
{
    rtk_match* match = levels_build(&(Levels) { 0 }, "", config->schema->rules, config->tick_rate, error);
    if (match
        && (world_load(match->world, snapshot->items, snapshot->count)
            || FAIL(error, RTK_ERROR_FORMAT, "%s", match->world->error.message))
        && (match->world->settings->tick_rate == config->tick_rate
            || FAIL(error, RTK_ERROR_FORMAT, "the recording has another tick rate")))
        return match;
    match_destroy(match);
    return NULL;
}

Room* room_revive(Recording* recording, const char* file, const RoomSetup* setup, rtk_error* error)
{
    STANDARD_FLOAT_MODE;
    RoomSetup revived = *setup;
    const Description* description = recording_description(recording, 0, NULL);
    unsigned long tick_rate = strtoul(fact_of(&description->settings, "tick_rate"), NULL, 10);
    revived.config.tick_rate = (uint32_t)CLAMP(tick_rate, RTK_MIN_TICK_RATE, RTK_MAX_TICK_RATE);
    MatchLabel label = { .tick_rate = 0 };
    Replay replay;
    Bytes snapshot = { 0 };
    replay_init(&replay, recording, setup->config.schema->rules);
    bool is_replayed =
        read_label(description, setup->name, &label, error) && replay_to_the_end(&replay, setup, &snapshot, error);
    replay_free(&replay);
    rtk_match* match = is_replayed ? load_match(&revived.config, &snapshot, error) : NULL;
    ARRAY_FREE(snapshot);
    if (!match)
        return NULL;
    Room* room = room_around(match, &revived, label);
    roster_restore(room, recording, setup->now_us);
    /* If it ended as its daemon died, it ends again, and this time its result is heard. */
    minutes_open(room, file, recording->whole_size - (recording->has_end ? END_BLOCK_BYTES : 0),
        file ? &recording->ticks.items[recording->ticks.count - 1].row.tick : NULL);
    return room;
}

/* ---- Reloading ---- */

static void judge_client(Seat* seat, const Rules* old, uint64_t game_hash)
{
    const Rules* rules = seat->room->match->rules;
    const char* lack = rules->game->version != old->game->version ? "is another version"
        : rules->tables_hash != old->tables_hash                  ? "has other field tables"
        : seat->outlet.is_exact && seat->game_hash != game_hash   ? "is other code than this exact client runs"
                                                                  : NULL;
    if (lack)
        error_set(&seat->verdict, RTK_ERROR_VERSION,
            "the server has reloaded \"%s\", which now %s; connect again with the new build", rules->game->name, lack);
}

bool room_reload(Room* room, const Schema* schema, uint64_t game_hash, uint64_t now_us, rtk_error* error)
{
    room_settle(room);
    rtk_match *last = room->match,
              *match = levels_build(&(Levels) { 0 }, "", schema->rules, room->config->tick_rate, error);
    if (!match || !match_migrate(match, last, error)) {
        match_destroy(match);
        return false;
    }
    const Rules* old = last->rules;
    room->own_config.schema = schema;
    room->own_config.game_hash = game_hash;
    room_replace_match(room, match);
    FOR_EACH (seat, room->seats) {
        if ((*seat)->caller && (*seat)->verdict.code == RTK_OK)
            judge_client(*seat, old, game_hash);
        if ((*seat)->verdict.code == RTK_ERROR_VERSION)
            seat_send_away(*seat, now_us);
        else if ((*seat)->caller)
            seat_begin_epoch(*seat, &(Divergence) { 0 });
    }
    return true;
}
