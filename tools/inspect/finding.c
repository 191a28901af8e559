#include "tools/inspect/finding.h"

#include "proto/record/header.h"
#include "tools/inspect/progress.h"

void finding_free(Finding* finding)
{
    differences_free(&finding->differences);
    still_free(&finding->states[0]);
    still_free(&finding->states[1]);
}

static bool inputs_differ(const Row* a, const Row* b)
{
    return a->flags & b->flags & ROW_HAS_INPUTS && a->inputs_hash != b->inputs_hash;
}

uint32_t differing_sections(const Witness* a, const Row* row_a, const Witness* b, const Row* row_b)
{
    uint32_t bits = 0,
             count = MIN(MIN(row_a->section_count, a->sections.count), MIN(row_b->section_count, b->sections.count));
    for (uint32_t section = 0; section < count; section++)
        if (row_section(row_a, section) != row_section(row_b, section)
            && strcmp(a->sections.items[section].text, b->sections.items[section].text) == 0)
            bits |= 1U << section;
    return bits;
}

static bool rows_agree(const Witness* a, const Row* row_a, const Witness* b, const Row* row_b)
{
    return (row_a->hash == row_b->hash || (row_a->flags | row_b->flags) & ROW_IS_UNFINISHED)
        && !inputs_differ(row_a, row_b) && !differing_sections(a, row_a, b, row_b);
}

static bool agree_at(const Witness* a, const Witness* b, uint32_t tick)
{
    const StoredTick *left = witness_tick(a, tick), *right = witness_tick(b, tick);
    return left && right && !a->is_view && !b->is_view && rows_agree(a, &left->row, b, &right->row);
}

bool finding_is_on_side(const Finding* finding, const Witness* witness, int side)
{
    return witness == finding->sides[side]
        || (witness != finding->sides[!side] && agree_at(witness, finding->sides[side], finding->first_tick));
}

static void note_shared(Finding* finding, uint32_t tick)
{
    finding->first_shared_tick = finding->shared_ticks++ == 0 ? tick : MIN(finding->first_shared_tick, tick);
    finding->last_shared_tick = MAX(finding->last_shared_tick, tick);
}

static void note_divergence(Finding* finding, Cause cause, uint32_t tick, Witness* a, Witness* b)
{
    finding->cause = cause;
    finding->first_tick = tick;
    finding->sides[0] = a;
    finding->sides[1] = b;
}

/* ---- By hashes ---- */

/* Walks all the witnesses' ticks in step. */
static void compare_hashes(const Witnesses* witnesses, Finding* finding)
{
    uint32_t places[MAX_WITNESSES] = { 0 };
    for (uint64_t tick = 0, next = 0; tick <= UINT32_MAX && !finding->cause; tick = next) {
        Witness* first = NULL;
        const Row* first_row = NULL;
        bool is_shared = false;
        next = UINT64_MAX;
        for (uint32_t i = 0; i < witnesses->count; i++) {
            Witness* witness = witnesses->items[i];
            const Recording* recording = &witness->recording;
            uint32_t count = witness->is_view ? 0 : recording->ticks.count;
            const Row* row = places[i] < count && recording->ticks.items[places[i]].row.tick == tick
                ? &recording->ticks.items[places[i]++].row
                : NULL;
            next = places[i] < count ? MIN(next, recording->ticks.items[places[i]].row.tick) : next;
            is_shared |= row && first;
            if (row && !first)
                first = witness, first_row = row;
            else if (row && !finding->cause && !rows_agree(first, first_row, witness, row))
                note_divergence(finding, CAUSE_SIMULATION, row->tick, first, witness);
        }
        if (is_shared)
            note_shared(finding, (uint32_t)tick);
    }
}

static void find_cause(Finding* finding)
{
    const Witness *a = finding->sides[0], *b = finding->sides[1];
    const StoredTick *left = witness_tick(a, finding->first_tick), *right = witness_tick(b, finding->first_tick);
    finding->sections = differing_sections(a, &left->row, b, &right->row);
    for (const StoredTick* before = left; !finding->has_agreed && before-- > a->recording.ticks.items;) {
        finding->has_agreed = agree_at(a, b, before->row.tick);
        finding->agreed_tick = before->row.tick;
    }
    bool follows_agreement = finding->has_agreed && finding->agreed_tick + 1 == finding->first_tick;
    finding->cause = !follows_agreement          ? CAUSE_EARLIER
        : inputs_differ(&left->row, &right->row) ? CAUSE_INPUTS
                                                 : CAUSE_SIMULATION;
}

static void make_odd(Finding* finding, int side, const char* why)
{
    Witness* odd = finding->sides[side];
    finding->sides[0] = finding->sides[!side];
    finding->sides[1] = odd;
    finding->why_odd = why;
}

