/* The seats and the outcome, as blocks of a recording. With them a server can carry on from its last tick. */
#pragma once

#include "proto/record/recording.h"
#include "server/match/room.h"

/* Each appends a draft. */
void roster_write_seat(Bytes* drafts, const Seat* seat, bool is_gone);
void roster_write_outcome(Bytes* drafts, const Room* room);
void roster_write_all(Bytes* drafts, const Room* room);

/* Gives a room with no seats those of its recording, none of them connected, and squares its match's players with them.
 */
void roster_restore(Room* room, const Recording* recording, uint64_t now_us);
