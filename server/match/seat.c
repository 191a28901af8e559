/* A seat's life, and what its client is sent. */
#include "proto/wire/entries.h"
#include "server/json/record.h"
#include "server/match/room.h"

#include <stdio.h>

/* What the largest unit takes. */
enum { LARGEST_UNIT_BYTES = MAX_UNIT_WORDS * 5 + 16 };

_Static_assert(LARGEST_UNIT_BYTES + PART_FRAME_BYTES < SURE_MESSAGE_BYTES, "every unit fits on every transport");

/* A caller's `user` is NULL until it asks to join, and then its Seat or this. */
static char dismissed;

Seat* seat_of_caller(const Caller* caller)
{
    return caller->user == &dismissed ? NULL : caller->user;
}

static void say_last(Caller* caller, uint64_t now_us, const Control* control)
{
    connection_send_control(&caller->connection, control);
    connection_flush(&caller->connection, now_us);
    caller->user = &dismissed;
    caller->accepted_at_us = now_us;
}

void caller_dismiss(Caller* caller, uint64_t now_us, rtk_error_code code, const char* why)
{
    Control farewell = { CONTROL_FAREWELL, .farewell.code = code };
    (void)snprintf(farewell.farewell.reason, sizeof farewell.farewell.reason, "%.255s", why);
    say_last(caller, now_us, &farewell);
}

void caller_send_on(Caller* caller, uint64_t now_us, const char* address)
{
    Control moved = { .type = CONTROL_MOVED };
    (void)snprintf(moved.moved.address, sizeof moved.moved.address, "%.71s", address);
    say_last(caller, now_us, &moved);
}

bool ticket_from_text(const Schema* schema, const Claims* claims, Notice* notice, rtk_error* error)
{
    *notice = (Notice) { .kind = NOTICE_TICKET };
    memcpy(notice->data, claims->account, sizeof claims->account);
    bool is_read = record_from_text(&schema->rules->game->ticket, claims->ticket[0] ? claims->ticket : NULL,
        notice->data + sizeof(TicketHeader), error);
    notice_settle(schema, NOTICE_TICKET, notice->data);
    return is_read;
}

SeatName seat_name(const Seat* seat)
{
    SeatName name = { "a spectator" };
    if (seat->player != RTK_NOBODY)
        (void)snprintf(name.text, sizeof name.text, "player %u", seat->player % RTK_MAX_PLAYERS);
    return name;
}

static bool has_room_to_watch(const Room* room, rtk_error* error)
{
    uint32_t limit = room->match->rules->game->max_spectators;
    if (limit == 0)
        return FAIL(error, RTK_ERROR_REFUSED, "the game takes no spectators");
    return room_spectator_count(room) < limit
        || FAIL(error, RTK_ERROR_REFUSED, "the match \"%s\" has its limit of %u spectators", room->name, limit);
}

static bool take_slot(Seat* seat, rtk_error* error)
{
    Room* room = seat->room;
    seat->player = room_take_slot(room, seat);
    return seat->player != RTK_NOBODY
        || FAIL(error, RTK_ERROR_REFUSED, "the match \"%s\" is full: it takes %u players", room->name,
            room->match->rules->max_players);
}

static void give_up_slot(Seat* seat)
{
    if (seat->joined_tick)
        timeline_notify(&seat->room->timeline, NOTICE_LEAVE, seat->player);
    if (seat->player != RTK_NOBODY)
        room_free_slot(seat->room, seat->player);
    seat->player = RTK_NOBODY;
    seat->joined_tick = 0;
}

static Seat* new_seat(Room* room, const uint8_t* token_hash, const Claims* claims)
{
    Seat* seat = NEW(Seat);
    seat->room = room;
    seat->player = seat->followed = RTK_NOBODY;
    seat->claims = *claims;
    memcpy(seat->token_hash, token_hash, sizeof seat->token_hash);
    return seat;
}

