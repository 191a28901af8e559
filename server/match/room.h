/* A named match and the clients in it. */
#pragma once

#include "server/match/config.h"
#include "server/match/minutes.h"
#include "server/match/seat.h"

/* What the final ticks come to, for exact clients. */
typedef struct {
    TickInput last;
    uint64_t running_hash;
    Bytes entries; /* of the last one */
} Journal;

typedef struct {
    uint32_t tick;
    GameEvent event;
} FinalEvent;

struct Room {
    char name[MAX_MATCH_NAME_BYTES + 1];
    MatchLabel label;
    ServerConfig own_config;
    const ServerConfig* config; /* that one */
    ServerCounts* counts;
    rtk_match* match;
    rtk_threads threads; /* for the world of each level and build in turn */
    Timeline timeline;
    Journal journal;
    Minutes minutes;
    Allowance incidents;
    uint32_t incident_count;
    Publisher publisher;
    SenderScratch scratch;
    ARRAY(FinalEvent) events; /* that have become final since the last tick that was sent */

    ARRAY(Seat*) seats;
    Seat* players[RTK_MAX_PLAYERS];
    uint64_t taken, bots; /* a bit for each slot */

    /* Tick n is due at start_us + n / rate, so rounding never adds up. */
    uint64_t start_us, empty_since_us;
    bool is_frozen; /* no tick runs while it is being moved */
    uint32_t last_tick; /* 0 until the game ends the match */
    char outcome[RTK_MAX_NAME_BYTES + 1];
    uint32_t failures_seen, failures_logged;
    Room* next;
};

typedef struct {
    const char* name;
    ServerConfig config;
    ServerCounts* counts;
    ReplayBudget* budget;
    uint64_t now_us;
} RoomSetup;

Room* room_create(const RoomSetup* setup, rtk_error* error);

/* For a match that has begun. The label has its id and start. Its minutes have yet to be opened. */
Room* room_around(rtk_match* match, const RoomSetup* setup, MatchLabel label);

/* Every seat has been left. */
void room_destroy(Room* room);

uint64_t room_next_tick_us(const Room* room);

/* Runs the tick that is due, and sends it if it is one to send. A seat may then have a verdict. */
void room_tick(Room* room, uint64_t now_us);

/* Gives a slot to a client, at a bot's expense if need be. RTK_NOBODY if the match is full. */
rtk_player room_take_slot(Room* room, Seat* seat);
void room_free_slot(Room* room, rtk_player player);

/* The game's backend command, for the next tick. */
bool room_command(Room* room, const void* command, rtk_error* error);

/* Waits for no more input, and makes every tick final. A ticket or a backend's command gets its tick first. */
void room_settle(Room* room);

/* After that, and with the config's schema. The last match is destroyed, and no client has been told. */
void room_replace_match(Room* room, rtk_match* match);

static inline uint32_t room_spectator_count(const Room* room)
{
    return room->seats.count - (uint32_t)__builtin_popcountll(room->taken);
}
