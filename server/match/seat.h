/* One client's place in a match, as a player or a spectator. A player's outlasts a lost connection. */
#pragma once

#include "proto/link/listener.h"
#include "server/match/config.h"
#include "server/match/incident.h"
#include "server/stream/keyframe.h"
#include "server/stream/sender.h"

/* A stamp of the client's, and when it got here. */
typedef struct {
    bool is_there;
    uint16_t stamp;
    uint64_t arrived_us;
} Echo;

struct Seat {
    Room* room;
    rtk_player player; /* RTK_NOBODY for a spectator */
    rtk_player followed; /* by a spectator */
    uint8_t token[TOKEN_BYTES];
    uint32_t joined_tick; /* 0 until its player enters the match, which is once it has the world */
    bool is_admitted;
    uint64_t waiting_since_us; /* to be admitted or to come back; 0 if that has only just begun */
    rtk_error verdict; /* why it must go, if it must */
    Allowance resyncs, commands, sayings, hearings, seat_requests;

    /* The rest is the connection's, and there only while it has one. */
    Caller* caller;
    Outlet outlet;
    uint8_t epoch;
    Sender sender; /* for a thin client */
    Keyframe keyframe; /* for an exact one */
    Echo echo;
    Incident incident;
};

typedef struct {
    char text[16];
} SeatName;

/* For the log: "player 3" or "a spectator". */
SeatName seat_name(const Seat* seat);

/* NULL, with the reason, if the match has no room. */
Seat* seat_create(Room* room, bool spectates, rtk_error* error);
void seat_destroy(Seat* seat, uint64_t now_us);

/* Welcomes a client, and starts sending it the world. */
void seat_connect(Seat* seat, Caller* caller, const Control* request, uint64_t now_us);

/* Keeps its player, who is then away. */
void seat_disconnect(Seat* seat, uint64_t now_us);

/* Returns false, with the reason, if there is no room on the other side. */
bool seat_change_role(Seat* seat, bool spectates, rtk_error* error);

/* As far as the server can tell, of this epoch. */
static inline bool seat_has_world(const Seat* seat)
{
    return seat->outlet.is_exact || holdings_are_loaded(&seat->sender.holdings);
}

/* With no divergence, it is for a new level. */
void seat_begin_epoch(Seat* seat, const Divergence* divergence);
void seat_begin_level(Seat* seat);

/* For a thin client, after each publish and while the game may be asked. */
void seat_follow(Seat* seat);

void seat_send(Seat* seat, uint64_t due_us, uint64_t now_us);

/* A message from its client. It may leave a verdict. */
Drop seat_receive(Seat* seat, uint64_t now_us, const Message* message);
