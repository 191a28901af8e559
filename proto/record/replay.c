#include "proto/record/replay.h"

#include "box2d/state/snapshot.h"

#include <stdlib.h>

static bool has_number(const Facts* facts, const char* name, int base, uint64_t number)
{
    return strtoull(fact_of(facts, name), NULL, base) == number;
}

bool replay_is_possible(const Description* description, const Rules* rules, rtk_error* error)
{
    const Facts* build = &description->build;
    const char* lack = !has_number(build, "simulation", 10, SIMULATION_VERSION)
        ? "this retick has another simulation version"
        : !rules                                                       ? "pass its module with --game"
        : strcmp(fact_of(build, "game"), rules->game->name) != 0       ? "the one given is another game"
        : !has_number(build, "game_version", 10, rules->game->version) ? "the one given is another version"
        : !has_number(build, "field_tables", 16, rules->tables_hash) || description->input.size != rules->input.size
            || description->max_players != rules->max_players
        ? "the one given has other field tables"
        : NULL;
    const char* game_build =
        fact_of(build, "game_build")[0] ? fact_of(build, "game_build") : fact_of(build, "game_hash");
    return !lack
        || FAIL(error, RTK_ERROR_VERSION,
            "replaying it takes retick %.12s (%.20s) and version %.10s of \"%.30s\"%s%.24s%s: %s",
            fact_of(build, "retick"), fact_of(build, "revision"), fact_of(build, "game_version"),
            fact_of(build, "game"), game_build[0] ? " (" : "", game_build, game_build[0] ? ")" : "", lack);
}

void replay_init(Replay* replay, Recording* recording, const Rules* rules)
{
    *replay = (Replay) { .recording = recording, .rules = rules };
    row_inputs_init(&replay->input);
    row_inputs_init(&replay->sanitized);
}

void replay_free(Replay* replay)
{
    match_destroy(replay->match);
    tick_input_free(&replay->input);
    tick_input_free(&replay->sanitized);
    *replay = (Replay) { 0 };
}

bool replay_load(Replay* replay, const StoredKeyframe* keyframe, rtk_error* error)
{
    const Description* description = recording_description(replay->recording, keyframe->epoch, error);
    if (!description || !replay_is_possible(description, replay->rules, error))
        return false;
    rtk_world_desc desc = rules_world_desc(replay->rules, rtk_world_defaults(), rtk_world_defaults().tick_rate, 1);
    replay->match = replay->match ? replay->match : match_create(replay->rules, &desc, error);
    replay->epoch = keyframe->epoch;
    replay->last = NULL;
    Bytes snapshot = { 0 };
    bool is_loaded = replay->match && block_unpack(keyframe->block, &snapshot, error)
        && (world_load(replay->match->world, snapshot.items, snapshot.count)
            || FAIL(error, RTK_ERROR_FORMAT, "%s", replay->match->world->error.message))
        && ((match_tick_number(replay->match) == keyframe->tick && replay_frame(replay)->hash == keyframe->hash)
            || FAIL(error, RTK_ERROR_FORMAT, "it holds another tick than it says"));
    ARRAY_FREE(snapshot);
    return is_loaded || FAIL_AT(error, "the keyframe of tick %u", keyframe->tick);
}

const StoredTick* replay_next(const Replay* replay)
{
    uint32_t tick = match_tick_number(replay->match);
    const StoredTick* next = tick < MAX_TICK ? recording_find_tick(replay->recording, tick + 1) : NULL;
    return next && next->epoch == replay->epoch && next->row.flags & ROW_HAS_INPUTS ? next : NULL;
}

/* A game may count on its field tables' ranges, whatever a file says. */
static void sanitize(Replay* replay)
{
    const Rules* rules = replay->rules;
    tick_input_copy(&replay->sanitized, &replay->input, rules);
    FOR_EACH (notice, replay->sanitized.notices) {
        input_sanitize(notice_layout(rules, notice->kind), notice->data);
        if (notice->kind == NOTICE_JOIN)
            input_sanitize(&rules->game->input, input_of(&replay->sanitized, rules, notice->player));
    }
    FOR_EACH_LIVE (player, &replay->match->world->tables[PLAYERS])
        input_sanitize(&rules->game->input, input_of(&replay->sanitized, rules, player));
}

