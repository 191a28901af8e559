#include "client/play.h"

#include <math.h>

enum { MARGIN_US = 2000, MAX_FRAME_GAP_US = 100000 };

Play* play_create(Follower* follower, uint32_t tick)
{
    Play* play = NEW(Play);
    play->follower = follower;
    play->inbox.tick = tick;
    return play;
}

void play_destroy(Play* play)
{
    if (!play)
        return;
    predictor_destroy(play->predictor);
    feed_reader_free(&play->inbox.feed);
    memory_free(play);
}

static double in_ticks(const Play* play, int64_t microseconds)
{
    return (double)microseconds * play->follower->label.tick_rate / 1e6;
}

/* ---- Input ---- */

static void take_input(Play* play, const void* input)
{
    const Schema* schema = play->follower->schema;
    const Rules* rules = schema->rules;
    Input fresh = { 0 };
    if (input)
        memcpy(&fresh, input, rules->game->input.size);
    input_settle(schema, &fresh);
    bool aims_now = input_uses_view(rules, &fresh);
    /* A shot that no tick has seen keeps the aim and the view that it was fired with. */
    if (play->latest_input_is_unseen && !aims_now && input_uses_view(rules, &play->latest_input)) {
        input_keep_presses(&rules->game->input, &play->latest_input, &fresh);
        return;
    }
    if (play->latest_input_is_unseen)
        input_keep_presses(&rules->game->input, &fresh, &play->latest_input);
    if (play->is_playing && aims_now) {
        presenter_list_predicted(&play->predictor->presenter, viewpoint_of(rules, &fresh));
        play->latest_input_saw = play->predictor->presenter.interpolated_ticks;
    }
    play->latest_input = fresh;
    play->latest_input_is_unseen = play->is_playing;
}

static void queue_input(Play* play)
{
    const Rules* rules = play->follower->schema->rules;
    uint32_t tick = ++play->predictor->queued_tick;
    Input* input = predictor_input(play->predictor, tick);
    *input = play->latest_input;
    if (input_uses_view(rules, input))
        viewpoint_of(rules, input)->age =
            (uint32_t)CLAMP((tick - play->latest_input_saw) * VIEW_STEPS_PER_TICK + 0.5, 0, INT32_MAX);
    else if (rules->has_viewpoint)
        *viewpoint_of(rules, input) = (Viewpoint) { 0 };
    /* A press counts once, even if its frame lasts several ticks. */
    input_guess(&rules->game->input, &play->latest_input, 0, play->follower->label.tick_rate);
    input_settle(play->follower->schema, &play->latest_input);
    play->latest_input_is_unseen = false;
    play->first_played_tick = play->first_played_tick ? play->first_played_tick : tick;
    play->owes_message = true;
    play->follower->stats.ticks_played++;
}

static void queue_due_inputs(Play* play, uint64_t now_us, uint64_t elapsed_us)
{
    /* An input should arrive a tick early, so that the next message can stand in for a lost one. It leaves only at
     * the next update, which can be a frame later. */
    int64_t lead_us = delays_worst(&play->way_up) + delays_worst(&play->frame_gaps) + MARGIN_US;
    double target = in_ticks(play, (int64_t)now_us + lead_us) + 1;
    bool has_jumped =
        pace_advance(&play->queued, in_ticks(play, (int64_t)elapsed_us), target, play->follower->label.tick_rate);

    Predictor* predictor = play->predictor;
    uint32_t limit = (uint32_t)MIN((uint64_t)predictor->confirmed_tick + predictor->max_lead, (uint64_t)MAX_TICK);
    pace_hold_back(&play->queued, target, limit + 1.0);
    uint32_t due = (uint32_t)CLAMP(play->queued.ticks, 1, (double)limit);
    if (due - 1 > predictor->queued_tick
        && (has_jumped || due > predictor->queued_tick + in_ticks(play, 2L * MAX_FRAME_GAP_US))) {
        predictor_queue_guesses(predictor, due - 1);
        play->first_unheard_tick = due;
    }
    while (predictor->queued_tick < due)
        queue_input(play);
}

