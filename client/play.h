/* A client's time on one connection: what it hears, when to run ticks, what to show, and what to send. */
#pragma once

#include "client/pace.h"
#include "client/predict.h"
#include "proto/link/connection.h"
#include "proto/wire/inputs.h"

/* What the state messages have said, besides the level. */
typedef struct {
    Recent acks; /* the messages that were applied whole */
    Recent receipts; /* and those of which only the feed was */
    FeedReader feed;
    uint8_t epoch, servers_epoch; /* the second is ahead while its announcement waits in the feed */
    uint32_t tick, final_tick; /* of the latest */
    uint32_t settled_tick; /* the feed has arrived as far as this final tick */
    uint32_t inputs_heard_until;
    uint32_t loss_up_per_mille;
    float last_rtt_ms;
    bool is_admitted;
    bool has_mismatch, has_asked_for_epoch;
    uint32_t bad_tick, bad_sequence; /* of the message in which a thin client found it */
} Inbox;

typedef struct {
    Follower* follower;
    Inbox inbox;
    Predictor* predictor; /* NULL until the first epoch */
    bool has_new_level; /* that the game has had no chance to hold */
    bool is_playing, has_played;

    /* The server's clock when a message of ours gets there, less ours when it left. */
    Delays way_up;
    /* Our clock when a tick can be shown, less the server's when it was due. */
    Delays way_down;
    Delays frame_gaps;
    Pace queued, interpolated;
    uint64_t updated_at_us;

    Input latest_input;
    bool latest_input_is_unseen;
    double latest_input_saw; /* the interpolated time that was on the screen */
    uint32_t first_played_tick; /* of this level; 0 until it has given an input */
    uint32_t first_unheard_tick; /* the oldest input that is worth sending */
    bool owes_message;
    uint64_t messaged_at_us;
} Play;

Play* play_create(Follower* follower, uint32_t tick);
void play_destroy(Play* play);

/* Both fail if what the server sent is invalid. */
bool play_receive(Play* play, uint64_t now_us, const Message* message, rtk_error* error);

/* Reconciles, runs the ticks that are due, and queues a message if there is anything to say. */
bool play_update(Play* play, Connection* connection, uint64_t now_us, const void* input, rtk_error* error);

/* The latest tick that can be shown. */
static inline uint32_t play_known_tick(const Play* play)
{
    return play->follower->is_exact ? play->inbox.settled_tick : play->predictor ? play->predictor->view.tick : 0;
}