static bool is_server(const Witness* witness)
{
    return strcmp(fact_of(&witness->about, "source"), "server") == 0;
}

static uint32_t count_like(const Witnesses* witnesses, const Witness* witness, uint32_t tick)
{
    uint32_t count = 0;
    FOR_EACH (other, *witnesses)
        count += agree_at(*other, witness, tick);
    return count;
}

/* A vote, or else a third opinion: this build's replay. `replayed` may be NULL. */
static void find_odd_one(const Witnesses* witnesses, Finding* finding, const Still* replayed)
{
    uint32_t tick = finding->first_tick;
    FOR_EACH (witness, *witnesses) {
        uint32_t votes[2] = { count_like(witnesses, finding->sides[0], tick),
            count_like(witnesses, finding->sides[1], tick) };
        if (count_like(witnesses, *witness, tick) > MAX(votes[0], votes[1]))
            finding->sides[votes[1] > votes[0]] = *witness;
    }
    uint32_t votes[2] = { count_like(witnesses, finding->sides[0], tick),
        count_like(witnesses, finding->sides[1], tick) };
    bool is_like_replay[2];
    for (int side = 0; side < 2; side++)
        is_like_replay[side] = replayed && replayed->hash == witness_tick(finding->sides[side], tick)->row.hash;
    if (votes[0] != votes[1])
        make_odd(finding, votes[1] < votes[0], "the others outnumber it");
    else if (finding->cause == CAUSE_INPUTS && is_server(finding->sides[0]) != is_server(finding->sides[1]))
        make_odd(finding, is_server(finding->sides[0]), "the server's inputs are the match's");
    else if (finding->cause == CAUSE_SIMULATION && is_like_replay[0] != is_like_replay[1])
        make_odd(finding, is_like_replay[0], "a replay on this build agrees with the other");
    else if (finding->cause == CAUSE_SIMULATION && replayed && !is_like_replay[0])
        error_set(&finding->further, RTK_ERROR_STATE,
            "a replay on this build agrees with neither, so the game depends on something outside the match, such as a "
            "static "
            "variable, rand(), a clock or uninitialised memory; retick synctest can catch it on one machine");
}

static bool have_one_build(const Witness* a, const Witness* b)
{
    static const char* const facts[] = { "revision", "compiler", "optimized", "platform", "game_hash" };
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        const char *left = fact_of(&a->build, facts[i]), *right = fact_of(&b->build, facts[i]);
        if (left[0] && right[0] && strcmp(left, right) != 0)
            return false;
    }
    return true;
}

/* Clients and replays all start from a snapshot, so they agree in lacking whatever the server keeps outside it. */
static void doubt_odd_one(const Witnesses* witnesses, const Rules* rules, Finding* finding)
{
    if (finding->cause != CAUSE_SIMULATION)
        return;
    if (finding->why_odd && is_server(finding->sides[1]) && have_one_build(finding->sides[0], finding->sides[1])) {
        make_odd(finding, 0, NULL);
        finding->why_no_odd =
            "Only the server gets its result, and only the server ran setup. The game most likely keeps state outside "
            "the snapshot, such as a static variable that setup sets; retick synctest names it.";
    } else if (!rules) {
        FOR_EACH (witness, *witnesses)
            if (!(*witness)->is_log && !(*witness)->is_view)
                finding->why_no_odd = "A replay could settle it: pass the game's module with --game.";
    }
}

/* ---- States ---- */

static void keep_state(Still* to, Witness* from)
{
    still_free(to);
    *to = from->still;
    from->still = (Still) { 0 };
}

/* Any witness that had the same state will do. */
static bool fetch_state(
    const Witnesses* witnesses, const Witness* side, uint32_t tick, const Rules* rules, Still* state, rtk_error* error)
{
    const StoredTick* wanted = witness_tick(side, tick);
    error_set(error, RTK_ERROR_STATE, "a hash log holds no state");
    for (int pass = 0; wanted && pass < 2; pass++)
        FOR_EACH (witness, *witnesses) {
            const StoredTick* its = (*witness)->is_log || (*witness)->is_view ? NULL : witness_tick(*witness, tick);
            if (its && its->row.hash == wanted->row.hash && (pass > 0 || witness_stores(*witness, tick))
                && witness_state(*witness, tick, rules, error))
                return keep_state(state, *witness), true;
        }
    return false;
}

static const Still* replay_first_bad_tick(
    const Witnesses* witnesses, const Rules* rules, const Finding* finding, Still* replayed)
{
    FOR_EACH (witness, *witnesses)
        if (finding->cause == CAUSE_SIMULATION && agree_at(*witness, finding->sides[0], finding->agreed_tick)
            && witness_replay(*witness, finding->first_tick, rules, NULL))
            return keep_state(replayed, *witness), replayed;
    return NULL;
}

