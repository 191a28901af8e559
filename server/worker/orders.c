/* What the supervisor can ask of a running match. */
#include "box2d/state/snapshot.h"
#include "server/daemon/clock.h"
#include "server/daemon/match_settings.h"
#include "server/match/handover.h"
#include "server/worker/last_words.h"
#include "server/worker/worker.h"

static Room* find_match(const Worker* worker, const json_t* order, rtk_error* error)
{
    Room* room = server_find_room(worker->server, json_text_at(order, "match"));
    if (!room)
        error_set(error, RTK_ERROR_HANDLE, "there is no match \"%s\"", json_text_at(order, "match"));
    return room;
}

static Room* find_unfrozen_match(const Worker* worker, const json_t* order, rtk_error* error)
{
    Room* room = find_match(worker, order, error);
    return room && (!room->is_frozen || FAIL(error, RTK_ERROR_STATE, "the match is being moved")) ? room : NULL;
}

static json_t* take_hello(Worker* worker, const json_t* order, rtk_error* error)
{
    (void)error;
    rtk_address from;
    Handshake hello;
    Advice advice = { .is_token_spent = json_is_true(json_object_get(order, "is_token_spent")),
        .is_running = json_is_true(json_object_get(order, "is_running")) };
    if (json_object_get(order, "if_new"))
        reply_is_good(json_object_get(order, "if_new"), &advice.if_new);
    if (json_object_get(order, "if_resuming"))
        reply_is_good(json_object_get(order, "if_resuming"), &advice.if_resuming);
    (void)snprintf(advice.moved_to, sizeof advice.moved_to, "%s", json_text_at(order, "moved_to"));
    if (bytes_from_json(json_object_get(order, "from"), &from, sizeof from)
        && bytes_from_json(json_object_get(order, "hello"), &hello, sizeof hello))
        server_accept(worker->server, monotonic_us(), &from, &hello, &advice);
    return json_object();
}

static json_t* describe_seat(const Seat* seat)
{
    json_t* json =
        json_pack("{s:o, s:o, s:s}", "player", seat->player == RTK_NOBODY ? json_null() : json_integer(seat->player),
            "account", json_of_text(seat->claims.account), "state",
            !seat->caller           ? "away"
                : seat->is_admitted ? "playing"
                                    : "loading");
    if (!seat->caller)
        return json;
    const Budget* budget = &seat->outlet.budget;
    json_object_update_new(json,
        json_pack("{s:s, s:s, s:f, s:f, s:I}", "mode", seat->outlet.is_exact ? "exact" : "thin", "address",
            udp_format_address(&seat->caller->connection.address).text, "rtt_ms", budget->rtt_us / 1000.0,
            "loss_percent", (double)budget->loss_percent, "allowed_kbits", (json_int_t)(budget->rate / 125)));
    return json;
}

static json_t* inspect_match(Worker* worker, const json_t* order, rtk_error* error)
{
    const Room* room = find_match(worker, order, error);
    if (!room)
        return NULL;
    const rtk_game* game = room->match->rules->game;
    json_t* seats = json_array();
    FOR_EACH (seat, room->seats)
        json_array_append_new(seats, describe_seat(*seat));
    return json_pack("{s:I, s:o, s:I, s:o, s:i, s:i, s:i, s:o, s:o, s:o}", "tick",
        (json_int_t)timeline_tick(&room->timeline), "level", json_of_text(rtk_match_level(room->match)), "version",
        (json_int_t)game->version, "game_hash", json_sprintf("%016llx", (unsigned long long)room->config->game_hash),
        "bodies", (int)rtk_world_profile(room->match->world).bodies, "bots", __builtin_popcountll(room->bots),
        "incidents", (int)room->incident_count, "settings", json_of_settings(room->config), "parameters",
        json_with_record(json_object(), &game->parameters, rtk_match_parameters(room->match), false), "seats", seats);
}

static void freeze(Room* room)
{
    beacon_note(ACTIVITY_STARTING, room->name, room, monotonic_us());
    room_freeze(room);
    beacon_note(ACTIVITY_NONE, NULL, NULL, monotonic_us());
}

static json_t* end_match(Worker* worker, const json_t* order, rtk_error* error)
{
    Room* room = find_unfrozen_match(worker, order, error);
    if (!room)
        return NULL;
    freeze(room);
    server_end_room(worker->server, room, monotonic_us(), RTK_ENDED, json_text_at(order, "reason"));
    return json_object();
}

static json_t* kick(Worker* worker, const json_t* order, rtk_error* error)
{
    const Room* room = find_unfrozen_match(worker, order, error);
    const json_t *player = json_object_get(order, "player"), *account = json_object_get(order, "account");
    for (uint32_t i = 0; room && i < room->seats.count; i++) {
        Seat* seat = room->seats.items[i];
        if (player ? seat->player != RTK_NOBODY && seat->player == json_integer_value(player)
                   : strcmp(seat->claims.account, json_string_value(account)) == 0) {
            error_set(&seat->verdict, RTK_ERROR_REFUSED, "%s", json_text_at(order, "reason"));
            return describe_seat(seat);
        }
    }
    if (room)
        error_set(error, RTK_ERROR_HANDLE, "the match has no such client");
    return NULL;
}

