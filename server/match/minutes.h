/* A match's recording, on its way to the archive. */
#pragma once

#include "proto/record/recorder.h"
#include "server/match/config.h"
#include "server/match/incident.h"

typedef struct {
    Recorder recorder;
    ArchiveFile* file; /* NULL if the server keeps none */
    uint32_t restart_tick; /* after a loss, when to start it again; 0 if nothing is lost */
} Minutes;

/* In a new file, or else after so many bytes of one that has ticks up to `last_tick`. */
void minutes_open(Room* room, const char* file, size_t size, const uint32_t* last_tick);

/* Ends with a keyframe, so that how the match ended can be read without its game. */
void minutes_close(Room* room);

/* For each final tick, and whenever the match has been replaced. */
void minutes_add_tick(Room* room, const TickInput* input);
void minutes_begin_epoch(Room* room);

void minutes_note_seat(const Seat* seat, bool is_gone);
void minutes_note_outcome(Room* room);