/* The next few that a side stores. One may be after a repair, and then shows nothing. */
static void fetch_later_states(const Witnesses* witnesses, const Rules* rules, Finding* finding, const Witness* lacking)
{
    enum { ATTEMPTS = 4 };
    uint32_t attempts = 0;
    FOR_EACH (keyframe, lacking->recording.keyframes) {
        if (keyframe->tick <= finding->first_tick || finding->has_states || attempts++ >= ATTEMPTS)
            continue;
        finding->states_tick = keyframe->tick;
        finding->has_states =
            fetch_state(witnesses, finding->sides[0], keyframe->tick, rules, &finding->states[0], NULL)
            && fetch_state(witnesses, finding->sides[1], keyframe->tick, rules, &finding->states[1], NULL)
            && finding->states[0].hash != finding->states[1].hash;
    }
}

static void fetch_states(const Witnesses* witnesses, const Rules* rules, Finding* finding, Still* replayed)
{
    const Witness* lacking = NULL;
    finding->states_tick = finding->first_tick;
    for (int side = 0; side < 2; side++) {
        const Witness* witness = finding->sides[side];
        rtk_error why;
        if (fetch_state(witnesses, witness, finding->first_tick, rules, &finding->states[side], &why))
            continue;
        if (replayed->description && replayed->hash == witness_tick(witness, finding->first_tick)->row.hash) {
            finding->states[side] = *replayed;
            *replayed = (Still) { 0 };
            continue;
        }
        if (!lacking || witness->is_log)
            error_set(&finding->further, RTK_ERROR_STATE,
                "the fields of tick %u need the state that %s had, and %s. An incident file keeps "
                "it, as does the recording or report of a client that was repaired",
                finding->first_tick, witness->name, why.message);
        lacking = witness;
    }
    finding->has_states = !lacking;
    if (lacking)
        fetch_later_states(witnesses, rules, finding, lacking);
}

static void list_input_differences(Finding* finding)
{
    TickInput inputs[2];
    const Description* descriptions[2] = { NULL, NULL };
    for (int side = 0; side < 2; side++) {
        Witness* witness = finding->sides[side];
        const StoredTick* tick = witness_tick(witness, finding->first_tick);
        row_inputs_init(&inputs[side]);
        if (!witness->is_log && recording_read_inputs(&witness->recording, tick, &inputs[side], NULL))
            descriptions[side] = recording_description(&witness->recording, tick->epoch, NULL);
    }
    if (descriptions[0] && descriptions[1])
        compare_inputs(descriptions, inputs, &finding->differences);
    tick_input_free(&inputs[0]);
    tick_input_free(&inputs[1]);
}

static void explain_hashes(const Witnesses* witnesses, const Rules* rules, Finding* finding)
{
    Still replayed = { 0 };
    find_cause(finding);
    find_odd_one(witnesses, finding, replay_first_bad_tick(witnesses, rules, finding, &replayed));
    doubt_odd_one(witnesses, rules, finding);
    find_cause(finding);
    list_input_differences(finding);
    fetch_states(witnesses, rules, finding, &replayed);
    if (finding->has_states)
        compare_stills(&finding->states[0], &finding->states[1], &finding->differences);
    if (finding->cause == CAUSE_EARLIER)
        error_set(&finding->further, RTK_ERROR_STATE,
            "where it began takes logs or recordings that both have the ticks before %u", finding->first_tick);
    still_free(&replayed);
}

/* ---- Views ---- */

static bool is_comparable(const Witness* witness, uint32_t tick)
{
    const StoredTick* stored = witness_tick(witness, tick);
    return stored && (!witness->is_view || stored->row.flags & ROW_IS_COMPARABLE);
}

