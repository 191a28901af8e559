#include "server/match/room.h"

#include <sodium.h>
#include <stdio.h>

enum { MAX_CATCH_UP_US = 250000, RESYNCS_PER_SECOND = 1, RESYNC_BURST = 8, MAX_FAILURES_LOGGED = 5 };

Room* room_create(const char* name, const ServerConfig* config, ServerCounts* counts, ReplayBudget* budget,
    uint64_t now_us, rtk_error* error)
{
    rtk_world_desc desc = scene_world_desc(config->scene);
    desc.tick_rate = config->tick_rate;
    desc.history_ticks = config->tick_rate * MAX_LATE_WINDOW_MS / 1000;
    rtk_match* match = match_create(config->schema->rules, &desc, error);
    if (!match)
        return NULL;
    uint64_t seeds[2];
    randombytes_buf(seeds, sizeof seeds);
    scene_build(config->scene, match->world);
    match_begin(match, config->seed ? *config->seed : seeds[0], config->seed ? ~*config->seed : seeds[1]);

    Room* room = NEW(Room);
    (void)snprintf(room->name, sizeof room->name, "%s", name);
    room->config = config;
    room->counts = counts;
    room->match = match;
    room->start_us = room->empty_since_us = now_us;
    timeline_init(&room->timeline, match, config->late_window_ms, budget, &counts->timeline);
    publisher_init(&room->publisher, config->schema, config->tick_rate);
    /* The first tick runs at once, so that there is a world for the first client to load. */
    room->start_us -= 1000000 / config->tick_rate;
    room_tick(room, now_us);
    return room;
}

void room_destroy(Room* room)
{
    publisher_free(&room->publisher);
    timeline_free(&room->timeline);
    match_destroy(room->match);
    memory_free(room);
}

uint64_t room_next_tick_us(const Room* room)
{
    return room->start_us + ((uint64_t)timeline_tick(&room->timeline) + 1) * 1000000 / room->config->tick_rate;
}

/* A game that ignores a failed call would otherwise never learn of it. */
static void log_failed_calls(Room* room)
{
    const rtk_world* world = room->match->world;
    if (world->failure_count == room->failures_seen || room->failures_logged == MAX_FAILURES_LOGGED)
        return;
    room->failures_seen = world->failure_count;
    server_log(room->config, "match \"%s\": a call by the game failed at tick %u: %s%s", room->name,
        world->settings->tick, world->error.message,
        ++room->failures_logged == MAX_FAILURES_LOGGED ? " (no more will be logged)" : "");
}

static void send_tick(Seat* seat, uint64_t due_us, uint64_t now_us)
{
    Room* room = seat->room;
    StateHeader header = { .inputs_heard_until = timeline_tick(&room->timeline),
        .has_echo = seat->has_echo,
        .echo_stamp = seat->echo_stamp,
        .echo_age_us = (int32_t)CLAMP((int64_t)(due_us - seat->echo_arrived_us), INT32_MIN, INT32_MAX) };
    uint32_t own_body = NO_ID;
    if (seat->has_joined) {
        rtk_body body = rtk_player_body(room->match, seat->player);
        own_body = RTK_IS_NULL(body) ? NO_ID : body.id;
        /* It travels as 16 bits, so it must stay near the tick. */
        header.inputs_heard_until = MAX(room->timeline.voices[seat->player].heard_until,
            header.inputs_heard_until - MIN(header.inputs_heard_until, (uint32_t)INT16_MAX));
    }
    uint64_t sent_before = seat->connection->bytes_sent;
    sender_send_tick(&seat->sender, seat->connection, header, own_body);
    connection_flush(seat->connection, now_us);
    seat->has_echo = false;
    room->counts->bytes_sent += seat->connection->bytes_sent - sent_before;
    room->counts->states_sent++;
}

