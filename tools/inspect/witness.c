#include "tools/inspect/witness.h"

#include "box2d/state/snapshot.h"
#include "tools/inspect/hash_log.h"

#include <stdio.h>

Witness* witness_add(Witnesses* witnesses, const char* path)
{
    Witness* witness = ARRAY_PUSH(*witnesses) = NEW(Witness);
    witness->path = path;
    return witness;
}

static void witness_destroy(Witness* witness)
{
    replay_free(&witness->replay);
    still_free(&witness->still);
    recording_free(&witness->recording);
    ARRAY_FREE(witness->about);
    ARRAY_FREE(witness->build);
    ARRAY_FREE(witness->sections);
    ARRAY_FREE(witness->file);
    memory_free(witness);
}

void witnesses_free(Witnesses* witnesses)
{
    FOR_EACH (witness, *witnesses)
        witness_destroy(*witness);
    ARRAY_FREE(*witnesses);
}

static bool read_recording(Witness* witness, const void* bytes, size_t size, rtk_error* error)
{
    if (!recording_read(&witness->recording, bytes, size, error))
        return false;
    const Description* description = recording_description(&witness->recording, 0, NULL);
    witness->is_view = description->is_view;
    FOR_EACH (fact, description->about)
        ARRAY_PUSH(witness->about) = *fact;
    FOR_EACH (fact, description->build)
        ARRAY_PUSH(witness->build) = *fact;
    FOR_EACH (name, description->sections)
        (void)snprintf(ARRAY_PUSH(witness->sections).text, sizeof(SectionName), "%.31s", *name);
    return true;
}

/* It is a client's word, and the server's side is worth reading whatever that says. */
static void add_enclosure(Witnesses* witnesses, const Witness* outer)
{
    Block enclosure = outer->recording.enclosure;
    rtk_error error = { .message = "the client has not handed it over" };
    if (enclosure.kind && read_recording(witness_add(witnesses, outer->path), enclosure.bytes, enclosure.size, &error))
        return;
    if (enclosure.kind)
        witness_destroy(witnesses->items[--witnesses->count]);
    (void)fprintf(stderr, "%s: %s, but the client's side cannot be read: %s\n", outer->path, outer->recording.note,
        error.message);
}

static bool add_recording(Witnesses* witnesses, const char* path, Text* file, rtk_error* error)
{
    Witness* witness = witness_add(witnesses, path);
    witness->file = *file;
    *file = (Text) { 0 };
    if (!read_recording(witness, witness->file.items, witness->file.count, error))
        return false;
    if (witness->recording.note[0])
        add_enclosure(witnesses, witness);
    else if (!witness->recording.has_end)
        (void)fprintf(stderr, "%s: it is cut short or still being written, and is read up to tick %u\n", path,
            witness_last_tick(witness));
    return true;
}

static void name_by(Witness* witness, int way, uint32_t number)
{
    const char *source = fact_of(&witness->about, "source"), *slash = strrchr(witness->path, '/');
    size_t length = strlen(witness->path);
    if (way == 0 && source[0])
        (void)snprintf(witness->name, sizeof witness->name, "%.80s", source);
    else if (way <= 1)
        (void)snprintf(witness->name, sizeof witness->name, "%.80s", slash ? slash + 1 : witness->path);
    else
        (void)snprintf(witness->name, sizeof witness->name, way == 2 ? "%.80s" : "%.80s #%u",
            witness->path + length - MIN(length, 80U), number);
    text_make_printable(witness->name);
}

/* By who wrote it, or else by its file, its path, or its place. */
static void name_all(const Witnesses* witnesses)
{
    bool has_twins = true;
    for (int way = 0; has_twins && way < 4; way++) {
        has_twins = false;
        for (uint32_t i = 0; i < witnesses->count; i++) {
            name_by(witnesses->items[i], way, i + 1);
            for (uint32_t earlier = 0; earlier < i; earlier++)
                has_twins |= strcmp(witnesses->items[i]->name, witnesses->items[earlier]->name) == 0;
        }
    }
}

bool witnesses_add_file(Witnesses* witnesses, const char* path, rtk_error* error)
{
    Text file = { 0 };
    bool is_read = file_read(strcmp(path, "-") == 0 ? "/dev/stdin" : path, MAX_FILE_BYTES, &file, error)
        && (file.count == 0 || looks_like_recording((const uint8_t*)file.items, file.count)
                ? add_recording(witnesses, path, &file, error)
                : hash_log_read(witnesses, path, &file, error))
        && (witnesses->count <= MAX_WITNESSES
            || FAIL(error, RTK_ERROR_LIMIT, "more than %d sources cannot be compared", MAX_WITNESSES));
    ARRAY_FREE(file);
    if (is_read)
        name_all(witnesses);
    return is_read || FAIL_AT(error, "%s", path);
}

/* ---- States ---- */

static const StoredKeyframe* keyframe_of(const Witness* witness, const StoredTick* tick)
{
    FOR_EACH (keyframe, witness->recording.keyframes)
        if (keyframe->tick == tick->row.tick && keyframe->hash == tick->row.hash)
            return keyframe;
    return NULL;
}

