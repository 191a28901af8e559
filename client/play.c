#include "client/play.h"

#include "proto/game/input.h"

enum { MARGIN_US = 2000, MAX_FRAME_GAP_US = 100000 };

bool play_init(Play* play, const Schema* schema, const Control* welcome, rtk_error* error)
{
    *play = (Play) { 0 };
    view_init(&play->view, schema, (uint32_t)welcome->welcome.tick_rate, (uint8_t)welcome->welcome.epoch,
        (uint32_t)welcome->welcome.tick);
    return predictor_init(&play->predictor, &play->view, (rtk_player)welcome->welcome.player, error);
}

void play_free(Play* play)
{
    predictor_free(&play->predictor);
    view_free(&play->view);
}

void play_begin_epoch(Play* play, const Control* welcome)
{
    View old = play->view;
    view_init(&play->view, old.schema, old.tracks.tick_rate, (uint8_t)welcome->welcome.epoch,
        (uint32_t)welcome->welcome.tick);
    view_free(&old);
}

static uint32_t tick_rate_of(const Play* play)
{
    return play->view.tracks.tick_rate;
}

StateResult play_receive(Play* play, uint64_t now_us, const void* message, size_t size)
{
    StateHeader header;
    StateResult result = view_receive(&play->view, message, size, &header);
    if (result != STATE_APPLIED)
        return result;
    int64_t due_us = (int64_t)header.tick * 1000000 / tick_rate_of(play);
    delays_add(&play->way_down, now_us, (int64_t)now_us - due_us);
    if (header.has_echo) {
        int64_t sent_us = ((int64_t)(now_us / 1000) - (uint16_t)(now_us / 1000 - header.echo_stamp)) * 1000;
        delays_add(&play->way_up, now_us, due_us - header.echo_age_us - sent_us);
        float rtt_ms = max_float((float)((int64_t)now_us - sent_us - header.echo_age_us) / 1000, 0);
        play->rtt_ms += play->rtt_ms == 0 ? rtt_ms : (rtt_ms - play->rtt_ms) / 16;
    }
    if (play->is_playing)
        play->first_unheard_tick = MAX(play->first_unheard_tick, header.inputs_heard_until);
    play->owes_message |= !play->is_playing;
    return STATE_APPLIED;
}

static double in_ticks(const Play* play, int64_t microseconds)
{
    return (double)microseconds * tick_rate_of(play) / 1e6;
}

static void take_input(Play* play, const void* input)
{
    const Schema* schema = play->view.schema;
    Input fresh = { 0 };
    if (input)
        memcpy(&fresh, input, schema->rules->game->input.size);
    input_round_trip(schema, &fresh);
    if (play->latest_input_is_unseen)
        input_keep_presses(&schema->rules->game->input, &fresh, &play->latest_input);
    play->latest_input = fresh;
    play->latest_input_is_unseen = true;
}

/* Ticks that it is too late to send an input for get what the server will have guessed, near enough. */
static void skip_to(Play* play, uint32_t tick)
{
    Predictor* predictor = &play->predictor;
    if (predictor_tick(predictor) >= tick)
        return;
    Input guess = *predictor_input(predictor, predictor_tick(predictor));
    for (uint32_t since = 1; predictor_tick(predictor) < tick; since++) {
        input_guess(&play->view.schema->rules->game->input, &guess, since, tick_rate_of(play));
        input_round_trip(play->view.schema, &guess);
        predictor_step(predictor, &guess);
    }
    play->first_unheard_tick = MAX(play->first_unheard_tick, tick + 1);
}

