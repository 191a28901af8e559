/* A server of many matches, free of I/O: time is an argument, and datagrams go through a transport. */
#pragma once

#include "proto/link/listener.h"
#include "server/match/room.h"

typedef struct {
    ServerConfig config;
    ServerCounts counts;
    Listener listener;
    ReplayBudget replay_budget;

    /* All matches have one rate, so the one that has just ticked is always the last that is due. */
    Room *first_room, *last_room;
    uint32_t room_count, seat_count;
    uint64_t next_rounds_us;
} Server;

/* What the config points to must outlive the server. Times start at a second or later. */
Server* server_create(const ServerConfig* config, rtk_error* error);

/* Says goodbye to every client. */
void server_destroy(Server* server, uint64_t now_us);

/* Handles waiting datagrams, but not so many that a flood could hold up a tick. */
void server_receive(Server* server, uint64_t now_us);

/* Runs at most one tick of each match that is due, and returns when it should be called next. */
uint64_t server_advance(Server* server, uint64_t now_us);

Room* server_find_room(const Server* server, const char* name);