Seat* seat_create(Room* room, const uint8_t* token_hash, const Claims* claims, bool spectates, rtk_error* error)
{
    Seat* seat = new_seat(room, token_hash, claims);
    if (!(spectates ? has_room_to_watch(room, error) : take_slot(seat, error))) {
        memory_free(seat);
        return NULL;
    }
    minutes_note_seat(seat, false);
    return ARRAY_PUSH(room->seats) = seat;
}

Seat* seat_restore(Room* room, const uint8_t* token_hash, const Claims* claims, rtk_player player, uint64_t now_us)
{
    Seat* seat = new_seat(room, token_hash, claims);
    seat->player = player;
    seat->waiting_since_us = now_us;
    if (player != RTK_NOBODY) {
        room->taken |= (uint64_t)1 << player;
        room->players[player] = seat;
    }
    return ARRAY_PUSH(room->seats) = seat;
}

void seat_rename(Seat* seat, const uint8_t* token_hash, const Claims* claims)
{
    minutes_note_seat(seat, true);
    seat->claims = *claims;
    memcpy(seat->token_hash, token_hash, sizeof seat->token_hash);
    minutes_note_seat(seat, false);
}

void seat_forget_match(Seat* seat)
{
    sender_free(&seat->sender);
    seat->sender = (Sender) { 0 };
}

static void free_connection_state(Seat* seat)
{
    incident_finish(&seat->incident);
    seat_forget_match(seat);
    ARRAY_FREE(seat->keyframe.snapshot);
    outlet_free(&seat->outlet);
    seat->caller = NULL;
}

void seat_destroy(Seat* seat, uint64_t now_us)
{
    Room* room = seat->room;
    minutes_note_seat(seat, true);
    give_up_slot(seat);
    free_connection_state(seat);
    uint32_t kept = 0;
    FOR_EACH (other, room->seats)
        if (*other != seat)
            room->seats.items[kept++] = *other;
    room->seats.count = kept;
    room->empty_since_us = now_us;
    memory_free(seat);
}

bool seat_change_role(Seat* seat, bool spectates, rtk_error* error)
{
    if (spectates == (seat->player == RTK_NOBODY))
        return true;
    if (seat->claims.only_watches)
        return FAIL(error, RTK_ERROR_REFUSED, "the token was only for watching");
    if (!(spectates ? has_room_to_watch(seat->room, error) : take_slot(seat, error)))
        return false;
    if (spectates)
        give_up_slot(seat);
    return true;
}

void seat_begin_epoch(Seat* seat, const Divergence* divergence)
{
    Room* room = seat->room;
    Control epoch = { CONTROL_EPOCH, .epoch = { ++seat->epoch, !divergence, .tick = room->timeline.final_tick } };
    if (divergence) {
        epoch.epoch.first_bad_tick = divergence->first_bad_tick;
        epoch.epoch.kept_tick = divergence->kept_tick;
        epoch.epoch.wants_handover = divergence->wants_handover;
    }
    (void)snprintf(epoch.epoch.level, sizeof epoch.epoch.level, "%s", rtk_match_level(room->match));
    if (!seat->outlet.is_exact) {
        sender_free(&seat->sender);
        sender_init(&seat->sender, &room->publisher, &seat->outlet);
        outlet_post(&seat->outlet, &epoch);
        return;
    }
    keyframe_take(&seat->keyframe, room->match->world, room->timeline.final_tick);
    epoch.epoch.snapshot_size = seat->keyframe.snapshot.count;
    epoch.epoch.running_hash = room->journal.running_hash;
    outlet_post(&seat->outlet, &epoch);
    inputs_write(&seat->outlet.feed.bytes, room->config->schema, &room->journal.last);
}

void seat_begin_level(Seat* seat)
{
    if (!seat->caller)
        return;
    seat->waiting_since_us = seat->is_admitted ? 0 : seat->waiting_since_us;
    seat->is_admitted = false;
    seat_begin_epoch(seat, NULL);
}

