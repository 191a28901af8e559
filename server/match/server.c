#include "server/match/server.h"

#include "box2d/state/snapshot.h"

#include <sodium.h>
#include <stdio.h>

enum {
    DATAGRAMS_PER_CALL = 256,
    ROUNDS_INTERVAL_US = 100000,
    /* From the handshake to a seat, or to the end of a refusal. */
    LOBBY_LIMIT_US = 10000000,
    LOADING_LIMIT_US = 120000000,
    MIN_REPLAYED_TICKS_PER_SECOND = 2000,
};

/* A caller's `user` is NULL until it asks to join, and then its Seat or this. */
static char dismissed;

static Seat* seat_of(const Caller* caller)
{
    return caller->user == &dismissed ? NULL : caller->user;
}

Server* server_create(const ServerConfig* config, rtk_error* error)
{
    Server* server = NEW(Server);
    server->config = *config;
    if (listener_init(&server->listener, config->transport, config->max_connections, error))
        return server;
    memory_free(server);
    return NULL;
}

Room* server_find_room(const Server* server, const char* name)
{
    Room* room = server->first_room;
    while (room && strcmp(room->name, name) != 0)
        room = room->next;
    return room;
}

static void append_room(Server* server, Room* room)
{
    room->next = NULL;
    *(server->first_room ? &server->last_room->next : &server->first_room) = room;
    server->last_room = room;
}

/* Rollbacks may add half again to the ticks that are run, and a small server gets more. */
static void set_room_count(Server* server, uint32_t count)
{
    server->room_count = count;
    server->replay_budget.ticks_per_second = MAX(count * server->config.tick_rate / 2.0, MIN_REPLAYED_TICKS_PER_SECOND);
}

static void remove_seat(Server* server, Seat* seat, uint64_t now_us, const char* why)
{
    server_log(&server->config, "match \"%s\": %s left (%s)", seat->room->name, seat_name(seat).text, why);
    seat_destroy(seat, now_us);
    server->seat_count--;
}

/* The connection stays until the client has heard why. */
static void say_farewell(Caller* caller, uint64_t now_us, rtk_error_code code, const char* why)
{
    Control farewell = { CONTROL_FAREWELL, .farewell.code = code };
    (void)snprintf(farewell.farewell.reason, sizeof farewell.farewell.reason, "%.255s", why);
    connection_send_control(&caller->connection, &farewell);
    connection_flush(&caller->connection, now_us);
    caller->user = &dismissed;
    caller->accepted_at_us = now_us;
}

static void dismiss(Server* server, Seat* seat, uint64_t now_us, rtk_error_code code, const char* why)
{
    if (seat->caller)
        say_farewell(seat->caller, now_us, code, why);
    remove_seat(server, seat, now_us, why);
}

static void hang_up(Server* server, Caller* caller, uint64_t now_us, bool has_left)
{
    Seat* seat = seat_of(caller);
    if (seat && !has_left && server->config.reconnect_seconds > 0) {
        server_log(&server->config, "match \"%s\": %s lost the connection", seat->room->name, seat_name(seat).text);
        seat_disconnect(seat, now_us);
    } else if (seat) {
        remove_seat(server, seat, now_us, has_left ? "disconnected" : "timed out");
    }
    listener_hang_up(&server->listener, caller);
}

static bool check_versions(const Rules* rules, const Control* request, rtk_error* error)
{
    const rtk_game* game = rules->game;
    if (strcmp(request->join.game, game->name) != 0)
        return FAIL(
            error, RTK_ERROR_VERSION, "the server runs the game \"%s\", not \"%s\"", game->name, request->join.game);
    if (request->join.simulation_version != SIMULATION_VERSION)
        return FAIL(error, RTK_ERROR_VERSION, "the server has simulation version %d, and the client %llu",
            SIMULATION_VERSION, (unsigned long long)request->join.simulation_version);
    if (request->join.game_version != game->version)
        return FAIL(error, RTK_ERROR_VERSION, "the server runs version %u of \"%s\", and the client version %llu",
            game->version, game->name, (unsigned long long)request->join.game_version);
    if (request->join.tables_hash != rules->tables_hash)
        return FAIL(error, RTK_ERROR_VERSION,
            "the server and the client were built with different field tables for \"%s\"", game->name);
    return !request->join.is_exact || game->allows_exact
        || FAIL(error, RTK_ERROR_REFUSED, "\"%s\" does not allow exact clients", game->name);
}

