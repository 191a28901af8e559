#include "server/match/timeline.h"

#include "proto/game/input.h"

/* Enough for a bad link, and too little for a client that is late on purpose to multiply the match's cost. */
enum { PLAYER_ROLLBACKS_PER_SECOND = 5, PLAYER_ROLLBACK_BURST = 20 };

uint32_t late_window_in_ticks(uint32_t late_window_ms, uint32_t tick_rate)
{
    return (late_window_ms * tick_rate + 999) / 1000;
}

static const Rules* rules_of(const Timeline* timeline)
{
    return timeline->match->rules;
}

static uint32_t tick_rate_of(const Timeline* timeline)
{
    return timeline->match->world->settings->tick_rate;
}

static uint8_t* input_at(const Timeline* timeline, uint32_t tick, rtk_player player)
{
    const Rules* rules = rules_of(timeline);
    return timeline->inputs + ((size_t)(tick % timeline->capacity) * rules->max_players + player) * input_stride(rules);
}

void timeline_init(
    Timeline* timeline, rtk_match* match, uint32_t late_window_ms, ReplayBudget* budget, TimelineCounts* counts)
{
    *timeline = (Timeline) { .match = match, .budget = budget, .counts = counts, .capacity = 1 };
    timeline->late_window_ticks = late_window_in_ticks(late_window_ms, tick_rate_of(timeline));
    while (timeline->capacity <= timeline->late_window_ticks + MAX_INPUT_LEAD_SECONDS * tick_rate_of(timeline))
        timeline->capacity *= 2;
    timeline->ticks = memory_zeroed(timeline->capacity * sizeof *timeline->ticks);
    timeline->inputs =
        memory_zeroed((size_t)timeline->capacity * match->rules->max_players * input_stride(match->rules));
}

void timeline_free(Timeline* timeline)
{
    memory_free(timeline->ticks);
    memory_free(timeline->inputs);
}

void timeline_join(Timeline* timeline, rtk_player player)
{
    timeline->present |= (uint64_t)1 << player;
    timeline->joining |= (uint64_t)1 << player;
    timeline->voices[player] = (Voice) { .heard_until = timeline_tick(timeline) + 1 };
}

void timeline_leave(Timeline* timeline, rtk_player player)
{
    timeline->present &= ~((uint64_t)1 << player);
    timeline->joining &= ~((uint64_t)1 << player);
    timeline->leaving |= (uint64_t)1 << player;
}

static void guess(Timeline* timeline, rtk_player player, uint32_t tick)
{
    const Voice* voice = &timeline->voices[player];
    const rtk_layout* layout = &rules_of(timeline)->game->input;
    uint8_t* input = input_at(timeline, tick, player);
    memcpy(input, &voice->last, layout->size);
    input_guess(layout, input, tick + 1 - voice->heard_until, tick_rate_of(timeline));
    /* Zero may lie outside a field's range. */
    input_sanitize(layout, input);
}

/* A rollback that is due anyway costs nothing more. */
static bool may_replay_from(Timeline* timeline, uint64_t now_us, Voice* voice, uint32_t tick)
{
    uint32_t due_from = timeline->replay_from ? timeline->replay_from : timeline_tick(timeline) + 1;
    if (tick >= due_from)
        return true;
    ReplayBudget* budget = timeline->budget;
    if (!allowance_spend(&voice->rollbacks, now_us, 1, PLAYER_ROLLBACKS_PER_SECOND, PLAYER_ROLLBACK_BURST)
        || !allowance_spend(
            &budget->allowance, now_us, due_from - tick, budget->ticks_per_second, budget->ticks_per_second))
        return false;
    timeline->replay_from = tick;
    return true;
}

/* Returns whether the input is that tick's now. */
static bool take_late(Timeline* timeline, uint64_t now_us, rtk_player player, uint32_t tick, const Input* input)
{
    if (tick + timeline->late_window_ticks <= timeline_tick(timeline))
        return false;
    bool was_guessed = memcmp(input_at(timeline, tick, player), input, rules_of(timeline)->game->input.size) == 0;
    return was_guessed || may_replay_from(timeline, now_us, &timeline->voices[player], tick);
}

static void skip_to(Timeline* timeline, rtk_player player, uint32_t tick)
{
    Voice* voice = &timeline->voices[player];
    for (uint32_t skipped = MAX(voice->heard_until, timeline_tick(timeline) + 1); skipped < tick; skipped++)
        guess(timeline, player, skipped);
    timeline->counts->lost_inputs += voice->has_started ? tick - voice->heard_until : 0;
    timeline->counts->inputs += voice->has_started ? tick - voice->heard_until : 0;
    voice->heard_until = tick;
}

bool timeline_hear(
    Timeline* timeline, uint64_t now_us, rtk_player player, uint32_t first_tick, const Input* inputs, uint32_t count)
{
    Voice* voice = &timeline->voices[player];
    uint32_t now = timeline_tick(timeline);
    uint64_t end = (uint64_t)first_tick + count;
    if (count > 0 && end > now + MAX_INPUT_LEAD_SECONDS * tick_rate_of(timeline))
        return false;
    if (count == 0 || end <= voice->heard_until || !(timeline->present >> player & 1))
        return true;

    skip_to(timeline, player, MAX(first_tick, voice->heard_until));
    for (; voice->heard_until < end; voice->heard_until++) {
        uint32_t tick = voice->heard_until;
        voice->last = inputs[tick - first_tick];
        bool is_taken = tick > now || take_late(timeline, now_us, player, tick, &voice->last);
        if (is_taken)
            memcpy(input_at(timeline, tick, player), &voice->last, rules_of(timeline)->game->input.size);
        timeline->counts->inputs++;
        timeline->counts->late_inputs += is_taken && tick <= now;
        timeline->counts->lost_inputs += !is_taken;
    }
    voice->has_started = true;
    return true;
}

static void run(Timeline* timeline, uint32_t tick)
{
    /* A replay guesses afresh, from whatever has been heard since. */
    FOR_EACH_BIT (player, timeline->present)
        if (tick >= timeline->voices[player].heard_until)
            guess(timeline, (rtk_player)player, tick);
    match_tick(timeline->match, &timeline->ticks[tick % timeline->capacity]);
}

void timeline_advance(Timeline* timeline)
{
    uint32_t next = timeline_tick(timeline) + 1;
    if (timeline->replay_from) {
        world_restore(timeline->match->world, timeline->replay_from - 1);
        for (uint32_t tick = timeline->replay_from; tick < next; tick++)
            run(timeline, tick);
        timeline->counts->rollbacks++;
        timeline->counts->replayed_ticks += next - timeline->replay_from;
        timeline->replay_from = 0;
    }
    timeline->ticks[next % timeline->capacity] =
        (TickInput) { timeline->leaving, timeline->joining, input_at(timeline, next, 0) };
    timeline->leaving = timeline->joining = 0;
    run(timeline, next);
}

uint32_t timeline_final_tick(const Timeline* timeline)
{
    uint32_t now = timeline_tick(timeline), all_heard = now;
    FOR_EACH_BIT (player, timeline->present)
        all_heard = MIN(all_heard, timeline->voices[player].heard_until - 1);
    uint32_t final = MAX(all_heard, now - MIN(now, timeline->late_window_ticks));
    return timeline->replay_from ? MIN(final, timeline->replay_from - 1) : final;
}