static void run_due_ticks(Play* play, uint64_t now_us, uint64_t elapsed_us)
{
    /* An input should arrive a tick early, so that the next message can stand in for a lost one. It leaves only at
     * the next update, which can be a frame later. */
    int64_t lead_us = delays_worst(&play->way_up) + delays_worst(&play->frame_gaps) + MARGIN_US;
    double target = in_ticks(play, (int64_t)now_us + lead_us) + 1;
    bool has_jumped = pace_advance(&play->predicted, in_ticks(play, (int64_t)elapsed_us), target, tick_rate_of(play));

    Predictor* predictor = &play->predictor;
    uint32_t limit = (uint32_t)MIN((uint64_t)play->view.tick + predictor->max_lead, (uint64_t)MAX_TICK);
    uint32_t due = (uint32_t)CLAMP(play->predicted.ticks, 1, (double)limit);
    if (has_jumped || due > predictor_tick(predictor) + in_ticks(play, 2L * MAX_FRAME_GAP_US))
        skip_to(play, due - 1);
    while (predictor_tick(predictor) < due) {
        predictor_step(predictor, &play->latest_input);
        play->latest_input_is_unseen = false;
        play->owes_message = true;
        play->ticks_played++;
    }
    /* Held back by the limit, it must still be heard, or the server could never let it go on. */
    play->owes_message |= due == limit && play->messaged_at_us + MAX_FRAME_GAP_US <= now_us;
}

/* Two ticks behind the slowest arrival, so that one lost state leaves no gap. */
static void advance_presentation(Play* play, uint64_t now_us, uint64_t elapsed_us)
{
    double target = in_ticks(play, (int64_t)now_us - delays_worst(&play->way_down)) - 2;
    pace_advance(&play->interpolated, in_ticks(play, (int64_t)elapsed_us), target, tick_rate_of(play));
    Presenter* presenter = &play->predictor.presenter;
    presenter->predicted_ticks = play->predicted.ticks;
    presenter->interpolated_ticks = MIN(play->interpolated.ticks, (double)play->view.tick);
    presenter_fade(presenter, (float)elapsed_us / 1e6f);
}

static void send_inputs(Play* play, Connection* connection, uint64_t now_us)
{
    const Predictor* predictor = &play->predictor;
    uint32_t end = predictor_tick(predictor) + 1,
             unheard = play->is_playing ? end - MIN(play->first_unheard_tick, end) : 0;
    InputMessage message;
    message.epoch = play->view.epoch;
    message.stamp = (uint16_t)(now_us / 1000);
    message.acks = play->view.acks;
    message.count = MIN(unheard, MIN(predictor->max_lead, (uint32_t)MAX_INPUTS_PER_MESSAGE));
    message.first_tick = end - message.count;
    for (uint32_t i = 0; i < message.count; i++)
        message.inputs[i] = *predictor_input(predictor, message.first_tick + i);
    Bits bits = { .at = 0 };
    input_message_write(&bits, play->view.schema, &message);
    connection_send(connection, CHANNEL_TICKS, bits.bytes, bits_size(&bits));
    play->owes_message = false;
    play->messaged_at_us = now_us;
}

bool play_update(Play* play, Connection* connection, uint64_t now_us, const void* input, rtk_error* error)
{
    uint64_t elapsed_us = play->updated_at_us ? now_us - play->updated_at_us : 0;
    play->updated_at_us = now_us;
    /* A gap beyond that is a stall, and says nothing of the frame rate. */
    delays_add(&play->frame_gaps, now_us, elapsed_us <= MAX_FRAME_GAP_US ? (int64_t)elapsed_us : 0);
    take_input(play, input);

    play->is_playing |= play->way_up.used > 0 && view_has_player(&play->view, play->predictor.player);
    if (play->is_playing) {
        uint32_t tick_before = predictor_tick(&play->predictor);
        if (play->view.has_news && !predictor_reconcile(&play->predictor, error))
            return false;
        if (predictor_tick(&play->predictor) != tick_before)
            play->first_unheard_tick = predictor_tick(&play->predictor) + 1;
        run_due_ticks(play, now_us, elapsed_us);
        advance_presentation(play, now_us, elapsed_us);
    }
    if (play->owes_message)
        send_inputs(play, connection, now_us);
    return true;
}