bool replay_step(Replay* replay, rtk_error* error)
{
    STANDARD_FLOAT_MODE;
    const StoredTick* next = replay_next(replay);
    bool follows = replay->last
        && row_apply(&next->row, recording_description(replay->recording, next->epoch, NULL), &replay->input);
    if (!follows && !recording_read_inputs(replay->recording, next, &replay->input, error))
        return false;
    replay->last = next;
    sanitize(replay);
    match_tick(replay->match, &replay->sanitized);
    return true;
}

const Frame* replay_frame(const Replay* replay)
{
    return ring_frame(&replay->match->world->ring, match_tick_number(replay->match));
}

static bool matches_its_tick(const Recording* recording, const StoredKeyframe* keyframe, rtk_error* error)
{
    const StoredTick* tick = recording_find_tick(recording, keyframe->tick);
    return !tick || tick->epoch != keyframe->epoch || tick->row.hash == keyframe->hash
        || FAIL(error, RTK_ERROR_FORMAT, "the keyframe of tick %u has another hash than that tick", keyframe->tick);
}

static uint64_t build_of(Recording* recording, uint32_t epoch, uint64_t if_unreadable)
{
    const Description* description = recording_description(recording, epoch, NULL);
    return description ? strtoull(fact_of(&description->build, "game_hash"), NULL, 16) : if_unreadable;
}

static uint64_t choose_build(const Replay* replay, uint64_t game_hash)
{
    uint64_t chosen = build_of(replay->recording, 0, 0);
    for (uint32_t epoch = 0; epoch < replay->recording->epochs.count && chosen != game_hash; epoch++) {
        const Description* description = recording_description(replay->recording, epoch, NULL);
        if (description && replay_is_possible(description, replay->rules, NULL))
            chosen = build_of(replay->recording, epoch, 0);
    }
    return chosen;
}

static void count_skipped(Recording* recording, uint64_t build, Verdict* verdict)
{
    uint32_t epoch = UINT32_MAX;
    bool is_skipped = false;
    FOR_EACH (tick, recording->ticks) {
        is_skipped = tick->epoch == epoch ? is_skipped : build_of(recording, epoch = tick->epoch, build) != build;
        verdict->skipped_ticks += is_skipped && tick->row.flags & ROW_HAS_INPUTS;
        verdict->skipped_epoch = is_skipped ? epoch : verdict->skipped_epoch;
    }
}

bool replay_verify(Replay* replay, uint64_t game_hash, Verdict* verdict,
    void (*progress)(uint64_t done, uint64_t total), rtk_error* error)
{
    Recording* recording = replay->recording;
    const StoredTick* reached = NULL;
    uint64_t build = choose_build(replay, game_hash);
    *verdict = (Verdict) { 0 };
    count_skipped(recording, build, verdict);
    FOR_EACH (keyframe, recording->keyframes) {
        if (build_of(recording, keyframe->epoch, build) != build)
            continue;
        if (!replay_load(replay, keyframe, error))
            return false;
        for (const StoredTick* next = NULL; (next = replay_next(replay)) != NULL && (!reached || next > reached);
             reached = next) {
            if (!replay_step(replay, error))
                return false;
            if (replay_frame(replay)->hash != next->row.hash && !(next->row.flags & ROW_IS_UNFINISHED))
                return verdict->first_bad = next, true;
            verdict->ticks++;
            if (progress)
                progress((uint64_t)(next - recording->ticks.items), recording->ticks.count);
        }
        if (!matches_its_tick(recording, keyframe, error))
            return false;
    }
    return recording->keyframes.count > 0
        || FAIL(error, RTK_ERROR_STATE, "the recording has no keyframe to replay from");
}
