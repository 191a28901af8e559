/* What a seated client sends. */
#include "proto/wire/inputs.h"
#include "server/match/room.h"

#include <stdio.h>

enum {
    RESYNCS_PER_SECOND = 1,
    RESYNC_BURST = 8,
    /* What a client held to a rate can have saved up when an outage ends. */
    OUTAGE_SECONDS = SILENCE_LIMIT_US / 1000000 + 1,
    /* However many others are talking, messages must not crowd out a client's ticks. */
    HEARD_BYTES_PER_SECOND = 4096,
    HEARD_BYTE_BURST = 16384,
    HEARD_OVERHEAD_BYTES = 8,
    /* Besides what the server can measure, a screen is behind by a frame and a margin. */
    VIEW_SLACK_MS = 100,
};

/* ---- Input ---- */

static void note_echo(Echo* echo, uint16_t stamp, uint64_t now_us)
{
    /* Of a round's messages, the one that took longest tells the client most. */
    int64_t slower_by_ms = (int64_t)(now_us - echo->arrived_us) / 1000 - (int16_t)(uint16_t)(stamp - echo->stamp);
    if (!echo->is_there || slower_by_ms > 0)
        *echo = (Echo) { true, stamp, now_us };
}

static uint32_t oldest_view_tick(const Seat* seat)
{
    const Room* room = seat->room;
    uint32_t tick_rate = room->config->tick_rate, now = timeline_tick(&room->timeline);
    uint32_t delay_ms =
        MIN(budget_worst_wait_us(&seat->outlet.budget) / 1000, (uint32_t)RTK_MAX_REWIND_MS) + VIEW_SLACK_MS;
    /* An exact client shows only final ticks. */
    uint32_t ticks = ticks_in_ms(delay_ms, tick_rate) + 2 * tick_rate / server_send_rate(room->config)
        + (seat->outlet.is_exact ? room->timeline.late_window_ticks : 0);
    return now - MIN(now, ticks);
}

/* The verdict becomes part of the input, so that every replay of the tick agrees with it. */
static void judge_view(const Seat* seat, uint32_t tick, Input* input)
{
    const Room* room = seat->room;
    Viewpoint* viewpoint = viewpoint_of(room->match->rules, input);
    if (!viewpoint)
        return;
    int64_t shown = (int64_t)tick * VIEW_STEPS_PER_TICK - viewpoint->age;
    bool is_claimed = viewpoint->age > 0 && input_uses_view(room->match->rules, input);
    if (is_claimed && shown >= (int64_t)oldest_view_tick(seat) * VIEW_STEPS_PER_TICK
        && shown <= (int64_t)timeline_tick(&room->timeline) * VIEW_STEPS_PER_TICK)
        return;
    room->counts->views_refused += is_claimed && tick > room->timeline.final_tick;
    *viewpoint = (Viewpoint) { 0 };
}

static void admit(Seat* seat)
{
    Timeline* timeline = &seat->room->timeline;
    if (timeline_is_crowded(timeline) || !seat_has_world(seat))
        return;
    seat->is_admitted = true;
    if (seat->player == RTK_NOBODY)
        return;
    Notice ticket;
    if (!seat->joined_tick && (seat->claims.account[0] || seat->claims.ticket[0])) {
        ticket_from_text(timeline->schema, &seat->claims, &ticket, NULL);
        ticket.player = seat->player;
        timeline_post(timeline, &ticket);
    }
    timeline_notify(timeline, seat->joined_tick ? NOTICE_BACK : NOTICE_JOIN, seat->player);
    seat->joined_tick = seat->joined_tick ? seat->joined_tick : timeline_tick(timeline) + 1;
}

static Drop receive_inputs(Seat* seat, uint64_t now_us, const Message* received)
{
    Timeline* timeline = &seat->room->timeline;
    bool plays = seat->is_admitted && seat->joined_tick;
    Bits bits;
    InputMessage message;
    message.acks.latest = seat->outlet.next_sequence;
    message.first_tick = timeline_tick(timeline);
    bits_begin_reading(&bits, received->bytes, received->size);
    if (!input_message_read(
            &bits, timeline->schema, plays ? timeline->voices[seat->player].heard_until : UINT32_MAX, &message))
        return DROP_BAD_MESSAGE;
    note_echo(&seat->echo, message.stamp, now_us);
    Recent fresh = { message.acks.latest, outlet_acknowledge(&seat->outlet, message.acks, now_us) };
    if (!seat->outlet.is_exact && message.epoch == seat->epoch)
        sender_acknowledge(&seat->sender, fresh);
    if (!(seat->player == RTK_NOBODY ? seat->is_admitted : plays) && message.is_ready && message.epoch == seat->epoch)
        admit(seat);
    for (uint32_t i = 0; plays && i < message.count; i++)
        judge_view(seat, message.first_tick + i, &message.inputs[i]);
    return !plays || timeline_hear(timeline, now_us, seat->player, message.first_tick, message.inputs, message.count)
        ? NOT_DROPPED
        : DROP_BAD_MESSAGE;
}

/* ---- Control ---- */

/* The client library keeps to the rate, so whoever does not is sent away. */
static bool keeps_rate(
    Seat* seat, Allowance* allowance, uint64_t now_us, uint32_t per_second, uint32_t burst, const char* what)
{
    return allowance_spend(allowance, now_us, 1, per_second, burst + per_second * OUTAGE_SECONDS)
        || FAIL(&seat->verdict, RTK_ERROR_REFUSED, "more than %u %s a second", per_second, what);
}

