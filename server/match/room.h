/* A named match and the clients in it. */
#pragma once

#include "proto/wire/control.h"
#include "server/match/config.h"
#include "server/match/sender.h"

typedef struct Room Room;

typedef struct {
    Room* room;
    rtk_player player;
    Connection* connection;
    Sender sender;
    bool has_joined; /* it enters the match once it has the world */
    uint64_t seated_at_us;
    Allowance resyncs;

    bool has_echo;
    uint16_t echo_stamp;
    uint64_t echo_arrived_us;
} Seat;

struct Room {
    char name[MAX_MATCH_NAME_BYTES + 1];
    const ServerConfig* config;
    ServerCounts* counts;
    rtk_match* match;
    Timeline timeline;
    Publisher publisher;
    Seat* seats[RTK_MAX_PLAYERS];
    uint64_t taken; /* a bit for each seat */

    /* Tick n is due at start_us + n / rate, so rounding never adds up. */
    uint64_t start_us, empty_since_us;
    uint32_t failures_seen, failures_logged;
    Room* next;
};

Room* room_create(const char* name, const ServerConfig* config, ServerCounts* counts, ReplayBudget* budget,
    uint64_t now_us, rtk_error* error);

/* Every seat has been left. */
void room_destroy(Room* room);

uint64_t room_next_tick_us(const Room* room);

/* Runs the tick that is due, and sends it. */
void room_tick(Room* room, uint64_t now_us);

/* NULL if the match is full. */
Seat* room_seat(Room* room, Connection* connection, uint64_t now_us);
void seat_leave(Seat* seat, uint64_t now_us);

Drop seat_receive_inputs(Seat* seat, uint64_t now_us, const void* message, size_t size);

/* Starts a new epoch for a client that asks from the current one. Returns false if it asks too often. */
bool seat_resync(Seat* seat, uint64_t now_us, uint64_t epoch);
