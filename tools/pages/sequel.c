#include "tools/pages/sequel.h"

void sequel_free(Sequel* sequel)
{
    replay_free(&sequel->replay);
    still_free(&sequel->still);
}

/* From the witness's last keyframe at or before `from_tick`. */
static bool reach(Replay* replay, Witness* witness, uint32_t from_tick, const Still* wanted, rtk_error* error)
{
    const StoredTick* tick = witness->is_log || witness->is_view ? NULL : witness_tick(witness, wanted->tick);
    const StoredKeyframe* keyframe = tick ? recording_keyframe_for(&witness->recording, tick->epoch, from_tick) : NULL;
    replay->recording = &witness->recording;
    bool is_good = keyframe && replay_load(replay, keyframe, error);
    while (is_good && match_tick_number(replay->match) < wanted->tick)
        is_good = replay_next(replay) && replay_step(replay, error);
    return is_good && replay_frame(replay)->hash == wanted->hash;
}

bool sequel_begin(Sequel* sequel, const Witnesses* witnesses, Witness* side, const Witness* authority,
    const Still* start, const Rules* rules, rtk_error* error)
{
    const StoredTick* own = witness_tick(side, start->tick);
    *sequel = (Sequel) { witnesses, side, authority, .epoch = own ? own->epoch : NO_ID };
    replay_init(&sequel->replay, NULL, rules);
    error_set(error, RTK_ERROR_STATE, "no replay on this build gives its state");
    /* Running the tick itself comes first. That leaves its inputs to hold, and may give a state that nobody stored. */
    for (uint32_t from_tick = start->tick - MIN(start->tick, 1U); from_tick <= MIN(start->tick, MAX_TICK); from_tick++)
        FOR_EACH (witness, *witnesses) {
            const StoredTick* its = witness_tick(*witness, start->tick);
            bool is_promising = *witness == side || *witness == authority || (its && its->row.hash == start->hash);
            if (!is_promising && !authority->is_log)
                continue;
            bool is_reached = reach(&sequel->replay, *witness, from_tick, start, error);
            sequel->has_inputs |= sequel->replay.last != NULL;
            if (is_reached)
                return true;
        }
    replay_free(&sequel->replay);
    return false;
}

static bool step_with_inputs_of(Sequel* sequel, Witness* witness, uint32_t tick)
{
    Replay* replay = &sequel->replay;
    const StoredTick* next = witness->is_log || witness->is_view ? NULL : witness_tick(witness, tick);
    const Description* description = next ? recording_description(&witness->recording, next->epoch, NULL) : NULL;
    if (!description || !(next->row.flags & ROW_HAS_INPUTS) || !replay_is_possible(description, replay->rules, NULL))
        return false;
    if (replay->recording != &witness->recording || replay->epoch != next->epoch || replay->last != next - 1)
        replay->last = NULL;
    replay->recording = &witness->recording;
    replay->epoch = next->epoch;
    return replay_next(replay) && replay_step(replay, NULL);
}

static bool step_with_recorded_inputs(Sequel* sequel, uint32_t tick)
{
    if (step_with_inputs_of(sequel, sequel->side, tick))
        return true;
    for (int pass = 0; pass < 2; pass++)
        FOR_EACH (witness, *sequel->witnesses)
            if ((*witness == sequel->authority) == (pass == 0) && step_with_inputs_of(sequel, *witness, tick))
                return true;
    return false;
}

/* An incident ends a moment after its first bad tick, which is too soon to see anything spread. */
static void step_with_held_inputs(Replay* replay)
{
    STANDARD_FLOAT_MODE;
    replay->sanitized.notices.count = 0;
    match_tick(replay->match, &replay->sanitized);
}

/* What the side really had is better than what this build makes of it. */
static bool follow_keyframe(Sequel* sequel, uint32_t tick)
{
    const StoredTick* own = witness_tick(sequel->side, tick);
    if (!own || own->epoch != sequel->epoch || own->row.hash == replay_frame(&sequel->replay)->hash
        || !witness_stores(sequel->side, tick))
        return true;
    const StoredKeyframe* keyframe = recording_keyframe_for(&sequel->side->recording, own->epoch, tick);
    if (!keyframe || keyframe->tick != tick)
        return true;
    sequel->replay.recording = &sequel->side->recording;
    return replay_load(&sequel->replay, keyframe, NULL);
}

static bool step(Sequel* sequel)
{
    uint32_t tick = match_tick_number(sequel->replay.match) + 1;
    const StoredTick *before = witness_tick(sequel->authority, tick - 1), *next = witness_tick(sequel->authority, tick);
    if (tick > MAX_TICK || (before && next && before->epoch != next->epoch))
        return false;
    sequel->is_holding_inputs = sequel->is_holding_inputs || !step_with_recorded_inputs(sequel, tick);
    sequel->has_inputs |= !sequel->is_holding_inputs;
    if (sequel->is_holding_inputs && sequel->has_inputs)
        step_with_held_inputs(&sequel->replay);
    return sequel->has_inputs && follow_keyframe(sequel, tick);
}

const Still* sequel_state(Sequel* sequel, uint32_t tick)
{
    while (sequel->replay.match && match_tick_number(sequel->replay.match) < tick)
        if (!step(sequel))
            replay_free(&sequel->replay);
    return sequel->replay.match && still_from_replay(&sequel->still, &sequel->replay, NULL) ? &sequel->still : NULL;
}