static Room* find_or_start_room(Server* server, const char* name, uint64_t now_us, rtk_error* error)
{
    Room* room = server_find_room(server, name);
    if (room)
        return room;
    if (server->room_count >= server->config.max_matches) {
        error_set(error, RTK_ERROR_REFUSED, "the server cannot start another match: it has its limit of %u",
            server->config.max_matches);
        return NULL;
    }
    room = room_create(name, &server->config, &server->counts, &server->replay_budget, now_us, error);
    if (room) {
        append_room(server, room);
        set_room_count(server, server->room_count + 1);
        server->counts.matches_started++;
        server_log(&server->config, "match \"%s\": started, with the id %s%s%s", name,
            match_id_text(room_label(room)).text, room->minutes.file ? ", and is recorded in " : "",
            room->minutes.file ? archive_path(room->minutes.file) : "");
    }
    return room;
}

static Seat* find_new_seat(Server* server, uint64_t now_us, const Control* request, rtk_error* error)
{
    Room* room = find_or_start_room(server, request->join.match, now_us, error);
    if (room && room->last_tick) {
        error_set(error, RTK_ENDED, "%s", room->outcome);
        return NULL;
    }
    Seat* seat = room ? seat_create(room, request->join.spectates, error) : NULL;
    if (seat) {
        server->seat_count++;
        server_log(&server->config, "match \"%s\": %s joined", room->name, seat_name(seat).text);
    }
    return seat;
}

/* Its old connection may not have been missed yet. */
static Seat* find_old_seat(Server* server, uint64_t now_us, const Control* request, rtk_error* error)
{
    const Room* room = server_find_room(server, request->join.match);
    for (uint32_t i = 0; room && request->join.token.size == TOKEN_BYTES && i < room->seats.count; i++) {
        Seat* seat = room->seats.items[i];
        if (crypto_verify_16(seat->token, request->join.token.bytes) != 0)
            continue;
        if (seat->caller) {
            say_farewell(seat->caller, now_us, RTK_ERROR_REFUSED, "the seat was taken over by another connection");
            seat_disconnect(seat, now_us);
        }
        server->counts.reconnects++;
        server_log(&server->config, "match \"%s\": %s is back", room->name, seat_name(seat).text);
        return seat;
    }
    error_set(error, RTK_ERROR_REFUSED, "the seat to go back to has been given up, or its match is over");
    return NULL;
}

static void handle_join(Server* server, Caller* caller, uint64_t now_us, const Control* request)
{
    rtk_error error;
    Seat* seat = NULL;
    if (check_versions(server->config.schema->rules, request, &error) && match_name_check(request->join.match, &error))
        seat = (request->join.token.size > 0 ? find_old_seat : find_new_seat)(server, now_us, request, &error);
    if (seat) {
        caller->user = seat;
        seat_connect(seat, caller, request, now_us);
        return;
    }
    server_log(&server->config, "refused a client: %s", error.message);
    say_farewell(caller, now_us, error.code, error.message);
}

static Drop handle_message(Server* server, Caller* caller, uint64_t now_us, const Message* message)
{
    Seat* seat = seat_of(caller);
    Control control;
    if (caller->user == &dismissed)
        return NOT_DROPPED;
    if (seat) {
        Drop drop = seat_receive(seat, now_us, message);
        if (seat->verdict.code != RTK_OK)
            dismiss(server, seat, now_us, seat->verdict.code, seat->verdict.message);
        return drop;
    }
    if (message->channel != CHANNEL_CONTROL || !control_read(message->bytes, message->size, &control)
        || control.type != CONTROL_JOIN)
        return DROP_BAD_MESSAGE;
    handle_join(server, caller, now_us, &control);
    return NOT_DROPPED;
}

static void count_drop(Server* server, Drop drop)
{
    server->counts.drops[drop] += drop != NOT_DROPPED;
}

