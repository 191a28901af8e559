/* A client's time in a match: when to run ticks, what to show, and what to send. */
#pragma once

#include "client/pace.h"
#include "client/predict.h"
#include "proto/wire/control.h"

typedef struct {
    View view;
    Predictor predictor;
    bool is_playing;

    /* The server's clock when a message of ours gets there, less ours when it left. */
    Delays way_up;
    /* Our clock when a tick gets here, less the server's when it was due. */
    Delays way_down;
    Delays frame_gaps;
    Pace predicted, interpolated;
    uint64_t updated_at_us;
    float rtt_ms;

    Input latest_input;
    bool latest_input_is_unseen;
    uint32_t first_unheard_tick; /* the oldest input that is worth sending */
    bool owes_message;
    uint64_t messaged_at_us;
    uint64_t ticks_played;
} Play;

/* It must not move afterwards. Whether or not it succeeds, free it. */
bool play_init(Play* play, const Schema* schema, const Control* welcome, rtk_error* error);
void play_free(Play* play);

/* Forgets every baseline. The prediction carries on. */
void play_begin_epoch(Play* play, const Control* welcome);

StateResult play_receive(Play* play, uint64_t now_us, const void* message, size_t size);

/* Reconciles, runs the ticks that are due, and queues a message if there is anything to say. */
bool play_update(Play* play, Connection* connection, uint64_t now_us, const void* input, rtk_error* error);
