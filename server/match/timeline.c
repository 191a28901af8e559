#include "server/match/timeline.h"

/* Enough for a bad link, and too little for a client that is late on purpose to multiply the match's cost. */
enum { PLAYER_ROLLBACKS_PER_SECOND = 5, PLAYER_ROLLBACK_BURST = 20 };

/* A player who has been silent for longer no longer keeps ticks from becoming final, which everyone would feel. */
enum { AWAITED_MS = 250 };

static const Rules* rules_of(const Timeline* timeline)
{
    return timeline->match->rules;
}

static uint32_t tick_rate_of(const Timeline* timeline)
{
    return timeline->match->world->settings->tick_rate;
}

static uint32_t last_tick_in_reach(const Timeline* timeline)
{
    return timeline_tick(timeline) + MAX_INPUT_LEAD_SECONDS * tick_rate_of(timeline);
}

static TickInput* tick_at(const Timeline* timeline, uint32_t tick)
{
    return &timeline->ticks.items[tick % timeline->ticks.count];
}

static uint8_t* input_at(const Timeline* timeline, uint32_t tick, rtk_player player)
{
    return input_of(tick_at(timeline, tick), rules_of(timeline), player);
}

void timeline_init(Timeline* timeline, const Schema* schema, rtk_match* match, uint32_t late_window_ms,
    ReplayBudget* budget, TimelineCounts* counts)
{
    *timeline = (Timeline) {
        .schema = schema, .match = match, .budget = budget, .counts = counts, .final_tick = match_tick_number(match)
    };
    timeline->late_window_ticks = ticks_in_ms(late_window_ms, tick_rate_of(timeline));
    ARRAY_RESIZE(timeline->ticks, timeline->late_window_ticks + MAX_INPUT_LEAD_SECONDS * tick_rate_of(timeline) + 2);
    FOR_EACH (tick, timeline->ticks)
        tick_input_init(tick, match->rules);
}

void timeline_free(Timeline* timeline)
{
    FOR_EACH (tick, timeline->ticks)
        tick_input_free(tick);
    ARRAY_FREE(timeline->ticks);
}

/* Whoever takes the slot next must not seem to have given them. */
static void drop_commands(const Timeline* timeline, rtk_player player)
{
    for (uint32_t tick = timeline_tick(timeline) + 2; tick <= timeline->voices[player].command_tick; tick++) {
        TickInput* input = tick_at(timeline, tick);
        uint32_t kept = 0;
        FOR_EACH (notice, input->notices)
            if (notice->player != player)
                input->notices.items[kept++] = *notice;
        input->notices.count = kept;
    }
}

void timeline_notify(Timeline* timeline, NoticeKind kind, rtk_player player)
{
    uint32_t next = timeline_tick(timeline) + 1;
    ARRAY_PUSH(tick_at(timeline, next)->notices) = (Notice) { .kind = kind, .player = player };
    if (kind == NOTICE_JOIN) {
        timeline->speakers |= (uint64_t)1 << player;
        timeline->voices[player] = (Voice) { .heard_until = next, .last = timeline->schema->neutral_input };
    } else if (kind == NOTICE_LEAVE) {
        timeline->speakers &= ~((uint64_t)1 << player);
        drop_commands(timeline, player);
    }
    timeline->voices[player].has_started = false;
}

void timeline_post(Timeline* timeline, const Notice* notice)
{
    ARRAY_PUSH(tick_at(timeline, timeline_tick(timeline) + 1)->notices) = *notice;
}

void timeline_adopt(Timeline* timeline, rtk_player player)
{
    timeline->speakers |= (uint64_t)1 << player;
    timeline->voices[player] =
        (Voice) { .heard_until = timeline_tick(timeline) + 1, .last = timeline->schema->neutral_input };
    timeline_notify(timeline, NOTICE_AWAY, player);
}

const TickInput* timeline_input_at(const Timeline* timeline, uint32_t tick)
{
    return tick_at(timeline, tick);
}

static bool is_crowded(const TickInput* tick)
{
    return tick->notices.count >= MAX_NOTICES_PER_TICK / 2;
}

bool timeline_is_crowded(const Timeline* timeline)
{
    return is_crowded(tick_at(timeline, timeline_tick(timeline) + 1));
}

bool timeline_has_backend_notice(const Timeline* timeline)
{
    FOR_EACH (notice, tick_at(timeline, timeline_tick(timeline) + 1)->notices)
        if (notice->kind == NOTICE_TICKET || notice->kind == NOTICE_BACKEND_COMMAND)
            return true;
    return false;
}

bool timeline_command(Timeline* timeline, rtk_player player, uint32_t tick, const void* command)
{
    Voice* voice = &timeline->voices[player];
    uint32_t earliest = MAX(timeline_tick(timeline) + 1, voice->command_tick);
    for (tick = CLAMP(tick, earliest, last_tick_in_reach(timeline)); is_crowded(tick_at(timeline, tick)); tick++)
        if (tick == last_tick_in_reach(timeline))
            return false;
    Notice notice = { .kind = NOTICE_COMMAND, .player = player };
    memcpy(notice.data, command, rules_of(timeline)->game->command.size);
    ARRAY_PUSH(tick_at(timeline, tick)->notices) = notice;
    voice->command_tick = tick;
    return true;
}