static void send_inputs(Play* play, Connection* connection, uint64_t now_us, bool is_ready)
{
    const Predictor* predictor = play->predictor;
    InputMessage message;
    message.epoch = play->inbox.epoch;
    message.is_ready = is_ready;
    message.stamp = (uint16_t)(now_us / 1000);
    /* The feed must keep moving, or the announcement of the epoch might never get here. */
    message.acks = play->inbox.epoch == play->inbox.servers_epoch ? play->inbox.acks : play->inbox.receipts;
    message.first_tick = message.count = 0;
    if (predictor && play->is_playing && play->follower->player != RTK_NOBODY) {
        uint32_t end = predictor->queued_tick + 1;
        uint32_t unheard = end - MIN(MAX(play->first_unheard_tick, play->inbox.inputs_heard_until), end);
        message.count = MIN(unheard, MIN(predictor->max_lead, (uint32_t)MAX_INPUTS_PER_MESSAGE));
        message.first_tick = end - message.count;
    }
    for (uint32_t i = 0; i < message.count; i++)
        message.inputs[i] = *predictor_input(predictor, message.first_tick + i);
    Bits bits = { .at = 0 };
    input_message_write(&bits, play->follower->schema, &message, connection_message_limit(connection));
    connection_send(connection, CHANNEL_TICKS, bits.bytes, bits_size(&bits));
    play->owes_message = false;
    play->messaged_at_us = now_us;
}

/* ---- The server's word ---- */

/* The server ran its latest tick on a guess at our input, and will run it again when that arrives. To correct by it
 * would take back a shot or a jump, only to give it again. */
static bool is_provisional(const Play* play)
{
    const Inbox* inbox = &play->inbox;
    return play->is_playing && play->follower->player != RTK_NOBODY && inbox->inputs_heard_until <= inbox->tick
        && inbox->inputs_heard_until > inbox->final_tick
        && inbox->tick <= play->predictor->confirmed_tick + play->follower->label.late_window_ticks;
}

static bool has_word_to_take(const Play* play)
{
    const Predictor* predictor = play->predictor;
    if (play->follower->is_exact)
        return !script_awaits_snapshot(&predictor->script)
            && (predictor->script.entries.count > 0 || predictor->script.snapshot_size > 0);
    return predictor->view.has_news && play->inbox.is_admitted && !is_provisional(play);
}

static bool reconcile(Play* play, uint64_t now_us, rtk_error* error)
{
    Follower* follower = play->follower;
    Predictor* predictor = play->predictor;
    uint32_t queued_before = predictor->queued_tick;
    uint64_t replayed_before = follower->stats.replayed_ticks, began_us = delay_read_stopwatch(&follower->delay);
    if (!predictor_reconcile(predictor, error))
        return false;
    if (follower->stats.replayed_ticks > replayed_before)
        delay_note_replay(
            &follower->delay, now_us, delay_read_stopwatch(&follower->delay) - began_us, follower->label.tick_rate);
    if (predictor->queued_tick != queued_before)
        play->first_unheard_tick = predictor->queued_tick + 1;
    play->inbox.has_mismatch |= predictor->script.has_diverged;
    return true;
}

static void ask_for_repair(Play* play, Connection* connection)
{
    if (!play->inbox.has_mismatch || play->inbox.has_asked_for_epoch)
        return;
    play->inbox.has_asked_for_epoch = true;
    play->follower->stats.hash_mismatches++;
    Control request = { CONTROL_RESYNC,
        .resync = { play->inbox.epoch, play->inbox.bad_tick, play->inbox.bad_sequence } };
    if (play->follower->is_exact)
        evidence_list_hashes(&play->follower->evidence, play->predictor->script.good_tick + 1, &request);
    connection_send_control(connection, &request);
}

static void start_if_admitted(Play* play)
{
    Predictor* predictor = play->predictor;
    rtk_player player = play->follower->player;
    if (play->is_playing || !play->inbox.is_admitted || predictor->confirmed_tick == 0 || play->way_up.used == 0
        || play->way_down.used == 0)
        return;
    const ObjectHeader* header = player_header(predictor->match, player);
    if (player != RTK_NOBODY && (!header || header->is_away || header->is_bot))
        return;
    play->is_playing = play->has_played = predictor->hears_events = true;
    play->queued.is_running = play->interpolated.is_running = false;
}

