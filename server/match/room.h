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
    const ServerConfig* config;
    ServerCounts* counts;
    rtk_match* match;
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
    uint32_t last_tick; /* 0 until the game ends the match */
    char outcome[RTK_MAX_NAME_BYTES + 1];
    uint32_t failures_seen, failures_logged;
    Room* next;
};

Room* room_create(const char* name, const ServerConfig* config, ServerCounts* counts, ReplayBudget* budget,
    uint64_t now_us, rtk_error* error);

/* Every seat has been left. */
void room_destroy(Room* room);

uint64_t room_next_tick_us(const Room* room);

/* Runs the tick that is due, and sends it if it is one to send. A seat may then have a verdict. */
void room_tick(Room* room, uint64_t now_us);

/* Gives a slot to a client, at a bot's expense if need be. RTK_NOBODY if the match is full. */
rtk_player room_take_slot(Room* room, Seat* seat);
void room_free_slot(Room* room, rtk_player player);

static inline const MatchLabel* room_label(const Room* room)
{
    return &room->minutes.recorder.preface.label;
}

static inline uint32_t room_spectator_count(const Room* room)
{
    return room->seats.count - (uint32_t)__builtin_popcountll(room->taken);
}