void seat_connect(Seat* seat, Caller* caller, const Control* request, uint64_t now_us)
{
    const Room* room = seat->room;
    const ServerConfig* config = room->config;
    uint64_t wanted_kbits = request->join.max_kbits ? request->join.max_kbits : config->client_kbits;
    seat->caller = caller;
    caller->user = seat;
    seat->game_hash = request->join.game_hash;
    seat->epoch = 0;
    seat->echo = (Echo) { 0 };
    seat->waiting_since_us = now_us;
    outlet_init(&seat->outlet, &caller->connection, request->join.is_exact,
        (uint32_t)CLAMP(wanted_kbits, MIN_CLIENT_KBITS, config->client_kbits), server_send_rate(config), now_us);
    connection_send_control(&caller->connection,
        &(Control) { CONTROL_WELCOME,
            .welcome = { seat->player + 1U, timeline_tick(&room->timeline), config->tick_rate, server_send_rate(config),
                room->timeline.late_window_ticks, config->reconnect_seconds, room->label.started_utc,
                blob_of(room->label.id, MATCH_ID_BYTES) } });
    seat_begin_epoch(seat, NULL);
}

void seat_disconnect(Seat* seat, uint64_t now_us)
{
    if (seat->joined_tick && seat->is_admitted)
        timeline_notify(&seat->room->timeline, NOTICE_AWAY, seat->player);
    free_connection_state(seat);
    seat->is_admitted = false;
    seat->waiting_since_us = now_us;
}

void seat_send_away(Seat* seat, uint64_t now_us)
{
    caller_dismiss(seat->caller, now_us, seat->verdict.code, seat->verdict.message);
    seat->verdict.code = RTK_OK;
    seat_disconnect(seat, now_us);
}

void seat_follow(Seat* seat)
{
    const Room* room = seat->room;
    const Sight* sight = &seat->sender.holdings.sight;
    /* Until it has joined, the slot's secrets may still be those of whoever had it. */
    bool has_joined = seat->joined_tick != 0;
    rtk_player player = has_joined || seat->player == RTK_NOBODY ? seat->player : NOT_YET_PLAYING;
    holdings_follow(&seat->sender.holdings, player, player == RTK_NOBODY ? seat->followed : player);
    FOR_EACH (final, room->events) {
        const GameEvent* event = &final->event;
        /* The slot's last player may have left in the very tick in which this one joined. */
        bool is_own = has_joined && event->player == seat->player && final->tick > seat->joined_tick;
        if (seat->is_admitted && (is_own || RTK_IS_NULL(event->about) || sight_saw(sight, event->about, final->tick)))
            event_write(&seat->outlet.feed.bytes, room->config->schema, final->tick, event);
    }
}

void seat_send(Seat* seat, uint64_t due_us, uint64_t now_us)
{
    Room* room = seat->room;
    Outlet* outlet = &seat->outlet;
    uint32_t tick = timeline_tick(&room->timeline);
    StateHeader header = { .epoch = seat->epoch,
        .tick = tick,
        .final_tick = room->timeline.final_tick,
        .inputs_heard_until = seat->joined_tick ? room->timeline.voices[seat->player].heard_until : tick,
        .is_admitted = seat->is_admitted && seat_has_world(seat),
        .has_echo = seat->echo.is_there,
        .echo_stamp = seat->echo.stamp,
        .echo_age_us = (int32_t)CLAMP((int64_t)(due_us - seat->echo.arrived_us), INT32_MIN, INT32_MAX),
        .running_hash = (uint32_t)room->journal.running_hash };
    if (outlet->feed.bytes.count > MAX_BACKLOG_BYTES)
        error_set(&seat->verdict, RTK_ERROR_NETWORK, "the connection is too slow for this match");
    keyframe_feed(&seat->keyframe, &outlet->feed);
    Round round;
    if (!outlet_begin_round(outlet, &round, &header, seat->sender.was_blocked ? LARGEST_UNIT_BYTES : 0, now_us))
        return;
    if (!outlet->is_exact)
        sender_fill(&seat->sender, &round, &room->scratch);
    uint64_t sent_before = outlet->connection->bytes_sent;
    outlet_send_round(outlet, &round, now_us);
    seat->echo.is_there = false;
    room->counts->bytes_sent += outlet->connection->bytes_sent - sent_before;
}