bool seat_may_ask_for_world(Seat* seat, uint64_t now_us)
{
    return allowance_spend(&seat->resyncs, now_us, 1, RESYNCS_PER_SECOND, RESYNC_BURST);
}

static Drop resync(Seat* seat, uint64_t now_us, const Control* request)
{
    const Room* room = seat->room;
    if (request->resync.epoch != seat->epoch)
        return DROP_OLD_EPOCH;
    if (!seat_may_ask_for_world(seat, now_us)) {
        error_set(&seat->verdict, RTK_ERROR_REFUSED, "too many hash mismatches");
        return NOT_DROPPED;
    }
    room->counts->resyncs++;
    Divergence divergence = incident_begin(seat, now_us, request);
    seat_begin_epoch(seat, &divergence);
    return NOT_DROPPED;
}

static Drop take_command(Seat* seat, uint64_t now_us, const Control* request)
{
    Timeline* timeline = &seat->room->timeline;
    Bits bits;
    Input command = { 0 };
    bits_begin_reading(&bits, request->command.words.bytes, (size_t)request->command.words.size);
    if (!get_record(&bits, timeline->schema->notices[NOTICE_COMMAND], &command) || !bits_are_used_up(&bits))
        return DROP_BAD_MESSAGE;
    notice_settle(timeline->schema, NOTICE_COMMAND, &command);
    if (!keeps_rate(seat, &seat->commands, now_us, COMMANDS_PER_SECOND, COMMAND_BURST, "commands")
        || !seat->joined_tick)
        return NOT_DROPPED;
    return timeline_command(timeline, seat->player, (uint32_t)MIN(request->command.tick, MAX_TICK), &command)
        ? NOT_DROPPED
        : DROP_RATE_LIMITED;
}

static rtk_player player_in_match(const Seat* seat)
{
    return seat->joined_tick && player_header(seat->room->match, seat->player) ? seat->player : RTK_NOBODY;
}

static Drop route_message(Seat* seat, uint64_t now_us, const Control* request)
{
    Room* room = seat->room;
    const rtk_game* game = room->match->rules->game;
    uint32_t size = (uint32_t)request->say.message.size;
    if (!game->route || size == 0 || size > RTK_MAX_MESSAGE_BYTES)
        return DROP_BAD_MESSAGE;
    if (!keeps_rate(seat, &seat->sayings, now_us, MESSAGES_PER_SECOND, MESSAGE_BURST, "messages"))
        return NOT_DROPPED;
    /* The blob ends in zeros, so a game may read it as text. */
    Control heard = { CONTROL_HEARD, .say = { player_in_match(seat) + 1U, request->say.message } };
    match_begin_asking(room->match, "route");
    FOR_EACH (other, room->seats)
        if ((*other)->caller && ((*other)->player == RTK_NOBODY || player_in_match(*other) != RTK_NOBODY)
            && game->route(room->match, player_in_match(seat), (*other)->player, heard.say.message.bytes, size)
            && allowance_spend(
                &(*other)->hearings, now_us, size + HEARD_OVERHEAD_BYTES, HEARD_BYTES_PER_SECOND, HEARD_BYTE_BURST))
            outlet_post(&(*other)->outlet, &heard);
    match_end_asking(room->match);
    room->counts->messages_routed++;
    return NOT_DROPPED;
}

static Drop change_seat(Seat* seat, uint64_t now_us, const Control* request)
{
    if (request->ask_seat.followed > RTK_MAX_PLAYERS)
        return DROP_BAD_MESSAGE;
    if (!keeps_rate(
            seat, &seat->seat_requests, now_us, SEAT_REQUESTS_PER_SECOND, SEAT_REQUEST_BURST, "changes of seat"))
        return NOT_DROPPED;
    rtk_error refusal = { .code = RTK_OK };
    SeatName before = seat_name(seat);
    seat->followed = (rtk_player)request->ask_seat.followed - 1;
    seat_change_role(seat, request->ask_seat.spectates, &refusal);
    minutes_note_seat(seat, false);
    if (strcmp(before.text, seat_name(seat).text) != 0)
        server_log(
            seat->room->config, "match \"%s\": %s became %s", seat->room->name, before.text, seat_name(seat).text);
    Control answer = { CONTROL_SEAT, .seat.player = seat->player + 1U };
    (void)snprintf(answer.seat.refusal, sizeof answer.seat.refusal, "%.127s", refusal.message);
    outlet_post(&seat->outlet, &answer);
    return NOT_DROPPED;
}

Drop seat_receive(Seat* seat, uint64_t now_us, const Message* message)
{
    STANDARD_FLOAT_MODE;
    Control control;
    if (message->channel == CHANNEL_TICKS)
        return receive_inputs(seat, now_us, message);
    if (!control_read(message->bytes, message->size, &control))
        return DROP_BAD_MESSAGE;
    switch (control.type) {
    case CONTROL_RESYNC:
        return resync(seat, now_us, &control);
    case CONTROL_COMMAND:
        return take_command(seat, now_us, &control);
    case CONTROL_SAY:
        return route_message(seat, now_us, &control);
    case CONTROL_ASK_SEAT:
        return change_seat(seat, now_us, &control);
    case CONTROL_HANDOVER:
        return incident_take_handover(&seat->incident, &control);
    default:
        return DROP_BAD_MESSAGE;
    }
}