/* ---- Time ---- */

static void predict(Play* play, uint64_t now_us, uint64_t elapsed_us)
{
    Predictor* predictor = play->predictor;
    Delay* delay = &play->follower->delay;
    queue_due_inputs(play, now_us, elapsed_us);
    /* The earliest that a tick can be heard of is one sending after the one before it. */
    double heard = in_ticks(play, (int64_t)now_us - delays_best(&play->way_down))
        + (double)play->follower->label.tick_rate / play->follower->label.send_rate;
    delay_advance(delay, now_us, in_ticks(play, (int64_t)elapsed_us), play->queued.ticks - heard - 1,
        play->follower->label.tick_rate);
    predictor->presenter.predicted_ticks = play->queued.ticks - delay->ticks;
    while (predictor_tick(predictor) + 1 <= MIN(predictor->presenter.predicted_ticks, predictor->queued_tick))
        predictor_step(predictor);
}

static void stop_predicting(Play* play)
{
    play->queued.is_running = false;
    play->first_played_tick = 0;
}

/* A tick behind the slowest arrival of late, in case the next is slower still. */
static void present(Play* play, uint64_t now_us, uint64_t elapsed_us)
{
    Predictor* predictor = play->predictor;
    Presenter* presenter = &predictor->presenter;
    double target = in_ticks(play, (int64_t)now_us - delays_worst(&play->way_down)) - 1;
    pace_advance(&play->interpolated, in_ticks(play, (int64_t)elapsed_us), target, play->follower->label.tick_rate);
    uint32_t known = play->follower->is_exact ? predictor->confirmed_tick : predictor->view.tick;
    pace_hold_back(&play->interpolated, target, known);
    presenter->interpolated_ticks = CLAMP(play->interpolated.ticks, 0, known);
    predictor->view.shown_tick = (uint32_t)ceil(presenter->interpolated_ticks);
    presenter_fade(presenter, (float)elapsed_us / 1e6f);
    uint32_t final_tick = play->follower->is_exact ? predictor->confirmed_tick : play->inbox.settled_tick;
    news_settle(&play->follower->news, final_tick, predictor->view.shown_tick);
}

static bool follow(Play* play, Connection* connection, uint64_t now_us, uint64_t elapsed_us, rtk_error* error)
{
    if (has_word_to_take(play) && !reconcile(play, now_us, error))
        return false;
    ask_for_repair(play, connection);
    start_if_admitted(play);
    if (!play->follower->is_exact)
        evidence_trim_view(&play->follower->evidence, &play->predictor->view.tracks);
    if (play->is_playing && play->follower->player != RTK_NOBODY)
        predict(play, now_us, elapsed_us);
    else
        stop_predicting(play);
    if (play->is_playing)
        present(play, now_us, elapsed_us);
    return true;
}

bool play_update(Play* play, Connection* connection, uint64_t now_us, const void* input, rtk_error* error)
{
    uint64_t elapsed_us = play->updated_at_us ? now_us - play->updated_at_us : 0;
    play->updated_at_us = now_us;
    /* A gap beyond that is a stall, and says nothing of the frame rate. */
    delays_add(&play->frame_gaps, now_us, elapsed_us <= MAX_FRAME_GAP_US ? (int64_t)elapsed_us : 0);
    take_input(play, input);
    if (play->predictor && !follow(play, connection, now_us, elapsed_us, error))
        return false;

    bool has_world = play->predictor && (!play->follower->is_exact || play->predictor->confirmed_tick > 0);
    /* Even with nothing new to say it must be heard, or the server could never let it go on. */
    if (play->owes_message || play->messaged_at_us + MAX_FRAME_GAP_US <= now_us)
        send_inputs(play, connection, now_us,
            play->is_playing || (has_world && !play->has_new_level && !play->follower->is_held));
    play->has_new_level = false;
    return true;
}