/* A view is rounded and partial, so its hash says nothing of another's. Only fields can be compared. */
static void compare_view(Witness* reference, Witness* view, const Rules* rules, Finding* finding)
{
    Finding found = { .cause = CAUSE_NONE };
    FOR_EACH (stored, view->recording.ticks) {
        uint32_t tick = stored->row.tick;
        if (found.cause || (finding->cause && tick >= finding->first_tick) || !is_comparable(view, tick)
            || !is_comparable(reference, tick))
            continue;
        rtk_error why;
        progress_show((uint64_t)(stored - view->recording.ticks.items), view->recording.ticks.count);
        if (!witness_state(reference, tick, rules, &why) || !witness_state(view, tick, NULL, &why)) {
            if (!finding->further.code)
                error_set(&finding->further, RTK_ERROR_STATE, "some of %s's ticks could not be compared: %s",
                    view->name, why.message);
            continue;
        }
        note_shared(finding, tick);
        compare_stills(&reference->still, &view->still, &found.differences);
        found.cause = found.differences.count > 0 ? CAUSE_VIEW : CAUSE_NONE;
        found.has_agreed |= !found.cause;
        found.agreed_tick = found.cause ? found.agreed_tick : tick;
    }
    if (!found.cause)
        return;
    note_divergence(finding, CAUSE_VIEW, view->still.tick, reference, view);
    differences_free(&finding->differences);
    finding->differences = found.differences;
    finding->has_agreed = found.has_agreed;
    finding->agreed_tick = found.agreed_tick;
    finding->why_odd = is_server(reference) ? "the server's word is the match" : NULL;
    finding->has_states = true;
    finding->states_tick = finding->first_tick;
    keep_state(&finding->states[0], reference);
    keep_state(&finding->states[1], view);
}

static int rank_as_reference(const Witness* witness)
{
    return witness->is_log ? 0 : 1 + is_server(witness) + 2 * !witness->is_view;
}

static bool compare_views(const Witnesses* witnesses, const Rules* rules, Finding* finding, rtk_error* error)
{
    Witness* reference = witnesses->items[0];
    FOR_EACH (witness, *witnesses)
        reference = rank_as_reference(*witness) > rank_as_reference(reference) ? *witness : reference;
    FOR_EACH (witness, *witnesses) {
        if ((*witness)->is_view && (*witness)->is_log)
            return FAIL(error, RTK_ERROR_ARGUMENT,
                "%s is a thin client's log, and its hashes are of what only that client was sent. "
                "Compare its recording or report, or the server's incident file",
                (*witness)->path);
        if ((*witness)->is_view && *witness != reference)
            compare_view(reference, *witness, rules, finding);
    }
    progress_end();
    return true;
}

static bool fail_with_nothing_shared(const Witnesses* witnesses, const Finding* finding, rtk_error* error)
{
    const Witness *a = witnesses->items[0], *b = witnesses->items[witnesses->count - 1];
    if (finding->further.code)
        return FAIL(error, RTK_ERROR_ARGUMENT, "%s", finding->further.message);
    return FAIL(error, RTK_ERROR_ARGUMENT, "there is no tick to compare: %s has %u to %u, and %s %u to %u%s", a->name,
        witness_first_tick(a), witness_last_tick(a), b->name, witness_first_tick(b), witness_last_tick(b),
        a->is_view || b->is_view
            ? ". A thin client's view compares with a recording, at ticks that reached it whole and final"
            : "");
}

bool find_divergence(const Witnesses* witnesses, const Rules* rules, Finding* finding, rtk_error* error)
{
    *finding = (Finding) { .cause = CAUSE_NONE };
    compare_hashes(witnesses, finding);
    if (!compare_views(witnesses, rules, finding, error))
        return false;
    if (finding->cause == CAUSE_SIMULATION)
        explain_hashes(witnesses, rules, finding);
    return finding->shared_ticks > 0 || fail_with_nothing_shared(witnesses, finding, error);
}

/* ---- Replays ---- */

void explain_replay(Witness* witness, Witness* replayer, Finding* finding)
{
    Replay* replay = &witness->replay;
    const StoredTick* bad = replay->last;
    *finding = (Finding) { .has_agreed = true, .agreed_tick = bad->row.tick - 1 };
    note_divergence(finding, CAUSE_SIMULATION, bad->row.tick, witness, replayer);
    uint16_t sections[SECTION_COUNT];
    sections_of_frame(replay_frame(replay), replay->rules->table_count, sections);
    finding->sections = differing_sections(
        witness, &bad->row, witness, &(Row) { .section_count = SECTION_COUNT, .sections = (const uint8_t*)sections });
    while (!witness_stores(witness, replay->last->row.tick) && replay_next(replay) && replay_step(replay, NULL))
        continue;
    finding->states_tick = replay->last->row.tick;
    finding->has_states = witness_stores(witness, finding->states_tick)
        && witness_state(witness, finding->states_tick, NULL, NULL)
        && still_from_replay(&finding->states[1], replay, NULL);
    if (finding->has_states) {
        keep_state(&finding->states[0], witness);
        compare_stills(&finding->states[0], &finding->states[1], &finding->differences);
    }
    if (finding->states_tick != finding->first_tick || !finding->has_states)
        error_set(&finding->further, RTK_ERROR_STATE,
            "the recording has no keyframe of tick %u. If the builds are the same, the game depends "
            "on something outside the match, and retick synctest names the field",
            finding->first_tick);
}
