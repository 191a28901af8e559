#include "server/match/server.h"

#include "server/match/admission.h"
#include "server/match/handover.h"

enum {
    DATAGRAMS_PER_CALL = 256,
    ROUNDS_INTERVAL_US = 100000,
    /* From the handshake to a seat, or to the end of a refusal. */
    LOBBY_LIMIT_US = 10000000,
    LOADING_LIMIT_US = 120000000,
    MIN_REPLAYED_TICKS_PER_SECOND = 2000,
};

Server* server_create(const ServerConfig* config, rtk_error* error)
{
    Server* server = NEW(Server);
    server->config = ARRAY_PUSH(server->offers) = *config;
    server->listener = (Listener) { .route = MAX(config->route, (uint8_t)1), .limit = config->max_connections };
    if (gate_init(&server->listener.gate, config->transport, config->keys, config->needs_token, error))
        return server;
    ARRAY_FREE(server->offers);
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

uint32_t server_seat_count(const Server* server)
{
    uint32_t count = 0;
    for (const Room* room = server->first_room; room; room = room->next)
        count += room->seats.count;
    return count;
}

/* Among matches of one rate, the one that has just ticked is the last that is due. */
static void schedule(Server* server, Room* room)
{
    uint64_t due_us = room_next_tick_us(room);
    Room** link = server->first_room && room_next_tick_us(server->last_room) <= due_us ? &server->last_room->next
                                                                                       : &server->first_room;
    while (*link && room_next_tick_us(*link) <= due_us)
        link = &(*link)->next;
    room->next = *link;
    *link = room;
    server->last_room = room->next ? server->last_room : room;
}

/* Puts its ticks in the middle of the longest gap between the others', so that they seldom wait for each other. */
static void stagger(const Server* server, Room* room)
{
    const int64_t period_us = 1000000 / room->config->tick_rate;
    int64_t longest_us = 0, middle_us = 0;
    for (const Room* it = server->first_room; it; it = it->next) {
        int64_t due_us = (int64_t)room_next_tick_us(it);
        int64_t gap_us = (it->next ? (int64_t)room_next_tick_us(it->next)
                                   : (int64_t)room_next_tick_us(server->first_room) + period_us)
            - due_us;
        middle_us = gap_us > longest_us ? due_us + gap_us / 2 : middle_us;
        longest_us = MAX(longest_us, gap_us);
    }
    if (longest_us > 0)
        room->start_us +=
            (uint64_t)(((middle_us - (int64_t)room_next_tick_us(room)) % period_us + period_us) % period_us);
}

static void unschedule(Server* server, const Room* room)
{
    Room *before = NULL, **link = &server->first_room;
    for (; *link != room; link = &before->next)
        before = *link;
    *link = room->next;
    server->last_room = room->next ? server->last_room : before;
}

/* Rollbacks may add half again to the ticks that are run, and a small server gets more. */
static void set_room_count(Server* server, uint32_t count)
{
    server->room_count = count;
    server->replay_budget.ticks_per_second = MAX(count * server->config.tick_rate / 2.0, MIN_REPLAYED_TICKS_PER_SECOND);
}

/* ---- A match's life ---- */

static void tell_activity(const Server* server, Activity activity, const char* name, Room* room)
{
    if (server->config.on_activity)
        server->config.on_activity(server->config.context, activity, name, room);
}

static Room* open_room(Server* server, const RoomSetup* setup, Recording* recording, const char* file, rtk_error* error)
{
    if (server_find_room(server, setup->name)) {
        error_set(error, RTK_ERROR_STATE, "there is a match \"%s\" already", setup->name);
        return NULL;
    }
    /* One that was running here has a right to its place. */
    if (!file && server->no_new_matches.code != RTK_OK) {
        error_set(error, RTK_ERROR_REFUSED, "%s", server->no_new_matches.message);
        return NULL;
    }
    if (!file && server->room_count >= server->config.max_matches) {
        error_set(error, RTK_ERROR_REFUSED, "the server cannot start another match: it has its limit of %u",
            server->config.max_matches);
        return NULL;
    }
    Crew** crew = &server->crews[setup->config.threads];
    if (setup->config.threads > 1 && !*crew && (*crew = crew_create(setup->config.threads, error)) == NULL)
        return NULL;
    tell_activity(server, ACTIVITY_STARTING, setup->name, NULL);
    Room* room = recording ? room_revive(recording, file, setup, error) : room_create(setup, error);
    tell_activity(server, ACTIVITY_NONE, NULL, NULL);
    if (!room)
        return NULL;
    if (*crew)
        room->threads = crew_threads(*crew);
    stagger(server, room);
    schedule(server, room);
    set_room_count(server, server->room_count + 1);
    server->counts.matches_started += !recording;
    server->counts.matches_revived += recording != NULL;
    server_log(&server->config, "match \"%s\": %s at tick %u, with the id %s%s%s", room->name,
        recording ? "taken up" : "started", room->timeline.final_tick, match_id_text(&room->label).text,
        room->minutes.file ? ", and is recorded in " : "", room->minutes.file ? archive_path(room->minutes.file) : "");
    if (server->config.on_start)
        server->config.on_start(server->config.context, room);
    return room;
}

Room* server_start_room(Server* server, const char* name, const ServerConfig* config, uint64_t now_us, rtk_error* error)
{
    return open_room(
        server, &(RoomSetup) { name, *config, &server->counts, &server->replay_budget, now_us }, NULL, NULL, error);
}

Room* server_revive_room(Server* server, const char* name, const ServerConfig* config, Recording* recording,
    const char* file, uint64_t now_us, rtk_error* error)
{
    return open_room(server, &(RoomSetup) { name, *config, &server->counts, &server->replay_budget, now_us }, recording,
        file, error);
}

static void remove_seat(Seat* seat, uint64_t now_us, const char* why)
{
    server_log(seat->room->config, "match \"%s\": %s left (%s)", seat->room->name, seat_name(seat).text, why);
    seat_destroy(seat, now_us);
}

static void dismiss(Seat* seat, uint64_t now_us, rtk_error_code code, const char* why)
{
    if (seat->caller)
        caller_dismiss(seat->caller, now_us, code, why);
    remove_seat(seat, now_us, why);
}

void server_end_room(Server* server, Room* room, uint64_t now_us, rtk_error_code code, const char* why)
{
    if (server->config.on_end)
        server->config.on_end(server->config.context, room, code, why);
    while (room->seats.count > 0)
        dismiss(room->seats.items[room->seats.count - 1], now_us, code, why);
    server_log(&server->config, "match \"%s\": ended at tick %u (%s)", room->name, timeline_tick(&room->timeline), why);
    unschedule(server, room);
    room_destroy(room);
    set_room_count(server, server->room_count - 1);
}

void server_hand_over_room(Server* server, Room* room, uint64_t now_us, const char* address)
{
    FOR_EACH (seat, room->seats)
        if ((*seat)->caller) {
            caller_send_on((*seat)->caller, now_us, address);
            seat_disconnect(*seat, now_us);
        }
    server_end_room(server, room, now_us, RTK_OK, "it moved to another server");
}

/* ---- Datagrams ---- */

static void hang_up(Server* server, Caller* caller, uint64_t now_us, bool has_left)
{
    Seat* seat = seat_of_caller(caller);
    if (seat && !has_left && seat->room->config->reconnect_seconds > 0) {
        server_log(&server->config, "match \"%s\": %s lost the connection", seat->room->name, seat_name(seat).text);
        seat_disconnect(seat, now_us);
    } else if (seat) {
        remove_seat(seat, now_us, has_left ? "disconnected" : "timed out");
    }
    listener_hang_up(&server->listener, caller);
}

static Drop pass_to_seat(const Server* server, Seat* seat, uint64_t now_us, const Message* message)
{
    bool may_run_game = message->channel == CHANNEL_CONTROL;
    if (may_run_game)
        tell_activity(server, ACTIVITY_MESSAGE, seat->room->name, seat->room);
    Drop drop = seat_receive(seat, now_us, message);
    if (may_run_game)
        tell_activity(server, ACTIVITY_NONE, NULL, NULL);
    if (seat->verdict.code != RTK_OK)
        dismiss(seat, now_us, seat->verdict.code, seat->verdict.message);
    return drop;
}

static Drop handle_message(Server* server, Caller* caller, uint64_t now_us, const Message* message)
{
    Control control;
    if (caller->user)
        return seat_of_caller(caller) ? pass_to_seat(server, seat_of_caller(caller), now_us, message) : NOT_DROPPED;
    if (message->channel != CHANNEL_CONTROL || !control_read(message->bytes, message->size, &control)
        || control.type != CONTROL_JOIN)
        return DROP_BAD_MESSAGE;
    admit_caller(server, caller, now_us, &control);
    return NOT_DROPPED;
}

static void count_drop(Server* server, Drop drop)
{
    server->counts.drops[drop] += drop != NOT_DROPPED;
}

void server_receive(Server* server, uint64_t now_us)
{
    const rtk_transport* transport = server->listener.gate.transport;
    for (int i = 0; i < DATAGRAMS_PER_CALL; i++) {
        /* One byte more shows that a datagram was too long. */
        uint8_t datagram[RTK_MAX_DATAGRAM_BYTES + 1];
        size_t size = sizeof datagram;
        rtk_address from = { 0 };
        Caller* caller = NULL;
        if (!transport->receive(transport->context, &from, datagram, &size))
            return;
        from.size = MIN(from.size, (uint8_t)sizeof from.bytes);
        server->counts.bytes_received += size;
        count_drop(server, listener_receive(&server->listener, now_us, &from, datagram, size, &caller));
        for (Message message; caller && connection_next_message(&caller->connection, &message);)
            count_drop(server, handle_message(server, caller, now_us, &message));
        if (caller && caller->connection.state == CONNECTION_CLOSED)
            hang_up(server, caller, now_us, true);
    }
}

void server_receive_through(Server* server, const Gate* gate, uint64_t now_us)
{
    server->listener.gate = *gate;
    server_receive(server, now_us);
}

void server_accept(
    Server* server, uint64_t now_us, const rtk_address* from, const Handshake* hello, const Advice* advice)
{
    Caller* caller = NULL;
    count_drop(server, listener_accept(&server->listener, now_us, from, hello, &caller));
    if (caller && !memory_is_zero(advice, sizeof *advice))
        caller->advice = memcpy(NEW(Advice), advice, sizeof *advice);
}

/* ---- Time ---- */

static void look_in_on(Server* server, Caller* caller, uint64_t now_us)
{
    bool is_seated = seat_of_caller(caller) != NULL;
    bool has_heard_why = caller->user && !is_seated && connection_backlog(&caller->connection) == 0;
    if (now_us > caller->connection.heard_at_us + SILENCE_LIMIT_US)
        hang_up(server, caller, now_us, false);
    else if (!is_seated && (has_heard_why || now_us > caller->accepted_at_us + LOBBY_LIMIT_US))
        listener_hang_up(&server->listener, caller);
    else if (!is_seated || seat_of_caller(caller)->room->is_frozen)
        connection_flush(&caller->connection, now_us);
}

static void clear_seats(Room* room, uint64_t now_us)
{
    for (uint32_t i = room->seats.count; i-- > 0;) {
        Seat* seat = room->seats.items[i];
        seat->waiting_since_us = seat->waiting_since_us ? seat->waiting_since_us : now_us;
        uint64_t waited_us = seat->is_admitted ? 0 : now_us - MIN(seat->waiting_since_us, now_us);
        if (seat->verdict.code != RTK_OK)
            dismiss(seat, now_us, seat->verdict.code, seat->verdict.message);
        else if (!seat->caller && waited_us > (uint64_t)room->config->reconnect_seconds * 1000000)
            remove_seat(seat, now_us, "timed out");
        else if (seat->caller && waited_us > LOADING_LIMIT_US)
            dismiss(seat, now_us, RTK_ERROR_NETWORK, "loading the world took too long");
    }
}

/* NULL if it goes on. */
static const char* reason_to_end(const Server* server, const Room* room, uint64_t now_us)
{
    uint32_t tick = timeline_tick(&room->timeline);
    bool has_waited = now_us >= room->empty_since_us + (uint64_t)room->config->empty_seconds * 1000000;
    if (room->last_tick && tick >= room->last_tick)
        return room->outcome;
    if (room->seats.count == 0 && (has_waited || (server->config.is_draining && now_us >= room->empty_since_us)))
        return "it stayed empty";
    return tick >= MAX_TICK ? "the match reached its last tick" : NULL;
}

static void run_room(Server* server, Room* room, uint64_t now_us)
{
    const char* ending = room->is_frozen ? NULL : reason_to_end(server, room, now_us);
    if (ending) {
        server_end_room(server, room, now_us, RTK_ENDED, ending);
        return;
    }
    unschedule(server, room);
    if (room->is_frozen) {
        room->start_us += now_us - room_next_tick_us(room) + 1000000 / room->config->tick_rate;
    } else {
        tell_activity(server, ACTIVITY_TICK, room->name, room);
        room_tick(room, now_us);
        tell_activity(server, ACTIVITY_NONE, NULL, NULL);
        clear_seats(room, now_us);
    }
    schedule(server, room);
}

static void log_archive_reports(const Server* server)
{
    for (rtk_error report; server->config.archive && archive_next_report(server->config.archive, &report);)
        server_log(&server->config, "%s", report.message);
}

uint64_t server_advance(Server* server, uint64_t now_us)
{
    for (uint32_t left = server->room_count;
         left > 0 && server->first_room && room_next_tick_us(server->first_room) <= now_us; left--)
        run_room(server, server->first_room, now_us);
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
        server_end_room(server, server->first_room, now_us, RTK_ERROR_NETWORK, "the server is shutting down");
    listener_free(&server->listener);
    for (size_t i = 0; i < COUNT_OF(server->crews); i++)
        crew_destroy(server->crews[i]);
    if (server->config.archive)
        archive_drain(server->config.archive);
    log_archive_reports(server);
    ARRAY_FREE(server->offers);
    ARRAY_FREE(server->spent_tokens);
    memory_free(server);
}
