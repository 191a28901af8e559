/* A server of many matches, free of I/O: time is an argument, and datagrams go through a transport. */
#pragma once

#include "proto/link/listener.h"
#include "proto/record/recording.h"
#include "server/match/crew.h"
#include "server/match/room.h"

/* What a supervisor knows of a caller and its match. Zeros are no objection. */
typedef struct {
    bool is_token_spent, is_running;
    rtk_error if_new; /* why the match may not be started */
    rtk_error if_resuming; /* what became of it */
    char moved_to[72];
} Advice;

typedef struct {
    uint8_t nonce[NONCE_BYTES];
    uint64_t forget_utc;
} SpentToken;

typedef struct {
    ServerConfig config;
    ARRAY(ServerConfig) offers; /* the games that a client can start a match of; at first, the config's */
    rtk_error no_new_matches; /* why, unless its code is RTK_OK */
    ServerCounts counts;
    Listener listener;
    ReplayBudget replay_budget;
    ARRAY(SpentToken) spent_tokens;
    Crew* crews[RTK_MAX_THREADS + 1]; /* by size, once a match has wanted one; matches take turns with them */

    Room *first_room, *last_room; /* in the order in which they are due */
    uint32_t room_count;
    uint64_t next_rounds_us;
} Server;

/* What the config points to must outlive the server. Times start at a second or later. */
Server* server_create(const ServerConfig* config, rtk_error* error);

/* Says goodbye to every client. */
void server_destroy(Server* server, uint64_t now_us);

/* Handles waiting datagrams, but not so many that a flood could hold up a tick. */
void server_receive(Server* server, uint64_t now_us);

/* The same for a server with several ways in. A connection stays on the transport that it came by. */
void server_receive_through(Server* server, const Gate* gate, uint64_t now_us);

/* For a hello that has passed another process's gate. */
void server_accept(
    Server* server, uint64_t now_us, const rtk_address* from, const Handshake* hello, const Advice* advice);

/* Runs at most one tick of each match that is due, and returns when it should be called next. */
uint64_t server_advance(Server* server, uint64_t now_us);

Room* server_find_room(const Server* server, const char* name);

/* The config is copied. Both fail if the name is taken. `file` is as for room_revive. */
Room* server_start_room(
    Server* server, const char* name, const ServerConfig* config, uint64_t now_us, rtk_error* error);
Room* server_revive_room(Server* server, const char* name, const ServerConfig* config, Recording* recording,
    const char* file, uint64_t now_us, rtk_error* error);

void server_end_room(Server* server, Room* room, uint64_t now_us, rtk_error_code code, const char* why);

/* Ends it here, and sends its clients on to where it has been taken up. */
void server_hand_over_room(Server* server, Room* room, uint64_t now_us, const char* address);

uint32_t server_seat_count(const Server* server);
