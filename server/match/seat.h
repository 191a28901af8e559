/* One client's place in a match, as a player or a spectator. A player's outlasts a lost connection. */
#pragma once

#include "proto/link/listener.h"
#include "server/match/config.h"
#include "server/match/incident.h"
#include "server/stream/keyframe.h"
#include "server/stream/sender.h"

enum { SEAT_NAME_BYTES = 16 };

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
    uint8_t token_hash[SEAT_NAME_BYTES];
    Claims claims; /* zeros if it came with no connect token */
    uint32_t joined_tick; /* 0 until its player enters the match, which is once it has the world */
    bool is_admitted;
    uint64_t waiting_since_us; /* to be admitted or to come back; 0 if that has only just begun */
    rtk_error verdict; /* why it must go, if it must */
    Allowance resyncs, commands, sayings, hearings, seat_requests;

    /* The rest is the connection's, and there only while it has one. */
    Caller* caller;
    uint64_t game_hash; /* that its client gave */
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
Seat* seat_create(Room* room, const uint8_t* token_hash, const Claims* claims, bool spectates, rtk_error* error);

/* One from a recording, with a free slot or RTK_NOBODY, and no connection. */
Seat* seat_restore(Room* room, const uint8_t* token_hash, const Claims* claims, rtk_player player, uint64_t now_us);

void seat_rename(Seat* seat, const uint8_t* token_hash, const Claims* claims);
void seat_destroy(Seat* seat, uint64_t now_us);

/* Welcomes a client, and starts sending it the world. */
void seat_connect(Seat* seat, Caller* caller, const Control* request, uint64_t now_us);

/* Keeps its player, who is then away. */
void seat_disconnect(Seat* seat, uint64_t now_us);

/* The same, once its client has been told the verdict. */
void seat_send_away(Seat* seat, uint64_t now_us);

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

/* Before the room's match is replaced. An epoch must follow, if it has a client. */
void seat_forget_match(Seat* seat);

/* For a thin client, after each publish and while the game may be asked. */
void seat_follow(Seat* seat);

void seat_send(Seat* seat, uint64_t due_us, uint64_t now_us);

/* Each repair and each reconnection costs a whole world, so they share a rate. */
bool seat_may_ask_for_world(Seat* seat, uint64_t now_us);

/* A message from its client. It may leave a verdict. */
Drop seat_receive(Seat* seat, uint64_t now_us, const Message* message);

/* The notice that goes before its player's join. */
bool ticket_from_text(const Schema* schema, const Claims* claims, Notice* notice, rtk_error* error);

/* ---- Callers ---- */

/* NULL until it has one, and once it has been dismissed. */
Seat* seat_of_caller(const Caller* caller);

/* With both, the connection stays until the client has heard. */
void caller_dismiss(Caller* caller, uint64_t now_us, rtk_error_code code, const char* why);
void caller_send_on(Caller* caller, uint64_t now_us, const char* address);