static json_t* give_command(Worker* worker, const json_t* order, rtk_error* error)
{
    Room* room = find_unfrozen_match(worker, order, error);
    Input command = { 0 };
    if (!room
        || !record_from_json(
            &room->match->rules->game->backend_command, json_object_get(order, "command"), &command, error)
        || !room_command(room, &command, error))
        return NULL;
    return json_pack("{s:I}", "tick", (json_int_t)timeline_tick(&room->timeline) + 1);
}

/* A match that has not started may yet be of any of the games. */
static json_t* check_ticket(Worker* worker, const json_t* order, rtk_error* error)
{
    const Room* room = find_match(worker, order, NULL);
    for (uint32_t i = 0; i < worker->server->offers.count; i++) {
        const rtk_game* game = (room ? room->config : &worker->server->offers.items[i])->schema->rules->game;
        if (record_from_json(&game->ticket, json_object_get(order, "data"), &(Input) { 0 }, error))
            return json_object();
        error_locate(error, "data, as a ticket of \"%s\"", game->name);
    }
    return NULL;
}

static json_t* pack_match(Worker* worker, const json_t* order, rtk_error* error)
{
    bool freezes = json_is_true(json_object_get(order, "freezes"));
    Room* room = (freezes ? find_unfrozen_match : find_match)(worker, order, error);
    if (!room)
        return NULL;
    if (freezes)
        freeze(room);
    Bytes parcel = { 0 };
    room_pack(room, &parcel);
    json_t* spec = ((const Hosted*)room->config->tag)->spec;
    json_t* reply =
        json_pack("{s:o, s:O*}", "parcel", json_of_bytes(parcel.items, parcel.count), "spec", freezes ? spec : NULL);
    ARRAY_FREE(parcel);
    return reply;
}

static bool may_be_drawn(uint32_t table)
{
    static const bool is_unseen[MAX_TABLES] = { [CONTACTS] = true,
        [OVERLAPS] = true,
        [EVENTS] = true,
        [GAME_EVENTS] = true,
        [PAST_BODIES] = true,
        [PAST_SHAPES] = true,
        [PAST_POINTS] = true,
        [SHAPE_OPTIONS] = true,
        [MARKERS] = true,
        [PROPERTIES] = true,
        [TICKETS] = true };
    return !is_unseen[table];
}

/* Attaches a draft of the header and then part of a snapshot. The match pays for a copy, and the supervisor for the
 * rest. It is of the newest tick, since final ones come in bursts when a player lags. */
static json_t* glimpse_match(Worker* worker, const json_t* order, rtk_error* error)
{
    const Room* room = find_match(worker, order, error);
    if (!room)
        return NULL;
    const Ring* ring = &room->match->world->ring;
    Bytes glimpse = { 0 };
    header_write(&glimpse, &room->minutes.recorder.preface, ring->store, false);
    snapshot_append_part(&glimpse, ring, ring_newest_tick(ring), may_be_drawn);
    intercom_attach(&worker->intercom, glimpse);
    return json_pack("{s:I}", "tick", (json_int_t)ring_newest_tick(ring));
}

/* With an address it has been taken up there, and with none it goes on here. */
static json_t* finish_move(Worker* worker, const json_t* order, rtk_error* error)
{
    Room* room = find_match(worker, order, error);
    if (!room
        || !(room->is_frozen
            || FAIL(error, RTK_ERROR_STATE, "the match was restarted while it moved, and goes on here")))
        return NULL;
    room->is_frozen = false;
    if (json_text_at(order, "address")[0])
        server_hand_over_room(worker->server, room, monotonic_us(), json_text_at(order, "address"));
    return json_object();
}

static json_t* drain(Worker* worker, const json_t* order, rtk_error* error)
{
    (void)order, (void)error;
    worker->server->config.is_draining = true;
    worker_judge_load(worker);
    return json_object();
}

Order* find_order(const char* name)
{
    static const struct {
        const char* name;
        Order* obey;
    } orders[] = { { "hello", take_hello }, { "create", create_match }, { "resume", resume_match },
        { "import", import_match }, { "inspect", inspect_match }, { "end", end_match }, { "kick", kick },
        { "command", give_command }, { "pack", pack_match }, { "finish_move", finish_move }, { "reload", reload_game },
        { "drain", drain }, { "glimpse", glimpse_match }, { "check_ticket", check_ticket } };
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (strcmp(orders[i].name, name) == 0)
            return orders[i].obey;
    return NULL;
}