bool witness_stores(const Witness* witness, uint32_t tick)
{
    const StoredTick* stored = witness->is_log ? NULL : witness_tick(witness, tick);
    return stored && (witness->is_view || keyframe_of(witness, stored));
}

static bool patch_up_to(Witness* witness, const StoredTick* wanted, rtk_error* error)
{
    Still* still = &witness->still;
    const StoredKeyframe* keyframe = recording_keyframe_for(&witness->recording, wanted->epoch, wanted->row.tick);
    if (!keyframe)
        return FAIL(error, RTK_ERROR_STATE, "it has no keyframe before tick %u", wanted->row.tick);
    bool is_good = (still->description && witness->still_epoch == wanted->epoch && still->tick >= keyframe->tick
                       && still->tick <= wanted->row.tick)
        || still_from_keyframe(still, &witness->recording, keyframe, error);
    witness->still_epoch = wanted->epoch;
    const StoredTick* next = wanted;
    while (next > witness->recording.ticks.items && next[-1].row.tick > still->tick)
        next--;
    for (; is_good && still->tick < wanted->row.tick; next++)
        is_good = still_patch(still, next, error);
    if (!is_good)
        still_free(still);
    return is_good;
}

bool still_from_replay(Still* still, Replay* replay, rtk_error* error)
{
    const Ring* ring = &replay->match->world->ring;
    uint32_t tick = match_tick_number(replay->match);
    Bytes snapshot = { 0 };
    snapshot_append(&snapshot, ring, tick);
    bool is_good = still_from_snapshot(
        still, recording_description(replay->recording, replay->epoch, NULL), tick, &snapshot, error);
    ARRAY_FREE(snapshot);
    return is_good;
}

static bool start_replay(Witness* witness, const StoredTick* wanted, const Rules* rules, rtk_error* error)
{
    Replay* replay = &witness->replay;
    const Description* description = recording_description(&witness->recording, wanted->epoch, error);
    if (!description || !replay_is_possible(description, rules, error))
        return false;
    const StoredKeyframe* keyframe = wanted->row.flags & ROW_HAS_INPUTS
        ? recording_keyframe_for(&witness->recording, wanted->epoch, wanted->row.tick - 1)
        : NULL;
    if (!keyframe)
        return FAIL(error, RTK_ERROR_STATE, "it has no keyframe that leads to tick %u", wanted->row.tick);
    uint32_t at = replay->match && replay->last ? match_tick_number(replay->match) : 0;
    if (at > keyframe->tick && at <= wanted->row.tick && replay->epoch == wanted->epoch)
        return true;
    if (!replay->recording)
        replay_init(replay, &witness->recording, rules);
    witness->is_astray = false;
    return replay_load(replay, keyframe, error);
}

const Still* witness_replay(Witness* witness, uint32_t tick, const Rules* rules, rtk_error* error)
{
    Replay* replay = &witness->replay;
    const StoredTick* wanted = witness_tick(witness, tick);
    bool is_good = wanted && !witness->is_log && !witness->is_view
        ? start_replay(witness, wanted, rules, error)
        : FAIL(error, RTK_ERROR_STATE, "it has no inputs for tick %u", tick);
    while (is_good && match_tick_number(replay->match) < tick) {
        if (witness->is_astray)
            is_good =
                FAIL(error, RTK_ERROR_STATE, "tick %u already comes out differently on this build; see retick verify",
                    match_tick_number(replay->match));
        else
            is_good = replay_next(replay) ? replay_step(replay, error)
                                          : FAIL(error, RTK_ERROR_STATE, "it has a gap before tick %u", tick);
        witness->is_astray |= is_good && replay_frame(replay)->hash != replay->last->row.hash
            && !(replay->last->row.flags & ROW_IS_UNFINISHED);
    }
    return is_good && still_from_replay(&witness->still, replay, error) ? &witness->still : NULL;
}

const Still* witness_state(Witness* witness, uint32_t tick, const Rules* rules, rtk_error* error)
{
    const StoredTick* wanted = witness_tick(witness, tick);
    bool is_good = false;
    if (witness->is_log)
        error_set(error, RTK_ERROR_STATE, "a hash log holds no state");
    else if (!wanted)
        error_set(error, RTK_ERROR_ARGUMENT, "it has no tick %u: it runs from %u to %u%s", tick,
            witness_first_tick(witness), witness_last_tick(witness),
            tick > witness_first_tick(witness) && tick < witness_last_tick(witness) ? ", with gaps" : "");
    else if (witness->is_view)
        is_good = patch_up_to(witness, wanted, error);
    else if (keyframe_of(witness, wanted))
        is_good = still_from_keyframe(&witness->still, &witness->recording, keyframe_of(witness, wanted), error);
    else
        is_good = (witness_replay(witness, tick, rules, error)
                      && (witness->still.hash == wanted->row.hash || wanted->row.flags & ROW_IS_UNFINISHED
                          || FAIL(error, RTK_ERROR_STATE, "a replay on this build gives another state")))
            || FAIL_AT(error, "tick %u is no keyframe", tick);
    return is_good ? &witness->still : NULL;
}
