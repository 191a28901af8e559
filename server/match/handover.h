/* A running match, put down in one place and taken up in another: after a crash, on another daemon, or under a new
 * build of its game. Each starts a new epoch from a keyframe. */
#pragma once

#include "proto/record/recording.h"
#include "server/match/room.h"

/* Its ticks are made final, and no more run until it is thawed. */
void room_freeze(Room* room);

/* A recording of just its last final tick and its seats, appended whole. */
void room_pack(const Room* room, Bytes* to);

/* The same as drafts, with the ticks that have yet to be final, for a signal handler. It allocates nothing. */
void room_write_last_words(const Room* room, void (*write)(const Bytes* drafts), Bytes* spare);

/* Replays a recording to its end, and carries on from there. With `file`, that is where the recording is, and it goes
 * on in it. */
Room* room_revive(Recording* recording, const char* file, const RoomSetup* setup, rtk_error* error);

/* Nothing changes if it fails. A client that cannot follow the new build is left with a verdict, and keeps its seat. */
bool room_reload(Room* room, const Schema* schema, uint64_t game_hash, uint64_t now_us, rtk_error* error);
