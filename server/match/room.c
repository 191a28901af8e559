#include "server/match/room.h"

#include "proto/wire/entries.h"

#include <sodium.h>
#include <stdio.h>

enum { MAX_CATCH_UP_US = 250000, MAX_FAILURES_LOGGED = 5 };

_Static_assert(MAX_LATE_WINDOW_MS <= 1000, "a level's ring must reach back over the late window");

static rtk_match* build_level(const ServerConfig* config, const char* name, rtk_error* error)
{
    return levels_build(&config->levels, name, config->schema->rules, config->tick_rate, error);
}

/* Its next tick is due at once, so that there is a world for the first client to load. */
Room* room_around(rtk_match* match, const RoomSetup* setup, MatchLabel label)
{
    Room* room = NEW(Room);
    (void)snprintf(room->name, sizeof room->name, "%s", setup->name);
    room->own_config = setup->config;
    const ServerConfig* config = room->config = &room->own_config;
    room->counts = setup->counts;
    room->match = match;
    room->empty_since_us = setup->now_us;
    timeline_init(
        &room->timeline, config->schema, match, config->late_window_ms, setup->budget, &setup->counts->timeline);
    room->start_us = setup->now_us - room_next_tick_us(room);
    tick_input_init(&room->journal.last, match->rules);
    publisher_init(&room->publisher, config->schema, match);
    room->label = label;
    memcpy(room->label.name, room->name, sizeof room->name);
    room->label.tick_rate = config->tick_rate;
    room->label.send_rate = server_send_rate(config);
    room->label.late_window_ticks = room->timeline.late_window_ticks;
    return room;
}

Room* room_create(const RoomSetup* setup, rtk_error* error)
{
    const ServerConfig* config = &setup->config;
    rtk_match* match = build_level(config, "", error);
    if (!match)
        return NULL;
    uint64_t seeds[2];
    MatchLabel label = { .started_utc = server_utc(config, setup->now_us) };
    randombytes_buf(seeds, sizeof seeds);
    if (config->match_id)
        memcpy(label.id, config->match_id, sizeof label.id);
    else
        randombytes_buf(label.id, sizeof label.id);
    match_begin(
        match, config->seed ? *config->seed : seeds[0], config->seed ? ~*config->seed : seeds[1], config->parameters);
    Room* room = room_around(match, setup, label);
    minutes_open(room, NULL, 0, NULL);
    room_tick(room, setup->now_us);
    return room;
}

void room_destroy(Room* room)
{
    minutes_close(room);
    publisher_free(&room->publisher);
    sender_scratch_free(&room->scratch);
    tick_input_free(&room->journal.last);
    ARRAY_FREE(room->journal.entries);
    ARRAY_FREE(room->events);
    ARRAY_FREE(room->seats);
    timeline_free(&room->timeline);
    match_destroy(room->match);
    memory_free(room);
}

uint64_t room_next_tick_us(const Room* room)
{
    return room->start_us + ((uint64_t)timeline_tick(&room->timeline) + 1) * 1000000 / room->config->tick_rate;
}

bool room_command(Room* room, const void* command, rtk_error* error)
{
    const rtk_game* game = room->match->rules->game;
    if (!game->obey_backend)
        return FAIL(error, RTK_ERROR_ARGUMENT, "the game has no obey_backend callback");
    if (timeline_is_crowded(&room->timeline))
        return FAIL(error, RTK_ERROR_REFUSED, "the match's next tick is full; try again");
    Notice notice = { .kind = NOTICE_BACKEND_COMMAND };
    memcpy(notice.data, command, game->backend_command.size);
    notice_settle(room->config->schema, NOTICE_BACKEND_COMMAND, notice.data);
    timeline_post(&room->timeline, &notice);
    return true;
}

/* ---- Slots ---- */

static uint64_t free_slots(const Room* room)
{
    return ~(room->taken | room->bots) & UINT64_MAX >> (RTK_MAX_PLAYERS - room->match->rules->max_players);
}

static rtk_player highest_slot(uint64_t slots)
{
    return 63 - (rtk_player)__builtin_clzll(slots);
}

static void remove_bot(Room* room, rtk_player player)
{
    room->bots &= ~((uint64_t)1 << player);
    timeline_notify(&room->timeline, NOTICE_LEAVE, player);
}

static void remove_last_bot(Room* room)
{
    remove_bot(room, highest_slot(room->bots));
}

rtk_player room_take_slot(Room* room, Seat* seat)
{
    if (!free_slots(room) && room->bots)
        remove_last_bot(room);
    if (!free_slots(room))
        return RTK_NOBODY;
    rtk_player player = (rtk_player)__builtin_ctzll(free_slots(room));
    room->taken |= (uint64_t)1 << player;
    room->players[player] = seat;
    return player;
}

void room_free_slot(Room* room, rtk_player player)
{
    room->taken &= ~((uint64_t)1 << player);
    room->players[player] = NULL;
}

/* One a tick. They take the highest slots, so that people get the lowest. */
static void balance_bots(Room* room)
{
    uint32_t count = (uint32_t)__builtin_popcountll(room->taken | room->bots);
    if (count > room->config->bots && room->bots) {
        remove_last_bot(room);
    } else if (count < room->config->bots && free_slots(room)) {
        rtk_player player = highest_slot(free_slots(room));
        room->bots |= (uint64_t)1 << player;
        timeline_notify(&room->timeline, NOTICE_JOIN_BOT, player);
    }
}

/* ---- Final ticks ---- */