void room_tick(Room* room, uint64_t now_us)
{
    if (now_us > room_next_tick_us(room) + MAX_CATCH_UP_US) {
        room->start_us += now_us - room_next_tick_us(room);
        room->counts->stalls++;
    }
    uint64_t due_us = room_next_tick_us(room);
    timeline_advance(&room->timeline);
    log_failed_calls(room);
    publish(&room->publisher, room->match->world);
    FOR_EACH_BIT (player, room->taken)
        send_tick(room->seats[player], due_us, now_us);
    room->counts->ticks++;
}

static void begin_epoch(Seat* seat, uint8_t epoch)
{
    const Room* room = seat->room;
    sender_init(&seat->sender, &room->publisher, epoch);
    control_send(seat->connection,
        &(Control) { CONTROL_WELCOME,
            .welcome = { epoch, seat->player, timeline_tick(&room->timeline), room->config->tick_rate } });
}

Seat* room_seat(Room* room, Connection* connection, uint64_t now_us)
{
    if (room->taken == UINT64_MAX >> (RTK_MAX_PLAYERS - room->match->rules->max_players))
        return NULL;
    rtk_player player = (rtk_player)__builtin_ctzll(~room->taken);
    Seat* seat = room->seats[player] = NEW(Seat);
    room->taken |= (uint64_t)1 << player;
    seat->room = room;
    seat->player = player;
    seat->connection = connection;
    seat->seated_at_us = now_us;
    begin_epoch(seat, 1);
    return seat;
}

void seat_leave(Seat* seat, uint64_t now_us)
{
    Room* room = seat->room;
    if (seat->has_joined)
        timeline_leave(&room->timeline, seat->player);
    room->seats[seat->player] = NULL;
    room->taken &= ~((uint64_t)1 << seat->player);
    room->empty_since_us = now_us;
    sender_free(&seat->sender);
    memory_free(seat);
}

Drop seat_receive_inputs(Seat* seat, uint64_t now_us, const void* message, size_t size)
{
    STANDARD_FLOAT_MODE;
    Room* room = seat->room;
    Bits bits;
    InputMessage inputs;
    inputs.acks.sequence = seat->sender.next_sequence;
    inputs.first_tick = timeline_tick(&room->timeline);
    bits_begin_reading(&bits, message, size);
    if (!input_message_read(&bits, room->config->schema, &inputs))
        return DROP_BAD_MESSAGE;
    if (inputs.epoch != seat->sender.epoch)
        return DROP_OLD_EPOCH;
    if (seat->has_joined
        && !timeline_hear(&room->timeline, now_us, seat->player, inputs.first_tick, inputs.inputs, inputs.count))
        return DROP_BAD_MESSAGE;

    /* Of a tick's messages, the one that took longest tells the client most. */
    int64_t slower_by_ms =
        (int64_t)(now_us - seat->echo_arrived_us) / 1000 - (int16_t)(uint16_t)(inputs.stamp - seat->echo_stamp);
    if (!seat->has_echo || slower_by_ms > 0) {
        seat->has_echo = true;
        seat->echo_stamp = inputs.stamp;
        seat->echo_arrived_us = now_us;
    }
    sender_acknowledge(&seat->sender, inputs.acks);
    if (!seat->has_joined && sender_is_loaded(&seat->sender)) {
        seat->has_joined = true;
        timeline_join(&room->timeline, seat->player);
    }
    return NOT_DROPPED;
}

bool seat_resync(Seat* seat, uint64_t now_us, uint64_t epoch)
{
    if (epoch != seat->sender.epoch)
        return true;
    if (!allowance_spend(&seat->resyncs, now_us, 1, RESYNCS_PER_SECOND, RESYNC_BURST))
        return false;
    server_log(seat->room->config,
        "match \"%s\": player %u found a hash mismatch before tick %u, and gets a fresh baseline", seat->room->name,
        seat->player, timeline_tick(&seat->room->timeline));
    seat->room->counts->resyncs++;
    sender_free(&seat->sender);
    begin_epoch(seat, (uint8_t)(epoch + 1));
    return true;
}