void server_receive(Server* server, uint64_t now_us)
{
    const rtk_transport* transport = server->config.transport;
    for (int i = 0; i < DATAGRAMS_PER_CALL; i++) {
        /* One byte more shows that a datagram was too long. */
        uint8_t datagram[RTK_MAX_DATAGRAM_BYTES + 1];
        size_t size = sizeof datagram;
        rtk_address from;
        Caller* caller = NULL;
        if (!transport->receive(transport->context, &from, datagram, &size))
            return;
        count_drop(server, listener_receive(&server->listener, now_us, &from, datagram, size, &caller));
        for (Message message; caller && connection_next_message(&caller->connection, &message);)
            count_drop(server, handle_message(server, caller, now_us, &message));
        if (caller && caller->connection.state == CONNECTION_CLOSED)
            hang_up(server, caller, now_us, true);
    }
}

static void look_in_on(Server* server, Caller* caller, uint64_t now_us)
{
    bool has_heard_why = caller->user == &dismissed && connection_backlog(&caller->connection) == 0;
    if (now_us > caller->connection.heard_at_us + SILENCE_LIMIT_US)
        hang_up(server, caller, now_us, false);
    else if (!seat_of(caller) && (has_heard_why || now_us > caller->accepted_at_us + LOBBY_LIMIT_US))
        listener_hang_up(&server->listener, caller);
    else if (!seat_of(caller))
        connection_flush(&caller->connection, now_us);
}

static void clear_seats(Server* server, Room* room, uint64_t now_us)
{
    for (uint32_t i = room->seats.count; i-- > 0;) {
        Seat* seat = room->seats.items[i];
        seat->waiting_since_us = seat->waiting_since_us ? seat->waiting_since_us : now_us;
        uint64_t waited_us = seat->is_admitted ? 0 : now_us - seat->waiting_since_us;
        if (seat->verdict.code != RTK_OK)
            dismiss(server, seat, now_us, seat->verdict.code, seat->verdict.message);
        else if (!seat->caller && waited_us > (uint64_t)server->config.reconnect_seconds * 1000000)
            remove_seat(server, seat, now_us, "timed out");
        else if (seat->caller && waited_us > LOADING_LIMIT_US)
            dismiss(server, seat, now_us, RTK_ERROR_NETWORK, "loading the world took too long");
    }
}

static void end_room(Server* server, Room* room, uint64_t now_us, rtk_error_code code, const char* why)
{
    while (room->seats.count > 0)
        dismiss(server, room->seats.items[room->seats.count - 1], now_us, code, why);
    server_log(&server->config, "match \"%s\": ended at tick %u (%s)", room->name, timeline_tick(&room->timeline), why);
    room_destroy(room);
    set_room_count(server, server->room_count - 1);
}

static Room* take_first_room(Server* server)
{
    Room* room = server->first_room;
    server->first_room = room->next;
    return room;
}

static void log_archive_reports(const Server* server)
{
    for (rtk_error report; server->config.archive && archive_next_report(server->config.archive, &report);)
        server_log(&server->config, "%s", report.message);
}

uint64_t server_advance(Server* server, uint64_t now_us)
{
    for (uint32_t left = server->room_count; left > 0 && room_next_tick_us(server->first_room) <= now_us; left--) {
        Room* room = take_first_room(server);
        if (room->last_tick && timeline_tick(&room->timeline) >= room->last_tick) {
            end_room(server, room, now_us, RTK_ENDED, room->outcome);
        } else if (room->seats.count == 0
            && now_us - room->empty_since_us >= (uint64_t)server->config.empty_seconds * 1000000) {
            end_room(server, room, now_us, RTK_ENDED, "it stayed empty");
        } else if (timeline_tick(&room->timeline) == MAX_TICK) {
            end_room(server, room, now_us, RTK_ENDED, "the match reached its last tick");
        } else {
            room_tick(room, now_us);
            clear_seats(server, room, now_us);
            append_room(server, room);
        }
    }
    if (now_us >= server->next_rounds_us) {
        server->next_rounds_us = now_us + ROUNDS_INTERVAL_US;
        FOR_EACH (caller, server->listener.callers)
            if (*caller)
                look_in_on(server, *caller, now_us);
        log_archive_reports(server);
    }
    return server->first_room ? MIN(room_next_tick_us(server->first_room), server->next_rounds_us)
                              : server->next_rounds_us;
}

void server_destroy(Server* server, uint64_t now_us)
{
    if (!server)
        return;
    while (server->first_room)
        end_room(server, take_first_room(server), now_us, RTK_ERROR_NETWORK, "the server is shutting down");
    listener_free(&server->listener);
    if (server->config.archive)
        archive_drain(server->config.archive);
    log_archive_reports(server);
    memory_free(server);
}