static void write_journal(Room* room, uint32_t tick, const TickInput* input)
{
    Journal* journal = &room->journal;
    journal->entries.count = 0;
    tick_write(&journal->entries, room->config->schema, &journal->last, input);
    tick_input_copy(&journal->last, input, room->match->rules);
    uint64_t hash = ring_frame(&room->match->world->ring, tick)->hash;
    journal->running_hash = running_hash_after(journal->running_hash, hash);
    if (room->config->on_final_tick)
        room->config->on_final_tick(room->config->context, room, tick, hash);
    FOR_EACH (seat, room->seats)
        if ((*seat)->caller && (*seat)->outlet.is_exact)
            bytes_append(&(*seat)->outlet.feed.bytes, journal->entries.items, journal->entries.count);
}

static void kick(Room* room, uint32_t tick, const GameEvent* order)
{
    Seat* seat = room->players[order->player];
    if (room->bots >> order->player & 1)
        remove_bot(room, order->player);
    else if (seat && seat->joined_tick && seat->joined_tick <= tick)
        error_set(&seat->verdict, RTK_ERROR_REFUSED, "%s", (const char*)order->data);
}

/* Returns the order to change level, if there is one. */
static const GameEvent* take_events(Room* room, uint32_t tick)
{
    uint32_t count = 0;
    const GameEvent *events = match_events(room->match, tick, &count), *change = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const GameEvent* event = &events[i];
        if (event->type < ORDER_KICK) {
            ARRAY_PUSH(room->events) = (FinalEvent) { tick, *event };
        } else if (event->type == ORDER_KICK) {
            kick(room, tick, event);
        } else if (event->type == ORDER_CHANGE_LEVEL) {
            change = event;
        } else if (!room->last_tick) {
            /* A second more lets the last events and scores arrive. */
            room->last_tick = timeline_tick(&room->timeline) + room->config->tick_rate;
            memcpy(room->outcome, event->data, RTK_MAX_NAME_BYTES);
            text_make_printable(room->outcome);
            minutes_note_outcome(room);
        }
    }
    return change;
}

/* A level ends at the present tick, so then nothing more is waited for. */
static const GameEvent* take_final_ticks(Room* room, bool gives_up)
{
    const GameEvent* change = NULL;
    for (const TickInput* input; (input = timeline_next_final(&room->timeline, gives_up || change)) != NULL;) {
        write_journal(room, room->timeline.final_tick, input);
        minutes_add_tick(room, input);
        const GameEvent* order = take_events(room, room->timeline.final_tick);
        change = change ? change : order;
    }
    return room->last_tick ? NULL : change;
}

void room_replace_match(Room* room, rtk_match* match)
{
    rtk_match* last = room->match;
    room->match = match;
    room->failures_seen = 0;
    timeline_change_match(&room->timeline, room->config->schema, match);
    FOR_EACH (seat, room->seats)
        seat_forget_match(*seat);
    publisher_free(&room->publisher);
    publisher_init(&room->publisher, room->config->schema, match);
    if (match->rules->tables_hash != last->rules->tables_hash) {
        room->events.count = 0;
        tick_input_free(&room->journal.last);
        tick_input_init(&room->journal.last, match->rules);
    }
    match_destroy(last);
    minutes_begin_epoch(room);
}

static void change_level(Room* room, const char* name)
{
    rtk_match* match = build_level(room->config, name, NULL);
    match_begin_level(match, room->match, name);
    server_log(room->config, "match \"%s\": level \"%s\" began at tick %u", room->name, name, match_tick_number(match));
    room->counts->level_changes++;
    room_replace_match(room, match);
    FOR_EACH (seat, room->seats)
        seat_begin_level(*seat);
}

void room_settle(Room* room)
{
    STANDARD_FLOAT_MODE;
    if (timeline_has_backend_notice(&room->timeline))
        timeline_advance(&room->timeline);
    timeline_replay(&room->timeline);
    const GameEvent* change = take_final_ticks(room, true);
    if (change) {
        room->events.count = 0;
        change_level(room, (const char*)change->data);
    }
}

/* ---- Sending ---- */

static void prepare_thin_clients(Room* room)
{
    bool has_thin_client = false;
    FOR_EACH (seat, room->seats)
        has_thin_client |= (*seat)->caller && !(*seat)->outlet.is_exact;
    if (has_thin_client) {
        publish(&room->publisher);
        match_begin_asking(room->match);
        FOR_EACH (seat, room->seats)
            if ((*seat)->caller && !(*seat)->outlet.is_exact)
                seat_follow(*seat);
        match_end_asking(room->match);
    }
    room->events.count = 0;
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

static bool is_sent(const Room* room, uint64_t tick)
{
    return tick * server_send_rate(room->config) % room->config->tick_rate < server_send_rate(room->config);
}

void room_tick(Room* room, uint64_t now_us)
{
    STANDARD_FLOAT_MODE;
    if (now_us > room_next_tick_us(room) + MAX_CATCH_UP_US) {
        room->start_us += now_us - room_next_tick_us(room);
        room->counts->stalls++;
    }
    uint64_t due_us = room_next_tick_us(room);
    balance_bots(room);
    room->match->world->threads = room->threads;
    timeline_advance(&room->timeline);
    log_failed_calls(room);
    const GameEvent* change = take_final_ticks(room, false);
    bool sends = is_sent(room, timeline_tick(&room->timeline));
    if (sends || change)
        prepare_thin_clients(room);
    FOR_EACH (seat, room->seats) {
        room->counts->client_ticks += (*seat)->caller != NULL;
        if (sends && (*seat)->caller)
            seat_send(*seat, due_us, now_us);
    }
    if (change)
        change_level(room, (const char*)change->data);
    room->counts->ticks++;
}