static void guess(Timeline* timeline, rtk_player player, uint32_t tick)
{
    const Voice* voice = &timeline->voices[player];
    const rtk_layout* layout = &rules_of(timeline)->input;
    uint8_t* input = memcpy(input_at(timeline, tick, player), &voice->last, layout->size);
    input_guess(layout, input, tick + 1 - voice->heard_until, tick_rate_of(timeline));
    input_settle(timeline->schema, input);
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
    if (tick <= timeline->final_tick)
        return false;
    bool was_guessed = memcmp(input_at(timeline, tick, player), input, rules_of(timeline)->input.size) == 0;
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
    if (count > 0 && end > last_tick_in_reach(timeline))
        return false;
    if (count == 0 || end <= voice->heard_until || !(timeline->speakers >> player & 1))
        return true;

    skip_to(timeline, player, MAX(first_tick, voice->heard_until));
    for (; voice->heard_until < end; voice->heard_until++) {
        uint32_t tick = voice->heard_until;
        voice->last = inputs[tick - first_tick];
        bool is_taken = tick > now || take_late(timeline, now_us, player, tick, &voice->last);
        if (is_taken)
            memcpy(input_at(timeline, tick, player), &voice->last, rules_of(timeline)->input.size);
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
    FOR_EACH_BIT (player, timeline->speakers)
        if (tick >= timeline->voices[player].heard_until)
            guess(timeline, (rtk_player)player, tick);
    match_tick(timeline->match, tick_at(timeline, tick));
}

void timeline_replay(Timeline* timeline)
{
    uint32_t next = timeline_tick(timeline) + 1;
    if (timeline->replay_from) {
        world_restore(timeline->match->world, timeline->replay_from - 1);
        for (uint32_t tick = timeline->replay_from; tick < next; tick++)
            run(timeline, tick);
        timeline->counts->rollbacks++;
        timeline->counts->depths[MIN(bit_length(next - timeline->replay_from - 1), DEPTH_CLASSES - 1U)]++;
        timeline->counts->replayed_ticks += next - timeline->replay_from;
        timeline->replay_from = 0;
    }
}

void timeline_advance(Timeline* timeline)
{
    const Rules* rules = rules_of(timeline);
    uint32_t next = timeline_tick(timeline) + 1;
    timeline_replay(timeline);
    FOR_EACH_BIT (player, ~timeline->speakers & UINT64_MAX >> (RTK_MAX_PLAYERS - rules->max_players))
        memcpy(input_at(timeline, next, (rtk_player)player), &timeline->schema->neutral_input, rules->input.size);
    run(timeline, next);
}

static bool awaits_input(const Timeline* timeline, uint32_t tick)
{
    uint32_t now = timeline_tick(timeline), patience = ticks_in_ms(AWAITED_MS, tick_rate_of(timeline));
    FOR_EACH_BIT (player, tick + timeline->late_window_ticks > now ? timeline->speakers : 0) {
        const Voice* voice = &timeline->voices[player];
        if (voice->has_started && voice->heard_until <= tick
            && voice->heard_until + timeline->late_window_ticks + patience > now)
            return true;
    }
    return false;
}

const TickInput* timeline_next_final(Timeline* timeline, bool gives_up)
{
    tick_at(timeline, timeline->final_tick)->notices.count = 0;
    if (timeline->final_tick == timeline_tick(timeline)
        || (!gives_up && awaits_input(timeline, timeline->final_tick + 1)))
        return NULL;
    return tick_at(timeline, ++timeline->final_tick);
}

/* Joins and leaves stay, since seats count on them. */
static void forget_what_is_to_come(Timeline* timeline)
{
    FOR_EACH (tick, timeline->ticks) {
        TickInput old = *tick;
        tick_input_init(tick, rules_of(timeline));
        FOR_EACH (notice, old.notices)
            if (notice->kind < NOTICE_COMMAND)
                ARRAY_PUSH(tick->notices) = *notice;
        tick_input_free(&old);
    }
    FOR_EACH_BIT (player, timeline->speakers)
        timeline->voices[player] =
            (Voice) { .heard_until = timeline_tick(timeline) + 1, .last = timeline->schema->neutral_input };
}

void timeline_change_match(Timeline* timeline, const Schema* schema, rtk_match* match)
{
    bool has_same_tables = schema->rules->tables_hash == rules_of(timeline)->tables_hash;
    timeline->schema = schema;
    timeline->match = match;
    if (!has_same_tables)
        forget_what_is_to_come(timeline);
    FOR_EACH_BIT (player, timeline->speakers)
        timeline->voices[player].has_started = false;
}
