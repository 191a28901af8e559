/* A match's recording, on its way to the archive. */
#pragma once

#include "proto/record/recorder.h"
#include "server/match/config.h"

typedef struct {
    Recorder recorder;
    ArchiveFile* file; /* NULL if the server keeps none */
    uint32_t restart_tick; /* after a loss, when to start it again; 0 if nothing is lost */
} Minutes;

/* The match has begun. */
void minutes_open(Minutes* minutes, const ServerConfig* config, const MatchLabel* label, const rtk_match* match);

/* Ends with a keyframe, so that how the match ended can be read without its game. */
void minutes_close(Minutes* minutes, const rtk_match* match);

/* For each final tick, and for each later level. */
void minutes_add_tick(Minutes* minutes, const rtk_match* match, uint32_t tick, const TickInput* input);
void minutes_begin_level(Minutes* minutes, const rtk_match* match);
